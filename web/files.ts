// Downloads the files of the build that this script came from, and never those of another.
import { fileUrl } from "./settings";

export interface BuiltFile {
  name: string;
  /** The hash that fetch checks, which it does on plain http too. A file that a site may change has none. */
  integrity?: string;
}

export interface Piece extends Required<BuiltFile> {
  size: number;
}

export interface Build {
  /** A hash of all the files. Each is asked for as NAME?v=ID, so that no cache gives another build's. */
  id: string;
  quick: Record<"script" | "engine" | "weights", BuiltFile>;
  pack: Record<"script" | "engine" | "clang" | "sysroot", Piece[]>;
}

export class Outdated extends Error {
  constructor() {
    super("cmend has been updated since this page was opened; reload the page.");
  }
}

/** Rejects with Outdated, or with an error that says what became of the file. */
export async function download({ name, integrity = "" }: BuiltFile, init: RequestInit = {}): Promise<ArrayBuffer> {
  let problem = "did not arrive whole";
  try {
    const response = await fetch(fileUrl(`${name}?v=${BUILD.id}`), { cache: "no-cache", integrity, ...init });
    if (response.ok) return await response.arrayBuffer();
    problem = `gave HTTP ${response.status}`;
  } catch {
    init.signal?.throwIfAborted();
  }
  throw (await serverHasMovedOn()) ? new Outdated() : new Error(`${name} ${problem}`);
}

function serverHasMovedOn(): Promise<boolean> {
  return fetch(fileUrl("version.json"), { cache: "no-cache", signal: AbortSignal.timeout(5_000) })
    .then((response) => response.json())
    .then(({ build }) => typeof build === "string" && build !== BUILD.id)
    .catch(() => false);
}
