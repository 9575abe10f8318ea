// What the student has written, kept in the browser. docs/page.md has the format.

/** sessionStorage gives each tab its own text back; localStorage has the latest, for a new tab. */
type Store = "sessionStorage" | "localStorage";

/** For each name, the elements that go by it. A place is free again once its element has left the page. */
const namesakes = new Map<string, WeakRef<Element>[]>();

export class Draft {
  readonly key: string;
  readonly #original: string;

  /** home is from homeOf. original is the text that needs no keeping. */
  constructor(kind: "draft" | "tests", home: string, original: string) {
    this.key = `cmend:${kind}:1:${home}`;
    this.#original = original;
  }

  /** Undefined if there is none, or if it is the original. */
  read(): string | undefined {
    const code = this.#get("sessionStorage") ?? this.#get("localStorage");
    if (code === undefined || code === this.#original) return undefined;
    this.#set("sessionStorage", code);
    return code;
  }

  /** Returns whether the text will outlast the tab. */
  save(code: string): boolean {
    // An older text must not stay, as it would hide the newer one in localStorage.
    if (!this.#set("sessionStorage", code)) this.#set("sessionStorage", undefined);
    if (code !== this.#original) return this.#set("localStorage", code);
    this.#set("localStorage", undefined);
    return true;
  }

  // Where storage is blocked, even naming it throws.

  #get(store: Store): string | undefined {
    try {
      return window[store].getItem(this.key) ?? undefined;
    } catch {
      return undefined;
    }
  }

  #set(store: Store, code: string | undefined): boolean {
    try {
      if (code === undefined) window[store].removeItem(this.key);
      else window[store].setItem(this.key, code);
      return true;
    } catch {
      return false;
    }
  }
}

/** The part of a key that stands for one element. name tells it from the page's others. */
export function homeOf(element: Element, name: string): string {
  const page = location.pathname.replace(/index\.html$/, "") + location.search;
  return `${page}#${name}#${placeAmongNamesakes(element, name)}`;
}

function placeAmongNamesakes(element: Element, name: string): number {
  const places = namesakes.get(name) ?? [];
  namesakes.set(name, places);
  let place = places.findIndex((holder) => holder.deref() === element);
  if (place < 0) place = places.findIndex((holder) => !holder.deref()?.isConnected);
  if (place < 0) place = places.length;
  places[place] = new WeakRef(element);
  return place;
}

/** FNV-1a over code points, as plain http has no crypto.subtle. Stored keys depend on it. */
export function digest(text: string): string {
  let hash = 0x811c9dc5;
  for (const character of text) hash = Math.imul(hash ^ (character.codePointAt(0) ?? 0), 0x01000193);
  return (hash >>> 0).toString(16);
}
