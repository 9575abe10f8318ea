// A cmend.toml fetched by URL. internal/course reads the same file from disk, where it may also name folders.
import { parse, TomlError } from "smol-toml";
import { messageOf } from "./answer";

const STANDARDS = ["c89", "c99", "c11", "c17", "gnu89", "gnu99", "gnu11", "gnu17"];
/** In order: each gives more away than the last. */
const HELP_STEPS = ["line", "hint", "explanation", "fix"] as const;
const COMPARISONS = ["exact", "trim"] as const;

const MAX_FILE_BYTES = 1 << 20;
/** For the headers, and again for the tests. */
const MAX_FILES = 256;
const MAX_BYTES = 4 << 20;

export type Help = (typeof HELP_STEPS)[number];

/** The engine's source.Dialect. */
export interface Dialect {
  standard?: string;
  warnings_as_errors?: boolean;
  headers?: Record<string, string>;
  help?: Help;
}

export interface Test {
  name: string;
  stdin: string;
  stdout: string;
}

/** Holds only the keys that its file sets. */
export interface Course {
  dialect: Dialect;
  /** False if the course forbids sending code to any server. */
  send_code?: boolean;
  tests?: Test[];
  compare?: (typeof COMPARISONS)[number];
}

export function helpStep(value: unknown, what: string): Help {
  return oneOf(HELP_STEPS, value, what);
}

/** The step that gives least away. */
export function lowerHelp(...steps: (Help | undefined)[]): Help | undefined {
  return HELP_STEPS.find((step) => steps.includes(step));
}

export async function loadCourse(url: URL): Promise<Course> {
  try {
    const course: Course = { dialect: {} };
    const keys = Object.entries(parse(await fetchText(url)));
    await Promise.all(keys.map(([key, value]) => set(course, key, value, url)));
    return course;
  } catch (cause) {
    // The library's message goes on to quote the file.
    const reason =
      cause instanceof TomlError
        ? `line ${cause.line} is not TOML (${cause.message.split("\n")[0]?.replace(/^Invalid TOML document: /, "")}).`
        : messageOf(cause);
    throw new Error(`The course file ${url.href} cannot be used: ${reason}`, { cause });
  }
}

async function set(course: Course, key: string, value: unknown, base: URL): Promise<void> {
  switch (key) {
    case "standard":
      course.dialect.standard = oneOf(STANDARDS, value, key);
      break;
    case "warnings_as_errors":
      course.dialect.warnings_as_errors = oneOf([true, false], value, key);
      break;
    case "help":
      course.dialect.help = helpStep(value, key);
      break;
    case "send_code":
      course.send_code = oneOf([true, false], value, key);
      break;
    case "compare":
      course.compare = oneOf(COMPARISONS, value, key);
      break;
    case "headers":
      course.dialect.headers = await loadHeaders(listed(value, key, ".h"), base);
      break;
    case "tests":
      course.tests = await loadTests(listed(value, key, ".in"), base);
      break;
    default:
      throw new Error(
        `there is no setting called "${key}"; the settings are standard, warnings_as_errors, headers, help, send_code, tests and compare.`,
      );
  }
}

function oneOf<T>(allowed: readonly T[], value: unknown, what: string): T {
  if (allowed.includes(value as T)) return value as T;
  const choices = allowed.map((choice) => JSON.stringify(choice)).join(", ");
  throw new Error(`${what} is ${JSON.stringify(value)}, and must be one of ${choices}.`);
}

function listed(value: unknown, key: string, extension: string): string[] {
  if (!Array.isArray(value) || !value.every((path) => typeof path === "string" && path.endsWith(extension))) {
    throw new Error(`${key} must be a list of ${extension} files, because a browser cannot look inside a folder.`);
  }
  if (value.length > MAX_FILES) throw new Error(`${key} lists ${value.length} files, and ${MAX_FILES} is the most.`);
  return value;
}

const baseName = (path: string) => path.slice(path.lastIndexOf("/") + 1);

async function loadHeaders(paths: string[], base: URL): Promise<Record<string, string>> {
  const texts = await fetchAll(paths, base, "headers");
  // Reversed, so that the first header of a name wins, as in a compiler's search.
  return Object.fromEntries(paths.map((path, i) => [baseName(path), texts[i] ?? ""]).reverse());
}

async function loadTests(inputs: string[], base: URL): Promise<Test[]> {
  const stems = inputs.map((path) => path.slice(0, -".in".length));
  const paths = stems.flatMap((stem) => [`${stem}.in`, `${stem}.out`]);
  const texts = (await fetchAll(paths, base, "tests")).map((text) => text.replaceAll("\r\n", "\n"));
  return stems.map((stem, i) => ({ name: baseName(stem), stdin: texts[2 * i] ?? "", stdout: texts[2 * i + 1] ?? "" }));
}

async function fetchAll(paths: string[], base: URL, what: string): Promise<string[]> {
  // These are file names, in which # ? and % mean nothing.
  const texts = await Promise.all(
    paths.map((path) => fetchText(new URL(path.replace(/[#?%]/g, encodeURIComponent), base))),
  );
  if (texts.reduce((sum, text) => sum + text.length, 0) > MAX_BYTES) {
    throw new Error(`the ${what} come to more than ${MAX_BYTES >> 20} MB, the most that cmend reads.`);
  }
  return texts;
}

/** Fetches a text file of 1 MB at most. Each error is a sentence that starts with the file's address. */
export async function fetchText(url: URL): Promise<string> {
  const anonymous = document.documentElement.hasAttribute("data-cmend-anonymous"); // see frame.html
  const response = await fetch(url, { credentials: anonymous ? "omit" : "same-origin" }).catch(() => undefined);
  if (!response)
    throw new Error(`${url} could not be fetched; check the connection, and that its site allows this page (CORS).`);
  if (!response.ok) throw new Error(`${url} gave HTTP ${response.status}; check the address.`);
  const bytes = new Uint8Array(await response.arrayBuffer());
  if (bytes.length > MAX_FILE_BYTES) throw new Error(`${url} is larger than 1 MB, the most that cmend reads.`);
  const text = new TextDecoder(bytes[0] === 0xff ? "utf-16le" : bytes[0] === 0xfe ? "utf-16be" : "utf-8").decode(bytes);
  if (/^\s*<!doctype html/i.test(text))
    throw new Error(`${url} is a web page, perhaps for signing in; link to the raw file.`);
  return text;
}
