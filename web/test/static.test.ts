// dist/ on a plain static host: the quick tier alone.
import assert from "node:assert/strict";
import { after, afterEach, before, beforeEach, describe, test } from "node:test";
import type { Browser } from "playwright-core";
import { launch, Tab } from "./browser";
import { BROKEN, CORRECT } from "./programs";
import { type Host, staticHost } from "./servers";

describe("on a static host", () => {
  let browser: Browser;
  let host: Host;
  let tab: Tab;

  before(async () => {
    browser = await launch();
    host = await staticHost();
  });
  after(() => Promise.all([browser.close(), host.stop()]));
  beforeEach(async () => {
    tab = await Tab.open(browser);
    await tab.page.goto(host.url);
  });
  afterEach(() => tab.page.close());

  test("the example is repaired with two clicks, from the host's own files", async () => {
    await tab.press("Find mistakes");
    await tab.sees("3 mistakes found");
    await tab.sees("Your code stays in this browser.");
    assert.equal(await tab.page.locator(".card.fix .diff").count(), 3);
    await tab.page.locator(".cm-lint-marker-error").nth(2).waitFor();
    assert.doesNotMatch(await tab.verdict(), /compiles/);

    await tab.press("Apply all");
    await tab.sees("No errors found");
    assert.match(await tab.code(), /total = 0;.*marks\[i\]\);.*printf\(/s);
    assert.deepEqual(tab.problems, []);
    assert.deepEqual(
      tab.requests.filter((url) => !url.startsWith(host.url) && !url.startsWith("blob:")),
      [],
    );
  });

  test("fix() answers once, on the SIMD path, and leaves the code alone", async () => {
    const answer = await tab.fix(BROKEN);
    assert.deepEqual([answer.status, answer.checker, answer.code], ["fixed", "quick", CORRECT]);
    assert.equal(await tab.code(), BROKEN);
    assert.deepEqual(tab.results, [answer]);
    assert.match(await tab.page.workers()[0].evaluate<string>("cmend.kernel"), /simd/i);
  });

  test("one fix is applied alone, and undo brings it and its card back", async () => {
    const example = await tab.code();
    await tab.fix();
    await tab.press("Apply the fix on line 13");
    await tab.sees("2 mistakes found");
    assert.equal(await tab.code(), example.replace("pritnf", "printf"));
    await tab.press("Undo");
    await tab.sees("3 mistakes found");
    assert.equal(await tab.code(), example);
  });

  test("the keyboard is enough", async () => {
    const { keyboard } = tab.page;
    await tab.setCode("");
    for (const key of ["Tab", "Tab", "Tab"]) await keyboard.press(key);
    await keyboard.insertText(BROKEN);
    await keyboard.press("ControlOrMeta+Enter");
    await tab.sees("1 mistake found");
    assert.equal(await tab.code(), BROKEN);
    for (const key of ["Escape", "Tab", "Tab", "Enter"]) await keyboard.press(key);
    await tab.sees("No errors found");
    assert.equal(await tab.code(), CORRECT);
    assert.equal(await tab.page.locator("h2:focus").count(), 1);
  });

  test("a card says why, and what the change is", async () => {
    await tab.fix(BROKEN);
    await tab.sees("each statement and each declaration needs a ; to end it");
    await tab.sees('Add ; after printf("hello\\n").');
  });

  test("a course's step of help holds in the browser too", async () => {
    const json = { version: 1, dialect: { help: "hint" } };
    await tab.page.route("**/settings.json", (route) => route.fulfill({ json }));
    await tab.page.reload();
    const answer = await tab.fix(BROKEN);
    assert.deepEqual([answer.code, answer.fixes, answer.alternatives], [BROKEN, [], []]);
    await tab.sees("Your course shows a hint");
    await tab.sees("How does C know where this statement ends?");
    assert.equal(await tab.page.locator(".apply, .diff, .why").count(), 0);
  });

  test("cards for text that has changed cannot be applied", async () => {
    await tab.fix(BROKEN);
    await tab.page.getByRole("textbox").press("x");
    await tab.sees("The code has changed");
    await tab.page.locator(".apply").press("Enter");
    assert.equal(await tab.code(), `x${BROKEN}`);
  });

  for (const lineBreak of ["\r\n", "\r"]) {
    test(`edits land right among ${JSON.stringify(lineBreak)}, tabs and non-ASCII text`, async () => {
      const correct = CORRECT.replace("hello", "héllo 😀 你好").replaceAll("    ", "\t").replaceAll("\n", lineBreak);
      const answer = await tab.fix(correct.replace(");", ")"));
      assert.equal(answer.code, correct);
      await tab.press(/^Apply/);
      assert.equal(await tab.code(), correct);
    });
  }

  test("input that the engine refuses gets a sentence", async () => {
    for (const [code, says] of [
      ["", /There is no code here/],
      ["\x7fELF\0\0\0\0", /binary/],
      ["int x;\n".repeat(200_000), /1 MB/],
    ] as const) {
      await assert.rejects(tab.fix(code), says);
      assert.match(await tab.verdict(), says);
    }
    assert.equal((await tab.fix(CORRECT)).status, "ok");
    assert.deepEqual(tab.problems, []);
  });

  for (const [death, script] of [
    ["closes", "close()"],
    ["loses its engine", "cmend.fix = () => undefined"],
  ]) {
    test(`a worker that ${death} is replaced`, async () => {
      await tab.fix(BROKEN);
      const [worker] = tab.page.workers();
      await worker.evaluate(`void (${script})`).catch(() => {}); // it may be gone before it can reply
      assert.equal((await tab.fix()).code, CORRECT);
      assert.notEqual(tab.page.workers().at(-1), worker);
    });
  }

  test("a failed download is explained, and tried again", async () => {
    await tab.page.route("**/edit.safetensors*", (route) => route.fulfill({ status: 404 }));
    await tab.page.reload();
    await assert.rejects(tab.fix(BROKEN), /HTTP 404/);
    await tab.page.unrouteAll();
    assert.equal((await tab.fix()).code, CORRECT);
  });

  test("it fits 360 px, and follows the dark scheme", async () => {
    await tab.page.setViewportSize({ width: 360, height: 640 });
    await tab.fix();
    const widths = await tab.page
      .locator("html, .report, .toolbar")
      .evaluateAll((all) => all.map((e) => e.scrollWidth));
    assert.ok(Math.max(...widths) <= 360, String(widths));
    const background = () => tab.page.locator(".frame").evaluate((frame) => getComputedStyle(frame).backgroundColor);
    const light = await background();
    await tab.page.emulateMedia({ colorScheme: "dark" });
    assert.notEqual(await background(), light);
    await tab.press("Apply the fix on line 13");
    await tab.sees("2 mistakes found");
  });
});
