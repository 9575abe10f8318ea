// A worker's side of remote.ts: starts a Go engine (wasm/bridge) and gives it jobs.
import "go-wasm-exec";
import { messageOf } from "./answer";
import type { Code, Job, Progress, Setup } from "./messages";

/** Undefined if Go panicked. */
type Result = { json: string } | { error: string; refused: boolean } | undefined;

declare class Go {
  importObject: WebAssembly.Imports;
  run(instance: WebAssembly.Instance): Promise<void>;
}

declare const cmend: Record<Job["method"], (request: string, dialect: string) => Result> & {
  load(weights: Uint8Array): Result;
};

export const report = (progress: Progress) => self.postMessage(progress);

export async function compile(code: Code, unpack = (bytes: Uint8Array) => bytes): Promise<WebAssembly.Module> {
  if (!(code instanceof Blob)) return code;
  return WebAssembly.compile(unpack(new Uint8Array(await code.arrayBuffer())) as BufferSource);
}

/** Answers the page. prepare gets the setup, and returns the engine's module. */
export function serve<S extends Setup>(prepare: (setup: S) => Promise<WebAssembly.Module>): void {
  let loaded: Promise<void> | undefined;
  self.onmessage = async ({ data }: MessageEvent<S | Job>) => {
    if (!("method" in data)) {
      loaded = prepare(data).then((engine) => start(engine, data.weights));
      loaded.catch(() => {}); // the first job reports it
      return;
    }
    try {
      report({ type: "loading" });
      await loaded;
      report({ type: "working" });
      report(answer(data));
    } catch (error) {
      report({ type: "broken", message: messageOf(error) });
    }
  };
}

async function start(engine: WebAssembly.Module, choices: Blob[]): Promise<void> {
  let problem = "";
  for (const weights of choices) {
    // A new instance for each, as bad weights may have crashed the last.
    const go = new Go();
    // main sets `cmend` before it first yields, and never returns.
    void go.run(await WebAssembly.instantiate(engine, go.importObject));
    const result = cmend.load(new Uint8Array(await weights.arrayBuffer()));
    if (result && "json" in result) return;
    problem = result?.error ?? "the engine crashed";
    console.warn(`cmend could not use a model: ${problem}`);
  }
  throw new Error(problem);
}

function answer({ method, request, dialect }: Job): Progress {
  const result = cmend[method](JSON.stringify(request), JSON.stringify(dialect));
  if (!result) return { type: "broken", message: "the engine crashed" };
  if ("json" in result) return { type: "answer", json: result.json };
  return { type: result.refused ? "refused" : "failed", message: result.error };
}
