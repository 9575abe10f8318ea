// The page and a real cmend serve, with a network between them that the test breaks.
import assert from "node:assert/strict";
import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import { afterEach, beforeEach, describe, test } from "node:test";
import { Tab } from "../browser";
import { BROKEN, CORRECT } from "../programs";
import type { Host } from "../servers";
import { browser, files, server, site, stranger } from "./shared";

/** Passes connections on to a host, as far as its state allows. */
class Network {
  state: "up" | "down" | "no websockets" = "up";
  readonly #toServer = new Set<Socket>();
  readonly #listener = createServer((client) => this.#pass(client));

  constructor(private readonly host: Host) {}

  async start(): Promise<string> {
    await once(this.#listener.listen(0, "127.0.0.1"), "listening");
    return `http://127.0.0.1:${(this.#listener.address() as AddressInfo).port}`;
  }

  #pass(client: Socket): void {
    const server = connect(Number(new URL(this.host.url).port), "127.0.0.1");
    this.#toServer.add(server);
    for (const end of [client, server]) {
      end.on("error", () => {}).on("close", () => [client.destroy(), server.destroy()]);
    }
    server.pipe(client);
    client.on("data", (data) => {
      if (this.state === "down" || (this.state === "no websockets" && data.includes("Upgrade: websocket")))
        client.destroy();
      else server.write(data);
    });
  }

  /** Holds back the replies on the connections that are open, until the result is called. */
  stall(): () => void {
    for (const socket of this.#toServer) socket.pause();
    return () => {
      for (const socket of this.#toServer) socket.resume();
    };
  }

  cut(): void {
    this.state = "down";
    for (const socket of this.#toServer) socket.destroy();
  }

  stop(): void {
    this.cut();
    this.#listener.close();
  }
}

describe("falling back", () => {
  let network: Network;
  let tab: Tab;
  /** The page's messages on its websockets. */
  let sent: { type: string; id: number }[];

  beforeEach(async () => {
    network = new Network(server);
    site.files["/"] =
      `<script type="module" src="${files.url}embed.js"></script><c-mend backend="${await network.start()}"></c-mend>`;
    tab = await Tab.open(browser);
    sent = [];
    tab.page.on("websocket", (socket) =>
      socket.on("framesent", ({ payload }) => sent.push(JSON.parse(String(payload)))),
    );
    await tab.page.goto(site.url);
  });
  afterEach(async () => {
    await tab.page.close();
    network.stop();
  });

  test("while the server is down the quick answer stays, the tries grow apart, and then clang confirms it unasked", async () => {
    assert.equal((await tab.fix(CORRECT)).checker, "clang");
    // Long waits are noted and cut short. Half of each is left to chance, which is fixed here.
    await tab.page.evaluate(`{
      Math.random = () => 0.123;
      self.waits = [];
      const real = setTimeout;
      self.setTimeout = (call, ms) => ms % 1 || ms % 50 && ms > 500 ? (waits.push(ms), real(call, 10)) : real(call, ms);
    }`);
    network.cut();
    const answer = await tab.fix(BROKEN);
    assert.deepEqual([answer.checker, answer.code], ["quick", CORRECT]);
    await tab.sees(/could not be reached|was lost/);
    await tab.page.waitForFunction("waits.length >= 8");
    const waits = ((await tab.page.evaluate("waits")) as number[]).slice(0, 8);
    assert.deepEqual(
      waits.map((ms) => Math.round(ms / (0.5 + 0.123 / 2))),
      [500, 1000, 2000, 4000, 8000, 16000, 30000, 30000],
    );
    network.state = "up";
    await tab.sees(/checked by clang/i);
  });

  test("a slow server is named, and what the student has typed over is cancelled", async () => {
    await tab.fix(CORRECT);
    const resume = network.stall();
    await tab.setCode(BROKEN);
    await tab.press("Find mistakes");
    await tab.sees(/slow/);
    assert.match(await tab.verdict(), /1 mistake found/);
    await tab.page.getByRole("textbox").first().press("Space");
    resume();
    assert.equal((await tab.fix()).checker, "clang");
    assert.deepEqual(
      sent.slice(0, 4).map(({ type, id }) => `${type} ${id}`),
      ["fix 1", "fix 2", "cancel 2", "fix 3"],
    );
  });

  test("where a proxy blocks websockets, HTTP does the work, also after a proxy's own 503", async () => {
    network.state = "no websockets";
    const headers = { "Access-Control-Allow-Origin": "*" };
    await tab.page.route("**/fix", (route) => route.fulfill({ status: 503, headers, body: "<h1>Full</h1>" }), {
      times: 1,
    });
    assert.equal((await tab.fix(BROKEN)).checker, "quick");
    await tab.sees("checked by clang");
    assert.deepEqual(sent, []);
  });

  test("a site that the server refuses is told why, and sends no code", async () => {
    Object.assign(stranger.files, site.files);
    await tab.page.goto(stranger.url);
    assert.equal((await tab.fix(BROKEN)).checker, "quick");
    await tab.sees(/This site may not use the server/);
    assert.deepEqual([sent, tab.requests.filter((url) => url.endsWith("/fix"))], [[], []]);
  });
});
