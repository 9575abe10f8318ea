// <c-mend>: joins the editor, the tiers and the report. Its public members are promised in docs/api.md.
import type { Answer } from "./answer";
import { type Check, runCheck } from "./check";
import { button, h } from "./dom";
import { Editor } from "./editor";
import { warmUp } from "./quick";
import { Report } from "./report";
import { fileUrl, loadSettings } from "./settings";
import style from "./style.css";

/** How many checks are remembered, so that undo brings their cards back. */
const REMEMBERED = 20;

const sheet = new CSSStyleSheet();
sheet.replaceSync(style);

export class CMend extends HTMLElement {
  readonly #editor: Editor;
  readonly #report: Report;
  readonly #undo = button({ "aria-disabled": "true" }, () => this.#editor.undo(), "Undo");
  /** The newest first, and one for each text. */
  #checks: { check: Check; done?: Promise<Answer> }[] = [];
  #hasCode = false;

  constructor() {
    super();
    const root = this.attachShadow({ mode: "open" });
    root.adoptedStyleSheets = [sheet];
    // Cards outlive their text, and must then do nothing.
    const cardsAreLive = () => this.#current()?.answer !== undefined;
    this.#report = new Report(root, {
      apply: (changes) => {
        if (!cardsAreLive()) return;
        this.#editor.apply(changes);
        this.#fixForStudent();
      },
      reveal: (place) => cardsAreLive() && this.#editor.reveal(place),
    });

    const shortcut = /Mac|iPhone|iPad/.test(navigator.userAgent) ? "⌘ Enter" : "Ctrl Enter";
    const find = button(
      { class: "primary", "aria-keyshortcuts": "Control+Enter Meta+Enter" },
      () => this.#fixForStudent(),
      "Find mistakes",
      h("kbd", { "aria-hidden": "true" }, shortcut),
    );
    const keys = h("span", { id: "keys" }, "Esc, then Tab, leaves the editor");
    const pane = h("div", { class: "editor" });
    const source = h("div", { class: "source" }, h("div", { class: "toolbar" }, find, this.#undo, keys), pane);
    const frame = h("div", { class: "frame" }, source, this.#report.element);
    frame.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      this.#fixForStudent();
    });
    root.append(frame);
    this.#editor = new Editor(pane, root, () => this.#textChanged());
  }

  connectedCallback(): void {
    // A script may have set `code` before the element was defined, which hides the accessor.
    if (Object.hasOwn(this, "code")) {
      const { code } = this;
      Reflect.deleteProperty(this, "code");
      this.code = code;
    }
    if (!this.#hasCode) this.code = (this.textContent ?? "").replace(/^\n/, "").replace(/(^|\n)[ \t]*$/, "$1");
    void warmUp();
    loadSettings().then(
      ({ backend }) => this.#report.setServer(backend && fileUrl(backend).host),
      () => {}, // fix() tries again, and says so
    );
  }

  get code(): string {
    return this.#editor.code;
  }

  set code(code: string) {
    this.#hasCode = true;
    this.#editor.code = String(code ?? "");
    this.#checks = [];
    this.#report.clear();
    this.#textChanged();
  }

  /** Resolves once the last tier within reach has answered for the code as it is now. */
  async fix(): Promise<Answer> {
    const { code } = this;
    const same = this.#checks.find((entry) => entry.check.code === code);
    if (same?.check.waitingFor && same.done) return structuredClone(await same.done);

    const check: Check = { code };
    const entry: { check: Check; done?: Promise<Answer> } = { check };
    this.#checks = [entry, ...this.#checks.filter((other) => other !== same)].slice(0, REMEMBERED);
    const wanted = () => this.#current() === check;
    entry.done = runCheck(check, {
      wanted,
      changed: () => wanted() && this.#show(check),
      answered: (answer) => {
        // Listeners get copies: the cards are drawn from the original.
        const init = { detail: structuredClone(answer), bubbles: true, composed: true };
        if (wanted()) this.dispatchEvent(new CustomEvent("cmend-result", init));
      },
    });
    return structuredClone(await entry.done);
  }

  #fixForStudent(): void {
    this.fix().catch(() => {}); // the report shows why
  }

  /** The check of the text in the editor, if there is one. */
  #current(): Check | undefined {
    if (this.#checks.length === 0) return undefined;
    const { code } = this;
    return this.#checks.find((entry) => entry.check.code === code)?.check;
  }

  #textChanged(): void {
    this.#undo.setAttribute("aria-disabled", String(!this.#editor.canUndo));
    const check = this.#current();
    if (check) this.#show(check);
    else this.#report.outdate();
  }

  #show(check: Check): void {
    this.#report.show(check, this.#editor.text);
    if (check.answer || !check.waitingFor) this.#editor.mark(check.answer);
  }
}
