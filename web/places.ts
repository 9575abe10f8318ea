// From the engine's places to CodeMirror's. Bytes are of no use here: the editor counts UTF-16 units,
// and one for every line break, even CRLF. Lines and columns mean the same to both.
import { ChangeSet, Text } from "@codemirror/state";
import type { Edit, Place } from "./answer";

export const LINE_BREAK = /\r\n?|\n/;

export function textOf(code: string): Text {
  return Text.of(code.split(LINE_BREAK));
}

export function offsetOf(text: Text, place: Place): number {
  const line = text.line(Math.min(place.line, text.lines));
  return Math.min(line.from + place.column - 1, line.to);
}

/** What is missing has no width, so the word or sign before it is underlined. Indentation never is. */
export function underlineOf(text: Text, { start, end }: { start: Place; end: Place }): { from: number; to: number } {
  const [from, to] = [offsetOf(text, start), offsetOf(text, end)];
  const line = text.lineAt(from);
  if (from < to) return { from: from + Math.max(0, text.sliceString(from, Math.min(to, line.to)).search(/\S/)), to };
  const before = text.sliceString(Math.max(line.from, from - 40), from);
  return { from: from - (/(\w+|\S)$/u.exec(before)?.[0].length ?? 0), to };
}

/** The edits of the findings, ordered as source.Apply orders them. */
export function changesOf(text: Text, findings: { edits: Edit[] }[]): ChangeSet {
  const changes = findings
    .flatMap((finding) => finding.edits)
    .sort((a, b) => a.start.byte - b.start.byte || a.end.byte - b.end.byte)
    .map((edit) => ({ from: offsetOf(text, edit.start), to: offsetOf(text, edit.end), insert: edit.text }));
  return ChangeSet.of(changes, text.length);
}

/** One change that turns text into code and spares their common ends, so that the view stays put. */
export function changesTo(text: Text, code: string): ChangeSet {
  const before = text.toString();
  const after = textOf(code).toString();
  const shorter = Math.min(before.length, after.length);
  let head = 0;
  while (head < shorter && before[head] === after[head]) head++;
  let tail = 0;
  while (head + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const insert = after.slice(head, after.length - tail);
  return ChangeSet.of({ from: head, to: before.length - tail, insert }, text.length);
}
