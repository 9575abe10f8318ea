// Run, Run tests and Stop. A result is only ever shown for the text that it is about.
import type { Pin } from "../anchors";
import { messageOf } from "../answer";
import { BUSY, untilTaken } from "../busy";
import type { Route } from "../check";
import { type Child, h, sentence } from "../dom";
import type { Draft } from "../drafts";
import type { Editor } from "../editor";
import type { Progress } from "../full";
import { Drawer, type Panel } from "./drawer";
import { endingOf, obstacle, remarksOn, textBlock } from "./outcomes";
import { comparisonOf, entered, type Located, locate, type Ran, run, type Suspect } from "./requests";
import { patchOffer, summaryOf, suspectCards } from "./suspects";
import { type OwnTest, TestList, textField } from "./test-list";

export interface Owner {
  route(): Promise<Route>;
  /** Sees that the present text has its cards. */
  check(): void;
  sent(host: string | undefined): void;
  showSuspects(cards: Pin[]): void;
}

/** What a draft of the drawer holds, as JSON. */
interface Kept {
  stdin: string;
  tests: OwnTest[];
}

export const NOTHING_KEPT = JSON.stringify({ stdin: "", tests: [] } satisfies Kept);

const SLOW_MS = 4_000;
const READS = /\b(scanf|getchar|f?gets)\s*\(/;

const COMPARED = {
  exact: "Outputs must match exactly, to the last space and line break.",
  trim: "Blanks at the ends of lines, and empty lines, are ignored.",
};

export class Runs {
  readonly #input = textField("Input", "", () => this.#keep());
  readonly #output = h("div", { class: "result" });
  readonly #findings = h("div", { class: "result" });
  readonly #compared = h("p", { class: "why" });
  readonly #reveal = (line: number) => this.editor.reveal({ line, column: 1, byte: 0 });
  readonly #tests = new TestList(() => this.#testsChanged(), this.#reveal);
  readonly #drawer = new Drawer(
    {
      console: h("div", { class: "panel pair" }, this.#input.field, this.#output),
      tests: h("div", { class: "panel" }, this.#findings, this.#tests.element, this.#compared),
    },
    { run: () => this.#run(), test: () => this.#test(), stop: () => this.stop("Stopped.") },
  );
  readonly element = this.#drawer.element;
  #work: AbortController | undefined;
  /** The text that the results on show are about, until it changes. */
  #about: string | undefined;
  #draft: Draft | undefined;

  constructor(
    private readonly editor: Editor,
    private readonly owner: Owner,
  ) {
    this.clear();
  }

  setRoute({ settings }: Route): void {
    this.#tests.course = settings.tests;
    this.#compared.textContent = COMPARED[comparisonOf(settings)];
  }

  /** Takes the input and the tests from a draft, and keeps them there from now on. */
  setDraft(draft: Draft | undefined): void {
    this.#draft = draft;
    const { stdin, tests }: Kept = JSON.parse(draft?.read() ?? NOTHING_KEPT);
    this.#input.box.value = stdin;
    this.#tests.own = tests;
  }

  stop(reason = ""): void {
    if (!this.#work) return;
    this.#work.abort();
    this.#work = undefined;
    this.#drawer.busy = false;
    this.#drawer.say(reason);
  }

  clear(): void {
    this.stop();
    this.#forgetTests();
    this.#about = undefined;
    this.#output.replaceChildren(textBlock("Output", ""));
    this.#drawer.say("");
  }

  /** The results stay to be read while the student mends the program, but its patch goes. */
  edited(): void {
    if (this.#about !== undefined) this.#drawer.say("The code has changed since this run.");
    this.stop("Stopped, as the code has changed.");
    this.#about = undefined;
    this.#findings.replaceChildren();
  }

  #keep(): void {
    this.#draft?.save(JSON.stringify({ stdin: this.#input.box.value, tests: this.#tests.own } satisfies Kept));
  }

  #testsChanged(): void {
    this.#keep();
    this.stop();
    this.#drawer.say("");
    this.#forgetTests();
  }

  #forgetTests(): void {
    this.#findings.replaceChildren();
    this.#tests.show([]);
    this.#pointAt([]);
  }

  #pointAt(suspects: Suspect[]): void {
    this.editor.shade(suspects);
    this.owner.showSuspects(suspectCards(suspects, this.editor.text, this.#reveal));
  }

  #run(): Promise<void> {
    return this.#start("console", async (route, code, progress) => {
      const ran = await run(route, { code, stdin: entered(this.#input.box.value) }, progress);
      return () => this.#showRun(ran, route);
    });
  }

  #test(): Promise<void> {
    return this.#start("tests", async (route, code, progress) => {
      const tests = this.#tests.all;
      if (tests.length === 0) return () => this.#askForTest();
      this.#forgetTests();
      const located = await locate(route, code, tests, progress);
      return () => this.#showTests(located, route);
    });
  }

  /** job resolves to what shows its answer, which is dropped if it comes after a stop. */
  async #start(panel: Panel, job: (route: Route, code: string, progress: Progress) => Promise<() => void>) {
    this.stop();
    this.#drawer.open(panel);
    this.#work = new AbortController();
    const { signal } = this.#work;
    const { code } = this.editor;
    this.#drawer.busy = true;
    this.#drawer.say("Running…");
    let show: () => void;
    try {
      const route = await this.owner.route();
      signal.throwIfAborted();
      this.owner.check();
      const patience = route.pack
        ? "Still running. The first run after a reload can take half a minute."
        : "Still running…";
      const slow = setTimeout(() => this.#drawer.say(patience), SLOW_MS);
      signal.addEventListener("abort", () => clearTimeout(slow));
      const attempt = () => job(route, code, { signal, onSent: () => this.owner.sent(route.server) });
      show = await untilTaken(attempt, signal, () => {
        clearTimeout(slow);
        this.#drawer.say(`${BUSY} cmend will ask again by itself.`);
      });
    } catch (error) {
      show = () => this.#drawer.say(messageOf(error), "bad");
    }
    if (signal.aborted) return;
    this.stop();
    this.#about = code;
    this.#drawer.rewind();
    show();
  }

  #askForTest(): void {
    this.#tests.add();
    this.#drawer.say("Give an input and the output that it should print, then press Run tests.");
  }

  #showRun(ran: Ran, route: Route): void {
    const { outcome } = ran;
    const parts: Child[] = outcome
      ? [
          ...remarksOn(outcome, this.#reveal),
          textBlock("Output", outcome.stdout),
          outcome.stderr !== "" && textBlock("Error output", outcome.stderr),
        ]
      : [textBlock("Output", "")];
    this.#output.replaceChildren(h("div", {}, ...parts));
    const { line = 0, sentence: reason = "" } = outcome?.crash ?? {};
    this.#pointAt(line > 0 ? [{ line, reason, score: 1, experiment: "" }] : []);
    const starved =
      this.#input.box.value === "" && READS.test(this.editor.code) ? " It reads input, and Input is empty." : "";
    if (outcome) this.#drawer.say(`${endingOf(outcome)}${starved} ${ranWhere(route)}`, outcome.crash ? "bad" : "");
    else this.#drawer.say(obstacle(ran) ?? "", "bad");
  }

  #showTests(located: Located, route: Route): void {
    const { editor } = this;
    const summary = obstacle(located) ?? `${summaryOf(located)} ${ranWhere(route)}`;
    this.#drawer.say(summary, located.status === "passes" && !located.fix ? "good" : "bad");
    const patch = patchOffer(located, editor.text, (changes) => {
      if (editor.access !== "editable") return;
      editor.apply(changes);
      editor.focus();
      void this.#test();
    });
    const notes = located.notes.map((note) => h("p", { class: "why" }, sentence(note)));
    // The rows of the tests that pass stay closed, but a pass by luck should be seen.
    const lucky = located.tests.find((test) => test.passed && test.notes.length > 0);
    this.#findings.replaceChildren(h("div", {}, patch, ...(lucky ? remarksOn(lucky, this.#reveal) : []), ...notes));
    this.#tests.show(located.tests);
    this.#pointAt(located.suspects);
  }
}

function ranWhere({ pack }: Route): string {
  return pack ? "This browser ran it." : "The server ran it.";
}
