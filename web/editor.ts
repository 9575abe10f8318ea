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
import { type ChangeSet, Compartment, EditorState, type Extension, type Text } from "@codemirror/state";
import { EditorView, highlightSpecialChars, keymap, lineNumbers, placeholder } from "@codemirror/view";
import type { Answer, Finding, Glance, Place } from "./answer";
import { glancing, setGlances } from "./attention";
import { sentence } from "./dom";
import { Margin } from "./margin";
import { changesTo, LINE_BREAK, offsetOf, textOf, underlineOf } from "./places";
import type { Suspect } from "./running/requests";
import { setSuspects, shading } from "./running/suspects";
import { highlightStyle, theme } from "./theme";
import { MAX_BYTES } from "./transfer";

/** `disabled` also keeps the keyboard out. */
export type Access = "editable" | "readonly" | "disabled";

export interface Listener {
  changed(): void;
  /** An edit was dropped, as the text would be too long for the engine. */
  overflowed(): void;
}

/** More underlines than these would stall the tab. */
const MAX_MARKS = 200;

const COMMON: Extension = [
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
  shading,
  glancing,
  EditorView.lineWrapping,
  placeholder("Paste or type a C program, or drop a file here."),
  // The element takes Mod-Enter as it bubbles; here it must only not insert a line.
  keymap.of([{ key: "Mod-Enter", run: () => true }, ...defaultKeymap, ...historyKeymap, indentWithTab]),
  // Still too long with CRLF counted as one, and quick to split into lines.
  EditorView.clipboardInputFilter.of((text) => text.slice(0, 2 * MAX_BYTES + 2)),
];

const accessSlot = new Compartment();

function extensionFor(access: Access): Extension {
  const state: Record<string, string> = access === "disabled" ? { "aria-disabled": "true" } : { tabindex: "0" };
  return [
    EditorState.readOnly.of(access !== "editable"),
    EditorView.editable.of(access !== "disabled"),
    EditorView.contentAttributes.of({ "aria-label": "C program", "aria-describedby": "keys", ...state }),
  ];
}

export class Editor {
  readonly margin: Margin;
  readonly #view: EditorView;
  readonly #extensions: Extension;
  #access: Access = "editable";
  /** The code as it was given. CodeMirror forgets which line breaks it had. */
  #given = given("");
  #joined: ReturnType<typeof given> | undefined;
  #glances: Glance[] = [];
  readonly #listener: Listener;

  constructor(parent: HTMLElement, root: ShadowRoot, listener: Listener) {
    this.#listener = listener;
    this.#view = new EditorView({ parent, root });
    this.margin = new Margin(this.#view);
    this.#extensions = [
      COMMON,
      this.margin.extension,
      EditorView.updateListener.of((update) => update.docChanged && listener.changed()),
      EditorState.transactionFilter.of((edit) => {
        if (edit.newDoc.length <= Math.max(MAX_BYTES, edit.startState.doc.length)) return edit;
        listener.overflowed();
        return [];
      }),
    ];
    this.code = "";
  }

  get text(): Text {
    return this.#view.state.doc;
  }

  get code(): string {
    const { code, text, lineBreak } = this.#given;
    if (this.text.eq(text)) return code;
    // Several parts ask after each key, and the text can be long.
    if (this.#joined?.text !== this.text || this.#joined.lineBreak !== lineBreak) {
      this.#joined = { code: this.text.sliceString(0, undefined, lineBreak), text: this.text, lineBreak };
    }
    return this.#joined.code;
  }

  /** Starts afresh, with nothing to undo. */
  set code(code: string) {
    this.#given = given(code);
    const extensions = [this.#extensions, accessSlot.of(extensionFor(this.#access))];
    this.#view.setState(EditorState.create({ doc: this.#given.text, extensions }));
  }

  get access(): Access {
    return this.#access;
  }

  set access(access: Access) {
    if (access === this.#access) return;
    this.#access = access;
    this.#view.dispatch({ effects: accessSlot.reconfigure(extensionFor(access)) });
  }

  get canUndo(): boolean {
    return undoDepth(this.#view.state) > 0;
  }

  undo(): void {
    undo(this.#view);
  }

  focus(): void {
    this.#view.focus();
  }

  /** Makes the changes as one step of the history. */
  apply(changes: ChangeSet): void {
    this.#view.dispatch({ changes, annotations: isolateHistory.of("full") });
  }

  /** Changes to another program, with its kind of line break, as one step of the history. */
  replace(code: string): void {
    if (code === this.code) return;
    this.#given = given(code);
    const changes = changesTo(this.text, code);
    if (changes.empty)
      this.#listener.changed(); // only its line breaks differ
    else this.apply(changes);
  }

  reveal(place: Place): void {
    const anchor = offsetOf(this.text, place);
    this.#view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
    this.focus();
  }

  shade(suspects: Suspect[]): void {
    this.#view.dispatch({ effects: setSuspects.of(suspects) });
  }

  /** Paints one fix's attention in place of any other's, or stops painting it. */
  glance(glances: Glance[], on: boolean): void {
    if (!on && glances !== this.#glances) return;
    this.#glances = on ? glances : [];
    this.#view.dispatch({ effects: setGlances.of(this.#glances) });
  }

  /** Underlines the findings of an answer for the present text. The marks then follow the student's typing. */
  mark(answer: Answer | undefined): void {
    const marks = (findings: Finding[], severity: Diagnostic["severity"]) =>
      findings.slice(0, MAX_MARKS).map((finding) => {
        // A tooltip says no more than a closed card.
        const message = finding.hint || finding.message;
        return { ...underlineOf(this.text, finding), severity, message, renderMessage: () => sentence(message) };
      });
    if (this.#glances.length > 0) this.glance([], true);
    const all = answer ? marks([...answer.fixes, ...answer.errors], "error") : [];
    this.#view.dispatch(setDiagnostics(this.#view.state, all.concat(marks(answer?.warnings ?? [], "warning"))));
  }
}

function given(code: string) {
  return { code, text: textOf(code), lineBreak: LINE_BREAK.exec(code)?.[0] ?? "\n" };
}
