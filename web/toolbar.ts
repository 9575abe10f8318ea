// The buttons above the editor.
import { messageOf } from "./answer";
import { button, h, setUsable } from "./dom";
import type { Editor } from "./editor";
import { type Icon, icon } from "./icons";
import type { Notices } from "./notices";
import type { Program } from "./program";
import { fragmentFor } from "./share";
import { copy } from "./transfer";

function tool(label: string, drawing: Icon, kind: string, run: () => void): HTMLButtonElement {
  return button({ class: `quiet tool ${kind}`, title: label }, run, icon(drawing), h("span", {}, label));
}

export class Toolbar {
  readonly element: HTMLElement;
  readonly #editor: Editor;
  readonly #program: Program;
  readonly #notices: Notices;
  readonly #undo = tool("Undo", "undo", "edits", () => this.#editor.undo());
  readonly #restart = tool("Start over", "restart", "edits", () => this.#startOver());

  constructor(editor: Editor, program: Program, notices: Notices, check: () => void) {
    this.#editor = editor;
    this.#program = program;
    this.#notices = notices;
    const shortcut = /Mac|iPhone|iPad/.test(navigator.userAgent) ? "⌘ Enter" : "Ctrl Enter";
    const find = button(
      { class: "find primary", "aria-keyshortcuts": "Control+Enter Meta+Enter" },
      check,
      "Find mistakes",
      h("kbd", { "aria-hidden": "true" }, shortcut),
    );
    // No `accept`: phones grey out files whose type they do not know.
    const picker = h("input", { type: "file", hidden: "" });
    picker.addEventListener("change", () => {
      void program.openFile([...(picker.files ?? [])]);
      picker.value = ""; // so that the same file can be opened again
    });
    this.element = h(
      "div",
      { class: "toolbar" },
      h("div", {}, find, this.#undo, this.#restart),
      h(
        "div",
        {},
        tool("Open", "open", "edits", () => picker.click()),
        tool("Copy", "copy", "", () => this.#copy()),
        tool("Download", "download", "", () => program.download()),
        tool("Share", "share", "share", () => this.#share()),
        picker,
      ),
    );
  }

  update(): void {
    setUsable(this.#undo, this.#editor.canUndo);
    setUsable(this.#restart, this.#editor.code !== this.#program.original);
  }

  #startOver(): void {
    this.#editor.replace(this.#program.original);
    this.#notices.flash("Back to the original code. Undo brings yours back.");
  }

  async #copy(): Promise<void> {
    if (await copy(this.#editor.code)) this.#notices.flash("Code copied.");
    else this.#notices.warn("This browser did not allow copying. Select the code and copy it, or use Download.");
  }

  async #share(): Promise<void> {
    try {
      const link = new URL(await fragmentFor(this.#editor.code), location.href).href;
      if (await copy(link)) this.#notices.flash("Link copied. The program is in the link itself, on no server.");
      else this.#notices.handOver("Copy this link:", "Link to this program", link);
    } catch (error) {
      this.#notices.warn(messageOf(error));
    }
  }
}
