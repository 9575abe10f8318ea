// One program's way through the tiers.
import { type Answer, messageOf, Refusal } from "./answer";
import { fullFix } from "./full";
import { quickFix } from "./quick";
import { fileUrl, loadSettings } from "./settings";

/** What is known so far about one text. */
export interface Check {
  readonly code: string;
  waitingFor?: "browser" | "server" | undefined;
  /** From the last tier that answered. */
  answer?: Answer;
  /** The host that the code went to, if it left the browser. */
  sentTo?: string;
  /** Why the last tier asked gave no answer, or no compiler's, as a sentence. */
  problem?: string | undefined;
}

export interface Watcher {
  /** False once the student has moved on from the text. */
  wanted(): boolean;
  changed(): void;
  answered(answer: Answer): void;
}

/** Fills in check, tier by tier. It rejects only if no tier answers. */
export async function runCheck(check: Check, watcher: Watcher): Promise<Answer> {
  const note = (news: Partial<Check>) => {
    Object.assign(check, news);
    watcher.changed();
  };
  const accept = (answer: Answer, news: Partial<Check>) => {
    note({ answer, ...news });
    watcher.answered(answer);
  };

  note({ waitingFor: "browser" });
  try {
    const settings = await loadSettings();
    const { backend } = settings;
    try {
      accept(await quickFix(check.code, settings.dialect), { waitingFor: backend ? "server" : undefined });
    } catch (error) {
      if (error instanceof Refusal || !backend || !watcher.wanted()) throw error;
    }
    if (backend && watcher.wanted()) {
      const url = fileUrl(backend);
      const answer = await fullFix(settings, check.code, () => note({ waitingFor: "server", sentTo: url.host }));
      const problem = answer.checker === "quick" ? "The server's compiler is not ready." : undefined;
      accept(answer, { waitingFor: undefined, problem });
    }
  } catch (error) {
    note({ problem: messageOf(error) });
  }
  if (check.waitingFor) note({ waitingFor: undefined });
  if (!check.answer) throw new Error(check.problem);
  return check.answer;
}
