// backend/edge in real workerd: alone, before a real cmend serve, and before a backend that the test plays.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { request as httpRequest, type IncomingMessage, type ServerResponse } from "node:http";
import { json } from "node:stream/consumers";
import { after, before, describe, test } from "node:test";
import { launch, Tab } from "./browser";
import { startEdge } from "./edge";
import { BROKEN, CORRECT } from "./programs";
import { cmendServe, courseSite, type Host, listen, post } from "./servers";

const STUCK = "int main(void) { struct { int a; } s; double d = s; return d; }\n";

describe("the edge alone", () => {
  let edge: Host;
  before(async () => {
    edge = await startEdge({ ALLOW_ORIGINS: "https://a.example, https://b.example" });
  });
  after(() => edge?.stop());

  test("it serves the page's files to any origin, and names no backend", async () => {
    for (const [path, name] of [
      ["", "index.html"],
      ["engine.wasm?v=1", "engine.wasm"],
    ]) {
      const response = await fetch(edge.url + path);
      assert.equal(response.headers.get("Access-Control-Allow-Origin"), "*");
      assert.ok(Buffer.from(await response.arrayBuffer()).equals(await readFile(`dist/${name}`)), name);
    }
    assert.equal((await fetch(`${edge.url}missing.js`)).status, 404);
    assert.equal((await (await fetch(`${edge.url}settings.json`)).json()).backend, undefined);
  });

  test("requests at the same time each get the answer of cmend fix --quick", async () => {
    const programs = [BROKEN, CORRECT, STUCK, `/* é😀 */\r\n${BROKEN}`];
    const answers = await Promise.all(programs.map((code) => post(edge, "fix", { code })));
    for (const [i, input] of programs.entries()) {
      const command = "bin/cmend fix --quick --json - || [ $? = 1 ]";
      const { file: _, ...expected } = JSON.parse(execFileSync("sh", ["-c", command], { input, encoding: "utf8" }));
      assert.deepEqual(answers[i], { status: 200, body: expected });
    }
  });

  test("it refuses as the server does", async () => {
    const status = async (...request: [string, object, Record<string, string>?]) =>
      (await post(edge, ...request)).status;
    assert.equal(await status("fix", {}), 400);
    assert.equal(await status("fix", { code: "" }), 400);
    assert.equal(await status("fix", { code: "x".repeat(65 << 10) }), 413);
    assert.equal(await status("fix", { code: "x".repeat(7 << 20) }), 413);
    assert.equal(await status("ws", {}), 404);
    assert.equal(await status("run", { code: CORRECT }), 501);
    assert.equal(await status("fix", { code: CORRECT }, { Origin: "https://c.example" }), 403);
    assert.equal(await status("fix", { code: CORRECT }, { Origin: "https://b.example" }), 200);
    const preflight = await fetch(`${edge.url}api/v1/fix`, {
      method: "OPTIONS",
      headers: { Origin: "https://a.example", "Access-Control-Request-Method": "POST" },
    });
    assert.equal(preflight.headers.get("Access-Control-Allow-Origin"), "https://a.example");
  });
});

test("the edge of a course that forbids sending code takes none", async (t) => {
  const edge = await startEdge({}, { version: 1, dialect: {}, send_code: false });
  t.after(() => edge.stop());
  assert.equal((await post(edge, "fix", { code: CORRECT })).status, 403);
});

describe("the edge before a backend that the test plays", () => {
  let edge: Host;
  let backend: Host;
  let onRequest: (request: IncomingMessage, response: ServerResponse) => void;
  before(async () => {
    backend = await listen((request, response) => onRequest(request, response));
    edge = await startEdge({ BACKEND: backend.url }, { version: 1, dialect: { standard: "c11", help: "explanation" } });
  });
  after(() => Promise.all([edge?.stop(), backend.stop()]));

  test("only what the quick tier cannot settle is passed on, with its course", async () => {
    const passed: unknown[] = [];
    onRequest = async (request, response) => {
      passed.push(await json(request));
      response.end(JSON.stringify({ status: "stuck", checker: "gcc", help: "hint" }));
    };
    assert.equal((await post(edge, "fix", { code: CORRECT })).body.checker, "quick");
    assert.equal((await post(edge, "fix", { code: STUCK, course: { help: "hint" } })).body.checker, "gcc");
    assert.deepEqual(passed, [{ code: STUCK, course: { standard: "c11", help: "hint" } }]);
  });

  test("the quick answer stays when the backend fails, or gives more help than the course", async () => {
    const failures: (typeof onRequest)[] = [
      (request) => request.destroy(),
      (_, response) => response.writeHead(503).end('{"error": "Busy."}'),
      (_, response) => response.writeHead(204).end(),
      (_, response) => response.end("<h1>Sign in</h1>"),
      (_, response) => response.end('{"status": "fixed", "checker": "gcc", "help": "fix"}'),
    ];
    for (onRequest of failures) {
      const { status, body } = await post(edge, "fix", { code: BROKEN, confirm: true });
      assert.deepEqual([status, body.checker, body.help, body.errors.length], [200, "quick", "explanation", 1]);
    }
  });

  test("a caller that hangs up ends the backend's work", { timeout: 30_000 }, async () => {
    const caller = httpRequest(`${edge.url}api/v1/run`, { method: "POST" }).on("error", () => {});
    await new Promise((resolve) => {
      onRequest = async (request, response) => {
        await json(request);
        resolve(once(response, "close"));
        caller.socket?.resetAndDestroy(); // workerd takes a plain close for a client that has only finished sending
      };
      caller.end(JSON.stringify({ code: CORRECT }));
    });
  });

  test("the quick answer stays when the backend is silent", async (t) => {
    onRequest = () => {};
    const hasty = await startEdge({ BACKEND: backend.url, BACKEND_SECONDS: "0.2" });
    t.after(() => hasty.stop());
    assert.equal((await post(hasty, "fix", { code: BROKEN, confirm: true })).body.code, CORRECT);
  });
});

test("through the edge, its own page and a course site get clang's word", async (t) => {
  const [browser, server, site] = await Promise.all([launch(), cmendServe(), courseSite()]);
  t.after(() => Promise.all([browser.close(), server.stop(), site.stop()]));
  const edge = await startEdge({ BACKEND: server.url, ALLOW_ORIGINS: site.url });
  t.after(() => edge.stop());
  const tab = await Tab.open(browser);

  await tab.page.goto(edge.url);
  assert.equal((await tab.fix(BROKEN)).checker, "clang");
  assert.deepEqual(tab.problems, []);

  // Given only the plain address, the element finds out that there is no websocket.
  site.files["/"] =
    `<script type="module" src="${edge.url}embed.js"></script><c-mend backend="${edge.url}" help="hint"></c-mend>`;
  await tab.page.goto(site.url);
  const { checker, help } = await tab.fix(BROKEN);
  assert.deepEqual([checker, help], ["clang", "hint"]);
});
