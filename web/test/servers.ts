// The two ways to host the page, each on a free port of the loopback interface.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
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
    request.url = request.url.slice(path.length - 1);
    files(request, response);
  }, path);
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
