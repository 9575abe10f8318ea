// What quick.ts and worker.ts say to each other. The worker has one job at a time, so no ids are needed.

export interface Job {
  code: string;
  /** Read only by a worker's first job. */
  setup: { engineUrl: string; weightsUrl: string; dialect: object };
}

/** A job with no code only loads the engine. */
export type WarmUp = Omit<Job, "code">;

export type Progress =
  | { type: "loading" }
  | { type: "working" }
  | { type: "answer"; json: string }
  | { type: "refused"; message: string }
  /** The worker is of no more use. */
  | { type: "broken"; message: string };
