// The words above the cards. Only a real compiler's word is ever called "compiles".
import type { Answer } from "./answer";
import type { Check } from "./check";

export interface Verdict {
  tone: "idle" | "busy" | "good" | "found" | "bad";
  title: string;
  /** Who checked the answer, and what they said. */
  detail: string;
}

export const WELCOME: Verdict = {
  tone: "idle",
  title: "Does your program refuse to compile?",
  detail: "Paste it into the editor and press Find mistakes. Nothing changes until you apply a fix.",
};

export const OUTDATED: Verdict = {
  tone: "idle",
  title: "The code has changed",
  detail: "Press Find mistakes to check it again.",
};

const SHOWN = { line: "the line", hint: "a hint", explanation: "what is wrong" };

export function verdictOf({ answer, waitingFor, problem }: Check): Verdict {
  if (!answer) {
    return waitingFor
      ? { tone: "busy", title: "Checking…", detail: "" }
      : { tone: "bad", title: "This could not be checked", detail: problem ?? "" };
  }
  const verdict = describe(answer);
  if (answer.checker !== "quick") return verdict;
  const rest = waitingFor ? "Asking the server's compiler…" : `${problem ?? ""} No compiler has confirmed this.`;
  return { ...verdict, detail: `${verdict.detail} ${rest.trim()}` };
}

function describe({ status, checker, help, fixes, errors, warnings, alternatives }: Answer): Verdict {
  const quick = checker === "quick";
  const judge = quick ? "cmend's quick checker" : checker;
  const warned = warnings.length > 0 ? `, with ${count(warnings.length, "warning")}` : "";
  switch (status) {
    case "ok":
      return {
        tone: warned ? "found" : "good",
        title: `${quick ? "No errors found" : "Your program compiles"}${warned}`,
        detail: `Checked by ${judge}.`,
      };
    case "fixed": {
      const these = fixes.length === 1 ? "this fix" : "these fixes";
      return {
        tone: "found",
        title: `${count(fixes.length, "mistake")} found`,
        detail: `With ${these} it ${quick ? `passes ${judge}` : `compiles, checked by ${judge}`}.`,
      };
    }
    case "partial":
      return {
        tone: "bad",
        title: `${count(fixes.length, "mistake")} found, ${count(errors.length, "error")} left`,
        detail: `Checked by ${judge}, which still rejects the program.`,
      };
    case "stuck":
      if (help !== "fix") {
        return {
          tone: "found",
          title: `${count(errors.length, "mistake")} found`,
          detail: `Your course shows ${SHOWN[help]}, and leaves the fix to you. Checked by ${judge}.`,
        };
      }
      return {
        tone: "bad",
        title: `${count(errors.length, "error")} ${alternatives.length > 0 ? "with no likely fix" : "that cmend cannot fix"}`,
        detail: `Checked by ${judge}.`,
      };
  }
}

/** Says where the code went, or before any check, where it will go. */
export function whereabouts(check: Check | undefined, server: string | undefined): string {
  if (check?.sentTo) return `This code was sent to the server at ${check.sentTo}.`;
  if (!server) return "Your code stays in this browser.";
  if (check && !check.waitingFor) return "This code did not leave your browser.";
  return `Checking sends your code to the server at ${server}.`;
}

function count(n: number, noun: string): string {
  return `${n} ${noun}${n === 1 ? "" : "s"}`;
}
