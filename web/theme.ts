// The editor's look. Its colours are the variables of styles/palette.css, so it follows light and dark.
import { HighlightStyle } from "@codemirror/language";
import { EditorView } from "@codemirror/view";
import { tags } from "@lezer/highlight";

export const highlightStyle = HighlightStyle.define([
  { tag: [tags.keyword, tags.processingInstruction], color: "var(--keyword)" },
  { tag: tags.standard(tags.typeName), color: "var(--type)" },
  { tag: [tags.string, tags.character, tags.escape], color: "var(--string)" },
  { tag: [tags.number, tags.bool, tags.null], color: "var(--number)" },
  { tag: tags.comment, color: "var(--muted)", fontStyle: "italic" },
]);

const underline = (colour: string) => ({
  backgroundImage: "none",
  textDecoration: `underline wavy ${colour} 0.09em`,
  textDecorationSkipInk: "none",
  textUnderlineOffset: "0.25em",
});

const suspicion = (percent: number) => ({
  background: `color-mix(in srgb, var(--keyword) ${percent}%, transparent)`,
  boxShadow: `inset ${percent / 4}px 0 var(--keyword)`,
});

const glance = (percent: number) => ({
  background: `color-mix(in srgb, var(--accent) ${percent}%, transparent)`,
  boxShadow: `inset 0 ${-percent / 8}px var(--accent)`,
});

const dot = (colour: string) => ({ content: "normal", background: colour, borderRadius: "50%" });

export const theme = EditorView.theme({
  "&": { height: "100%" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "var(--sans)", lineHeight: "inherit", scrollbarWidth: "thin" },
  ".cm-content, .cm-gutters": { font: "var(--code-size) / 1.7 var(--mono)", fontVariantLigatures: "none" },
  ".cm-content": { flexBasis: "0", minWidth: "0", padding: "0.9em 0", caretColor: "var(--text)" },
  ".cm-line": { padding: "0 0.8em 0 0.4em" },
  ".cm-line.has-error": { background: "color-mix(in srgb, var(--bad) 7%, transparent)" },
  ".cm-line.has-warning": { background: "color-mix(in srgb, var(--warn) 8%, transparent)" },
  ".cm-line.suspicion-1": suspicion(4),
  ".cm-line.suspicion-2": suspicion(7),
  ".cm-line.suspicion-3": suspicion(10),
  ".cm-line.suspicion-4": suspicion(13),
  ".glance-1": glance(6),
  ".glance-2": glance(12),
  ".glance-3": glance(18),
  ".glance-4": glance(24),
  ".cm-gutters": { background: "var(--surface)", color: "var(--muted)", border: "none" },
  ".cm-lineNumbers .cm-gutterElement": { minWidth: "2.2em", padding: "0 0.6em 0 0.3em" },
  ".cm-gutter-lint": { width: "1.1em" },
  ".cm-gutter-lint .cm-gutterElement": { display: "grid", placeItems: "start end", padding: "0" },
  ".cm-lint-marker": { width: "0.5em", height: "0.5em", marginTop: "0.6em" },
  "&.cm-focused .cm-matchingBracket": { background: "color-mix(in srgb, var(--accent) 20%, transparent)" },
  ".cm-lint-marker-error": dot("var(--bad)"),
  ".cm-lint-marker-warning": dot("var(--warn)"),
  ".cm-lintRange-error": underline("var(--bad)"),
  ".cm-lintRange-warning": underline("var(--warn)"),
  ".cm-lintPoint:after": { left: "-4px", bottom: "-4px", borderWidth: "0 4px 6px" },
  ".cm-lintPoint-error:after": { borderBottomColor: "var(--bad)" },
  ".cm-lintPoint-warning:after": { borderBottomColor: "var(--warn)" },
  ".cm-placeholder": { color: "var(--muted)" },
  ".cm-specialChar": { color: "var(--bad)" },
  ".cm-tooltip": { background: "var(--surface)", border: "1px solid var(--line)", maxWidth: "min(28em, 90vw)" },
  ".cm-diagnostic": { padding: "0.4em 0.7em", fontSize: "0.875em" },
  ".cm-diagnostic-error": { borderLeft: "3px solid var(--bad)" },
  ".cm-diagnostic-warning": { borderLeft: "3px solid var(--warn)" },
});
