// The admin API, for one token. Every address is relative, so the page works under a proxy's prefix.
import type { State } from "./state";

const API = new URL("api/v1/admin/", document.baseURI);
const CONNECT_MS = 10_000;
const FIRST_RETRY_MS = 500;
const LAST_RETRY_MS = 8_000;

export interface Listener {
  state(state: State): void;
  /** The connection is gone, and is being tried again. */
  lost(): void;
  /** The token is of no use. The session is over. */
  refused(reason: string): void;
}

export class Session {
  #socket: WebSocket | undefined;
  #timer: number | undefined;
  #retryMs = FIRST_RETRY_MS;
  #ended = false;

  constructor(
    private readonly token: string,
    private readonly listener: Listener,
  ) {}

  /** Tells the listener of every state from now on, across restarts of the server. */
  follow(): void {
    const socket = new WebSocket(new URL("ws", API).href.replace(/^http/, "ws"));
    this.#socket = socket;
    this.#timer = window.setTimeout(() => socket.close(), CONNECT_MS);
    socket.onopen = () => socket.send(JSON.stringify({ token: this.token }));
    socket.onmessage = ({ data }) => {
      const { type, state, status, error } = JSON.parse(data);
      if (type === "error" && status === 401) this.#refuse(error);
      if (type !== "state") return;
      clearTimeout(this.#timer);
      this.#retryMs = FIRST_RETRY_MS;
      this.listener.state(state);
    };
    socket.onclose = () => {
      clearTimeout(this.#timer);
      if (!this.#ended) void this.#recover();
    };
  }

  /** Where a proxy lets no websocket through, each try still brings the state. */
  async #recover(): Promise<void> {
    await this.change("GET", "state").catch(() => this.#ended || this.listener.lost());
    if (this.#ended) return;
    this.#timer = window.setTimeout(() => this.follow(), this.#retryMs);
    this.#retryMs = Math.min(2 * this.#retryMs, LAST_RETRY_MS);
  }

  end(): void {
    this.#ended = true;
    clearTimeout(this.#timer);
    this.#socket?.close();
  }

  /** Calls a route that gives the state, and shows that. */
  async change(method: string, route: string, body?: object): Promise<void> {
    const state = await this.call<State>(method, route, body ? JSON.stringify(body) : null);
    if (!this.#ended) this.listener.state(state);
  }

  /** Rejects with a sentence. */
  async call<T>(method: string, route: string, body: string | FormData | null): Promise<T> {
    const headers = { Authorization: `Bearer ${this.token}` };
    const response = await fetch(new URL(route, API), { method, headers, body, cache: "no-store" }).catch(() => {
      throw new Error("The server could not be reached.");
    });
    const json = await response.json().catch(() => undefined);
    if (response.ok && json) return json;
    const reason = json?.error ?? `The server, or a proxy in front of it, gave HTTP ${response.status}.`;
    if (response.status === 401) this.#refuse(reason);
    throw new Error(reason);
  }

  #refuse(reason: string): void {
    if (this.#ended) return;
    this.end();
    this.listener.refused(reason);
  }
}
