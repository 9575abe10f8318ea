// The offline pack: real clang in a worker of its own, once pack-store.ts has it.
import type { Answer } from "./answer";
import type { Job, PackSetup } from "./messages";
import { knownPackState, packState, readPart, watchPack } from "./pack-store";
import { sharedWeights } from "./quick";
import { Remote } from "./remote";

/** A first run also builds the sandbox's C library. */
const WORK_MS = 300_000;

const remote = new Remote("The offline pack", async (signal) => {
  const { pack } = BUILD;
  const [script, engine, clang, sysroot, weights] = await Promise.all([
    readPart(pack.script),
    readPart(pack.engine),
    readPart(pack.clang),
    readPart(pack.sysroot),
    sharedWeights(signal),
  ]);
  const setup: PackSetup = { engine, clang, sysroot, weights, reusable: {} };
  const stop = watchPack(({ ready }) => {
    if (ready) return;
    stop();
    remote.release();
  });
  return { script, setup };
});

export async function packReady(): Promise<boolean> {
  return (await packState()).ready;
}

/** Calls listener when the pack is found, arrives or goes, in any tab, until the function it returns is called. */
export function onPackChange(listener: (ready: boolean) => void): () => void {
  let last = knownPackState().ready;
  return watchPack(({ ready }) => {
    if (ready === last) return;
    last = ready;
    listener(ready);
  });
}

/** As quickFix, with the wider search and clang's verdict. */
export function packFix(code: string, dialect: object, signal?: AbortSignal): Promise<Answer> {
  return remote.call({ method: "fix", request: { code, attention: true }, dialect, limit: WORK_MS, signal });
}

/** engine.Run's request and answer, as JSON. The signal ends the program at once. */
export function packRun<T>(request: Job["request"], dialect: object, signal?: AbortSignal): Promise<T> {
  return remote.call({ method: "run", request, dialect, limit: WORK_MS, signal, interrupts: true });
}

/** As packRun, for engine.Locate. */
export function packLocate<T>(request: Job["request"], dialect: object, signal?: AbortSignal): Promise<T> {
  return remote.call({ method: "locate", request, dialect, limit: WORK_MS, signal, interrupts: true });
}
