// Which model the students get, and the way back to the one before.
import { h, setUsable } from "../dom";
import { Actions, dateOf, section, write } from "./parts";
import type { Session } from "./session";
import type { State } from "./state";

export class Serving {
  readonly element: HTMLElement;
  readonly #name = h("b", { class: "name" });
  readonly #origin = h("p", {});
  readonly #back: HTMLButtonElement;

  constructor(session: Session) {
    const actions = new Actions();
    const title = "Go back to the model that was in use before this one";
    this.#back = actions.button({ title }, "Roll back", () => session.change("POST", "models/rollback"));
    const body = h("div", { class: "body" }, h("div", { role: "status" }, this.#name, this.#origin), actions.problem);
    this.element = section("serving", "Model in use", this.#back, body);
  }

  show({ models, jobs, can_roll_back }: State): void {
    const model = models.find((model) => model.serving);
    const job = jobs.find((job) => job.id === model?.job);
    write(this.#name, model ? job?.name || "A fine-tuned model" : "The server's own");
    write(
      this.#origin,
      model
        ? `Fine-tuned on ${dateOf(model.created)}. Browsers get it when they next load the page.`
        : "Fine-tune it on your course's programs below, and promote the result if it does better.",
    );
    setUsable(this.#back, can_roll_back);
  }
}
