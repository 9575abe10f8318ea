// The full tier: one websocket for all the elements of a page, opened when it is needed.
import type { Answer } from "./answer";

const CONNECT_MS = 5_000;
/** Longer than the server's own limit, so that its reason gets here first. */
const ANSWER_MS = 70_000;

type Reply = { type: "answer"; id: number; answer: Answer } | { type: "error"; id: number; error: string };

let connection: Promise<WebSocket> | undefined;
let lastId = 0;
const waiting = new Map<number, { resolve(answer: Answer): void; reject(error: Error): void }>();

/** Asks the server. onSent is called when the code leaves the browser, which it may never do. */
export async function fullFix(backend: URL, code: string, onSent: () => void): Promise<Answer> {
  connection ??= connect(backend).catch((cause: unknown) => {
    connection = undefined;
    throw new Error("The server could not be reached.", { cause });
  });
  const socket = await connection;
  const id = ++lastId;
  let timer: number | undefined;
  try {
    return await new Promise<Answer>((resolve, reject) => {
      waiting.set(id, { resolve, reject });
      timer = window.setTimeout(() => abandon(socket, "The server did not answer in time."), ANSWER_MS);
      socket.send(JSON.stringify({ type: "fix", id, code }));
      onSent();
    });
  } finally {
    clearTimeout(timer);
    waiting.delete(id);
  }
}

async function connect(backend: URL): Promise<WebSocket> {
  const socket = new WebSocket(backend.href.replace(/^http/, "ws"));
  const timer = setTimeout(() => socket.close(), CONNECT_MS);
  await new Promise((resolve, reject) => {
    socket.onopen = resolve;
    socket.onclose = reject;
  }).finally(() => clearTimeout(timer));
  socket.onclose = () => abandon(socket, "The connection to the server was lost.");
  socket.onmessage = ({ data }) => {
    try {
      deliver(JSON.parse(data));
    } catch {
      abandon(socket, "The server's answer could not be read.");
    }
  };
  return socket;
}

/** Ignores other types of message, which a later server may add. */
function deliver(reply: Reply): void {
  if (reply.type === "answer") waiting.get(reply.id)?.resolve(reply.answer);
  if (reply.type === "error") waiting.get(reply.id)?.reject(new Error(reply.error));
}

function abandon(socket: WebSocket, reason: string): void {
  socket.onclose = null;
  socket.close();
  connection = undefined;
  for (const request of waiting.values()) request.reject(new Error(reason));
}
