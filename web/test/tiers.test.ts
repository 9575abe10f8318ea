// The page against a server that the test plays: slow, failing, or with answers of every shape.
import assert from "node:assert/strict";
import { EventEmitter, once } from "node:events";
import { after, before, beforeEach, describe, test } from "node:test";
import type { Browser, WebSocketRoute } from "playwright-core";
import type { Answer, Finding } from "../answer";
import type { Sender } from "../sender";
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
  /** Emits each message under its type, and a request also under its code. */
  const server = new EventEmitter();

  /** Returns when a request for this code has reached the server. */
  async function request(code: string) {
    const [socket, id, sender] = (await once(server, `code ${code}`)) as [WebSocketRoute, number, Sender];
    const reply = (message: object) => socket.send(JSON.stringify({ id, ...message }));
    const answer = (parts: Partial<Answer>) => reply({ type: "answer", answer: { ...COMPILES, ...parts } });
    return { socket, id, sender, reply, answer };
  }

  async function ask(code: string) {
    const received = request(code);
    const done = tab.fix(code);
    return { ...(await received), done };
  }

  async function answered(code: string, parts: Partial<Answer>): Promise<Answer> {
    const { answer, done } = await ask(code);
    answer(parts);
    return done;
  }

  before(async () => {
    browser = await launch();
    host = await staticHost();
    tab = await Tab.open(browser);
    await tab.serve("**/settings.json*", JSON.stringify({ version: 1, dialect: {}, backend: "ws" }));
    await tab.page.routeWebSocket("**/ws*", (socket) => {
      socket.onMessage((message) => {
        const { type, id, code, ...sender } = JSON.parse(String(message));
        if (type === "hello") socket.send(JSON.stringify({ type, id, keeps_code: true }));
        server.emit(type === "fix" ? `code ${code}` : `${type} ${id}`, socket, id, sender);
      });
    });
    await tab.page.goto(host.url);
  });
  after(() => Promise.all([browser.close(), host.stop()]));
  beforeEach(async () => {
    await tab.setCode("");
    tab.results.length = 0;
  });

  test("a request says that the student was told only while they can see that code is kept", async () => {
    const told = async (keeps_code: boolean) => {
      const { sender, reply, done } = await ask(CORRECT);
      reply({ type: "answer", answer: COMPILES, keeps_code });
      await done;
      return sender.told;
    };
    const display = (value: string) => tab.page.evaluate(`document.querySelector("main").style.display = "${value}"`);
    await tab.sees("The server keeps the code");
    assert.equal(await told(true), true);
    await display("none");
    assert.equal(await told(true), undefined);
    await display("");
    assert.equal(await told(false), true);
    assert.equal(await tab.page.locator(".kept").innerText(), "");
    assert.equal(await told(false), undefined);
  });

  test("a busy server is asked again, later each time and never too soon, until the page gives up", async (t) => {
    await tab.set("assignment", ` week\n1 ${"é".repeat(60)}`);
    // Waits that have jitter are noted and cut short.
    await tab.page.evaluate(`{
      self.real = { random: Math.random, setTimeout };
      self.waits = [];
      Math.random = () => 0.1234;
      self.setTimeout = (call, ms) => real.setTimeout.call(self, call, ms % 1 ? (waits.push(ms), 10) : ms);
    }`);
    t.after(() => tab.page.evaluate("Math.random = real.random; self.setTimeout = real.setTimeout; 0"));
    let asked = await ask(BROKEN);
    const { sender } = asked;
    assert.match(sender.client, /^[\da-f]{32}$/);
    assert.equal(sender.assignment, `week 1 ${"é".repeat(46)}`);
    for (const status of [429, 503, 503, 503, 503, 503]) {
      const again = request(BROKEN);
      asked.reply({ type: "error", status, error: "No room.", retry_after: 3 });
      asked = { ...asked, ...(await again) };
      assert.deepEqual(asked.sender, sender);
    }
    asked.reply({ type: "error", status: 503, error: "No room.", retry_after: 3 });
    await tab.sees(/No room\. No compiler/);
    assert.deepEqual(await tab.page.evaluate("waits.map((ms) => Math.round(ms / 1123.4))"), [3, 3, 4, 8, 16, 32]);
    assert.deepEqual(tab.results, [await asked.done]);
  });

  test("the quick answer stays when the connection drops, and the page asks again by itself", async () => {
    await tab.sees("Checking sends your code to the server at 127.0.0.1");
    const { socket, done } = await ask(CORRECT);
    assert.match(await tab.verdict(), /No errors found.*Asking the server/s);
    const said = tab.page.getByRole("status");
    const again = request(CORRECT);
    await socket.close();
    assert.equal((await done).checker, "quick");
    assert.match(await said.innerText(), /No errors found.*was lost.*ask again.*No compiler has confirmed/s);
    await tab.sees("This code was sent to the server");
    (await again).answer({});
    await tab.sees("Your program compiles");
    assert.deepEqual(
      tab.results.map((result) => result.checker),
      ["quick", "gcc"],
    );
  });

  test("a slow server is called slow, and a refusal's reason is shown", async () => {
    const { reply, done } = await ask(BROKEN);
    await tab.sees("The server is slow");
    assert.equal(await tab.page.locator(".card").count(), 1);
    reply({ type: "error", status: 500, error: "The server failed." });
    assert.equal((await done).code, CORRECT);
    assert.match(await tab.verdict(), /1 mistake found.*The server failed\./s);
  });

  test("the server's quick tier is not passed off as a compiler", async () => {
    await answered(CORRECT, { checker: "quick" });
    assert.match(await tab.verdict(), /No errors found.*compiler is not ready/s);
  });

  test("a late answer for text that has changed is dropped, though its fix() resolves", async () => {
    const { answer, done } = await ask(CORRECT);
    await tab.type("x");
    answer({});
    assert.equal((await done).checker, "gcc");
    assert.doesNotMatch(await tab.verdict(), /compiles/);
    assert.equal(await tab.code(), `${CORRECT}x`);
    assert.ok(tab.results.every((result) => result.checker === "quick"));
  });

  test("a request that the student has typed over is cancelled", async () => {
    const first = request(CORRECT);
    await tab.type(CORRECT);
    const cancelled = once(server, `cancel ${(await first).id}`);
    const second = request(`${CORRECT}int x;`);
    await tab.type("int x;");
    await cancelled;
    (await second).answer({});
    await tab.sees("Your program compiles");
  });

  test("an unsure fix is a question, and each of its choices can be applied", async () => {
    const choices = [{ kind: "test", change: "Do that.", edits: finding("", "/* other */").edits }];
    const unsure = { ...finding("Something is wrong.", "/* likeliest */"), question: "This, or that?", choices };
    await answered(CORRECT, { status: "fixed", fixes: [unsure] });
    assert.match(await tab.verdict(), /One fix is unsure/);
    await tab.press("Show the fix");
    assert.match(await tab.page.locator(".card").innerText(), /Unsure.*This, or that\?.*Add it\..*Do that\./s);
    await tab.press("Apply choice 2 for line 1");
    assert.equal(await tab.code(), `/* other */${CORRECT}`);
  });

  test("an alternative shows where it differs, and can be chosen", async () => {
    const other = `/* fix */${BROKEN.replace(")\n", "), 1;\n")}`;
    const fixes = [finding("Add a comment.", "/* fix */")];
    await answered(BROKEN, { status: "fixed", sure: false, fixes, alternatives: [other] });
    await tab.page.getByText("Other ways to fix").click();
    assert.deepEqual(await tab.page.locator(".card.alternative ins mark").allInnerTexts(), [", 1;"]);
    await tab.press("Use this");
    assert.equal(await tab.code(), other);
  });

  test("errors and warnings are shown, markup stays text, and a warning's edit is offered", async () => {
    const markup = "<img src=x onerror=alert(1)>";
    await answered(CORRECT, {
      status: "partial",
      fixes: [finding("Add a comment.", "/* fix */")],
      errors: [finding(`Nothing is called \`${markup}\` or ${markup}.`)],
      warnings: [finding("Add another.", `/* ${markup} */\n`)],
    });
    assert.match(await tab.verdict(), /1 mistake found, 1 error left/);
    assert.equal(await tab.page.locator(".card.error code").innerText(), markup);
    await tab.page.locator(".card.warning .next").click();
    assert.equal(await tab.page.locator(".card.warning ins").innerText(), `/* ${markup} */`);
    assert.equal(await tab.page.locator("img:not(.cm-widgetBuffer)").count(), 0);
    await tab.page.locator(".card.warning .apply").click();
    assert.equal(await tab.code(), `/* ${markup} */\n${CORRECT}`);
  });

  test("a flood of findings gets a bounded number of cards", async () => {
    await answered(CORRECT, { status: "stuck", errors: Array(5000).fill(finding("Wrong.")) });
    assert.match(await tab.verdict(), /5000 errors.*Only 50 have a card/s);
    assert.equal(await tab.page.locator(".card").count(), 50);
  });

  test("the backend attribute and the course can each keep the code in the browser", async () => {
    await tab.set("backend", "none");
    assert.equal((await tab.fix(CORRECT)).checker, "quick");
    await tab.sees(/^Your code stays in this browser\.$/);
    await tab.setCode("");
    await tab.serve("**/private.toml", "send_code = false\n");
    await tab.set("course", "private.toml");
    await tab.set("backend", null);
    assert.equal((await tab.fix(CORRECT)).checker, "quick");
    await tab.sees("Your course requires that.");
    await tab.setCode("");
    await tab.set("course", null);
  });

  test("a browser without SIMD uses the server, and without one is told why", async () => {
    await tab.page.addInitScript("WebAssembly.validate = () => false");
    await tab.page.reload();
    await answered(CORRECT, {});
    assert.match(await tab.verdict(), /Your program compiles/);
    await tab.set("backend", "none");
    await assert.rejects(tab.fix(CORRECT), /SIMD/);
    assert.match(await tab.verdict(), /could not be checked.*SIMD/s);
  });
});
