// The panel beside the editor: the verdict, the cards, and where the code went.
import type { Text } from "@codemirror/state";
import type { Answer } from "./answer";
import { type Actions, renderCards } from "./cards";
import type { Check } from "./check";
import { button, h } from "./dom";
import { changesOf } from "./places";
import { OUTDATED, type Verdict, verdictOf, WELCOME, whereabouts } from "./verdict";

export class Report {
  readonly #title = h("h2", { tabindex: "-1" });
  readonly #detail = h("p", {});
  readonly #verdict = h("div", { class: "verdict", role: "status" }, this.#title, this.#detail);
  readonly #bulk = h("div", { class: "bulk" });
  readonly #cards = h("div", { class: "cards" });
  readonly #whereabouts = h("p", { class: "whereabouts" });
  readonly element = h(
    "div",
    { class: "report" },
    h("div", { class: "summary" }, this.#verdict, this.#bulk),
    this.#cards,
    this.#whereabouts,
  );

  readonly #root: ShadowRoot;
  readonly #actions: Actions;
  #server: string | undefined;
  #check: Check | undefined;
  /** The answer whose cards are on show, while they may be used. */
  #live: Answer | undefined;

  constructor(root: ShadowRoot, actions: Actions) {
    this.#root = root;
    this.#actions = actions;
    this.#say(WELCOME);
  }

  /** The host that a check goes to, if any. */
  setServer(host: string | undefined): void {
    this.#server = host;
    this.#whereabouts.textContent = whereabouts(this.#check, host);
  }

  clear(): void {
    this.#follow(undefined, WELCOME);
    this.#fill(undefined, [], []);
  }

  /** Leaves the cards to be read, for a student who fixes by hand, but not to be applied. */
  outdate(): void {
    if (!this.#check) return;
    this.#follow(undefined, OUTDATED);
    this.#freeze();
  }

  /** text is the check's code. */
  show(check: Check, text: Text): void {
    this.#follow(check, verdictOf(check));
    const { answer } = check;
    if (!answer && check.waitingFor) {
      this.#freeze(); // the old cards stay for the moment, so that the panel does not flash
    } else if (!answer) {
      this.#fill(undefined, [], []);
    } else if (answer !== this.#live) {
      const applyAll = () => this.#actions.apply(changesOf(text, answer.fixes));
      const bulk =
        answer.fixes.length > 1 ? [button({ class: "apply", "data-key": "all" }, applyAll, "Apply all")] : [];
      this.#fill(answer, bulk, renderCards(answer, text, this.#actions));
    }
  }

  #follow(check: Check | undefined, verdict: Verdict): void {
    this.#check = check;
    this.#say(verdict);
    this.#whereabouts.textContent = whereabouts(check, this.#server);
  }

  #say({ tone, title, detail }: Verdict): void {
    this.#verdict.dataset.tone = tone;
    // A screen reader repeats whatever is written here, even if it is the same.
    if (this.#title.textContent !== title) this.#title.textContent = title;
    if (this.#detail.textContent !== detail) this.#detail.textContent = detail;
  }

  #freeze(): void {
    this.#live = undefined;
    this.element.classList.add("outdated");
    // Unlike `disabled`, this keeps the keyboard's place. The element ignores the clicks.
    for (const control of this.element.querySelectorAll("button")) control.setAttribute("aria-disabled", "true");
  }

  /** Swaps the cards, and hands the focus to the control that takes the place of the one that had it. */
  #fill(answer: Answer | undefined, bulk: HTMLElement[], cards: HTMLElement[]): void {
    const focused = this.#root.activeElement;
    const key = this.element.contains(focused) && focused?.getAttribute("data-key");
    this.#live = answer;
    this.element.classList.remove("outdated");
    this.#bulk.replaceChildren(...bulk);
    this.#cards.replaceChildren(...cards);
    if (!key) return;
    const find = (selector: string) => this.element.querySelector<HTMLElement>(selector);
    (find(`[data-key="${key}"]`) ?? find(".fix .apply") ?? this.#title).focus({ preventScroll: true });
  }
}
