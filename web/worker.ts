// The Web Worker that holds the Go engine (wasm/main.go).
import "go-wasm-exec";
import { messageOf } from "./answer";
import type { Job, Progress, WarmUp } from "./messages";

type Result = { json: string } | { error: string; refused: boolean };

declare class Go {
  importObject: WebAssembly.Imports;
  run(instance: WebAssembly.Instance): Promise<void>;
}

/** A call returns undefined if Go panicked. */
declare const cmend: {
  load(weights: Uint8Array, dialect: string): Result | undefined;
  fix(code: string): Result | undefined;
};

async function download(url: string): Promise<Response> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} gave HTTP ${response.status}`);
  return response;
}

async function compile(url: string): Promise<WebAssembly.Module> {
  const response = await download(url);
  // Streaming is faster, but it insists on a type that some static hosts do not send.
  return response.headers.get("Content-Type") === "application/wasm"
    ? WebAssembly.compileStreaming(response)
    : WebAssembly.compile(await response.arrayBuffer());
}

async function load({ engineUrl, weightsUrl, dialect }: Job["setup"]): Promise<void> {
  const [module, weights] = await Promise.all([
    compile(engineUrl),
    download(weightsUrl).then((response) => response.arrayBuffer()),
  ]);
  const go = new Go();
  // main sets `cmend` before it first yields, and never returns.
  void go.run(await WebAssembly.instantiate(module, go.importObject));
  const result = cmend.load(new Uint8Array(weights), JSON.stringify(dialect));
  if (!result || "error" in result) throw new Error(result?.error ?? "the engine crashed");
}

function fix(code: string): Progress {
  const result = cmend.fix(code);
  if (!result) return { type: "broken", message: "the engine crashed" };
  if ("json" in result) return { type: "answer", json: result.json };
  return { type: result.refused ? "refused" : "broken", message: result.error };
}

const report = (progress: Progress) => self.postMessage(progress);

let loaded: Promise<void> | undefined;

self.onmessage = async ({ data: job }: MessageEvent<Job | WarmUp>) => {
  loaded ??= load(job.setup);
  if (!("code" in job)) {
    loaded.catch(() => {}); // the first job reports it
    return;
  }
  try {
    report({ type: "loading" });
    await loaded;
    report({ type: "working" });
    report(fix(job.code));
  } catch (error) {
    report({ type: "broken", message: messageOf(error) });
  }
};
