// The quick tier: one worker for all the elements of a page.
import type { Answer } from "./answer";
import { type BuiltFile, download } from "./files";
import { Remote } from "./remote";
import { loadWeights } from "./weights";

export { Outdated } from "./files";
export { NoSimd } from "./remote";

const WORK_MS = 30_000;

let weights: Blob[] | undefined;

/** The weights that the quick tier has, which the pack shares. */
export async function sharedWeights(signal: AbortSignal): Promise<Blob[]> {
  return weights ?? loadWeights(signal);
}

async function blob(file: BuiltFile, signal: AbortSignal): Promise<Blob> {
  return new Blob([await download(file, { signal })]);
}

const remote = new Remote("The checker in this browser", async (signal) => {
  const { quick } = BUILD;
  const code = Promise.all([blob(quick.script, signal), blob(quick.engine, signal)]);
  const [[script, engine], models] = await Promise.all([code, loadWeights(signal, code)]);
  weights = models;
  return { script, setup: { engine, weights } };
});

/** Starts the download, so that the first answer does not wait for it. It never rejects. */
export function warmUp(): Promise<void> {
  return remote.warmUp();
}

/** Rejects with the signal's reason, or with a sentence: a Refusal, NoSimd, Outdated or a plain Error. */
export function quickFix(code: string, dialect: object, signal?: AbortSignal): Promise<Answer> {
  return remote.call({ method: "fix", request: { code, attention: true }, dialect, limit: WORK_MS, signal });
}
