// The form that starts a training job.
import { button, h, sentence, setUsable } from "../dom";
import { icon } from "../icons";
import { type Choice, dropped, picked } from "./choice";
import { Actions, counted, section, write } from "./parts";
import type { Session } from "./session";
import type { Job, State } from "./state";

const NOTHING: Choice = { name: "", files: new Map() };

function describe({ files }: Choice): string {
  const bytes = [...files.values()].reduce((sum, file) => sum + file.size, 0);
  const size = bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
  return `${files.size === 1 ? [...files.keys()][0] : counted(files.size, "file")}, ${size}`;
}

export class Upload {
  readonly element: HTMLElement;
  readonly #session: Session;
  readonly #actions = new Actions();
  readonly #chosen = h("b", { role: "status" });
  readonly #name = h("input", { maxlength: "100", autocomplete: "off" });
  readonly #steps = h("input", { type: "number", min: "1", step: "1", placeholder: "Default" });
  readonly #start = h("button", { class: "primary" }, "Start training");
  readonly #pairsNote = h("p", {});
  readonly #outcome = h("p", { role: "status" });
  #choice = NOTHING;
  #pairs = 0;

  constructor(session: Session) {
    this.#session = session;
    const pickers = [
      ...this.#picker("Choose a zip", { accept: ".zip,.c", multiple: "" }),
      ...this.#picker("Choose a folder", { webkitdirectory: "" }),
    ];
    const target = h(
      "div",
      { class: "target" },
      icon("open"),
      this.#chosen,
      h("div", { class: "buttons" }, ...pickers),
    );
    const advice =
      "Your course's C programs, such as an export from Moodle or Canvas. Only `.c` files are read, and `NAME.fixed.c` is taken for the fix of `NAME.c`. Students keep the present model until you promote the new one.";
    const details = h(
      "div",
      { class: "details" },
      h("p", {}, sentence(advice)),
      this.#pairsNote,
      h(
        "div",
        { class: "fields" },
        h("label", { class: "field" }, "Name", this.#name),
        h("label", { class: "field" }, "Steps", this.#steps),
        this.#start,
      ),
      this.#outcome,
      this.#actions.problem,
    );
    const form = h("form", { class: "body" }, target, details);
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      void this.#actions.run(() => this.#send());
    });
    this.element = section("upload", "Fine-tune on your course", undefined, form);
    this.#acceptDrops(target);
  }

  show({ pairs }: State): void {
    this.#pairs = pairs;
    write(this.#pairsNote, pairs > 0 ? `It also learns from the ${counted(pairs, "pair")} kept from students.` : "");
    this.#update();
  }

  #update(): void {
    const some = this.#choice.files.size > 0;
    write(this.#chosen, some ? describe(this.#choice) : "Drop a zip or a folder here");
    setUsable(this.#start, some || this.#pairs > 0);
  }

  #picker(label: string, attributes: Record<string, string>): HTMLElement[] {
    const input = h("input", { type: "file", hidden: "", ...attributes });
    input.addEventListener("change", () => {
      const files = [...(input.files ?? [])];
      input.value = ""; // or else the same choice would not be noticed again
      this.#take(async () => picked(files));
    });
    return [button({}, () => input.click(), label), input];
  }

  #acceptDrops(target: HTMLElement): void {
    this.element.addEventListener("dragover", () => target.classList.add("dropping"));
    this.element.addEventListener("dragleave", () => target.classList.remove("dropping"));
    this.element.addEventListener("drop", ({ dataTransfer }) => {
      target.classList.remove("dropping");
      if (dataTransfer) this.#take(() => dropped(dataTransfer));
    });
  }

  #take(read: () => Promise<Choice>): void {
    void this.#actions.run(async () => {
      const choice = await read();
      // A name that was typed stays.
      if (["", this.#choice.name].includes(this.#name.value)) this.#name.value = choice.name;
      this.#choice = choice;
      write(this.#outcome, "");
      this.#update();
    });
  }

  async #send(): Promise<void> {
    if (this.#choice.files.size + this.#pairs === 0) throw new Error("Choose a zip or a folder first.");
    const query = new URLSearchParams({ name: this.#name.value.trim() });
    if (this.#steps.value) query.set("steps", String(this.#steps.valueAsNumber));
    const form = new FormData();
    for (const [path, file] of this.#choice.files) form.append(encodeURIComponent(path), file);
    const body = this.#choice.files.size > 0 ? form : null;
    write(this.#outcome, "Uploading…");
    const job = await this.#session.call<Job>("POST", `jobs?${query}`, body).finally(() => write(this.#outcome, ""));
    write(
      this.#outcome,
      `The server has taken ${counted(job.programs, "program")}. You may close this page while it trains.`,
    );
    this.#choice = NOTHING;
    this.#name.value = "";
    this.#update();
  }
}
