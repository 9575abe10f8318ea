// What the element shows of a check: the verdict, the cards, and where the code went.
import type { Pin } from "./anchors";
import type { Answer } from "./answer";
import { withoutAttention } from "./attention";
import { type Actions, renderCards } from "./cards";
import type { Check, Route } from "./check";
import { button, h, setUsable } from "./dom";
import type { Editor } from "./editor";
import { keepsCode } from "./full";
import { icon } from "./icons";
import { changesOf } from "./places";
import { KEPT, OUTDATED, type Verdict, verdictOf, WELCOME, whereabouts } from "./verdict";

export class Report {
  readonly #mark = h("span", { class: "mark" });
  readonly #title = h("h2", { tabindex: "-1" });
  readonly #detail = h("p", {});
  readonly #verdict = h("div", { class: "verdict" }, this.#mark, this.#title, this.#detail);
  /** For screen readers: the verdict, less what passes while the student types. */
  readonly #spoken = h("div", { class: "unseen", role: "status" });
  readonly #bulk = h("div", { class: "bulk" });
  readonly summary = h("div", { class: "summary" }, this.#verdict, this.#bulk, this.#spoken);
  readonly whereabouts = h("p", { class: "whereabouts" });
  readonly kept = h("p", { class: "kept", "aria-live": "polite" });

  readonly #editor: Editor;
  readonly #actions: Actions;
  readonly #opened = new Map<string, number>();
  #route: Route | undefined;
  #check: Check | undefined;
  /** What the cards on show were drawn from, while they may be used. */
  #live: string | undefined;
  #answer: Answer | undefined;
  /** The cards of the last run of the tests, until the text changes. */
  #suspects: Pin[] = [];
  #seeking = false;

  /** applied is called after each change that a card makes. */
  constructor(editor: Editor, applied: () => void) {
    this.#editor = editor;
    // Cards outlive their text, and must then do nothing.
    this.#actions = {
      apply: (changes) => {
        if (this.#live === undefined || editor.access !== "editable") return;
        editor.apply(changes);
        applied();
      },
      reveal: (place) => this.#live !== undefined && editor.reveal(place),
      glance: (glances, on) => this.#live !== undefined && editor.glance(glances, on),
    };
    this.clear();
  }

  setRoute(route: Route | undefined): void {
    this.#route = route;
    this.sayWhere();
  }

  /** Whether the student can see that the server keeps code. A hidden element has told nobody. */
  get told(): boolean {
    const { kept } = this;
    return kept.textContent !== "" && kept.offsetHeight > 0 && getComputedStyle(kept).visibility === "visible";
  }

  sayWhere(): void {
    const { leaves, text } = whereabouts(this.#check, this.#route);
    if (this.whereabouts.textContent !== text) this.whereabouts.replaceChildren(icon(leaves ? "server" : "lock"), text);
    if (!this.#route || !keepsCode(this.#route)) this.kept.replaceChildren();
    else if (this.kept.textContent === "") this.kept.append(icon("kept"), KEPT);
  }

  clear(): void {
    this.#opened.clear();
    this.#suspects = [];
    this.#spoken.textContent = "";
    this.#follow(undefined, WELCOME);
    this.#fill(undefined);
  }

  /** Leaves the cards to be read, for a student who fixes by hand, but not to be applied. */
  outdate(): void {
    this.#seeking = false;
    this.#suspects = [];
    if (!this.#check) return;
    this.#follow(undefined, OUTDATED);
    this.#freeze();
  }

  /** The student has asked, so the next answer is spoken even if it is the same, and its first card is shown. */
  expect(): void {
    this.#spoken.textContent = "";
    this.#seeking = true;
  }

  /** check is that of the editor's text. */
  show(check: Check): void {
    const verdict = verdictOf(check);
    this.#follow(check, verdict);
    if (!check.waitingFor || check.waitingFor === "slow server") {
      write(this.#spoken, `${verdict.title}. ${verdict.detail}`);
    }
    // The old cards stay for the moment, so that the margin does not flash.
    if (!check.answer && check.waitingFor) this.#freeze();
    else if (this.#live === undefined || check.answer !== this.#answer) this.#fill(check.answer);
  }

  showSuspects(cards: Pin[]): void {
    if (cards.length + this.#suspects.length === 0) return;
    this.#suspects = cards;
    this.#live = undefined;
    this.#fill(this.#check?.answer);
    if (cards[0]) this.#editor.margin.showLineOf(cards[0]);
  }

  #follow(check: Check | undefined, { tone, title, detail }: Verdict): void {
    this.#check = check;
    if (this.#verdict.dataset.tone !== tone) this.#mark.replaceChildren(icon(tone));
    this.#verdict.dataset.tone = tone;
    write(this.#title, title);
    write(this.#detail, detail);
    this.sayWhere();
  }

  #freeze(): void {
    this.#live = undefined;
    for (const area of [this.#bulk, this.#editor.margin.element]) {
      area.classList.add("outdated");
      for (const control of area.querySelectorAll(".apply")) setUsable(control, false);
    }
  }

  #fill(answer: Answer | undefined): void {
    this.#answer = answer;
    // A compiler mostly agrees with the quick tier. The cards then stay, as the student may be using one.
    const drawn = answer && JSON.stringify({ ...withoutAttention(answer), checker: "" });
    if (drawn !== undefined && drawn === this.#live) return;
    this.#live = drawn;

    const { margin, text } = this.#editor;
    const focused = margin.element.querySelector(":focus") ?? this.#bulk.querySelector(":focus");
    const mistakes = answer ? renderCards(answer, { ...this.#actions, text, opened: this.#opened }) : [];
    const pins = [...mistakes, ...this.#suspects].sort((a, b) => a.at - b.at);
    for (const area of [this.#bulk, margin.element]) area.classList.remove("outdated");
    this.#bulk.replaceChildren(...(answer && pins.length > 0 ? this.#buttonsFor(answer) : []));
    this.#editor.mark(answer);
    margin.show(pins, pins.length > 0 ? undefined : noteFor(answer));
    if (this.#seeking && pins[0]) margin.showLineOf(pins[0]);
    this.#seeking = false;

    if (!focused) return;
    // The keyboard goes on to the next card, or with none left, to the verdict.
    const lineOf = (node: Element) => Number(node.closest<HTMLElement>("[data-line]")?.dataset.line ?? 0);
    const card = (pins.find(({ card }) => lineOf(card) >= lineOf(focused)) ?? pins[0])?.card;
    const target = card?.querySelector<HTMLElement>(".next") ?? card?.querySelector<HTMLElement>("button, summary");
    (target ?? this.#title).focus({ preventScroll: true });
    margin.keepFocusInView();
  }

  #buttonsFor({ fixes }: Answer): HTMLElement[] {
    const advance = () => write(this.#spoken, `Line ${this.#editor.margin.showNext()}`);
    const label = "Next mistake";
    const next = button({ class: "quiet tool", title: label }, advance, icon("down"), h("span", {}, label));
    const apply = () => this.#actions.apply(changesOf(this.#editor.text, fixes));
    return fixes.length > 0 ? [next, button({ class: "apply" }, apply, "Apply all")] : [next];
  }
}

/** A screen reader repeats whatever is written, even if it is the same. */
function write(element: HTMLElement, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

function noteFor(answer: Answer | undefined): HTMLElement {
  if (answer?.status === "ok") {
    const caution = "That does not mean that it gives the right results: test it too.";
    return h("div", { class: "clean" }, icon("good"), h("b", {}, "Nothing to fix"), h("p", {}, caution));
  }
  const step = (title: string, text: string) => h("li", {}, h("b", {}, title), h("p", {}, text));
  return h(
    "ol",
    {},
    step("Bring your program", "Paste it, type it, or drop its file."),
    step("Read the cards", "Each mistake gets one here, beside its line."),
    step("Stay in charge", "Your code changes only when you say so."),
  );
}
