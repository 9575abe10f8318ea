// Checks and cards, with dist/ on a plain static host: the quick tier alone.
import assert from "node:assert/strict";
import { after, before, beforeEach, describe, test } from "node:test";
import type { Browser } from "playwright-core";
import { launch, Tab } from "./browser";
import { BROKEN, CORRECT } from "./programs";
import { type Host, staticHost } from "./servers";

describe("on a static host", () => {
  let browser: Browser;
  let host: Host;
  let tab: Tab;
  let example: string;
  const count = (selector: string) => tab.page.locator(selector).count();
  const focused = () => tab.page.locator("c-mend :focus");

  before(async () => {
    browser = await launch();
    host = await staticHost();
    tab = await Tab.open(browser);
    await tab.page.goto(host.url);
    example = await tab.code();
  });
  after(() => Promise.all([browser.close(), host.stop()]));
  beforeEach(async () => {
    await tab.setCode(example);
    tab.results.length = 0;
  });

  test("the example is repaired with two clicks, from the host's own files", async () => {
    await tab.press("Find mistakes");
    await tab.sees("3 mistakes found");
    await tab.sees("Your code stays in this browser.");
    assert.deepEqual(await tab.page.locator(".cm-lintRange-error").allInnerTexts(), ["0", "]", "pritnf"]);
    assert.match(await tab.verdict(), /quick checker.*No compiler has confirmed/s);

    await tab.press("Apply all");
    await tab.sees("No errors found");
    assert.match(await tab.code(), /total = 0;.*marks\[i\]\);.*printf\(/s);
    assert.deepEqual(tab.problems, []);
    const elsewhere = tab.requests.filter((url) => !url.startsWith(host.url) && !url.startsWith("blob:"));
    assert.deepEqual(elsewhere, []);
  });

  test("fix() answers once, on the SIMD path, and leaves the code alone", async () => {
    const answer = await tab.fix(BROKEN);
    assert.deepEqual([answer.status, answer.checker, answer.code], ["fixed", "quick", CORRECT]);
    assert.equal(await tab.code(), BROKEN);
    assert.deepEqual(tab.results, [answer]);
    assert.match(await tab.page.workers()[0].evaluate<string>("cmend.kernel"), /simd/i);
  });

  test("a burst of typing is checked once, by itself", async () => {
    await tab.setCode("");
    await tab.page.getByRole("textbox").evaluate((editor, first) => {
      for (const piece of [first, "int", " x"]) {
        const clipboardData = new DataTransfer();
        clipboardData.setData("text/plain", piece);
        editor.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
      }
    }, CORRECT);
    await tab.page.locator(".cm-lintRange-error", { hasText: /^x$/ }).waitFor();
    assert.deepEqual(
      tab.results.map((result) => result.code),
      [`${CORRECT}int x;`],
    );
  });

  test("a card opens step by step, and closes again", async () => {
    await tab.fix(BROKEN);
    const card = () => tab.page.locator(".card").innerText();
    assert.match(await card(), /How does C know where this statement ends\?/);
    assert.doesNotMatch(await card(), /missing|Add|Apply/);
    await tab.press("Explain");
    assert.match(await card(), /A ; is missing.*needs a ; to end it/s);
    assert.doesNotMatch(await card(), /Add|Apply/);
    await tab.press("Show the fix");
    assert.match(await card(), /Add ; after printf.*Apply/s);
    assert.deepEqual(await tab.page.locator(".diff ins mark").allInnerTexts(), [";"]);
    await tab.press("Close");
    assert.equal(await count(".step"), 0);
  });

  test("Why here? shades the code for one fix at a time, until its card closes or the text changes", async () => {
    const glanced = () => tab.page.locator(".cm-line:has(.glance-4)").allInnerTexts();
    const ask = (line: number) => tab.page.locator(`.card[data-line="${line}"]`).getByText("Why here?").click();
    const fixed = await tab.fix(`int main(void) {\n  int a = 1\n${"  a++;\n".repeat(20)}  return a + (2;\n}\n`);
    assert.ok(fixed.fixes.every((fix) => fix.attention === undefined));
    await tab.openCard(2);
    await tab.openCard(23);
    for (const [line, near, far] of [
      [2, "int a = 1", "return"],
      [23, "return", "int a = 1"],
    ] as const) {
      await ask(line);
      await tab.page.locator(".cm-line:has([class^=glance])", { hasText: near }).waitFor();
      assert.doesNotMatch((await glanced()).join(), new RegExp(far));
      assert.equal(await count("details[open]"), 1);
    }
    await tab.sees(/where the network looked: most at .* on line 2\d/);
    await tab.press("Close: line 23");
    assert.equal(await count("[class^=glance]"), 0);
    await ask(2);
    await tab.page.locator(".glance-4").first().waitFor();
    await tab.type(" ");
    assert.equal(await count("[class^=glance]"), 0);
  });

  test("one fix is applied alone, the other cards stay open, and undo brings it back", async () => {
    await tab.fix();
    await tab.openCard(6);
    await tab.openCard(13);
    await tab.press("Apply the fix on line 13");
    await tab.sees("2 mistakes found");
    assert.equal(await tab.code(), example.replace("pritnf", "printf"));
    assert.equal(await count(".diff"), 1);
    await tab.press("Undo");
    assert.match(await tab.verdict(), /3 mistakes found/);
    assert.equal(await tab.code(), example);
  });

  test("the keyboard is enough, and keeps its place after Apply", async () => {
    const press = async (...keys: string[]) => {
      for (const key of keys) await tab.page.keyboard.press(key);
    };
    await tab.page.getByRole("textbox").press("ControlOrMeta+Enter");
    await tab.page.getByRole("status").filter({ hasText: "3 mistakes found" }).waitFor();
    await press("Escape", "Tab", "Tab", "Enter");
    assert.match(await focused().innerText(), /A ; is missing/);
    await press("Tab", "Enter", "Tab", "Enter");
    await tab.page.getByRole("status").filter({ hasText: "2 mistakes found" }).waitFor();
    assert.equal(await focused().getAttribute("aria-label"), "Explain: line 9");
    await press("ControlOrMeta+z");
    assert.equal(await tab.code(), example);
    await tab.page.getByRole("button", { name: "Apply all" }).press("Enter");
    await tab.sees("No errors found");
    assert.equal(await focused().innerText(), "No errors found");
  });

  test("cards for text that has changed cannot be applied", async () => {
    await tab.fix(BROKEN);
    await tab.openCard(4);
    // In one task, so that no check can come between the edit and the clicks.
    const title = await tab.page.getByRole("textbox").evaluate((editor) => {
      const root = editor.getRootNode() as ShadowRoot;
      editor.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", bubbles: true }));
      for (const button of root.querySelectorAll<HTMLElement>(".apply")) button.click();
      return root.querySelector("h2")?.textContent;
    });
    assert.equal(title, "The code has changed");
    assert.equal(await tab.code(), `\n${BROKEN}`);
  });

  for (const lineBreak of ["\r\n", "\r"]) {
    test(`edits land right among ${JSON.stringify(lineBreak)}, tabs and non-ASCII text`, async () => {
      const correct = CORRECT.replace("hello", "héllo 😀 你好").replaceAll("    ", "\t").replaceAll("\n", lineBreak);
      const answer = await tab.fix(correct.replace(");", ")"));
      assert.equal(answer.code, correct);
      await tab.press("Apply all");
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

  test("the diff of an endless line shows only what is near the change", async () => {
    await tab.fix(`int main(void) { int n = 0; ${"n++; ".repeat(300)} n-- ${"n++; ".repeat(300)} }`);
    await tab.openCard(1);
    assert.match(await tab.page.locator(".diff ins").first().innerText(), /^.{0,150}n--.{0,150}$/);
  });

  test("a huge paste gets the engine's refusal, and costs the student nothing", async () => {
    const refusal = await tab.fix("x".repeat(2 ** 20 + 1)).catch((error: Error) => /This is .*\./.exec(error.message));
    await tab.setCode(BROKEN);
    await tab.page.getByRole("textbox").evaluate((editor) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text/plain", "int x;\r\n".repeat(4_000_000));
      editor.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
    });
    await tab.sees(`${refusal} Your code is as it was.`);
    assert.equal((await tab.fix()).code, CORRECT);
  });

  for (const [death, script] of [
    ["closes", "close()"],
    ["loses its engine", "cmend.fix = () => undefined"],
  ]) {
    test(`a worker that ${death} is replaced, with the text intact`, async () => {
      await tab.fix(BROKEN);
      const [worker] = tab.page.workers();
      await worker.evaluate(`void (${script})`).catch(() => {}); // it may be gone before it can reply
      assert.equal((await tab.fix()).code, CORRECT);
      assert.equal(await tab.code(), BROKEN);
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
});
