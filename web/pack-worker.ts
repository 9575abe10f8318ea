// The offline pack's Web Worker, which holds wasm/pack and clang.
import { gunzipSync } from "fflate";
import { decompress } from "fzstd";
import { messageOf } from "./answer";
import { clangRunner } from "./clang-host";
import { compile, report, serve } from "./engine";
import type { PackSetup } from "./messages";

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

serve<PackSetup>(async (setup) => {
  const [engine, clang, sysroot] = await Promise.all([
    compile(setup.engine, gunzipSync),
    compile(setup.clang, decompress),
    setup.sysroot.arrayBuffer(),
  ]);
  report({ type: "keep", setup: { engine, clang } });
  Object.assign(self, { cmendHost: { clang: caught(clangRunner(clang, new Uint8Array(sysroot))) } });
  return engine;
});
