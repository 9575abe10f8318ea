// <c-mend>: its attributes, its members and its part in a form. docs/page.md promises them.

import type { Answer } from "./answer";
import { withoutAttention } from "./attention";
import { warmUp } from "./quick";
import { Workbench } from "./workbench";

/** The engine is loaded when the first element is about to be seen. */
const firstSight = new IntersectionObserver(
  (sightings) => {
    if (!sightings.some((sighting) => sighting.isIntersecting)) return;
    firstSight.disconnect();
    void warmUp();
  },
  { rootMargin: "100px" },
);

export class CMend extends HTMLElement {
  static readonly formAssociated = true;
  static readonly observedAttributes = ["src", "backend", "course", "help", "theme", "readonly"];

  readonly #internals = this.attachInternals();
  readonly #bench = new Workbench(this, (code) => this.#internals.setFormValue(code));
  /** Set while the element is in a page. */
  #connection: AbortController | undefined;
  #opened = false;

  constructor() {
    super();
    // A click on the element's <label> arrives as one on the element itself.
    this.addEventListener("click", (event) => event.composedPath()[0] === this && this.focus());
  }

  connectedCallback(): void {
    // A script may have set these before the element was defined, which hides the accessors.
    for (const name of ["code", "value", "name", "assignment", "disabled"] as const) {
      if (!Object.hasOwn(this, name)) continue;
      const value = this[name];
      Reflect.deleteProperty(this, name);
      Reflect.set(this, name, value);
    }
    this.#connection = new AbortController();
    this.#bench.watch(this.#connection.signal);
    if (!this.#opened) this.#bench.program.open(true);
    this.#opened = true;
    this.#bench.reconfigure();
    firstSight.observe(this);
  }

  disconnectedCallback(): void {
    this.#connection?.abort();
    this.#connection = undefined;
    firstSight.unobserve(this);
  }

  attributeChangedCallback(name: string, before: string | null, now: string | null): void {
    if (before === now) return;
    if (name === "readonly") this.#bench.updateAccess();
    else if (name === "theme") this.#bench.updateTheme();
    else if (name === "src" && this.#opened) this.#bench.program.open();
    else if (this.#connection) this.#bench.reconfigure();
  }

  formDisabledCallback(): void {
    this.#bench.updateAccess();
  }

  formResetCallback(): void {
    this.#bench.program.reset();
  }

  get code(): string {
    return this.#bench.editor.code;
  }

  set code(code: string) {
    this.#bench.program.give(String(code ?? ""));
  }

  get value(): string {
    return this.code;
  }

  set value(code: string) {
    this.code = code;
  }

  get name(): string {
    return this.getAttribute("name") ?? "";
  }

  set name(name: string) {
    this.setAttribute("name", name);
  }

  /** What the instructor's counts of mistakes are grouped by. */
  get assignment(): string {
    return this.getAttribute("assignment") ?? "";
  }

  set assignment(name: string) {
    this.setAttribute("assignment", name);
  }

  get disabled(): boolean {
    return this.hasAttribute("disabled");
  }

  set disabled(disabled: boolean) {
    this.toggleAttribute("disabled", Boolean(disabled));
  }

  get form(): HTMLFormElement | null {
    return this.#internals.form;
  }

  override focus(): void {
    this.#bench.editor.focus();
  }

  /** Resolves once the last tier within reach has answered for the code as it is now. */
  async fix(): Promise<Answer> {
    const { program, checks } = this.#bench;
    while (program.pending) await program.loading;
    return withoutAttention(await checks.ask());
  }
}
