// "Why here?": the tokens that the network attended to for one fix, painted over the code.
import { StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";
import type { Answer, Glance } from "./answer";
import { h } from "./dom";
import { offsetOf } from "./places";

/** The classes glance-1 and up of theme.ts. */
const SHADES = 4;
const NAMED = 3;

export const setGlances = StateEffect.define<Glance[]>();

/** Lasts until the text changes. */
export const glancing = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(value, { effects, docChanged, newDoc }) {
    for (const effect of effects) if (effect.is(setGlances)) return paint(newDoc, effect.value);
    return docChanged ? Decoration.none : value;
  },
  provide: (field) => EditorView.decorations.from(field),
});

function paint(text: Text, glances: Glance[]): DecorationSet {
  const ranges = glances.map(({ start, end, weight }) =>
    Decoration.mark({ class: `glance-${Math.ceil(SHADES * weight)}` }).range(
      offsetOf(text, start),
      offsetOf(text, end),
    ),
  );
  return Decoration.set(ranges, true);
}

/** Opening one of these closes any other. toggled is called after each has opened or closed. */
export function whyHere(glances: Glance[], text: Text, toggled: (open: boolean) => void): HTMLElement {
  const heaviest = glances
    .toSorted((a, b) => b.weight - a.weight)
    .slice(0, NAMED)
    .flatMap(({ start, end }, i) => {
      const token = text.sliceString(offsetOf(text, start), offsetOf(text, end)).slice(0, 30);
      return [i > 0 && ", then ", h("code", {}, token), ` on line ${start.line}`];
    });
  const words = h("p", {}, "The shading shows where the network looked: most at ", ...heaviest, ".");
  const details = h("details", { name: "why-here" }, h("summary", {}, "Why here?"), words);
  details.addEventListener("toggle", () => toggled(details.open));
  return details;
}

/** A copy as `cmend fix --json` would print it. Each tier's attention differs a little, and is only for this view. */
export function withoutAttention(answer: Answer): Answer {
  return structuredClone({ ...answer, fixes: answer.fixes.map(({ attention: _, ...fix }) => fix) });
}
