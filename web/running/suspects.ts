// What the tests say about the program's lines: cards, shading, and the patch.
import { type ChangeSet, StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";
import type { Pin } from "../anchors";
import { hunksOf, renderDiff } from "../diff";
import { button, type Child, h, sentence } from "../dom";
import { changesTo } from "../places";
import type { Reveal } from "./outcomes";
import type { Located, Suspect } from "./requests";

const CARDS = 3;
/** The classes suspicion-1 and up of theme.ts. */
const SHADES = 4;
/** A line with less than this share of the first one's score, and no card, is not shaded. */
const FAINTEST = 0.1;

const startOf = (text: Text, line: number) => text.line(Math.min(line, text.lines)).from;

export const setSuspects = StateEffect.define<Suspect[]>();

/** Lasts until the text changes. */
export const shading = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(value, { effects, docChanged, newDoc }) {
    for (const effect of effects) if (effect.is(setSuspects)) return shade(newDoc, effect.value);
    return docChanged ? Decoration.none : value;
  },
  provide: (field) => EditorView.decorations.from(field),
});

function shade(text: Text, suspects: Suspect[]): DecorationSet {
  const top = suspects[0]?.score || 1;
  const ranges = suspects
    .filter(({ score }, i) => i < CARDS || score >= FAINTEST * top)
    .map(({ line, score }) => {
      const depth = Math.max(1, Math.ceil((SHADES * score) / top));
      return Decoration.line({ class: `suspicion-${depth}` }).range(startOf(text, line));
    });
  return Decoration.set(ranges, true);
}

export function suspectCards(suspects: Suspect[], text: Text, reveal: Reveal): Pin[] {
  return suspects.slice(0, CARDS).map(({ line, reason, experiment }, i) => {
    const place = button({ class: "place" }, () => reveal(line), `Line ${line}`);
    const badge = h("span", { class: "badge" }, suspects.length > 1 ? `Suspect ${i + 1}` : "Suspect");
    const lead = h("p", {}, place, " ", badge, " ", sentence(reason));
    // It may give the fix away, so it waits to be asked for.
    const more =
      experiment !== "" && h("details", {}, h("summary", {}, "What cmend tried"), h("p", {}, sentence(experiment)));
    const card = h("li", { class: "card suspect", "data-line": String(line) }, lead, more);
    return { card, at: startOf(text, line), tone: "suspect" };
  });
}

const these = (count: number) => (count === 1 ? "this test" : `these ${count} tests`);

export function summaryOf({ tests, suspects, fix, help }: Located): string {
  const failing = tests.filter((test) => !test.passed).length;
  const it = fix ? "It does not compile. With cmend's fixes it" : "It";
  if (failing === 0) return `${it} passes ${these(tests.length)}.`;
  const start = suspects[0] ? ` Start at line ${suspects[0].line}.` : "";
  const course = help === "fix" ? "" : " Your course leaves the fixing to you.";
  return `${it} fails ${tests.length === 1 ? "this test" : `${failing} of ${tests.length} tests`}.${start}${course}`;
}

export function patchOffer(located: Located, text: Text, apply: (changes: ChangeSet) => void): Child {
  if (!located.patch) return false;
  const changes = changesTo(text, located.patch);
  return h(
    "details",
    { class: "patch" },
    h("summary", {}, `Show a patch that passes ${these(located.tests.length)}`),
    h(
      "div",
      { class: "change" },
      ...located.changes.map((change) => h("p", {}, `Line ${change.line}: `, sentence(change.sentence))),
      renderDiff(text, hunksOf(text, changes)),
      h("p", { class: "why" }, "Passing tests does not make it correct. Check that it is what you meant."),
      button({ class: "apply primary" }, () => apply(changes), "Apply the patch"),
    ),
  );
}
