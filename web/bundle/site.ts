// Makes the site's files, in memory, from web/ and from what the Makefile has built with Go.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { type BuildOptions, build } from "esbuild";
import type { Build, BuiltFile, Piece } from "../files";
import type { Settings } from "../settings";

/** Contents by name. */
export type Site = Map<string, Buffer>;

export const PARTS = ".cache/page";
const CLANG = "internal/assets/built";
const PIECE_BYTES = 1 << 20;
/** Stands for the build's id in the files from which that is computed. */
const UNKNOWN_ID = "@BUILD_ID@";
/** A page names its scripts and styles as ./NAME.js and ./NAME.css, and their sources are in web/. */
const REFERENCE = /\b(src|href)="\.\/([\w-]+\.(?:js|css))"/g;

const filesIn = (folder: string, pattern: RegExp) =>
  readdirSync(folder)
    .filter((name) => pattern.test(name))
    .sort()
    .map((name) => join(folder, name));

const hash = (data: Buffer) => `sha256-${createHash("sha256").update(data).digest("base64")}`;

export async function bundle(entry: string, options: BuildOptions): Promise<Buffer> {
  const common = { bundle: true, minify: true, target: "es2022", logLevel: "warning" } as const;
  const { outputFiles } = await build({ ...common, ...options, entryPoints: [entry], write: false });
  return Buffer.concat(outputFiles.map((file) => file.contents));
}

export function writeSite(site: Site, folder: string): void {
  rmSync(folder, { recursive: true, force: true });
  // make takes index.html for the whole folder, so that comes last.
  for (const [name, data] of [...site].sort(([a], [b]) => Number(a === "index.html") - Number(b === "index.html"))) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), data);
  }
}

/** script says how the pages' scripts are bundled, and parts is the folder of what Go has built. */
export async function makeSite(script: BuildOptions = { format: "esm" }, parts = PARTS): Promise<Site> {
  const site: Site = new Map();
  const engines = await addEngines(site, parts);
  for (const path of [...filesIn("web/public", /^\w/), join(parts, "THIRD-PARTY-LICENSES.txt")]) {
    site.set(basename(path), readFileSync(path));
  }
  const settings: Settings = { version: 1, dialect: {} };
  site.set("settings.json", Buffer.from(`${JSON.stringify(settings, null, 2)}\n`));

  const entries = new Set(["embed.js"]);
  for (const path of [...filesIn(".", /\.html$/), ...filesIn("web", /\.html$/)]) {
    const page = readFileSync(path, "utf8").replace(REFERENCE, (_, attribute, name) => {
      entries.add(name);
      return `${attribute}="./${name}?v=${UNKNOWN_ID}"`;
    });
    site.set(basename(path), Buffer.from(page));
  }
  const define = { ...script.define, BUILD: JSON.stringify({ id: UNKNOWN_ID, ...engines } satisfies Build) };
  for (const name of entries) {
    const options: BuildOptions = name.endsWith(".js") ? { ...script, define, loader: { ".css": "text" } } : {};
    site.set(name, await bundle(join("web", name.replace(/\.js$/, ".ts")), options));
  }

  const id = createHash("sha256")
    .update([...site.values()].map(hash).join())
    .digest("hex")
    .slice(0, 12);
  for (const [name, data] of site) {
    if (/\.(html|js)$/.test(name)) site.set(name, Buffer.from(data.toString().replaceAll(UNKNOWN_ID, id)));
  }
  await addServiceWorker(site, { id, ...engines });
  return site;
}

async function addEngines(site: Site, parts: string): Promise<Omit<Build, "id">> {
  // wasm_exec.js must come from the very toolchain that builds the engines.
  const goRoot = execFileSync("go", ["env", "GOROOT"], { encoding: "utf8" }).trim();
  const worker: BuildOptions = { format: "iife", alias: { "go-wasm-exec": join(goRoot, "lib/wasm/wasm_exec.js") } };
  const add = (name: string, data: Buffer): Piece => {
    site.set(name, data);
    return { name, integrity: hash(data), size: data.length };
  };
  const copy = (path: string, folder = "") => add(folder + basename(path), readFileSync(path));
  const packEngine = readFileSync(join(parts, "pack.wasm.gz"));
  return {
    quick: {
      script: add("worker.js", await bundle("web/worker.ts", worker)),
      engine: copy(join(parts, "engine.wasm")),
      weights: { name: copy(join(parts, "edit.safetensors")).name },
    },
    pack: {
      script: [add("pack/worker.js", await bundle("web/pack-worker.ts", worker))],
      engine: Array.from({ length: Math.ceil(packEngine.length / PIECE_BYTES) }, (_, i) =>
        add(`pack/engine-${i}.bin`, packEngine.subarray(i * PIECE_BYTES, (i + 1) * PIECE_BYTES)),
      ),
      // Byte for byte what the binary embeds for itself, so that it holds them once.
      clang: filesIn(CLANG, /^clang-/).map((path) => copy(path, "pack/")),
      sysroot: [copy(join(CLANG, "sysroot.zip"), "pack/")],
    },
  };
}

async function addServiceWorker(site: Site, build: Build): Promise<void> {
  const files = [...site]
    .filter(([name]) => !name.startsWith("pack/"))
    .map(([name, data]): BuiltFile => (/\.(js|wasm)$/.test(name) ? { name, integrity: hash(data) } : { name }));
  const define = { BUILD: JSON.stringify(build), FILES: JSON.stringify(files) };
  site.set("sw.js", await bundle("web/sw.ts", { format: "iife", define }));
  site.set("version.json", Buffer.from(`${JSON.stringify({ version: 1, build: build.id })}\n`));
}
