// Runs a program wherever there is a compiler. The types are the JSON of internal/engine/runner.
import type { Answer, Edit } from "../answer";
import type { Route } from "../check";
import type { Course, Help, Test } from "../course";
import { fullLocate, fullRun, type Progress } from "../full";
import { packLocate, packRun } from "../pack";

export interface Remark {
  kind: string;
  /** 0 if it is not known. */
  line: number;
  sentence: string;
}

export interface Outcome {
  stdout: string;
  stderr: string;
  exit: number;
  crash?: Remark;
  notes: Remark[];
}

export interface TestResult extends Outcome {
  passed: boolean;
  difference?: { line: number; expected: string; actual: string; same: number };
}

export interface Suspect {
  line: number;
  score: number;
  reason: string;
  experiment: string;
}

export interface Verdict {
  status: "ran" | "passes" | "fails" | "does-not-compile" | "cannot-run";
  help: Help;
  message?: string;
  fix?: Answer;
}

export interface Ran extends Verdict {
  outcome?: Outcome;
}

export interface Located extends Verdict {
  tests: TestResult[];
  suspects: Suspect[];
  patch?: string;
  changes: { line: number; sentence: string; edits: Edit[] }[];
  notes: string[];
}

const NO_COMPILER = "Running needs a compiler, and this page has no server to ask. Get the offline pack, below.";

export async function run(route: Route, request: { code: string; stdin: string }, progress: Progress): Promise<Ran> {
  if (route.pack) return packRun(request, route.settings.dialect, progress.signal);
  if (route.server) return fullRun(route, request, progress);
  throw new Error(NO_COMPILER);
}

export async function locate(route: Route, code: string, tests: Test[], progress: Progress): Promise<Located> {
  const request = { code, tests, compare: comparisonOf(route.settings) };
  if (route.pack) return packLocate(request, route.settings.dialect, progress.signal);
  if (route.server) return fullLocate(route, request, progress);
  throw new Error(NO_COMPILER);
}

/** A student who types an output does not think of its last line break. */
export function comparisonOf({ compare, tests }: Course): "exact" | "trim" {
  return compare ?? (tests?.length ? "exact" : "trim");
}

/** A text box's input, as it would come from a keyboard. */
export function entered(input: string): string {
  return input === "" || input.endsWith("\n") ? input : `${input}\n`;
}
