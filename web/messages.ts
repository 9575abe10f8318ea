// What remote.ts and engine.ts say to each other. A worker has one job at a time, so no ids are needed.
import type { ClangResult } from "./clang-host";

/** A module as it was downloaded, or as an earlier worker compiled it. */
export type Code = Blob | WebAssembly.Module;

/** A worker's first message: all that it needs, so that it never asks the network for anything. */
export interface Setup {
  engine: Code;
  /** The engine takes the first that it can read. */
  weights: Blob[];
}

export interface PackSetup extends Setup {
  clang: Code;
  sysroot: Blob;
  /** The results of clang's reusable jobs. */
  reusable: Record<string, ClangResult>;
}

/** A call of the Go engine (wasm/bridge). */
export interface Job {
  method: "fix" | "run" | "locate";
  request: { code: string; [field: string]: unknown };
  dialect: object;
}

export type Progress =
  | { type: "loading" }
  | { type: "working" }
  /** Work that the next worker need not do again: it goes into that one's setup. */
  | { type: "keep"; setup: Partial<PackSetup> }
  | { type: "answer"; json: string }
  | { type: "refused"; message: string }
  /** The engine could not answer this job, and is ready for the next. */
  | { type: "failed"; message: string }
  /** The worker is of no more use. */
  | { type: "broken"; message: string };
