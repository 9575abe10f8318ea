// What an element works by: settings.json, then the course file, then its own attributes.
import { type Course, type Dialect, type Help, helpStep, loadCourse, lowerHelp } from "./course";

/** settings.json. dist/ has a default, and `cmend serve` makes its own. */
export interface Settings extends Course {
  version: 1;
  /** The server's address, relative to the file; absolute once loaded. Without it no code leaves the browser. */
  backend?: string | undefined;
  /** Fine-tuned weights, to be used in place of the build's own. */
  model?: Model;
  /** Never in the file: the part of `dialect` that the server does not know, and is told with each request. */
  forServer?: Dialect;
}

export interface Model {
  /** Relative to settings.json. */
  name: string;
  integrity: string;
}

/** An element's attributes. Addresses are relative to its page. */
export interface Attributes {
  backend?: string | null | undefined;
  course?: string | null | undefined;
  help?: string | null | undefined;
}

/** The address of a file that lies beside embed.js. */
export function fileUrl(name: string): URL {
  return new URL(name, import.meta.url);
}

/** Rejects with a sentence for the student, and the element must then check and send nothing. */
export async function loadSettings({ backend, course, help }: Attributes = {}): Promise<Settings> {
  const step = help?.trim() ? helpStep(help.trim().toLowerCase(), "The help attribute") : undefined;
  const [site, own] = await Promise.all([
    siteSettings(),
    course?.trim() ? courseAt(address(course, "course")) : ({ dialect: {} } as Course),
  ]);
  const furthest = lowerHelp(site.dialect.help, own.dialect.help, step);
  const limit: { help?: Help } = furthest ? { help: furthest } : {};
  const headers = own.dialect.headers && { headers: { ...site.dialect.headers, ...own.dialect.headers } };
  const maySend = site.send_code !== false && own.send_code !== false;
  return {
    ...site,
    ...own,
    dialect: { ...site.dialect, ...own.dialect, ...headers, ...limit },
    forServer: { ...own.dialect, ...limit },
    send_code: maySend,
    backend: maySend ? chooseBackend(backend?.trim(), site.backend) : undefined,
  };
}

/** settings.json as it was when the page first got it. */
export function siteSettings(): Promise<Settings> {
  return once("settings.json", fetchSettings);
}

function chooseBackend(attribute: string | undefined, site: string | undefined): string | undefined {
  if (!attribute) return site ? fileUrl(site).href : undefined;
  if (attribute.toLowerCase() === "none") return undefined;
  const url = address(attribute, "backend");
  // A host with no scheme would count as a path, and the code would go to the page's own site.
  if (!/^((http|ws)s?:\/\/|\.*\/)/i.test(attribute)) {
    throw new Error(
      `The backend attribute is "${attribute}", and must start with https://, http:// or /, or be "none".`,
    );
  }
  if (url.protocol.startsWith("http") && !/\/(|ws|api\/v1\/fix)$/.test(url.pathname)) url.pathname += "/";
  return url.href;
}

function address(text: string, attribute: string): URL {
  try {
    return new URL(text, document.baseURI);
  } catch (cause) {
    throw new Error(`The ${attribute} attribute is "${text}", which is not an address.`, { cause });
  }
}

function courseAt(url: URL): Promise<Course> {
  return once(url.href, () => loadCourse(url));
}

const loaded = new Map<string, Promise<unknown>>();

/** Shares one download between a page's elements. A failure is not kept, so the next check tries again. */
function once<T>(key: string, load: () => Promise<T>): Promise<T> {
  if (!loaded.has(key)) {
    const loading = load();
    loaded.set(key, loading);
    loading.catch(() => loaded.delete(key));
  }
  return loaded.get(key) as Promise<T>;
}

async function fetchSettings(): Promise<Settings> {
  const response = await fetch(fileUrl("settings.json"), { cache: "no-cache" }).catch(() => undefined);
  if (!response?.ok) throw new Error("cmend could not load its settings; check the connection and try again.");
  const settings: Partial<Settings> | null = await response.json().catch(() => null);
  if (typeof settings !== "object" || !settings) {
    throw new Error("cmend's settings.json is not a JSON object; ask whoever runs this site to mend it.");
  }
  if (settings.dialect?.help) helpStep(settings.dialect.help, "In settings.json, help");
  return { ...settings, version: 1, dialect: settings.dialect ?? {} };
}
