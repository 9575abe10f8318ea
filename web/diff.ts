// The small diffs on the cards.
import type { ChangeSet, Text } from "@codemirror/state";
import { diffArrays } from "diff";
import { h } from "./dom";

/** Past this many differences a diff is slow to find and no easier to read than "all of it changed". */
const LIMIT = { maxEditLength: 200 };
const MAX_ROWS = 8;
/** Characters shown at each end of a long stretch of a line. */
const NEAR = 60;
const TOKEN = /\w+|./gsu;

/** A run of lines that is replaced. */
export interface Hunk {
  /** The first one's number in the text before. */
  line: number;
  removed: string[];
  added: string[];
}

interface Row {
  kind: "context" | "removed" | "added";
  text: string;
  /** The other side of the same line, if it has one. */
  other?: string | undefined;
}

export function hunksOf(text: Text, changes: ChangeSet): Hunk[] {
  let from = text.length;
  let to = 0;
  changes.iterChangedRanges((start, end) => {
    from = Math.min(from, start);
    to = end;
  });
  if (changes.empty) return [];
  const first = text.lineAt(from);
  const end = text.lineAt(to).to;
  const before = text.sliceString(first.from, end).split("\n");
  const after = changes.apply(text).sliceString(first.from, changes.mapPos(end, 1)).split("\n");
  const runs = diffArrays(before, after, LIMIT);
  if (!runs) return [{ line: first.number, removed: before, added: after }];

  const hunks: Hunk[] = [];
  let line = first.number;
  let open: Hunk | undefined;
  for (const run of runs) {
    if (run.added || run.removed) {
      if (!open) {
        open = { line, removed: [], added: [] };
        hunks.push(open);
      }
      const side = run.added ? "added" : "removed";
      open[side] = open[side].concat(run.value);
    } else {
      open = undefined;
    }
    if (!run.added) line += run.count;
  }
  return hunks;
}

export function renderDiff(text: Text, hunks: Hunk[]): HTMLElement {
  const all = hunks.flatMap((hunk) => rowsOf(text, hunk));
  const rows = all.slice(0, MAX_ROWS);
  const indent = Math.min(...rows.filter((row) => row.text.trim()).map((row) => row.text.search(/[^ \t]/)));
  const reindented = rows.some((row) => row.text.trim() === row.other?.trim());
  const skip = reindented ? 0 : indent;
  return h(
    "div",
    { class: "diff" },
    ...rows.map((row) => renderRow(row, skip)),
    all.length > rows.length && h("div", { class: "row more" }, "and more changes below"),
  );
}

function rowsOf(text: Text, { line, removed, added }: Hunk): Row[] {
  // A new line alone, such as a brace, says nothing of where it goes.
  if (removed.length === 0 && line > 1) {
    const rows = added.map((text): Row => ({ kind: "added", text }));
    return [{ kind: "context", text: text.line(line - 1).text }, ...rows];
  }
  if (removed.length === added.length) {
    return removed.flatMap((old, i): Row[] => [
      { kind: "removed", text: old, other: added[i] },
      { kind: "added", text: added[i] ?? "", other: old },
    ]);
  }
  return [
    ...removed.map((text): Row => ({ kind: "removed", text })),
    ...added.map((text): Row => ({ kind: "added", text })),
  ];
}

function renderRow({ kind, text, other }: Row, skip: number): HTMLElement {
  const tag = ({ context: "div", removed: "del", added: "ins" } as const)[kind];
  const mine = text.slice(skip);
  const parts = other === undefined ? [shortened(mine)] : marked(mine, other.slice(skip), kind === "added");
  return h(tag, { class: `row ${kind}` }, h("span", {}, ...parts));
}

/** Marks the tokens of one side of a line that the other side lacks. */
function marked(mine: string, other: string, added: boolean): (Node | string)[] {
  const tokens = (line: string): string[] => line.match(TOKEN) ?? [];
  const [before, after] = added ? [other, mine] : [mine, other];
  const runs = diffArrays(tokens(before), tokens(after), LIMIT);
  if (!runs) return [shortened(mine)];
  return runs
    .filter((run) => (added ? !run.removed : !run.added))
    .map((run) => {
      const text = shortened(run.value.join(""));
      return run.added || run.removed ? h("mark", {}, text) : text;
    });
}

function shortened(text: string): string {
  return text.length > 3 * NEAR ? `${text.slice(0, NEAR)} … ${text.slice(-NEAR)}` : text;
}
