// The way to one server, shared by all the elements of a page: a websocket, or else plain HTTP.
import {
  type Events,
  getHealth,
  openSocket,
  overHttp,
  overSocket,
  type Transport,
  Unreachable,
  unlessAborted,
} from "./transports";

const FIRST_RETRY_MS = 500;
const LAST_RETRY_MS = 30_000;

/** Fires "change" when a server starts or stops keeping code. */
export const keeping = new EventTarget();

export class Link {
  readonly #socket: URL | undefined;
  /** Where the HTTP routes are. Unknown if the websocket has an address of a proxy's choosing. */
  readonly #root: URL | undefined;
  #transport: Promise<Transport> | undefined;
  #returning: Promise<void> | undefined;
  #listeners = 0;
  /** Only an answer brings it down again, so that a server which dies on each request is not hammered. */
  #retryMs = FIRST_RETRY_MS;
  #keepsCode = false;
  #enquired = false;
  readonly #events: Events = {
    lost: () => {
      this.#transport = undefined;
    },
    keeps: (code) => {
      if (code === this.#keepsCode) return;
      this.#keepsCode = code;
      keeping.dispatchEvent(new Event("change"));
    },
  };

  /** Takes the address of the server (ending in a slash), of its websocket, or of its /api/v1/fix for HTTP alone. */
  constructor(backend: string) {
    const url = new URL(backend.replace(/^ws/, "http"));
    const route = /\/api\/v1\/(ws|fix)$/.exec(url.pathname)?.[1];
    const plain = backend.startsWith("http") && url.pathname.endsWith("/");
    this.#root = plain ? url : route ? new URL("../..", url) : undefined;
    this.#socket = plain ? new URL("api/v1/ws", url) : route === "fix" ? undefined : url;
  }

  /** What the server last said. */
  get keepsCode(): boolean {
    return this.#keepsCode;
  }

  /** Finds that out once, without holding a websocket if that can be helped. Answers then keep it up to date. */
  enquire(): void {
    if (this.#enquired) return;
    this.#enquired = true;
    const asking = this.#root
      ? getHealth(this.#root, this.#events)
      : this.#open().then((send) => send("hello", {}, new AbortController().signal));
    asking.catch(() => {}); // a check says what is wrong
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
    const socket = this.#socket && (await openSocket(this.#socket).catch(() => undefined));
    if (socket) return overSocket(socket, this.#events);
    // A browser never says why a websocket failed. The server may have none, or refuse us, or a proxy may block it.
    const health = this.#root && (await getHealth(this.#root, this.#events).catch(() => undefined));
    if (typeof health?.error === "string") throw new Error(health.error);
    if (!this.#root || health?.status !== "ok") throw new Unreachable("The server could not be reached.");
    if (health.compiler === "forbidden") throw new Error("The server's course does not allow code to be sent to it.");
    return overHttp(this.#root, this.#events);
  }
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
