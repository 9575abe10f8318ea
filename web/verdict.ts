// The words above the cards. Only a real compiler's word is ever called "compiles".
import type { Answer } from "./answer";
import { MAX_CARDS } from "./cards";
import type { Check, Route } from "./check";

export interface Verdict {
  tone: "idle" | "busy" | "good" | "found" | "bad";
  title: string;
  /** Who checked the answer, and what they said. */
  detail: string;
}

export const WELCOME: Verdict = {
  tone: "idle",
  title: "Ready to check",
  detail: "Press Find mistakes, or just start typing.",
};

export const OUTDATED: Verdict = {
  tone: "busy",
  title: "The code has changed",
  detail: "It is checked again when you pause.",
};

const SHOWN = { line: "the line", hint: "a hint", explanation: "what is wrong" };

const WAITING = {
  browser: "",
  pack: "Asking clang in this browser…",
  server: "Asking the server's compiler…",
  "slow server": "The server is slow, and is still being asked…",
};

export function verdictOf({ answer, waitingFor, problem, retry }: Check): Verdict {
  const trouble = [problem, retry !== undefined && "cmend will ask again by itself."];
  if (!answer) {
    return waitingFor
      ? { tone: "busy", title: "Checking…", detail: WAITING[waitingFor] }
      : { tone: "bad", title: "This could not be checked", detail: join(trouble) };
  }
  const verdict = describe(answer);
  const unsure = answer.fixes.filter((fix) => !fix.sure).length;
  const cards = answer.fixes.length + answer.errors.length + answer.warnings.length;
  const unconfirmed = waitingFor ? [WAITING[waitingFor]] : [...trouble, "No compiler has confirmed this."];
  const detail = join([
    verdict.detail,
    unsure > 0 && `${unsure === 1 ? "One fix is" : `${unsure} fixes are`} unsure.`,
    cards > MAX_CARDS && `Only ${MAX_CARDS} have a card.`,
    ...(answer.checker === "quick" ? unconfirmed : []),
  ]);
  return { ...verdict, detail };
}

function join(sentences: (string | false | undefined)[]): string {
  return sentences.filter(Boolean).join(" ");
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

export const KEPT =
  "The server keeps the code that you check, and your own fixes to it, so that your instructor can train cmend on them.";

/** Says where the code went, or before any check, where it will go. route is undefined while it is not known. */
export function whereabouts(check: Check | undefined, route: Route | undefined): { leaves: boolean; text: string } {
  const stays = (text: string) => ({ leaves: false, text });
  if (check?.sentTo) return { leaves: true, text: `This code was sent to the server at ${check.sentTo}.` };
  if (!route) return stays("This code has not left your browser.");
  if (route.settings.send_code === false) return stays("Your code stays in this browser. Your course requires that.");
  if (!route.server) return stays("Your code stays in this browser.");
  if (check && !check.waitingFor) return stays("This code did not leave your browser.");
  return { leaves: true, text: `Checking sends your code to the server at ${route.server}.` };
}

function count(n: number, noun: string): string {
  return `${n} ${noun}${n === 1 ? "" : "s"}`;
}
