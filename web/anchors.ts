// The lines that have cards: their places as the text changes, their tint, and the gaps below them.
import { type EditorState, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, WidgetType } from "@codemirror/view";
import { h } from "./dom";

export interface Pin {
  card: HTMLElement;
  /** An offset in the text. */
  at: number;
  tone: "error" | "warning" | "suspect";
}

/** Pixels between cards. */
export const SPACING = 6;

/** A pin as the editor holds it. room is the height of the gap that its card needs, in pixels. */
type Anchor = Pin & { room: number };

export const setAnchors = StateEffect.define<Anchor[]>();

export const anchors = StateField.define<Anchor[]>({
  create: () => [],
  update(value, { effects, changes }) {
    for (const effect of effects) if (effect.is(setAnchors)) return effect.value;
    return changes.empty ? value : value.map((anchor) => ({ ...anchor, at: changes.mapPos(anchor.at) }));
  },
  provide: (field) => EditorView.decorations.compute([field], decorate),
});

class Gap extends WidgetType {
  constructor(readonly height: number) {
    super();
  }

  override get estimatedHeight(): number {
    return this.height;
  }

  override eq(other: Gap): boolean {
    return other.height === this.height;
  }

  toDOM(): HTMLElement {
    const gap = h("div", { "aria-hidden": "true" });
    gap.style.height = `${this.height}px`;
    return gap;
  }
}

export function byLine(state: EditorState): Map<number, Anchor[]> {
  const lines = new Map<number, Anchor[]>();
  for (const anchor of state.field(anchors)) {
    const { number } = state.doc.lineAt(anchor.at);
    lines.set(number, [...(lines.get(number) ?? []), anchor]);
  }
  return lines;
}

export function roomFor(group: Anchor[]): number {
  const room = group.reduce((sum, anchor) => sum + anchor.room, 0);
  return room > 0 ? room + SPACING : 0;
}

function decorate(state: EditorState): DecorationSet {
  const ranges = [...byLine(state)].flatMap(([number, group]) => {
    const { from, to } = state.doc.line(number);
    const tone = ["error", "suspect", "warning"].find((worst) => group.some((anchor) => anchor.tone === worst));
    const tint = Decoration.line({ class: `has-${tone}` }).range(from);
    const room = roomFor(group);
    return room > 0 ? [tint, Decoration.widget({ widget: new Gap(room), block: true, side: 1 }).range(to)] : [tint];
  });
  return Decoration.set(ranges, true);
}
