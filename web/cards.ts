// One card for each fix, error, warning and alternative of an answer.
import type { ChangeSet, Text } from "@codemirror/state";
import type { Answer, Choice, Finding, Place } from "./answer";
import { hunksOf, renderDiff } from "./diff";
import { button, type Child, h, sentence } from "./dom";
import { changesOf, changesTo } from "./places";

/** Of each kind. More would stall the tab, and nobody reads them. */
const MAX_CARDS = 50;

export interface Actions {
  apply(changes: ChangeSet): void;
  reveal(place: Place): void;
}

type Kind = "fix" | "error" | "warning";

/** text is what the answer is about. */
export function renderCards(answer: Answer, text: Text, actions: Actions): HTMLElement[] {
  const section = (title: string, kind: Kind, findings: Finding[]) => {
    if (findings.length === 0) return [];
    const byLine = [...findings].sort((a, b) => a.start.line - b.start.line);
    const cards = byLine.slice(0, MAX_CARDS).map((finding, i) => card(kind, i, finding, text, actions));
    const more = findings.length - cards.length;
    return h(
      "section",
      { "aria-label": title },
      kind !== "fix" && h("h3", {}, title),
      h("ul", {}, ...cards),
      more > 0 && h("p", { class: "more" }, `and ${more} more`),
    );
  };
  return [
    section("Fixes", "fix", answer.fixes),
    section("Left for you to fix", "error", answer.errors),
    section("Warnings", "warning", answer.warnings),
    answer.alternatives.length > 0 ? alternatives(answer, text, actions) : [],
  ].flat();
}

/** The engine has left out whatever is beyond the course's step of help, so a card shows all that it gets. */
function card(kind: Kind, index: number, finding: Finding, text: Text, actions: Actions): HTMLElement {
  const key = `${kind}-${index}`;
  const { line } = finding.start;
  const confidence = finding.sure ? "sure" : "unsure";
  const offer = (choice: Choice, n: number) => {
    const name = n === 0 ? `Apply the fix on line ${line}` : `Apply choice ${n + 1} for line ${line}`;
    return change(choice, { "data-key": n === 0 ? key : `${key}-${n}`, "aria-label": name }, text, actions);
  };
  return h(
    "li",
    { class: `card ${kind}` },
    h(
      "div",
      { class: "head" },
      button({ class: "place", "data-key": `${key}-place` }, () => actions.reveal(finding.start), `Line ${line}`),
      kind === "fix" && h("span", { class: `badge ${confidence}` }, finding.sure ? "Sure" : "Unsure"),
    ),
    h("p", {}, sentence(finding.message)),
    finding.why !== "" && h("p", { class: "why" }, sentence(finding.why)),
    finding.question !== "" && h("p", { class: "question" }, sentence(finding.question)),
    ...[finding, ...finding.choices].map(offer),
  );
}

/** One way to mend a mistake: in words and, if it has edits, as a diff with a button. */
function change(choice: Choice, attributes: Record<string, string>, text: Text, actions: Actions): Child {
  const changes = changesOf(text, [choice]);
  if (choice.change === "") return false;
  return h(
    "div",
    { class: "change" },
    h(
      "div",
      { class: "head" },
      sentence(choice.change),
      !changes.empty && button({ class: "apply", ...attributes }, () => actions.apply(changes), "Apply"),
    ),
    !changes.empty && renderDiff(text, hunksOf(text, changes)),
  );
}

function alternatives(answer: Answer, text: Text, actions: Actions): HTMLElement {
  const shown = new Set(hunksOf(text, changesOf(text, answer.fixes)).map((hunk) => JSON.stringify(hunk)));
  const cards = answer.alternatives.map((code, i) => {
    const changes = changesTo(text, code);
    const all = hunksOf(text, changes);
    // An alternative is a whole program, but only where it differs from the fixes is news.
    const own = all.filter((hunk) => !shown.has(JSON.stringify(hunk)));
    const hunks = own.length > 0 ? own : all;
    const use = { class: "apply", "data-key": `alternative-${i}`, "aria-label": `Use this: alternative ${i + 1}` };
    return h(
      "li",
      { class: "card alternative" },
      h(
        "div",
        { class: "head" },
        h("span", { class: "place" }, `Line ${Math.min(hunks[0]?.line ?? 1, text.lines)}`),
        button(use, () => actions.apply(changes), "Use this"),
      ),
      renderDiff(text, hunks),
      hunks.length < all.length && h("p", { class: "more" }, "It also makes some of the fixes above."),
    );
  });
  return h(
    "details",
    // A card with choices has shown the likely ones already.
    answer.sure || answer.fixes.some((fix) => fix.choices.length > 0) ? {} : { open: "" },
    h("summary", { "data-key": "alternatives" }, `Other ways to fix it (${cards.length})`),
    h("ul", {}, ...cards),
  );
}
