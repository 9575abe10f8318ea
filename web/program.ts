// Which text an element holds: its content, its src, a link, a script's or a file's, or the draft of one of them.
import { messageOf } from "./answer";
import { Draft, homeOf } from "./drafts";
import type { Notices } from "./notices";
import { carriesProgram } from "./share";
import { fetchStart, type Start, startInContent } from "./start";
import { download, readProgram } from "./transfer";

export interface Holder {
  code(): string;
  /** Starts afresh with this text. */
  load(code: string): void;
  /** Changes to this text as the student's own edit, which Undo takes back. */
  replace(code: string): void;
  loadingChanged(): void;
  /** Says where this program's other drafts belong, if it has any. */
  settled(home: string | undefined): void;
}

export class Program {
  /** Set while the first code is on its way. */
  loading: Promise<void> | undefined;
  readonly #host: HTMLElement;
  readonly #holder: Holder;
  readonly #notices: Notices;
  #fileName = "program.c";
  /** From the link, the src or the content. */
  #first = "";
  /** From a script. */
  #given: string | undefined;
  #draft: Draft | undefined;
  /** An earlier visit's draft, until the student edits. */
  #earlier: string | undefined;
  #link: string | undefined;
  #edited = false;
  #unsaved = false;

  constructor(host: HTMLElement, holder: Holder, notices: Notices) {
    this.#host = host;
    this.#holder = holder;
    this.#notices = notices;
    // The parser, or a script, may add the content after the element is in the page.
    const untouched = () => !this.#edited && this.#given === undefined && !host.hasAttribute("src");
    const watcher = new MutationObserver(() => host.isConnected && untouched() && this.open());
    watcher.observe(host, { childList: true, characterData: true, subtree: true });
  }

  get original(): string {
    return this.#given ?? this.#first;
  }

  /** Follows the address and other tabs, until the signal. */
  watch(signal: AbortSignal): void {
    window.addEventListener("hashchange", () => this.#linkInAddress() !== this.#link && this.open(), { signal });
    window.addEventListener("storage", (event) => this.#storageChanged(event), { signal });
  }

  /** Reads the first code anew. With keepGiven, a script's code stays in the editor. */
  open(keepGiven = false): void {
    if (!keepGiven) this.#given = undefined;
    this.#link = this.#linkInAddress();
    this.#draft = undefined;
    this.#edited = false;
    this.#notices.clear();
    const content = startInContent(this.#host);
    this.#first = content.code;
    this.loading = undefined;
    if (this.#link === undefined && !this.#host.getAttribute("src")) {
      this.#begin(content);
    } else {
      const loading: Promise<void> = fetchStart(this.#host, this.#link).then((start) => {
        if (this.loading !== loading) return;
        this.loading = undefined;
        this.#begin(start);
        this.#holder.loadingChanged();
      });
      this.loading = loading;
      if (this.#given === undefined) this.#holder.load(this.#first);
    }
    this.#holder.loadingChanged();
  }

  /** Whether the editor holds only a stand-in. */
  get pending(): boolean {
    return this.loading !== undefined && this.#given === undefined;
  }

  give(code: string): void {
    this.#given = code;
    this.#notices.clear();
    this.#holder.load(code);
    this.#holder.loadingChanged();
    this.#keepGiven();
  }

  /** For a form's reset. It can be undone, like any other loss of the student's text. */
  reset(): void {
    this.#given = undefined;
    this.#holder.replace(this.#first);
  }

  edited(): void {
    this.#edited = true;
    this.#earlier = undefined;
    this.#save();
  }

  async openFile([file, ...others]: File[]): Promise<void> {
    if (!file) return;
    if (others.length > 0) return this.#notices.warn("cmend checks one file at a time; drop only one.");
    try {
      const code = await readProgram(file.stream());
      this.#fileName = file.name;
      this.#holder.replace(code);
      this.#notices.clear();
      this.#notices.flash(`Opened ${file.name}. Undo brings back what was here.`);
      if (code.includes("\ufffd")) {
        this.#notices.warn(`${file.name} is not UTF-8, so some letters show as \ufffd. Save it as UTF-8 to keep them.`);
      }
    } catch (error) {
      const unreadable = error instanceof DOMException || error instanceof TypeError;
      const why = unreadable ? "It is a folder, or cannot be read." : messageOf(error);
      this.#notices.warn(`${file.name} was not opened. ${why}`);
    }
  }

  download(): void {
    download(this.#holder.code(), this.#fileName);
  }

  #linkInAddress(): string | undefined {
    return this.#host.hasAttribute("share") && carriesProgram(location.hash) ? location.hash : undefined;
  }

  #begin({ code, name, fileName, linked, problem }: Start): void {
    this.#first = code;
    this.#fileName = fileName ?? "program.c";
    const home = homeOf(this.#host, name);
    this.#draft = new Draft("draft", home, code);
    this.#holder.settled(this.#keepsDrafts ? home : undefined);
    this.#earlier = this.#keepsDrafts ? this.#draft.read() : undefined;
    if (this.#given !== undefined) {
      this.#keepGiven();
      return;
    }
    this.#holder.load(this.#earlier ?? code);
    if (this.#earlier !== undefined) this.#notices.flash("Your draft is back.");
    const back = { label: "Back to my own code", run: () => location.assign("#") };
    if (linked) this.#notices.tell("This program came from a link. Your own draft is kept.", back);
    const again = { label: "Try again", run: () => this.open() };
    if (problem) this.#notices.warn(problem, this.#link ? undefined : again);
  }

  /** A page that sets its starting code on every visit must not cost the student their draft. */
  #keepGiven(): void {
    if (this.#earlier === undefined || this.#earlier === this.#given) this.#save();
    else this.#offer("You have a draft from an earlier visit.", "Restore it", this.#earlier);
  }

  #storageChanged({ key, newValue, storageArea }: StorageEvent): void {
    if (key !== this.#draft?.key || newValue === null || !this.#keepsDrafts || storageArea !== localStorage) return;
    if (newValue === this.#holder.code()) return;
    this.#offer("This program has been changed in another tab.", "Use that version", newValue);
  }

  #offer(text: string, label: string, code: string): void {
    this.#notices.tell(text, { label, run: () => this.#holder.replace(code) });
  }

  get #keepsDrafts(): boolean {
    return this.#host.getAttribute("drafts") !== "off" && !this.#host.hasAttribute("readonly");
  }

  #save(): void {
    if (!this.#keepsDrafts || !this.#draft) return;
    const failed = !this.#draft.save(this.#holder.code()) && this.#edited;
    if (failed && !this.#unsaved) {
      const text = "This browser's storage is full or blocked, so your draft is not being kept.";
      this.#notices.warn(text, { label: "Download it", run: () => this.download() });
    }
    this.#unsaved = failed;
  }
}
