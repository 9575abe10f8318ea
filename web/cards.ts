// One card for each fix, error and warning of an answer. It shows a hint, and the rest as the student asks for it.
import type { ChangeSet, Text } from "@codemirror/state";
import type { Pin } from "./anchors";
import type { Answer, Choice, Finding, Glance, Place } from "./answer";
import { whyHere } from "./attention";
import { hunksOf, renderDiff } from "./diff";
import { button, type Child, h, sentence } from "./dom";
import { icon } from "./icons";
import { changesOf, changesTo, offsetOf } from "./places";

/** More would stall the tab, and nobody reads them. */
export const MAX_CARDS = 50;

export interface Actions {
  apply(changes: ChangeSet): void;
  reveal(place: Place): void;
  glance(glances: Glance[], on: boolean): void;
}

export interface Context extends Actions {
  /** What the answer is about. */
  text: Text;
  /** How many steps of each card are open, so that the next answer does not close them. */
  opened: Map<string, number>;
}

type Kind = "fix" | "error" | "warning";

interface Step {
  /** The button that opens it. */
  label: string;
  render(): Child[];
}

export function renderCards(answer: Answer, context: Context): Pin[] {
  const of = (kind: Kind, findings: Finding[]) => findings.map((finding) => ({ kind, finding }));
  const shown = [...of("fix", answer.fixes), ...of("error", answer.errors), ...of("warning", answer.warnings)]
    .slice(0, MAX_CARDS)
    .sort((a, b) => a.finding.start.line - b.finding.start.line);
  const pins = shown.map(
    ({ kind, finding }): Pin => ({
      card: card(kind, finding, context),
      at: offsetOf(context.text, { ...finding.start, column: 1 }),
      tone: kind === "warning" ? "warning" : "error",
    }),
  );
  // They go under the first card that is in doubt.
  const doubt = shown.findIndex(({ kind, finding }) => kind !== "warning" && !finding.sure);
  const doubted = pins[Math.max(doubt, 0)];
  if (doubted && !answer.sure && answer.alternatives.length > 0) {
    pins.splice(pins.indexOf(doubted) + 1, 0, { ...doubted, card: alternatives(answer, context) });
  }
  return pins;
}

/** The engine has left out whatever is beyond the course's step of help, so a card has a step for all it gets. */
function stepsOf(finding: Finding, context: Context): Step[] {
  const { hint, message, why, change, question, edits, choices, attention } = finding;
  const paragraph = (kind: string, text: string) => text !== "" && h("p", { class: kind }, sentence(text));
  // With no hint, the message is on the closed card already.
  const news = hint === "" || hint === message ? "" : message;
  const explanation = { label: "Explain", render: () => [paragraph("message", news), paragraph("why", why)] };
  const offers = () => [finding, ...choices].map((choice, n) => offer(choice, n, finding.start.line, context));
  const looked = () => !!attention && whyHere(attention, context.text, (open) => context.glance(attention, open));
  const fix = {
    label: edits.length > 0 ? "Show the fix" : "What to try",
    render: () => [paragraph("question", question), ...offers(), looked()],
  };
  return [...(news || why ? [explanation] : []), ...(change ? [fix] : [])];
}

function card(kind: Kind, finding: Finding, context: Context): HTMLElement {
  const { line } = finding.start;
  const source = context.text.lineAt(offsetOf(context.text, finding.start)).text;
  const key = [finding.kind, finding.message, source.trim().slice(0, 200)].join();
  const steps = stepsOf(finding, context);
  const badge = { fix: finding.sure ? "" : "Unsure", error: "", warning: "Warning" }[kind];
  const lead = h(
    "p",
    {},
    button({ class: "place" }, () => context.reveal(finding.start), `Line ${line}`),
    " ",
    badge !== "" && h("span", { class: "badge" }, badge),
    " ",
    sentence(finding.hint || finding.message),
  );
  const element = h("li", { class: `card ${kind}`, "data-line": String(line) });

  const draw = (open: number) => {
    const next = steps[open];
    const stepper = (label: string, to: number, kind: string, content: Child = label) => {
      const go = () => {
        context.opened.set(key, to);
        if (finding.attention) context.glance(finding.attention, false);
        draw(to);
        // A screen reader reads what has opened, and Tab goes on to its button.
        const target = to > 0 ? [...element.querySelectorAll<HTMLElement>(".step")].at(-1) : undefined;
        (target ?? element.querySelector<HTMLElement>(".next"))?.focus({ preventScroll: true });
      };
      return button({ class: kind, "aria-label": `${label}: line ${line}` }, go, content);
    };
    const onward = next && stepper(next.label, open + 1, "next");
    const head = h("div", { class: "head" }, lead, open > 0 ? stepper("Close", 0, "quiet", icon("fold")) : onward);
    const parts = steps.slice(0, open).map((step) => h("div", { class: "step", tabindex: "-1" }, ...step.render()));
    element.replaceChildren(head, ...parts, ...(open > 0 && onward ? [onward] : []));
  };
  draw(Math.min(context.opened.get(key) ?? 0, steps.length));
  return element;
}

/** One way to mend a mistake: in words and, if it has edits, as a diff with a button. */
function offer(choice: Choice, n: number, line: number, { text, apply }: Context): Child {
  if (choice.change === "") return false;
  const changes = changesOf(text, [choice]);
  const name = n === 0 ? `Apply the fix on line ${line}` : `Apply choice ${n + 1} for line ${line}`;
  const attributes = { class: n === 0 ? "apply primary" : "apply", "aria-label": name };
  return h(
    "div",
    { class: "change" },
    h("p", {}, sentence(choice.change)),
    !changes.empty && renderDiff(text, hunksOf(text, changes)),
    !changes.empty && button(attributes, () => apply(changes), "Apply"),
  );
}

function alternatives(answer: Answer, { text, apply }: Context): HTMLElement {
  const summary = h("summary", {}, `Other ways to fix the program (${answer.alternatives.length})`);
  const details = h("details", {}, summary);
  const fill = () => {
    const known = new Set(hunksOf(text, changesOf(text, answer.fixes)).map((hunk) => JSON.stringify(hunk)));
    const ways = answer.alternatives.map((code, i) => {
      const changes = changesTo(text, code);
      const all = hunksOf(text, changes);
      // An alternative is a whole program, but only where it differs from the fixes is news.
      const own = all.filter((hunk) => !known.has(JSON.stringify(hunk)));
      const hunks = own.length > 0 ? own : all;
      const also = hunks.length < all.length ? ", with some of the other fixes" : "";
      return h(
        "div",
        { class: "step change" },
        h("p", {}, `From line ${Math.min(hunks[0]?.line ?? 1, text.lines)}${also}:`),
        renderDiff(text, hunks),
        button({ class: "apply", "aria-label": `Use this: alternative ${i + 1}` }, () => apply(changes), "Use this"),
      );
    });
    details.append(...ways);
  };
  summary.addEventListener("click", fill, { once: true });
  return h("li", { class: "card alternative" }, details);
}
