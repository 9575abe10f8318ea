// The two ways to send a request: a websocket, and plain HTTP.
import { failure } from "./busy";

const CONNECT_MS = 5_000;

/** The server is down or out of reach, so asking again later may help. */
export class Unreachable extends Error {}

export const UNREADABLE = "The server's answer could not be read.";

/** Sends one request, and resolves to its answer. */
export type Transport = (type: string, body: object, signal: AbortSignal) => Promise<unknown>;

export interface Events {
  lost(): void;
  /** The server has said whether it keeps code. */
  keeps(code: boolean): void;
}

export function unlessAborted<T>(promise: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort);
    promise.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}

export async function getHealth(root: URL, events: Events): Promise<Record<string, unknown>> {
  const response = await fetch(new URL("healthz", root), { signal: AbortSignal.timeout(CONNECT_MS) });
  const health = response.ok || response.status === 403 ? await response.json() : {};
  if (response.ok) events.keeps(health.keeps_code === true);
  return health;
}

export function overHttp(root: URL, events: Events): Transport {
  return async (type, body, signal) => {
    // Sent as text/plain, which needs no preflight.
    const request = fetch(new URL(`api/v1/${type}`, root), { method: "POST", body: JSON.stringify(body), signal });
    const response = await request.catch((cause: unknown) => {
      signal.throwIfAborted();
      events.lost();
      throw new Unreachable("The connection to the server was lost.", { cause });
    });
    const json = await response.json().catch(() => undefined);
    if (!response.ok || !json) {
      throw failure(response.status, json?.error, response.headers.get("Retry-After"), UNREADABLE);
    }
    // An answer by HTTP does not say whether code is kept.
    getHealth(root, events).catch(() => {});
    return json;
  };
}

export async function openSocket(url: URL): Promise<WebSocket> {
  const socket = new WebSocket(url.href.replace(/^http/, "ws"));
  const timer = setTimeout(() => socket.close(), CONNECT_MS);
  await new Promise((resolve, reject) => {
    socket.onopen = resolve;
    socket.onclose = socket.onerror = reject;
  }).finally(() => clearTimeout(timer));
  return socket;
}

export function overSocket(socket: WebSocket, events: Events): Transport {
  let lastId = 0;
  let closed: Error | undefined;
  const waiting = new Map<number, { resolve(answer: unknown): void; reject(error: Error): void }>();
  const abandon = (reason: Error) => {
    if (closed) return;
    closed = reason;
    socket.close();
    events.lost();
    for (const request of waiting.values()) request.reject(reason);
  };
  socket.onclose = () => abandon(new Unreachable("The connection to the server was lost."));
  socket.onmessage = ({ data }) => {
    try {
      // Other types of message, which a later server may add, are ignored.
      const { type, id, answer, keeps_code, status, error, retry_after } = JSON.parse(data);
      if (type === "error") waiting.get(id)?.reject(failure(status, error, retry_after, UNREADABLE));
      if (type !== "answer" && type !== "hello") return;
      events.keeps(keeps_code === true);
      waiting.get(id)?.resolve(answer);
    } catch {
      abandon(new Error(UNREADABLE));
    }
  };

  return async (type, body, signal) => {
    if (closed) throw closed;
    const id = ++lastId;
    const reply = new Promise((resolve, reject) => waiting.set(id, { resolve, reject }));
    socket.send(JSON.stringify({ type, id, ...body }));
    try {
      return await unlessAborted(reply, signal);
    } catch (error) {
      // A connection can die without closing, as when a laptop changes networks.
      if (error instanceof Unreachable) abandon(error);
      else if (signal.aborted && !closed) socket.send(JSON.stringify({ type: "cancel", id }));
      throw error;
    } finally {
      waiting.delete(id);
    }
  };
}
