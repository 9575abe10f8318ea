// What the element says that is not about a check: a bar that stays, and a toast that does not.
import { button, h } from "./dom";
import { icon } from "./icons";

export interface Offer {
  label: string;
  run(): void;
}

export class Notices {
  readonly bar = h("div", { class: "notices", "aria-live": "polite" });
  readonly toast = h("div", { class: "toasts", "aria-live": "polite" });
  readonly #takeFocus: () => void;
  #text = "";
  #offer: Offer | undefined;

  /** takeFocus is given the keyboard when the button that has it goes. */
  constructor(takeFocus: () => void) {
    this.#takeFocus = takeFocus;
  }

  flash(text: string): void {
    this.toast.replaceChildren(h("p", { class: "toast" }, text));
  }

  /** The same text again only renews the offer, so that a screen reader does not repeat it. */
  tell(text: string, offer?: Offer): void {
    if (text === this.#text) this.#offer = offer;
    else this.#show("notice", text, offer);
  }

  warn(text: string, offer?: Offer): void {
    this.#show("notice problem", text, offer);
  }

  /** For text that the browser would not copy. */
  handOver(text: string, label: string, value: string): void {
    const field = h("input", { readonly: "", "aria-label": label, value });
    this.#show("notice", text, undefined, field);
    field.select();
  }

  clear(): void {
    if (this.bar.matches(":focus-within")) this.#takeFocus();
    this.#text = "";
    this.bar.replaceChildren();
  }

  #show(kind: string, text: string, offer: Offer | undefined, extra?: HTMLElement): void {
    const accept = () => {
      this.clear();
      this.#offer?.run();
    };
    const dismiss = button({ class: "quiet", "aria-label": "Dismiss" }, () => this.clear(), icon("close"));
    const parts = [h("p", {}, text), extra, offer && button({}, accept, offer.label)];
    this.clear();
    this.#text = text;
    this.#offer = offer;
    this.bar.append(h("div", { class: kind }, h("div", {}, ...parts), dismiss));
  }
}
