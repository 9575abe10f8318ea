// One program's way through the tiers.
import { type Answer, messageOf, Refusal } from "./answer";
import { BUSY, Busy } from "./busy";
import { fullFix, Unreachable } from "./full";
import { packFix, packReady } from "./pack";
import { quickFix } from "./quick";
import type { Sender } from "./sender";
import { type Attributes, loadSettings, type Settings } from "./settings";

/** Who is asked after the quick tier. */
export interface Route {
  settings: Settings;
  pack: boolean;
  /** The backend's host. With the pack there is none, so that no code leaves the machine. */
  server: string | undefined;
  /** Called for each request. */
  sender(): Sender;
}

export async function findRoute(attributes: Attributes, sender: () => Sender): Promise<Route> {
  const [settings, pack] = await Promise.all([loadSettings(attributes), packReady()]);
  return { settings, pack, sender, server: settings.backend && !pack ? new URL(settings.backend).host : undefined };
}

/** What is known so far about one text. */
export interface Check {
  readonly code: string;
  waitingFor?: "browser" | "pack" | "server" | "slow server" | undefined;
  /** From the last tier that answered. A check that starts with one skips the quick tier. */
  answer?: Answer | undefined;
  /** The host that the code went to, if it left the browser. */
  sentTo?: string | undefined;
  /** Why the last tier asked gave no answer, or no compiler's, as a sentence. */
  problem?: string | undefined;
  /** The server is worth asking again: when it is back within reach, or after so many milliseconds. */
  retry?: "when back" | number | undefined;
  /** How often the server has been too busy for this text. */
  refusals?: number | undefined;
}

export interface Watcher {
  route(): Promise<Route>;
  /** Stops the work in hand. */
  signal: AbortSignal;
  /** False once the student has moved on from the text. */
  wanted(): boolean;
  changed(): void;
  answered(answer: Answer): void;
}

/** Fills in check, tier by tier. It rejects only if no tier answers. */
export async function runCheck(check: Check, watcher: Watcher): Promise<Answer> {
  const { code } = check;
  const { signal } = watcher;
  const note = (news: Partial<Check>) => {
    Object.assign(check, news);
    watcher.changed();
  };
  const accept = (answer: Answer, news: Partial<Check>) => {
    note({ answer, ...news });
    watcher.answered(answer);
  };

  note({ waitingFor: "browser" });
  // Why there is no quick answer. It matters only if there is no other.
  let failure: string | undefined;
  try {
    const route = await watcher.route();
    const { settings, pack, server } = route;
    const next = pack ? "pack" : server ? "server" : undefined;
    try {
      if (!check.answer) accept(await quickFix(code, settings.dialect, signal), { waitingFor: next });
    } catch (error) {
      if (error instanceof Refusal || !next || !watcher.wanted()) throw error;
      failure = messageOf(error);
    }
    if (next && watcher.wanted()) {
      note({ waitingFor: next });
      const onSent = () => note({ sentTo: server });
      const onSlow = () => note({ waitingFor: "slow server" });
      const answer = await (pack
        ? packFix(code, settings.dialect, signal)
        : fullFix(route, code, { onSent, onSlow, signal }));
      const problem = answer.checker === "quick" && !pack ? "The server's compiler is not ready." : undefined;
      accept(answer, { waitingFor: undefined, problem });
    }
  } catch (error) {
    const refusals = (check.refusals ?? 0) + Number(error instanceof Busy);
    const delay = error instanceof Busy ? error.delay(refusals) : undefined;
    const problem = [...new Set([failure, delay ? BUSY : messageOf(error)])].join(" ").trim();
    note({ waitingFor: undefined, problem, refusals, retry: error instanceof Unreachable ? "when back" : delay });
  }
  if (check.waitingFor) note({ waitingFor: undefined });
  if (!check.answer) throw new Error(check.problem);
  return check.answer;
}
