// Writes .cache/edge, a folder that `wrangler deploy` takes. dist/ must be built first.
import { execFileSync } from "node:child_process";
import { cp, rm } from "node:fs/promises";
import { join } from "node:path";
import { build } from "esbuild";

const out = ".cache/edge";
// wasm_exec.js must come from the very toolchain that builds edge.wasm.
const goRoot = execFileSync("go", ["env", "GOROOT"], { encoding: "utf8" }).trim();

await build({
  entryPoints: ["backend/edge/worker.ts"],
  outdir: out,
  bundle: true,
  format: "esm",
  target: "es2022",
  external: ["*.wasm"],
  alias: { "go-wasm-exec": join(goRoot, "lib", "wasm", "wasm_exec.js") },
  logLevel: "warning",
});
execFileSync("go", ["build", "-trimpath", "-ldflags", "-s -w", "-o", join(out, "edge.wasm"), "./backend/edge"], {
  env: { ...process.env, GOOS: "js", GOARCH: "wasm" },
  stdio: "inherit",
});
await cp("backend/edge/wrangler.json", join(out, "wrangler.json"));
await rm(join(out, "assets"), { recursive: true, force: true });
await cp("dist", join(out, "assets"), { recursive: true });
