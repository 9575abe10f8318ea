// Writes the page's part of dist/. The Makefile adds engine.wasm and edit.safetensors.
import { execFileSync } from "node:child_process";
import { copyFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { type BuildOptions, build } from "esbuild";
import type { Settings } from "./settings";

// wasm_exec.js must come from the very toolchain that builds engine.wasm.
const goRoot = execFileSync("go", ["env", "GOROOT"], { encoding: "utf8" }).trim();

const common: BuildOptions = { bundle: true, minify: true, target: "es2022", outdir: "dist", logLevel: "warning" };
await Promise.all([
  build({ ...common, entryPoints: ["web/embed.ts"], format: "esm", loader: { ".css": "text" } }),
  build({
    ...common,
    entryPoints: ["web/worker.ts"],
    format: "iife", // only a classic worker can be started for another origin
    alias: { "go-wasm-exec": join(goRoot, "lib", "wasm", "wasm_exec.js") },
  }),
]);

const defaults: Settings = { version: 1, dialect: {} };
await writeFile("dist/settings.json", `${JSON.stringify(defaults, null, 2)}\n`);
await copyFile("index.html", "dist/index.html");
