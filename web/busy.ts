// When to ask a busy server again.

const LONGEST_WAIT_S = 300;
/** A program that itself makes the server run out of time must not be sent for ever. */
const MOST_REFUSALS = 7;

export const BUSY = "The server is busy.";

/** The server answered 429 or 503. The message is its own sentence. */
export class Busy extends Error {
  readonly seconds: number;

  constructor(message: string, retryAfter: unknown) {
    super(message);
    this.seconds = Math.max(Number(retryAfter) || 0, 0);
  }

  /** Milliseconds to wait when this is a request's nth refusal, or undefined if it is time to give up. */
  delay(nth: number): number | undefined {
    if (nth >= MOST_REFUSALS) return undefined;
    const seconds = Math.min(Math.max(this.seconds, 2 ** (nth - 1)), LONGEST_WAIT_S);
    // The jitter keeps a whole class from coming back in the same instant.
    return 1000 * seconds * (1 + Math.random());
  }
}

/** The error for a request that the server did not answer. */
export function failure(status: unknown, message: unknown, retryAfter: unknown, otherwise: string): Error {
  const said = typeof message === "string" ? message : undefined;
  return status === 429 || status === 503 ? new Busy(said ?? BUSY, retryAfter) : new Error(said ?? otherwise);
}

/** Rejects with the signal's reason as soon as it fires. */
export function sleep(ms: number, signal: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const timer = setTimeout(resolve, ms);
    signal.addEventListener("abort", () => {
      clearTimeout(timer);
      reject(signal.reason);
    });
  });
}

/** Repeats an attempt for as long as the server is busy. waiting is called before each wait. */
export async function untilTaken<T>(attempt: () => Promise<T>, signal: AbortSignal, waiting: () => void): Promise<T> {
  for (let nth = 1; ; nth++) {
    try {
      return await attempt();
    } catch (error) {
      const delay = error instanceof Busy && error.delay(nth);
      if (!delay || signal.aborted) throw error;
      waiting();
      await sleep(delay, signal);
    }
  }
}
