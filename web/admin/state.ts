// The JSON of the admin API, which docs/admin.md describes.

export interface State {
  keep_code: boolean;
  pairs: number;
  counts: Count[];
  /** The newest first, as are the models. */
  jobs: Job[];
  models: Model[];
  can_roll_back: boolean;
}

export interface Count {
  /** Empty for a page that names none. */
  assignment: string;
  kind: string;
  /** What a student reads of such a mistake. */
  title: string;
  count: number;
}

export interface Job {
  id: string;
  name: string;
  created: string;
  state: "waiting" | "running" | "done" | "failed" | "cancelled";
  programs: number;
  /** Files that could not be read. */
  skipped?: number;
  error?: string;
  curve: Point[];
  current?: Score;
  tuned?: Score;
  held?: string;
  model?: string;
}

export interface Point {
  step: number;
  steps: number;
  loss: number;
}

/** In percent of the programs. */
export interface Score {
  programs: number;
  repaired: number;
  same: number;
}

export interface Model {
  id: string;
  job: string;
  created: string;
  serving: boolean;
}
