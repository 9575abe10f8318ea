// The edit model's weights: those that settings.json names, if an instructor has promoted some, and the build's own.
import { createStore, get, set } from "idb-keyval";
import { download } from "./files";
import { fileUrl, type Model, siteSettings } from "./settings";

/** How long the promoted weights may hold up the first answer, once all else is here. */
const PATIENCE_MS = 10_000;

/** Holds the last promoted weights of each copy of cmend on this origin. The name has the format's version. */
const database = createStore("cmend-model-1", "weights");

interface Kept {
  integrity: string;
  bytes: ArrayBuffer;
}

/** In the order in which an engine should try them. others is the rest of the download. */
export async function loadWeights(signal: AbortSignal, others?: Promise<unknown>): Promise<Blob[]> {
  const builtIn = download(BUILD.quick.weights, { signal });
  const tooLate = Promise.allSettled([builtIn, others]).then(
    () => new Promise<undefined>((resolve) => setTimeout(resolve, PATIENCE_MS)),
  );
  const promoted = siteSettings()
    .then(({ model }) => model && fetchModel(model, signal))
    .catch(
      (error: unknown) => void console.warn("cmend uses its built-in model, for want of the promoted one:", error),
    );
  const found = await Promise.all([Promise.race([promoted, tooLate]), builtIn]);
  return found.flatMap((bytes) => (bytes ? [new Blob([bytes])] : []));
}

async function fetchModel({ name, integrity }: Model, signal: AbortSignal): Promise<ArrayBuffer> {
  // fetch checks nothing if it does not understand the hash.
  if (!/^sha256-[\w+/-]{43}=$/.test(integrity)) throw new Error("settings.json gives it no SHA-256");
  const key = fileUrl(".").href;
  // Where storage is blocked, even opening it throws.
  const kept = await (async () => get<Kept>(key, database))().catch(() => undefined);
  if (kept?.integrity === integrity) return kept.bytes;
  const response = await fetch(fileUrl(name), { integrity, signal });
  const bytes = await response.arrayBuffer();
  await (async () => set(key, { integrity, bytes } satisfies Kept, database))().catch(() => {});
  return bytes;
}
