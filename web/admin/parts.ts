// What the admin page's sections are made of.
import { messageOf } from "../answer";
import { button, type Child, h, setUsable } from "../dom";

export const number = (n: number) => n.toLocaleString("en");

export const counted = (n: number, noun: string) => `${number(n)} ${noun}${n === 1 ? "" : "s"}`;

export const dateOf = (time: string) =>
  new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

/** A screen reader repeats whatever is written, even if it is the same. */
export function write(element: HTMLElement, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

export function section(id: string, title: string, beside: Child, ...children: Child[]): HTMLElement {
  const head = h("div", { class: "head" }, h("h2", { id: `${id}-title` }, title), beside);
  return h("section", { id, "aria-labelledby": `${id}-title` }, head, ...children);
}

/** Runs a section's requests one at a time, and shows why the last one failed. */
export class Actions {
  readonly problem = h("p", { class: "problem", role: "alert" });
  #working = false;

  async run(work: () => Promise<unknown>): Promise<void> {
    if (this.#working) return;
    this.#working = true;
    this.problem.textContent = "";
    try {
      await work();
    } catch (error) {
      this.problem.textContent = messageOf(error);
    }
    this.#working = false;
  }

  button(attributes: Record<string, string>, label: string, work: () => Promise<unknown>): HTMLButtonElement {
    const element = button(attributes, () => void this.run(work), label);
    setUsable(element, true);
    return element;
  }
}

/** Asks before something that cannot be undone. Esc, and Enter at once, both mean no. */
export function confirmed(question: string, consequence: string, yes: string): Promise<boolean> {
  const dialog: HTMLDialogElement = h(
    "dialog",
    { role: "alertdialog", "aria-labelledby": "question", "aria-describedby": "consequence" },
    h("h2", { id: "question" }, question),
    h("p", { id: "consequence" }, consequence),
    h(
      "div",
      { class: "buttons" },
      button({ autofocus: "" }, () => dialog.close(), "Keep"),
      button({ class: "primary danger" }, () => dialog.close("yes"), yes),
    ),
  );
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) =>
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue === "yes");
    }),
  );
}
