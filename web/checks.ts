// When an element's text is checked: on request, after a pause, and when the server is back or has room.
import type { Answer } from "./answer";
import { sleep } from "./busy";
import { type Check, type Route, runCheck } from "./check";
import { serverBack } from "./full";

const PAUSE_MS = 500;
/** How many checks are remembered, so that undo brings their cards back. */
const REMEMBERED = 20;

export interface Owner {
  code(): string;
  route(): Promise<Route>;
  /** Only ever called for the check of the present text. */
  show(check: Check): void;
  answered(answer: Answer): void;
}

interface Entry {
  check: Check;
  done?: Promise<Answer>;
  work: AbortController;
  /** A script has been promised an answer, so the work goes on even if the text changes. */
  promised: boolean;
}

export class Checks {
  readonly #owner: Owner;
  /** The newest first, and one for each text. */
  #entries: Entry[] = [];
  /** Ends the wait for a pause, or for the server. */
  #waiting = new AbortController();

  constructor(owner: Owner) {
    this.#owner = owner;
  }

  /** The check of the present text, if there is one. */
  get current(): Check | undefined {
    return this.#entry()?.check;
  }

  /** Resolves once the last tier within reach has answered for the present text. */
  ask(): Promise<Answer> {
    return this.#run(true, {});
  }

  /** Checks now. The report shows any failure. */
  start(known: Partial<Check> = {}): void {
    this.#run(false, known).catch(() => {});
  }

  /** Drops the work on other texts, and checks this one once the student pauses. */
  edited(): void {
    const entry = this.#entry();
    this.#stopAllBut(entry);
    if (entry && !entry.check.problem) return;
    if (this.#owner.code().trim() === "") return;
    const timer = setTimeout(() => this.start(), PAUSE_MS);
    this.#waiting.signal.addEventListener("abort", () => clearTimeout(timer));
  }

  /** Stops all work, and keeps the answers. */
  stop(): void {
    this.#stopAllBut(undefined);
  }

  forget(): void {
    this.stop();
    this.#entries = [];
  }

  #entry(): Entry | undefined {
    if (this.#entries.length === 0) return undefined;
    const code = this.#owner.code();
    return this.#entries.find((entry) => entry.check.code === code);
  }

  #stopAllBut(kept: Entry | undefined): void {
    this.#waiting.abort();
    this.#waiting = new AbortController();
    const unfinished = this.#entries.filter((entry) => entry !== kept && entry.check.waitingFor);
    this.#entries = this.#entries.filter((entry) => !unfinished.includes(entry));
    for (const entry of unfinished) if (!entry.promised) entry.work.abort();
  }

  #run(promised: boolean, known: Partial<Check>): Promise<Answer> {
    const same = this.#entry();
    this.#stopAllBut(same);
    if (same?.check.waitingFor && same.done) {
      same.promised ||= promised;
      return same.done;
    }
    const check: Check = { ...known, code: this.#owner.code(), sentTo: same?.check.sentTo };
    const entry: Entry = { check, work: new AbortController(), promised };
    this.#entries = [entry, ...this.#entries.filter((other) => other !== same)].slice(0, REMEMBERED);
    const wanted = () => this.#entry() === entry;
    entry.done = runCheck(check, {
      route: () => this.#owner.route(),
      signal: entry.work.signal,
      wanted,
      changed: () => wanted() && this.#owner.show(check),
      answered: (answer) => wanted() && this.#owner.answered(answer),
    }).finally(() => {
      if (check.retry && wanted()) this.#retry(check).catch(() => {}); // the student has moved on
    });
    return entry.done;
  }

  async #retry({ answer, retry, refusals }: Check): Promise<void> {
    const { signal } = this.#waiting;
    const { settings } = await this.#owner.route();
    await (typeof retry === "number" ? sleep(retry, signal) : serverBack(settings, signal));
    if (!signal.aborted) this.start({ answer, refusals });
  }
}
