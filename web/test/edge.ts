// The edge as `make edge` writes it, in Cloudflare's own runtime.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import sirv from "sirv";
import { type Host, listen } from "./servers";

const BUILT = ".cache/edge";

/** vars are wrangler.json's. settings replaces the assets' settings.json. */
export async function startEdge(vars: Record<string, string> = {}, settings?: object): Promise<Host & { pid: number }> {
  const wrangler = JSON.parse(await readFile(join(BUILT, "wrangler.json"), "utf8"));
  // Cloudflare's store of assets is no part of workerd, so a plain file server stands behind the binding.
  const files = sirv(join(BUILT, wrangler.assets.directory), { extensions: [], etag: true });
  const assets = await listen((request, response) =>
    settings && request.url === "/settings.json" ? response.end(JSON.stringify(settings)) : files(request, response),
  );
  const texts = Object.entries({ ...wrangler.vars, ...vars }).map(
    ([name, value]) => `(name = "${name}", text = ${JSON.stringify(value)})`,
  );
  const folder = await mkdtemp(join(BUILT, "..", "workerd-"));
  await writeFile(
    join(folder, "config.capnp"),
    `using Workerd = import "/workerd/workerd.capnp";
    const config :Workerd.Config = (
      services = [
        (name = "edge", worker = (
          modules = [
            (name = "worker.js", esModule = embed "../edge/${wrangler.main}"),
            (name = "edge.wasm", wasm = embed "../edge/edge.wasm"),
          ],
          compatibilityDate = "${wrangler.compatibility_date}",
          compatibilityFlags = ${JSON.stringify(wrangler.compatibility_flags)},
          bindings = [(name = "${wrangler.assets.binding}", service = "assets"), ${texts.join(", ")}],
        )),
        (name = "assets", external = (address = "${new URL(assets.url).host}", http = ())),
        (name = "internet", network = (allow = ["127.0.0.1/32"])),
      ],
      sockets = [(name = "http", address = "127.0.0.1:0", http = (), service = "edge")],
    );`,
  );
  const binary: string = createRequire(import.meta.url)("workerd").default;
  const child = spawn(binary, ["serve", join(folder, "config.capnp"), "--control-fd=3"], {
    stdio: ["ignore", "ignore", "pipe", "pipe"],
  });
  const exited = once(child, "close");
  let log = "";
  child.stderr?.on("data", (text) => {
    log += text;
  });
  const stop = async () => {
    child.kill("SIGKILL"); // on SIGTERM it waits for idle connections
    await Promise.all([exited, assets.stop(), rm(folder, { recursive: true })]);
  };
  const [line] = await Promise.race([once(createInterface(child.stdio[3] as Readable), "line"), exited]);
  if (typeof line !== "string" || !child.pid) {
    await stop();
    throw new Error(`workerd did not start:\n${log}`);
  }
  return { url: `http://127.0.0.1:${JSON.parse(line).port}/`, pid: child.pid, stop };
}
