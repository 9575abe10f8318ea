// The switch for keeping students' code, and what has been kept.
import { h, setUsable } from "../dom";
import { Actions, confirmed, counted, section, write } from "./parts";
import type { Session } from "./session";
import type { State } from "./state";

const MEANING = {
  off: "Only the kinds of mistake are counted, and no new code is stored. Turn this on to keep each broken program with the student's own next fix, as a pair to train on. Their page will say so first.",
  on: "Each broken program is kept with the student's own next fix, as a pair to train on. Their page says so, and nothing is kept from a page that does not. No name is asked for, but a program may hold one.",
};

export class Keeping {
  readonly element: HTMLElement;
  readonly #switch: HTMLButtonElement;
  readonly #meaning = h("p", { id: "meaning" });
  readonly #count = h("p", {});
  readonly #clear: HTMLButtonElement;
  #on = false;
  #pairs = 0;

  constructor(session: Session) {
    const actions = new Actions();
    const attributes = { role: "switch", "aria-describedby": "meaning" };
    this.#switch = actions.button(attributes, "Keep code", () =>
      session.change("PUT", "settings", { keep_code: !this.#on }),
    );
    this.#clear = actions.button({ class: "quiet danger" }, "Delete the pairs", async () => {
      const question = `Delete ${counted(this.#pairs, "pair")}?`;
      const consequence = "This cannot be undone. Models that have already learnt from them stay.";
      if (await confirmed(question, consequence, "Delete")) await session.change("DELETE", "pairs");
    });
    const body = h("div", { class: "body" }, this.#meaning, actions.problem);
    const foot = h("div", { class: "foot" }, this.#count, this.#clear);
    this.element = section("keeping", "Students' code", this.#switch, body, foot);
  }

  show({ keep_code, pairs }: State): void {
    this.#on = keep_code;
    this.#pairs = pairs;
    this.#switch.setAttribute("aria-checked", String(keep_code));
    write(this.#meaning, keep_code ? MEANING.on : MEANING.off);
    write(this.#count, `${counted(pairs, "pair")} kept`);
    setUsable(this.#clear, pairs > 0);
  }
}
