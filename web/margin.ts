// Keeps each card beside its line or, where the element is narrow, in a gap below it.
//
// The cards scroll with the text but are not part of it. Inside the text box a screen reader would not reach
// them, and CodeMirror would drop those that are out of view.
import type { Extension } from "@codemirror/state";
import { EditorView, type ViewUpdate } from "@codemirror/view";
import { anchors, byLine, type Pin, roomFor, SPACING, setAnchors } from "./anchors";
import { h, svg } from "./dom";

export class Margin {
  readonly extension: Extension = [anchors, EditorView.updateListener.of((update) => this.#updated(update))];
  readonly #list = h("ul", { "aria-label": "Mistakes" });
  readonly #threads = svg("svg", { class: "threads", "aria-hidden": "true" });
  readonly #note = h("div", { class: "note" });
  readonly element = h("div", { class: "margin" }, this.#threads, this.#note, this.#list);
  readonly #sizes = new ResizeObserver(() => this.#arrangeSoon());
  readonly #view: EditorView;
  #frame = 0;

  constructor(view: EditorView) {
    this.#view = view;
    view.scrollDOM.append(this.element);
    // A click may have opened a card further.
    this.#list.addEventListener("click", () => this.keepFocusInView());
  }

  /** pins are in the order of the text. note fills the margin when there are none. */
  show(pins: Pin[], note?: HTMLElement): void {
    this.#note.replaceChildren(...(note ? [note] : []));
    this.#list.replaceChildren(...pins.map((pin) => pin.card));
    this.#list.hidden = pins.length === 0;
    this.#sizes.disconnect();
    for (const { card } of pins) this.#sizes.observe(card);
    this.#arrange(pins);
  }

  /** Scrolls to a card if it is out of view, and leaves the caret alone. */
  showLineOf({ at }: Pin): void {
    const yMargin = 4 * this.#view.defaultLineHeight;
    this.#view.dispatch({ effects: EditorView.scrollIntoView(at, { yMargin }) });
  }

  /** Takes the caret to the next line with a card, or round to the first. Returns that line's number. */
  showNext(): number | undefined {
    const { doc, selection } = this.#view.state;
    const all = this.#view.state.field(anchors);
    const next = all.find(({ at }) => at > doc.lineAt(selection.main.head).to) ?? all[0];
    if (!next) return undefined;
    const effects = EditorView.scrollIntoView(next.at, { y: "center" });
    this.#view.dispatch({ selection: { anchor: next.at }, effects });
    return doc.lineAt(next.at).number;
  }

  keepFocusInView(): void {
    this.#arrange();
    const focused = this.#list.querySelector(":focus");
    for (const element of [focused?.closest("li"), focused]) element?.scrollIntoView({ block: "nearest" });
  }

  #updated(update: ViewUpdate): void {
    const moved = update.geometryChanged || update.selectionSet;
    if (moved && update.state.field(anchors).length > 0) this.#arrangeSoon();
  }

  #arrangeSoon(): void {
    cancelAnimationFrame(this.#frame);
    this.#frame = requestAnimationFrame(() => this.#arrange());
  }

  #arrange(pins?: Pin[]): void {
    const view = this.#view;
    // The style sheet decides what is narrow.
    const below = getComputedStyle(this.element).position === "absolute";
    const old = view.state.field(anchors);
    const sized = (pins ?? old).map((pin) => ({ ...pin, room: below ? pin.card.offsetHeight + SPACING : 0 }));
    if (pins || sized.some((anchor, i) => anchor.room !== old[i]?.room)) {
      view.dispatch({ effects: setAnchors.of(sized) });
    }
    if (below) this.#placeBelow();
    else this.#placeBeside();
  }

  #placeBelow(): void {
    const view = this.#view;
    for (const [number, group] of byLine(view.state)) {
      const { bottom } = view.lineBlockAt(view.state.doc.line(number).from);
      let top = view.documentPadding.top + bottom - roomFor(group) + SPACING;
      for (const { card, room } of group) {
        card.style.top = `${top}px`;
        top += room;
      }
    }
    this.element.style.minHeight = "";
  }

  #placeBeside(): void {
    const view = this.#view;
    const { state, defaultLineHeight } = view;
    const caret = state.doc.lineAt(state.selection.main.head);
    /** From a card's top to the middle of its first line. */
    const neck = defaultLineHeight * 0.85;
    const cards = state.field(anchors).map(({ card, at, tone }) => {
      const y = view.documentPadding.top + view.lineBlockAt(at).top + defaultLineHeight / 2;
      const current = caret.from <= at && at <= caret.to;
      return { card, tone, y, current, top: y - neck, height: card.offsetHeight + SPACING };
    });
    const bottom = stack(cards);
    for (const { card, top, current } of cards) {
      card.style.top = `${top}px`;
      card.classList.toggle("current", current);
    }
    this.element.style.minHeight = `max(100%, ${Math.max(bottom, view.contentHeight)}px)`;
    const reach = cards[0]?.card.offsetLeft ?? 0;
    const threads = cards.map(({ tone, y, top }) => {
      const d = `M0 ${y}C${reach / 2} ${y} ${reach / 2} ${top + neck} ${reach} ${top + neck}`;
      return svg("path", { class: tone, d });
    });
    this.#threads.replaceChildren(...threads);
  }
}

/**
 * Moves cards down until none overlap, and returns the end of the last. Those above the caret's card move up
 * first, so that it stays level with its line if they have the room.
 */
function stack(cards: { top: number; height: number; current: boolean }[]): number {
  let ceiling = Number.POSITIVE_INFINITY;
  for (const card of cards.slice(0, cards.findIndex(({ current }) => current) + 1).reverse()) {
    card.top = Math.min(card.top, ceiling - card.height);
    ceiling = card.top;
  }
  let floor = SPACING;
  for (const card of cards) {
    card.top = Math.max(card.top, floor);
    floor = card.top + card.height;
  }
  return floor;
}
