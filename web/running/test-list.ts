// The tests: the course's, which can only be read, and then the student's own.
import type { Test } from "../course";
import { button, h } from "../dom";
import { differenceIn, type Reveal, remarksOn, textBlock } from "./outcomes";
import { entered, type TestResult } from "./requests";

export type OwnTest = Omit<Test, "name">;

export function textField(label: string, value: string, changed: () => void) {
  const box = h("textarea", { spellcheck: "false", autocapitalize: "off", rows: "2", wrap: "off" });
  box.value = value;
  box.addEventListener("input", changed);
  return { box, field: h("label", { class: "field" }, h("span", {}, label), box) };
}

class Row {
  readonly #name = h("span", {});
  readonly #badge = h("span", { class: "badge", hidden: "" });
  readonly #result = h("div", { class: "result" });
  readonly element = h("details", { class: "test" }, h("summary", {}, this.#name, " ", this.#badge));
  #draw = (): void => {};

  /** Texts are drawn only once the row opens, as a course may have hundreds. */
  constructor(
    readonly test: () => OwnTest,
    parts: () => Node[],
  ) {
    const open = () => this.element.append(this.#result, h("div", { class: "pair" }, ...parts()));
    this.element.addEventListener("toggle", open, { once: true });
    this.element.addEventListener("toggle", () => this.#draw());
  }

  get name(): string {
    return this.#name.textContent;
  }

  set name(name: string) {
    this.#name.textContent = name;
  }

  show(result: TestResult | undefined, reveal: Reveal): void {
    Object.assign(this.#badge, { hidden: !result, textContent: result?.passed ? "Passes" : "Fails" });
    this.#badge.className = `badge ${result?.passed ? "passes" : "fails"}`;
    this.#draw = () => {
      const printed = result && /\n./s.test(result.stdout) && !result.passed && textBlock("All output", result.stdout);
      const parts = result && this.element.open ? [...remarksOn(result, reveal), differenceIn(result), printed] : [];
      this.#result.replaceChildren(h("div", {}, ...parts));
    };
    this.#draw();
  }
}

export class TestList {
  readonly #rows = h("div", {});
  readonly #adder = button({}, () => this.add(), "Add a test");
  readonly element = h("div", { class: "tests" }, this.#rows, this.#adder);
  #course: Row[] = [];
  #courseTests: Test[] | undefined;
  #own: Row[] = [];

  /** changed is told when the student adds, edits or removes a test. */
  constructor(
    private readonly changed: () => void,
    private readonly reveal: Reveal,
  ) {}

  /** As they are run. */
  get all(): Test[] {
    const own = this.#own.map((row) => ({ name: row.name, ...row.test(), stdin: entered(row.test().stdin) }));
    return [...(this.#courseTests ?? []), ...own];
  }

  get own(): OwnTest[] {
    return this.#own.map((row) => row.test());
  }

  set own(tests: OwnTest[]) {
    for (const row of this.#own) row.element.remove();
    this.#own = [];
    for (const test of tests) this.#append(test);
  }

  set course(tests: Test[] | undefined) {
    if (tests === this.#courseTests) return;
    this.#courseTests = tests;
    for (const row of this.#course) row.element.remove();
    this.#course = (tests ?? []).map((test) => {
      const parts = () => [textBlock("Test input", test.stdin), textBlock("Expected output", test.stdout)];
      return Object.assign(new Row(() => test, parts), { name: test.name });
    });
    this.#rows.prepend(...this.#course.map((row) => row.element));
  }

  /** Adds an empty test, and takes the keyboard there. */
  add(): void {
    const { element } = this.#append({ stdin: "", stdout: "" });
    element.addEventListener("toggle", () => element.querySelector("textarea")?.focus(), { once: true });
    element.open = true;
    this.changed();
  }

  /** results are in the order of `all`. The first test that fails is opened. */
  show(results: TestResult[]): void {
    const failing = results.findIndex((result) => !result.passed);
    for (const [i, row] of [...this.#course, ...this.#own].entries()) {
      if (results.length > 0 && !row.element.matches(":focus-within")) row.element.open = i === failing;
      row.show(results[i], this.reveal);
    }
  }

  #append({ stdin, stdout }: OwnTest): Row {
    const input = textField("Test input", stdin, this.changed);
    const output = textField("Expected output", stdout, this.changed);
    const remover = button({ class: "quiet" }, () => this.#remove(row), "Remove this test");
    const row = new Row(
      () => ({ stdin: input.box.value, stdout: output.box.value }),
      () => [input.field, output.field, remover],
    );
    row.name = `Your test ${this.#own.push(row)}`;
    this.#rows.append(row.element);
    return row;
  }

  #remove(row: Row): void {
    this.#adder.focus();
    row.element.remove();
    this.#own = this.#own.filter((other) => other !== row);
    for (const [i, other] of this.#own.entries()) other.name = `Your test ${i + 1}`;
    this.changed();
  }
}
