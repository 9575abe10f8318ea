// The training jobs, each with its curve, its scores and what can be done with it.
import { h, setUsable } from "../dom";
import { type Icon, icon } from "../icons";
import { Curve } from "./curve";
import { Actions, counted, dateOf, number, section, write } from "./parts";
import { scores } from "./scores";
import type { Session } from "./session";
import type { Job, State } from "./state";

const STATES: Record<Job["state"], [Icon, string]> = {
  waiting: ["idle", "Waiting"],
  running: ["busy", "Training"],
  done: ["good", "Done"],
  failed: ["bad", "Failed"],
  cancelled: ["idle", "Cancelled"],
};

const isLive = ({ state }: Job) => state === "waiting" || state === "running";

export class Jobs {
  readonly #list = h("div", {});
  /** For screen readers: a change of state, but not each step. */
  readonly #spoken = h("p", { class: "unseen", role: "status" });
  readonly element = section("jobs", "Training jobs", this.#spoken, this.#list);
  readonly #rows = new Map<string, Row>();

  constructor(private readonly session: Session) {}

  show({ jobs, models }: State): void {
    this.element.hidden = jobs.length === 0;
    const serving = models.find((model) => model.serving)?.id;
    for (const [id, row] of this.#rows) {
      if (jobs.some((job) => job.id === id)) continue;
      row.element.remove();
      this.#rows.delete(id);
    }
    // Rows are changed in place, so that the keyboard keeps its own.
    jobs.forEach((job, i) => {
      const row = this.#rows.get(job.id) ?? new Row(job, this.session, i === 0 || isLive(job));
      if (!this.#rows.has(job.id)) this.#list.insertBefore(row.element, this.#list.children[i] ?? null);
      this.#rows.set(job.id, row);
      if (row.job.state !== job.state) write(this.#spoken, `${job.name}: ${STATES[job.state][1]}.`);
      row.show(job, serving !== undefined && job.model === serving);
    });
  }
}

class Row {
  readonly element: HTMLDetailsElement;
  readonly #mark = h("span", { class: "mark" });
  readonly #state = h("span", { class: "state" });
  readonly #summary: HTMLElement;
  readonly #curve = new Curve();
  readonly #progress = h("p", {});
  readonly #error = h("p", { class: "problem" });
  readonly #scores = h("div", {});
  readonly #cancel: HTMLButtonElement;
  readonly #promote: HTMLButtonElement;

  constructor(
    public job: Job,
    session: Session,
    open: boolean,
  ) {
    const actions = new Actions();
    const post = (...route: unknown[]) =>
      session.change("POST", route.map((part) => encodeURIComponent(String(part))).join("/"));
    this.#cancel = actions.button({}, "Cancel the job", () => post("jobs", job.id, "cancel"));
    this.#promote = actions.button({ class: "primary" }, "Promote", () => post("models", this.job.model, "promote"));
    const skipped = job.skipped ? ` (${counted(job.skipped, "file")} skipped)` : "";
    const facts = h(
      "span",
      { class: "facts" },
      `${counted(job.programs, "program")}${skipped}, ${dateOf(job.created)}`,
    );
    this.#summary = h(
      "summary",
      {},
      this.#mark,
      h("b", { class: "name" }, job.name),
      " ",
      facts,
      " ",
      this.#state,
      icon("fold"),
    );
    const buttons = h("div", { class: "buttons" }, this.#cancel, this.#promote);
    const outcome = h("div", { class: "details" }, this.#progress, this.#error, this.#scores, buttons, actions.problem);
    this.element = h(
      "details",
      { class: "job" },
      this.#summary,
      h("div", { class: "body" }, this.#curve.element, outcome),
    );
    this.element.open = open;
  }

  show(job: Job, serving: boolean): void {
    this.job = job;
    const [mark, word] = STATES[job.state];
    if (this.element.dataset.state !== job.state) this.#mark.replaceChildren(icon(mark));
    this.element.dataset.state = job.state;
    this.#state.classList.toggle("serving", serving);
    write(this.#state, serving ? "In use" : word);
    write(this.#progress, progressOf(job));
    write(this.#error, job.error ?? "");
    this.#curve.show(job.curve);
    if (job.state === "done" && !this.#scores.hasChildNodes()) this.#scores.append(...scores(job));

    if (!isLive(job) && this.#cancel === document.activeElement) this.#summary.focus();
    this.#cancel.hidden = !isLive(job);
    this.#promote.hidden = !job.model;
    write(this.#promote, serving ? "Promoted" : "Promote");
    setUsable(this.#promote, !serving);
  }
}

function progressOf({ state, curve }: Job): string {
  const last = curve.at(-1);
  if (state === "done") return "";
  if (state === "waiting") return "It starts when a trainer is free.";
  if (!last) return state === "running" ? "Reading the programs…" : "It made no model.";
  const step = `${number(last.step)} of ${number(last.steps)}`;
  if (state !== "running") return `It stopped at step ${step}, and made no model.`;
  if (last.step >= last.steps) return "Scoring it on the programs that were held back…";
  return `Step ${step}. The loss is ${last.loss.toFixed(3)}, and lower is better.`;
}
