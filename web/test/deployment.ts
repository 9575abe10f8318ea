// A static host whose files a test swaps or spoils while a page is open.
import { extname } from "node:path";
import { makeSite, type Site } from "../bundle/site";
import { type Host, listen } from "./servers";

const PATH = "/course/";
const TYPES: Record<string, string> = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".json": "application/json",
};

export interface Deployment extends Host {
  site: Site;
  /** While it is true, every connection is dropped. */
  down: boolean;
  /** The file whose connection is dropped half way. */
  cut?: string | undefined;
  asked: string[];
}

/** The site, with expose.ts in it. */
export function testSite(parts?: string): Promise<Site> {
  return makeSite({ format: "esm", inject: ["web/test/expose.ts"] }, parts);
}

export async function deploy(site: Site): Promise<Deployment> {
  const state: Omit<Deployment, keyof Host> = { site, down: false, asked: [] };
  const host = await listen((request, response) => {
    if (state.down) return void response.destroy();
    const name = request.url?.split("?")[0]?.slice(PATH.length) || "index.html";
    state.asked.push(name);
    const file = state.site.get(name);
    if (!file) return void response.writeHead(404).end();
    const type = TYPES[extname(name)] ?? "application/octet-stream";
    // As on GitHub Pages, where the browser's own cache is a source of stale files.
    response.writeHead(200, { "Content-Type": type, "Content-Length": file.length, "Cache-Control": "max-age=600" });
    if (name === state.cut) response.write(file.subarray(0, file.length / 2), () => response.destroy());
    else response.end(file);
  }, PATH);
  return Object.assign(state, host);
}
