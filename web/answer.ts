// The JSON of internal/engine/answer.go, which says what each field means.

export interface Place {
  line: number;
  column: number;
  byte: number;
}

export interface Edit {
  start: Place;
  end: Place;
  text: string;
}

export interface Finding {
  kind: string;
  start: Place;
  end: Place;
  message: string;
  hint: string;
  why: string;
  change: string;
  sure: boolean;
  edits: Edit[];
  question: string;
  choices: Choice[];
  attention?: Glance[];
}

export interface Glance {
  start: Place;
  end: Place;
  weight: number;
}

export interface Choice {
  kind: string;
  change: string;
  edits: Edit[];
}

export interface Answer {
  status: "ok" | "fixed" | "partial" | "stuck";
  code: string;
  sure: boolean;
  alternatives: string[];
  checker: string;
  help: "line" | "hint" | "explanation" | "fix";
  fixes: Finding[];
  errors: Finding[];
  warnings: Finding[];
}

/** The engine will not read this input, in any tier. */
export class Refusal extends Error {}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
