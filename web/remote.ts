// An engine in a Web Worker: one job at a time, and a new worker when one dies or is stopped.
import { simd } from "wasm-feature-detect";
import { messageOf, Refusal } from "./answer";
import { Outdated } from "./files";
import type { Job, Progress, Setup } from "./messages";

// A worker that has closed or hangs sends no event, so each step has a deadline.
const ACKNOWLEDGE_MS = 3_000;
const LOAD_MS = 300_000;

/** Far past what the engine reads, so it still refuses. Go's memory never shrinks after a huge paste. */
const LONGEST_CODE = 1 << 21;

export class NoSimd extends Error {
  constructor() {
    super(
      "This browser lacks WebAssembly SIMD, which cmend needs to check code on this device; " +
        "use Chrome 91, Firefox 89, Safari 16.4 or later.",
    );
  }
}

export async function hasSimd(): Promise<boolean> {
  return typeof WebAssembly === "object" && simd();
}

/** Another try would end in the same way. */
class Hopeless extends Error {}

export interface Files {
  script: Blob;
  setup: Setup;
}

export interface Call extends Job {
  /** Milliseconds that the work may take. */
  limit: number;
  signal: AbortSignal | undefined;
  /** Whether the signal ends work that has begun. If not, that goes on unheard, which spares a restart. */
  interrupts?: boolean;
}

export class Remote {
  #files: Promise<Files> | undefined;
  #worker: Worker | undefined;
  /** Whether the worker has ever spoken. One that is still starting cannot acknowledge anything. */
  #started = false;
  #queue: Promise<unknown> = Promise.resolve();

  /** name begins a sentence. The files are kept, so a restart needs no network. */
  constructor(
    private readonly name: string,
    private readonly load: (signal: AbortSignal) => Promise<Files>,
  ) {}

  /** Starts the worker, so that the first answer does not wait for it. A failure is left for the first job. */
  async warmUp(): Promise<void> {
    await this.#ready().catch(() => {});
  }

  /** Rejects at once when the signal fires. A job that has not begun by then is skipped. */
  call<T>(call: Call): Promise<T> {
    const { signal } = call;
    return new Promise<T>((resolve, reject) => {
      signal?.throwIfAborted();
      const abort = () => reject(signal?.reason);
      signal?.addEventListener("abort", abort);
      this.#queue = this.#queue
        .then(() => this.#withRetry(call))
        .then((json) => resolve(JSON.parse(json)))
        .catch(reject)
        .finally(() => signal?.removeEventListener("abort", abort));
    });
  }

  /** Frees the worker and its files, once the jobs in hand are done. */
  release(): void {
    this.#queue = this.#queue.then(() => this.#reset());
  }

  #stop(): void {
    this.#worker?.terminate();
    this.#worker = undefined;
  }

  #reset(): void {
    this.#stop();
    this.#files = undefined;
  }

  async #withRetry(call: Call): Promise<string> {
    const { signal } = call;
    for (let attempt = 1; ; attempt++) {
      try {
        signal?.throwIfAborted();
        const { worker, setup } = await this.#ready();
        signal?.throwIfAborted();
        return await this.#run(worker, setup, call);
      } catch (cause) {
        if (signal?.aborted || [Refusal, NoSimd, Outdated].some((kind) => cause instanceof kind)) throw cause;
        const failure = new Error(`${this.name} failed: ${messageOf(cause)}.`, { cause });
        if (cause instanceof Hopeless) throw failure;
        if (attempt === 2) {
          this.#reset(); // the files may be to blame
          throw failure;
        }
      }
    }
  }

  async #ready(): Promise<{ worker: Worker; setup: Setup }> {
    this.#files ??= hasSimd()
      .then((has) => (has ? this.load(AbortSignal.timeout(LOAD_MS)) : Promise.reject(new NoSimd())))
      .catch((error: unknown) => {
        this.#files = undefined;
        throw error;
      });
    const { script, setup } = await this.#files;
    if (!this.#worker) {
      // Only a worker made from a blob starts everywhere: for another origin, in a sandboxed frame, from file://.
      const url = URL.createObjectURL(new Blob([script], { type: "text/javascript" }));
      const worker = new Worker(url);
      URL.revokeObjectURL(url);
      worker.onerror = () => this.#worker === worker && this.#stop();
      worker.postMessage(setup);
      this.#worker = worker;
      this.#started = false;
    }
    return { worker: this.#worker, setup };
  }

  #run(worker: Worker, setup: Setup, { method, request, dialect, limit, signal, interrupts }: Call): Promise<string> {
    const done = new AbortController();
    const untilDone = { signal: done.signal };
    let timer: number | undefined;
    return new Promise<string>((resolve, reject) => {
      const end = (error: unknown) => {
        this.#stop();
        reject(error);
      };
      const allow = (ms: number, otherwise: Error) => {
        clearTimeout(timer);
        timer = window.setTimeout(() => end(otherwise), ms);
      };
      if (interrupts) signal?.addEventListener("abort", () => end(signal.reason), untilDone);
      worker.addEventListener("error", ({ message }) => end(message || "its worker did not start"), untilDone);
      worker.onmessage = ({ data }: MessageEvent<Progress>) => {
        this.#started = true;
        switch (data.type) {
          case "loading":
            return allow(LOAD_MS, new Hopeless("it took too long to start"));
          case "working":
            return allow(limit, new Hopeless("it ran out of time on this program"));
          case "keep":
            return void Object.assign(setup, data.setup);
          case "answer":
            return resolve(data.json);
          case "refused":
            return reject(new Refusal(`${data.message.charAt(0).toUpperCase()}${data.message.slice(1)}.`));
          case "failed":
            return reject(new Hopeless(data.message));
          case "broken":
            return end(new Error(data.message));
        }
      };
      allow(this.#started ? ACKNOWLEDGE_MS : LOAD_MS, new Error("its worker does not answer"));
      const job: Job = { method, request: { ...request, code: request.code.slice(0, LONGEST_CODE) }, dialect };
      worker.postMessage(job);
    }).finally(() => {
      clearTimeout(timer);
      done.abort();
    });
  }
}
