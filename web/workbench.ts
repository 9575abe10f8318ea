// The inside of a <c-mend>: joins the editor, the program, the checks and the report.
import { withoutAttention } from "./attention";
import { findRoute, type Route } from "./check";
import { Checks } from "./checks";
import { h } from "./dom";
import { Draft } from "./drafts";
import { Editor } from "./editor";
import { enquire } from "./full";
import { keeping } from "./link";
import { Notices } from "./notices";
import { onPackChange } from "./pack";
import { packControl } from "./pack-control";
import { type Holder, Program } from "./program";
import { Report } from "./report";
import { NOTHING_KEPT, Runs } from "./running/runs";
import { assignmentOf, newClient, type Sender } from "./sender";
import { styleSheet } from "./styles";
import { Toolbar } from "./toolbar";
import { acceptDrops, TOO_LARGE } from "./transfer";

const prefersDark = matchMedia("(prefers-color-scheme: dark)");

export class Workbench {
  readonly editor: Editor;
  readonly program: Program;
  readonly checks: Checks;
  readonly #host: HTMLElement;
  readonly #onText: (code: string) => void;
  /** As a fieldset, it disables all of its buttons at once. */
  readonly #frame = h("fieldset", { class: "frame", "aria-label": "cmend" });
  readonly #notices = new Notices(() => this.editor.focus());
  readonly #report: Report;
  readonly #runs: Runs;
  readonly #toolbar: Toolbar;
  readonly #client = newClient();
  #latestRoute: Promise<Route> | undefined;

  /** onText is told of every change to the text, whoever made it. */
  constructor(host: HTMLElement, onText: (code: string) => void) {
    this.#host = host;
    this.#onText = onText;
    const root = host.attachShadow({ mode: "open" });
    root.adoptedStyleSheets = [styleSheet()];
    const workspace = h("div", { class: "workspace" }, this.#notices.toast);
    const editor = new Editor(workspace, root, {
      changed: () => this.#edited(),
      overflowed: () => this.#notices.warn(`${TOO_LARGE} Your code is as it was.`),
    });
    this.editor = editor;
    this.#report = new Report(editor, () => this.checks.start());
    this.checks = new Checks({
      code: () => editor.code,
      route: () => this.#route(),
      show: (check) => this.#report.show(check),
      answered: (answer) => {
        // Listeners get copies: the cards are drawn from the original.
        const init = { detail: withoutAttention(answer), bubbles: true, composed: true };
        host.dispatchEvent(new CustomEvent("cmend-result", init));
      },
    });
    this.#runs = new Runs(editor, {
      route: () => this.#route(),
      check: () => this.checks.current ?? this.checks.start(),
      sent: (server) => this.#sent(server),
      showSuspects: (cards) => this.#report.showSuspects(cards),
    });
    const holder: Holder = {
      code: () => editor.code,
      load: (code) => this.#load(code),
      replace: (code) => editor.replace(code),
      loadingChanged: () => this.updateAccess(),
      settled: (home) => this.#runs.setDraft(home ? new Draft("tests", home, NOTHING_KEPT) : undefined),
    };
    this.program = new Program(host, holder, this.#notices);
    this.#toolbar = new Toolbar(editor, this.program, this.#notices, () => this.#findMistakes());

    const keys = h("span", { id: "keys" }, "Esc, then Tab, leaves the editor");
    const footer = h("div", { class: "footer" }, this.#report.whereabouts, this.#report.kept, keys, packControl());
    const rows = [
      this.#toolbar.element,
      this.#notices.bar,
      this.#report.summary,
      workspace,
      this.#runs.element,
      footer,
    ];
    this.#frame.append(h("div", { class: "rows" }, ...rows));
    this.#frame.addEventListener("keydown", (event) => this.#keyPressed(event));
    // The browser's own would miss Apply and Undo, and come before the text has changed.
    this.#frame.addEventListener("input", (event) => event.stopPropagation());
    const editable = () => editor.access === "editable";
    acceptDrops(this.#frame, editable, (files) => this.program.openFile(files));
    root.append(this.#frame);
  }

  /** Follows what happens outside the element, until the signal. */
  watch(signal: AbortSignal): void {
    const unsubscribe = onPackChange((ready) => this.#packChanged(ready));
    signal.addEventListener("abort", () => {
      unsubscribe();
      this.checks.stop();
      this.#runs.stop();
    });
    this.program.watch(signal);
    keeping.addEventListener("change", () => this.#report.sayWhere(), { signal });
    prefersDark.addEventListener("change", () => this.updateTheme(), { signal });
    this.updateTheme();
  }

  updateTheme(): void {
    const theme = this.#host.getAttribute("theme");
    this.#frame.classList.toggle("dark", theme === "dark" || (theme !== "light" && prefersDark.matches));
  }

  updateAccess(): void {
    const disabled = this.#host.matches(":disabled");
    const readonly = this.#host.hasAttribute("readonly") || this.program.pending;
    this.#frame.disabled = disabled;
    this.editor.access = disabled ? "disabled" : readonly ? "readonly" : "editable";
  }

  /** Answers that were given under other settings no longer hold, and may say too much. */
  reconfigure(): void {
    const checked = this.checks.current !== undefined;
    this.#forget();
    this.#report.setRoute(undefined);
    this.#route().catch(() => {}); // a check tries again, and says why
    if (checked) this.checks.start();
  }

  #packChanged(ready: boolean): void {
    this.#route().catch(() => {});
    const check = this.checks.current;
    if (ready && check?.answer?.checker === "quick") this.checks.start({ answer: check.answer });
  }

  async #route(): Promise<Route> {
    const [backend, course, help] = ["backend", "course", "help"].map((name) => this.#host.getAttribute(name));
    const finding = findRoute({ backend, course, help }, () => this.#sender());
    this.#latestRoute = finding;
    const route = await finding;
    if (this.#latestRoute === finding) {
      this.#report.setRoute(route);
      this.#runs.setRoute(route);
      enquire(route);
    }
    return route;
  }

  #sender(): Sender {
    const assignment = assignmentOf(this.#host.getAttribute("assignment"));
    return { client: this.#client, assignment, told: this.#report.told || undefined };
  }

  #sent(server: string | undefined): void {
    const check = this.checks.current;
    if (check) this.#report.show(Object.assign(check, { sentTo: server }));
  }

  #forget(): void {
    this.checks.forget();
    this.#report.clear();
    this.#runs.clear();
  }

  #load(code: string): void {
    this.editor.code = code;
    this.#forget();
    this.#toolbar.update();
    this.#onText(code);
  }

  #edited(): void {
    const { code } = this.editor;
    this.program.edited();
    this.checks.edited();
    this.#runs.edited();
    const check = this.checks.current;
    // Before an earlier text's cards come back too, as those on show are not its own.
    this.#report.outdate();
    if (check) this.#report.show(check);
    else if (code.trim() === "") this.#report.clear();
    this.#toolbar.update();
    this.#onText(code);
    this.#host.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  }

  #findMistakes(): void {
    if (this.program.pending) return;
    this.#report.expect();
    this.checks.start();
  }

  #keyPressed(event: KeyboardEvent): void {
    if (!(event.ctrlKey || event.metaKey) || event.shiftKey || event.altKey) return;
    if (event.key === "Enter") this.#findMistakes();
    // So that Apply can be undone from where the keyboard is. The editor and the text boxes have their own keys.
    else if (event.key === "z" && !event.defaultPrevented && !(event.target instanceof HTMLTextAreaElement))
      this.editor.undo();
    else return;
    event.preventDefault();
  }
}
