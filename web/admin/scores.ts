// A finished job's model beside the one that it started from.
import { h } from "../dom";
import type { Job } from "./state";

export function scores({ current, tuned, held = "" }: Job): HTMLElement[] {
  if (!current || !tuned || tuned.programs === 0) return [h("p", {}, held)];
  const heads = ["Current", "Tuned", "Change"].map((text) => h("th", { scope: "col" }, text));
  const table = h(
    "table",
    { "aria-label": "Scores on the programs that were held back" },
    h("thead", {}, h("tr", {}, h("td", {}), ...heads)),
    h("tbody", {}, row("Repaired", current.repaired, tuned.repaired), row("Same as meant", current.same, tuned.same)),
  );
  const key = "Current is the model that was in use when the job began. Same as meant: the repair is the known fix.";
  return [table, h("p", {}, `${held} ${key}`)];
}

function row(measure: string, current: number, tuned: number): HTMLElement {
  const [before, after] = [current.toFixed(1), tuned.toFixed(1)];
  // From the rounded figures, so that the row adds up.
  const change = Number(after) - Number(before);
  const [tone, sign] = change > 0 ? ["better", "+"] : change < 0 ? ["worse", "−"] : ["", ""];
  return h(
    "tr",
    {},
    h("th", { scope: "row" }, measure),
    h("td", {}, `${before}%`),
    h("td", {}, h("b", {}, `${after}%`)),
    h("td", { class: tone }, sign + Math.abs(change).toFixed(1)),
  );
}
