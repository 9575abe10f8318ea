// The page against a server that the test plays: slow, failing, or with answers of every shape.
import assert from "node:assert/strict";
import { after, afterEach, before, beforeEach, describe, test } from "node:test";
import type { Browser, WebSocketRoute } from "playwright-core";
import type { Answer, Finding } from "../answer";
import { launch, Tab } from "./browser";
import { BROKEN, CORRECT } from "./programs";
import { type Host, staticHost } from "./servers";

const COMPILES: Answer = {
  status: "ok",
  code: CORRECT,
  sure: true,
  alternatives: [],
  checker: "gcc",
  help: "fix",
  fixes: [],
  errors: [],
  warnings: [],
};

/** A finding at the very start of the code, which inserts text there if it is given. */
function finding(message: string, text?: string): Finding {
  const start = { line: 1, column: 1, byte: 0 };
  const words = { message, hint: "", why: "", change: text ? "Add it." : "", question: "", choices: [] };
  return { kind: "test", start, end: start, ...words, sure: false, edits: text ? [{ start, end: start, text }] : [] };
}

describe("with a scripted server", () => {
  let browser: Browser;
  let host: Host;
  let tab: Tab;
  let onRequest: (socket: WebSocketRoute, id: number) => void;

  /** Starts a fix, and returns when its request has reached the server. */
  async function ask(code: string) {
    const received = new Promise<[WebSocketRoute, number]>((resolve) => {
      onRequest = (...request) => resolve(request);
    });
    const done = tab.fix(code);
    const [socket, id] = await received;
    const reply = (message: object) => {
      socket.send(JSON.stringify({ id, ...message }));
      return done;
    };
    const answer = (parts: Partial<Answer>) => reply({ type: "answer", answer: { ...COMPILES, ...parts } });
    return { socket, done, reply, answer };
  }

  before(async () => {
    browser = await launch();
    host = await staticHost();
  });
  after(() => Promise.all([browser.close(), host.stop()]));
  beforeEach(async () => {
    tab = await Tab.open(browser);
    const json = { version: 1, dialect: {}, backend: "ws" };
    await tab.page.route("**/settings.json", (route) => route.fulfill({ json }));
    await tab.page.routeWebSocket("**/ws", (socket) => {
      socket.onMessage((message) => onRequest(socket, JSON.parse(String(message)).id));
    });
    await tab.page.goto(host.url);
  });
  afterEach(() => tab.page.close());

  test("the quick answer shows at once, stays when the connection drops, and the next check reconnects", async () => {
    const { socket, done } = await ask(BROKEN);
    assert.match(await tab.verdict(), /1 mistake found.*Asking the server/s);
    await socket.close();
    assert.equal((await done).checker, "quick");
    assert.match(await tab.verdict(), /1 mistake found.*was lost.*No compiler has confirmed/s);
    await tab.sees("This code was sent to the server");
    assert.equal((await (await ask(CORRECT)).answer({})).checker, "gcc");
  });

  test("an unsure fix is a question, and each of its choices can be applied", async () => {
    const { edits } = finding("", "/* other */");
    const unsure = {
      ...finding("Something is wrong.", "/* likeliest */"),
      question: "This, or that?",
      choices: [{ kind: "test", change: "Do that.", edits }],
    };
    await (await ask(CORRECT)).answer({ status: "fixed", fixes: [unsure] });
    await tab.sees("This, or that?");
    await tab.sees("Do that.");
    await tab.press("Apply choice 2 for line 1");
    assert.equal(await tab.code(), `/* other */${CORRECT}`);
  });

  test("the server's reason for refusing is shown", async () => {
    const answer = await (await ask(BROKEN)).reply({ type: "error", status: 503, error: "The server is busy." });
    assert.equal(answer.code, CORRECT);
    assert.match(await tab.verdict(), /1 mistake found.*The server is busy\./s);
  });

  test("the server's quick tier is not passed off as a compiler", async () => {
    await (await ask(CORRECT)).answer({ checker: "quick" });
    assert.match(await tab.verdict(), /No errors found.*compiler is not ready/s);
  });

  test("a late answer for text that has changed is dropped", async () => {
    const { answer } = await ask(CORRECT);
    await tab.page.getByRole("textbox").press("x");
    await answer({});
    assert.match(await tab.verdict(), /The code has changed/);
    assert.equal(await tab.code(), `x${CORRECT}`);
    assert.deepEqual(
      tab.results.map((result) => result.checker),
      ["quick"],
    );
  });

  test("the server answers alone when the browser's engine cannot load", async () => {
    await tab.page.route("**/engine.wasm*", (route) => route.fulfill({ body: "not wasm" }));
    await tab.page.reload();
    await (await ask(CORRECT)).answer({});
    assert.match(await tab.verdict(), /Your program compiles/);
  });

  test("errors and warnings are shown, markup stays text, and a warning's edit is offered", async () => {
    const markup = "<img src=x onerror=alert(1)>";
    await (await ask(CORRECT)).answer({
      status: "partial",
      fixes: [finding("Add a comment.", "/* fix */")],
      errors: [finding(`Nothing is called \`${markup}\` or ${markup}.`)],
      warnings: [finding("Add another.", `/* ${markup} */\n`)],
    });
    assert.match(await tab.verdict(), /1 mistake found, 1 error left/);
    assert.equal(await tab.page.locator(".card.fix .badge").innerText(), "Unsure");
    assert.equal(await tab.page.locator(".card.error code").innerText(), markup);
    assert.equal(await tab.page.locator(".card.warning ins").innerText(), `/* ${markup} */`);
    assert.equal(await tab.page.locator("img:not(.cm-widgetBuffer)").count(), 0);
    await tab.page.locator(".card.warning .apply").click();
    assert.equal(await tab.code(), `/* ${markup} */\n${CORRECT}`);
  });

  test("an alternative shows where it differs, and can be chosen", async () => {
    const other = `/* fix */${BROKEN.replace(")\n", "), 1;\n")}`;
    await (await ask(BROKEN)).answer({
      status: "fixed",
      sure: false,
      fixes: [finding("Add a comment.", "/* fix */")],
      alternatives: [other],
    });
    assert.deepEqual(await tab.page.locator(".card.alternative ins mark").allInnerTexts(), [", 1;"]);
    await tab.press("Use this");
    assert.equal(await tab.code(), other);
  });
});
