// The bar under the editor, and the two panels that it opens.
import { button, h, setUsable } from "../dom";
import { icon } from "../icons";

export type Panel = "console" | "tests";

export interface Controls {
  run(): void;
  test(): void;
  stop(): void;
}

export class Drawer {
  readonly element: HTMLElement;
  readonly #status = h("p", { class: "status", "aria-live": "polite" });
  readonly #panels: Record<Panel, { handle: HTMLElement; body: HTMLElement }>;
  readonly #starters: HTMLElement[];
  readonly #stop: HTMLElement;
  #starter: HTMLElement | undefined;

  constructor(bodies: Record<Panel, HTMLElement>, controls: Controls) {
    const panel = (name: Panel, label: string) => {
      const body = bodies[name];
      const handle = button({ class: "quiet handle" }, () => this.open(body.hidden ? name : undefined), label);
      return { handle, body };
    };
    const starter = (start: () => void, ...label: (Node | string)[]) => {
      const pressed = () => {
        this.#starter = control;
        start();
      };
      const control = button({}, pressed, ...label);
      return control;
    };
    this.#panels = { console: panel("console", "Console"), tests: panel("tests", "Tests") };
    this.#starters = [starter(controls.run, icon("run"), "Run"), starter(controls.test, "Run tests")];
    this.#stop = button({ class: "stop", hidden: "" }, controls.stop, "Stop");
    const handles = h("div", { class: "handles" }, this.#panels.console.handle, this.#panels.tests.handle);
    const bar = h("div", { class: "bar" }, h("div", {}, ...this.#starters, this.#stop), this.#status, handles);
    this.element = h("div", { class: "drawer" }, bar, bodies.console, bodies.tests);
    this.open(undefined);
  }

  open(shown: Panel | undefined): void {
    for (const [name, { handle, body }] of Object.entries(this.#panels)) {
      body.hidden = name !== shown;
      handle.setAttribute("aria-expanded", String(name === shown));
    }
    this.element.classList.toggle("open", shown !== undefined);
  }

  /** What is new in a panel is at its top. */
  rewind(): void {
    for (const { body } of Object.values(this.#panels)) body.scrollTop = 0;
  }

  set busy(busy: boolean) {
    if (!busy && this.#stop.matches(":focus")) this.#starter?.focus();
    this.#stop.hidden = !busy;
    for (const control of this.#starters) setUsable(control, !busy);
  }

  say(text: string, tone: "" | "good" | "bad" = ""): void {
    if (this.#status.textContent !== text) this.#status.textContent = text;
    this.#status.dataset.tone = tone;
  }
}
