// The way to one server, shared by all the elements of a page: a websocket, or else plain HTTP.

const CONNECT_MS = 5_000;
const FIRST_RETRY_MS = 500;
const LAST_RETRY_MS = 30_000;

/** The server is down or out of reach, so asking again later may help. */
export class Unreachable extends Error {}

export const UNREADABLE = "The server's answer could not be read.";

/** Sends one request, and resolves to its answer. */
type Transport = (type: string, body: object, signal: AbortSignal) => Promise<unknown>;

export class Link {
  readonly #socket: URL | undefined;
  /** Where the HTTP routes are. Unknown if the websocket has an address of a proxy's choosing. */
  readonly #root: URL | undefined;
  #transport: Promise<Transport> | undefined;
  #returning: Promise<void> | undefined;
  #listeners = 0;
  /** Only an answer brings it down again, so that a server which dies on each request is not hammered. */
  #retryMs = FIRST_RETRY_MS;

  /** Takes the address of the server (ending in a slash), of its websocket, or of its /api/v1/fix for HTTP alone. */
  constructor(backend: string) {
    const url = new URL(backend.replace(/^ws/, "http"));
    const route = /\/api\/v1\/(ws|fix)$/.exec(url.pathname)?.[1];
    const plain = backend.startsWith("http") && url.pathname.endsWith("/");
    this.#root = plain ? url : route ? new URL("../..", url) : undefined;
    this.#socket = plain ? new URL("api/v1/ws", url) : route === "fix" ? undefined : url;
  }

  async ask(type: string, body: object, signal: AbortSignal, onSent: () => void): Promise<unknown> {
    const send = await unlessAborted(this.#open(), signal);
    const sent = send(type, body, signal);
    onSent();
    const answer = await sent;
    this.#retryMs = FIRST_RETRY_MS;
    return answer;
  }

  /** Resolves once the server is known to be there and willing. No code has left the browser by then. */
  #open(): Promise<Transport> {
    this.#transport ??= this.#connect().catch((error: unknown) => {
      this.#transport = undefined;
      throw error;
    });
    return this.#transport;
  }

  /** Resolves when the server can be reached again. It is tried only while somebody waits for that. */
  async back(signal: AbortSignal): Promise<void> {
    this.#listeners++;
    this.#returning ??= this.#retry();
    await unlessAborted(this.#returning, signal).finally(() => this.#listeners--);
  }

  async #retry(): Promise<void> {
    for (;;) {
      // The jitter keeps a whole class from coming back in the same instant.
      await pause(this.#retryMs * (0.5 + Math.random() / 2));
      this.#retryMs = Math.min(2 * this.#retryMs, LAST_RETRY_MS);
      if (this.#listeners === 0) break;
      const down = await this.#open().then(
        () => false,
        (error: unknown) => error instanceof Unreachable,
      );
      if (!down) break;
    }
    this.#returning = undefined;
  }

  async #connect(): Promise<Transport> {
    const lost = () => {
      this.#transport = undefined;
    };
    const socket = this.#socket && (await openSocket(this.#socket).catch(() => undefined));
    if (socket) return overSocket(socket, lost);
    // A browser never says why a websocket failed. The server may have none, or refuse us, or a proxy may block it.
    const health = this.#root && (await getHealth(this.#root).catch(() => undefined));
    if (typeof health?.error === "string") throw new Error(health.error);
    if (!this.#root || health?.status !== "ok") throw new Unreachable("The server could not be reached.");
    if (health.compiler === "forbidden") throw new Error("The server's course does not allow code to be sent to it.");
    return overHttp(this.#root, lost);
  }
}

function unlessAborted<T>(promise: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort);
    promise.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}

/** Ends early if the network comes back. */
function pause(ms: number): Promise<void> {
  return new Promise((resolve) => {
    const end = () => {
      clearTimeout(timer);
      removeEventListener("online", end);
      resolve();
    };
    const timer = setTimeout(end, ms);
    addEventListener("online", end);
  });
}

async function getHealth(root: URL): Promise<{ status?: unknown; error?: unknown; compiler?: unknown }> {
  const response = await fetch(new URL("healthz", root), { signal: AbortSignal.timeout(CONNECT_MS) });
  return response.ok || response.status === 403 ? response.json() : {};
}

function overHttp(root: URL, lost: () => void): Transport {
  return async (type, body, signal) => {
    // Sent as text/plain, which needs no preflight.
    const request = fetch(new URL(`api/v1/${type}`, root), { method: "POST", body: JSON.stringify(body), signal });
    const response = await request.catch((cause: unknown) => {
      signal.throwIfAborted();
      lost();
      throw new Unreachable("The connection to the server was lost.", { cause });
    });
    const json = await response.json().catch(() => undefined);
    if (response.ok && json) return json;
    throw new Error(typeof json?.error === "string" ? json.error : UNREADABLE);
  };
}

async function openSocket(url: URL): Promise<WebSocket> {
  const socket = new WebSocket(url.href.replace(/^http/, "ws"));
  const timer = setTimeout(() => socket.close(), CONNECT_MS);
  await new Promise((resolve, reject) => {
    socket.onopen = resolve;
    socket.onclose = socket.onerror = reject;
  }).finally(() => clearTimeout(timer));
  return socket;
}

function overSocket(socket: WebSocket, lost: () => void): Transport {
  let lastId = 0;
  let closed: Error | undefined;
  const waiting = new Map<number, { resolve(answer: unknown): void; reject(error: Error): void }>();
  const abandon = (reason: Error) => {
    if (closed) return;
    closed = reason;
    socket.close();
    lost();
    for (const request of waiting.values()) request.reject(reason);
  };
  socket.onclose = () => abandon(new Unreachable("The connection to the server was lost."));
  socket.onmessage = ({ data }) => {
    try {
      // Other types of message, which a later server may add, are ignored.
      const { type, id, answer, error } = JSON.parse(data);
      if (type === "answer") waiting.get(id)?.resolve(answer);
      if (type === "error") waiting.get(id)?.reject(new Error(error));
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
