// What a run printed, how it ended, and where its output first went wrong.
import { button, type Child, h, sentence } from "../dom";
import type { Outcome, Remark, TestResult, Verdict } from "./requests";

/** Characters of a text that are drawn. More would stall the tab. */
const SHOWN = 16_000;

export type Reveal = (line: number) => void;

export function textBlock(label: string, text: string): HTMLElement {
  const cut = text.length > SHOWN ? `, its first ${SHOWN.toLocaleString("en")} characters` : "";
  // It scrolls, so the keyboard must reach it.
  const block = h("pre", { tabindex: "0", role: "group", "aria-label": label }, text.slice(0, SHOWN));
  return h("div", { class: "field" }, h("span", {}, label + cut), block);
}

export function remarksOn({ crash, notes }: Outcome, reveal: Reveal): Child[] {
  const remark = (tone: string, { line, sentence: text }: Remark) =>
    h(
      "p",
      { class: `remark ${tone}` },
      line > 0 && button({ class: "place" }, () => reveal(line), `Line ${line}`),
      " ",
      sentence(text),
    );
  return [crash && remark("crash", crash), ...notes.map((note) => remark("", note))];
}

export function differenceIn({ difference }: TestResult): Child {
  if (!difference) return false;
  const row = (kind: string, label: string, text: string) => {
    const characters = [...text];
    const [same, rest] = [characters.slice(0, difference.same), characters.slice(difference.same)];
    const wrong = h("mark", {}, text === "" ? "(the output ends here)" : rest.join(""));
    return h("div", { class: `side ${kind}` }, h("b", {}, label), h("span", {}, same.join(""), wrong));
  };
  return h(
    "div",
    { class: "difference" },
    h("p", {}, `Line ${difference.line} of the output is the first that differs (· is a space, ↵ a line break):`),
    row("wanted", "Expected", difference.expected),
    row("got", "Printed", difference.actual),
  );
}

/** Why nothing ran, if nothing did. */
export function obstacle({ status, message }: Verdict): string | undefined {
  if (status === "does-not-compile") return "It does not compile, so it cannot run. Start with the cards above.";
  return status === "cannot-run" ? `It cannot be run: ${message}.` : undefined;
}

export function endingOf({ crash, exit }: Outcome): string {
  if (crash) return crash.line > 0 ? `It was stopped on line ${crash.line}.` : "It was stopped.";
  return `It ended with exit code ${exit}.`;
}
