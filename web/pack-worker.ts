// The offline pack's Web Worker, which holds wasm/pack and clang.
import { gunzipSync } from "fflate";
import { decompress } from "fzstd";
import { messageOf } from "./answer";
import { type ClangJob, type ClangResult, clangRunner } from "./clang-host";
import { compile, report, serve } from "./engine";
import type { PackSetup } from "./messages";
import { compileNow, runProgram } from "./program-host";

/** Go takes an exception for a panic, so wasm/pack/host.go gets it as a value. */
function caught<Args extends unknown[]>(work: (...args: Args) => object): (...args: Args) => object {
  return (...args) => {
    try {
      return work(...args);
    } catch (error) {
      return { error: messageOf(error) };
    }
  };
}

/** Stop ends the worker, and the next one should not build the C library again. */
function reusing(run: (job: ClangJob) => ClangResult, reusable: PackSetup["reusable"]): typeof run {
  return (job) => {
    if (!job.reusable) return run(job);
    // Within one build of cmend, its arguments tell such a job from the others.
    const key = job.args.join(" ");
    const result = reusable[key] ?? run(job);
    if (result.exitCode === 0)
      report({ type: "keep", setup: { reusable: Object.assign(reusable, { [key]: result }) } });
    return result;
  };
}

serve<PackSetup>(async (setup) => {
  const [engine, clang, sysroot] = await Promise.all([
    compile(setup.engine, gunzipSync),
    compile(setup.clang, decompress),
    setup.sysroot.arrayBuffer(),
  ]);
  report({ type: "keep", setup: { engine, clang } });
  const runClang = reusing(clangRunner(clang, new Uint8Array(sysroot)), setup.reusable);
  Object.assign(self, { cmendHost: { clang: caught(runClang), compile: caught(compileNow), run: caught(runProgram) } });
  return engine;
});
