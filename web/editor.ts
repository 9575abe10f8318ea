// The CodeMirror editor.
import {
  defaultKeymap,
  history,
  historyKeymap,
  indentWithTab,
  isolateHistory,
  undo,
  undoDepth,
} from "@codemirror/commands";
import { cpp } from "@codemirror/lang-cpp";
import { bracketMatching, indentOnInput, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { type Diagnostic, lintGutter, setDiagnostics } from "@codemirror/lint";
import { type ChangeSet, EditorState, type Extension, type Text } from "@codemirror/state";
import { EditorView, highlightSpecialChars, keymap, lineNumbers, placeholder } from "@codemirror/view";
import type { Answer, Finding, Place } from "./answer";
import { sentence } from "./dom";
import { LINE_BREAK, offsetOf } from "./places";
import { highlightStyle, theme } from "./theme";

export class Editor {
  readonly #view: EditorView;
  readonly #extensions: Extension;
  /** The code as it was given. CodeMirror forgets which line breaks it had. */
  #given: { code: string; text: Text; lineBreak: string };

  constructor(parent: HTMLElement, root: ShadowRoot, onChange: () => void) {
    this.#extensions = [
      lintGutter(),
      lineNumbers(),
      highlightSpecialChars(),
      history(),
      cpp(),
      indentUnit.of("    "),
      indentOnInput(),
      bracketMatching(),
      syntaxHighlighting(highlightStyle),
      theme,
      placeholder("Paste or type a C program."),
      // The element takes Mod-Enter as it bubbles; here it must only not insert a line.
      keymap.of([{ key: "Mod-Enter", run: () => true }, ...defaultKeymap, ...historyKeymap, indentWithTab]),
      EditorView.contentAttributes.of({ "aria-label": "C program", "aria-describedby": "keys" }),
      EditorView.updateListener.of((update) => update.docChanged && onChange()),
    ];
    this.#view = new EditorView({ parent, root, extensions: this.#extensions });
    this.#given = { code: "", text: this.text, lineBreak: "\n" };
  }

  get text(): Text {
    return this.#view.state.doc;
  }

  get code(): string {
    const { code, text, lineBreak } = this.#given;
    return this.text.eq(text) ? code : this.text.sliceString(0, undefined, lineBreak);
  }

  /** Starts afresh, with nothing to undo. */
  set code(code: string) {
    this.#view.setState(EditorState.create({ doc: code, extensions: this.#extensions }));
    this.#given = { code, text: this.text, lineBreak: LINE_BREAK.exec(code)?.[0] ?? "\n" };
  }

  get canUndo(): boolean {
    return undoDepth(this.#view.state) > 0;
  }

  undo(): void {
    undo(this.#view);
  }

  /** Makes the changes as one step of the history. */
  apply(changes: ChangeSet): void {
    this.#view.dispatch({ changes, annotations: isolateHistory.of("full") });
  }

  reveal(place: Place): void {
    const anchor = offsetOf(this.text, place);
    this.#view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
    this.#view.focus();
  }

  /** Underlines the findings of an answer for the present text. The marks then follow the student's typing. */
  mark(answer: Answer | undefined): void {
    const marks = (findings: Finding[], severity: Diagnostic["severity"]) =>
      findings.map((finding) => ({
        from: offsetOf(this.text, finding.start),
        to: offsetOf(this.text, finding.end),
        severity,
        message: finding.message,
        renderMessage: () => sentence(finding.message),
      }));
    const all = answer ? marks([...answer.fixes, ...answer.errors], "error") : [];
    this.#view.dispatch(setDiagnostics(this.#view.state, all.concat(marks(answer?.warnings ?? [], "warning"))));
  }
}
