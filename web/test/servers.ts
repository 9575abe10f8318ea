// The hosts of the page and the sites around it, each on a free port of the loopback interface.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import { type AddressInfo, connect, createServer as createRelay } from "node:net";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import sirv from "sirv";

export interface Host {
  /** Ends with a slash. */
  url: string;
  stop(): Promise<void>;
}

export async function listen(handler: RequestListener, path = "/"): Promise<Host> {
  const server = createServer(handler).listen(0, "127.0.0.1");
  await once(server, "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}${path}`,
    async stop() {
      server.close().closeAllConnections();
      await once(server, "close");
    },
  };
}

/** Serves dist/ under a path that it cannot know of. */
export function staticHost(): Promise<Host> {
  const path = "/course/tools/";
  const files = sirv("dist");
  return listen((request, response) => {
    if (!request.url?.startsWith(path)) return void response.writeHead(404).end();
    response.setHeader("Access-Control-Allow-Origin", "*"); // as GitHub Pages does
    request.url = request.url.slice(path.length - 1);
    files(request, response);
  }, path);
}

export interface Site extends Host {
  /** By path. A test fills these in once it knows the other hosts' addresses. */
  files: Record<string, string | Buffer>;
  headers: Record<string, string>;
}

/** A course's own site. */
export async function courseSite(): Promise<Site> {
  const content: Omit<Site, keyof Host> = { files: {}, headers: {} };
  const host = await listen((request, response) => {
    const file = content.files[request.url ?? ""];
    const type = request.url === "/" ? "text/html; charset=utf-8" : "text/plain";
    response.writeHead(file === undefined ? 404 : 200, { "Content-Type": type, ...content.headers }).end(file);
  });
  return Object.assign(content, host);
}

/** A reverse proxy that has target() under a prefix, and nothing outside it. */
export async function behindPrefix(target: () => Host): Promise<Host> {
  const prefix = "/tools/cmend/";
  const relay = createRelay((client) => {
    const server = connect(Number(new URL(target().url).port), "127.0.0.1");
    for (const end of [client, server]) end.on("error", () => {}).on("close", () => [client.end(), server.end()]);
    server.pipe(client);
    client.on("data", (data) => {
      const text = data.toString("latin1");
      const path = /^[A-Z]+ (\/\S*) HTTP/.exec(text)?.[1];
      if (path && !path.startsWith(prefix)) client.destroy();
      else server.write(path ? text.replace(prefix, "/") : text, "latin1");
    });
  });
  await once(relay.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(relay.address() as AddressInfo).port}${prefix}`;
  return { url, stop: async () => void relay.close() };
}

/** Calls a route of the API. */
export async function post(host: Host, route: string, body: object, headers: Record<string, string> = {}) {
  const response = await fetch(`${host.url}api/v1/${route}`, { method: "POST", body: JSON.stringify(body), headers });
  return { status: response.status, body: await response.json() };
}

/** Runs `cmend serve`, and returns once its compiler, if it has one, is ready. */
export async function cmendServe(...flags: string[]): Promise<Host> {
  const child = spawn("bin/cmend", ["serve", "--addr", "127.0.0.1:0", ...flags]);
  const exited = once(child, "close");
  let log = "";
  child.stderr.on("data", (text) => {
    log += text;
  });
  const [line] = await Promise.race([once(createInterface(child.stdout), "line"), exited]);
  const address = /http:\S+/.exec(String(line));
  if (!address) throw new Error(`cmend serve did not start:\n${log}`);
  const url = `${address[0]}/`;
  const stop = async () => {
    child.kill("SIGTERM");
    const [status] = await exited;
    if (status !== 0) throw new Error(`cmend serve exited with ${status}:\n${log}`);
  };
  for (;;) {
    const { compiler } = await (await fetch(`${url}healthz`)).json();
    if (compiler === "ready" || compiler === "off") return { url, stop };
    if (compiler === "failed") {
      await stop();
      throw new Error(`The compiler did not start:\n${log}`);
    }
    await sleep(100);
  }
}
