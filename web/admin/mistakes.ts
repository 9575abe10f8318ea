// The class's commonest mistakes, as bars, for one assignment or for all.
import { button, h, sentence, setUsable } from "../dom";
import { Actions, confirmed, counted, number, section, write } from "./parts";
import type { Session } from "./session";
import type { Count, State } from "./state";

const FIRST_ROWS = 10;
/** An assignment's option has a = before its name, so that no name can be taken for this. */
const ALL = "all";

/** One count for each kind, the commonest first. */
function byKind(counts: Count[]): Count[] {
  const kinds = new Map<string, Count>();
  for (const row of counts) kinds.set(row.kind, { ...row, count: row.count + (kinds.get(row.kind)?.count ?? 0) });
  return [...kinds.values()].sort((a, b) => b.count - a.count || a.kind.localeCompare(b.kind));
}

export class Mistakes {
  readonly element: HTMLElement;
  readonly #choice = h("select", { "aria-label": "Assignment" });
  readonly #bars = h("ol", { class: "bars" });
  readonly #none = h(
    "div",
    { class: "none" },
    h("b", {}, "No mistakes yet"),
    h(
      "p",
      {},
      sentence(
        "They appear here as your students check their code. To count by assignment, end the link that you give them with `?assignment=week1`.",
      ),
    ),
  );
  readonly #total = h("p", {});
  readonly #more = button({ class: "quiet" }, () => this.#toggle());
  readonly #clear: HTMLButtonElement;
  #counts: Count[] = [];
  #whole = false;
  /** What the options and the bars were drawn from. Drawing them again would shut the list, or lose a reader's place. */
  #drawn = { options: "", bars: "" };

  constructor(session: Session) {
    const actions = new Actions();
    this.#clear = actions.button({ class: "quiet danger" }, "Delete the counts", async () => {
      const consequence = "The counts of every assignment go back to nothing. This cannot be undone.";
      if (await confirmed("Delete all the counts?", consequence, "Delete")) await session.change("DELETE", "counts");
    });
    this.#choice.addEventListener("change", () => this.#draw());
    const foot = h("div", { class: "foot" }, this.#total, this.#more, this.#clear);
    const body = h("div", { class: "body" }, this.#bars, this.#none, actions.problem);
    this.element = section("mistakes", "Commonest mistakes", this.#choice, body, foot);
  }

  show({ counts }: State): void {
    this.#counts = counts;
    const names = [...new Set(counts.map((row) => row.assignment))];
    names.sort((a, b) => a.localeCompare(b, undefined, { numeric: true }));
    if (this.#isNew("options", names)) {
      const chosen = this.#choice.value;
      const options = names.map((name) => new Option(name || "No assignment named", `=${name}`));
      this.#choice.replaceChildren(new Option("All assignments", ALL), ...options);
      this.#choice.value = options.some((option) => option.value === chosen) ? chosen : ALL;
    }
    this.#draw();
  }

  #isNew(part: "options" | "bars", source: unknown): boolean {
    const before = this.#drawn[part];
    this.#drawn[part] = JSON.stringify(source);
    return before !== this.#drawn[part];
  }

  #toggle(): void {
    this.#whole = !this.#whole;
    this.#draw();
  }

  #draw(): void {
    const chosen = this.#choice.value;
    const kinds = byKind(this.#counts.filter((row) => chosen === ALL || chosen === `=${row.assignment}`));
    const total = kinds.reduce((sum, row) => sum + row.count, 0);
    const rows = this.#whole ? kinds : kinds.slice(0, FIRST_ROWS);
    if (this.#isNew("bars", [rows, total])) {
      this.#bars.replaceChildren(...rows.map((row) => bar(row, kinds[0]?.count ?? 1, total)));
    }
    this.#none.hidden = total > 0;
    this.#more.hidden = kinds.length <= FIRST_ROWS;
    write(this.#more, this.#whole ? `Show the first ${FIRST_ROWS}` : `Show all ${kinds.length}`);
    write(this.#total, counted(total, "mistake") + (total > 1 ? ` of ${counted(kinds.length, "kind")}` : ""));
    setUsable(this.#clear, this.#counts.length > 0);
  }
}

function bar({ kind, title, count }: Count, most: number, total: number): HTMLElement {
  const length = h("div", { class: "bar" });
  // Set through the object, which a policy against inline styles allows.
  length.style.width = `${(100 * count) / most}%`;
  const share = h("span", { class: "share" }, `${Math.round((100 * count) / total) || "<1"}%`);
  const words = kind.replaceAll("-", " ").replace(/^./, (first) => first.toUpperCase());
  return h(
    "li",
    { title: title.replaceAll("`", "") },
    h("span", {}, words),
    " ",
    h("b", {}, number(count)),
    " ",
    share,
    length,
  );
}
