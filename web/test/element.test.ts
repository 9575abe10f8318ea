// <c-mend> as a part of somebody else's page: attributes, forms, many at once, and styles.
import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import type { Browser } from "playwright-core";
import type { CMend } from "../element";
import { launch, Tab } from "./browser";
import { BROKEN, CORRECT } from "./programs";
import { type Host, staticHost } from "./servers";

describe("the element", () => {
  let browser: Browser;
  let host: Host;
  let tab: Tab;
  let visits = 0;

  async function visit(body: string): Promise<void> {
    const url = `${host.url}lesson${++visits}.html`;
    await tab.serve(url, `<!doctype html><script type="module" src="embed.js"></script>${body}`, "text/html");
    await tab.page.goto(url);
  }
  const count = (selector: string) => tab.page.locator(selector).filter({ visible: true }).count();
  const codes = () => tab.page.locator("c-mend").evaluateAll((all: CMend[]) => all.map((element) => element.code));

  before(async () => {
    browser = await launch();
    host = await staticHost();
    tab = await Tab.open(browser);
    await tab.serve("**/broken.c", Buffer.from(`\ufeff${BROKEN}`, "utf16le"));
    await tab.serve("**/correct.c", CORRECT);
  });
  after(() => Promise.all([browser.close(), host.stop()]));

  test("ten share one engine, loaded when the first comes into view, and each has its own draft", async () => {
    await visit(`<div style="height: 300vh"></div>${"<c-mend>int x</c-mend>".repeat(10)}`);
    const engines = () => tab.requests.filter((url) => url.includes("engine.wasm")).length;
    await tab.page.locator("c-mend").last().getByText("Your code stays in this browser.").waitFor();
    await tab.page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))");
    assert.deepEqual([engines(), tab.requests.filter((url) => url.includes("worker.js"))], [0, []]);

    await Promise.all([tab.page.waitForEvent("worker"), tab.page.locator("c-mend").first().scrollIntoViewIfNeeded()]);
    const fixed = await tab.page
      .locator("c-mend")
      .evaluateAll((all: CMend[]) => Promise.all(all.map(async (element) => (await element.fix()).code)));
    assert.deepEqual([fixed, engines(), tab.page.workers().length], [Array(10).fill("int x;"), 1, 1]);

    await tab.type(" = 3;", "c-mend >> nth=3");
    await tab.page.reload();
    assert.deepEqual(await codes(), Array(10).fill("int x").with(3, "int x = 3;"));
  });

  describe("attributes, also when changed later", () => {
    before(() => visit('<c-mend src="broken.c" help="hint" theme="dark">// loading</c-mend>'));

    test("src gives the first code, and fix() waits for it", async () => {
      assert.equal((await tab.fix()).code, BROKEN);
      await tab.type("// mine");
      await tab.set("src", "correct.c");
      assert.equal((await tab.fix()).code, CORRECT);
      await tab.set("src", "missing.c");
      await tab.sees(/starting code was not loaded.*missing\.c.*404/);
      assert.equal(await tab.code(), "// loading");
      await tab.set("src", "broken.c");
      assert.equal((await tab.fix()).code, `${BROKEN}// mine`);
    });

    test("a card never opens past the step of help", async () => {
      await tab.fix(BROKEN);
      await tab.sees("Your course shows a hint");
      assert.deepEqual([await count(".next"), await count(".apply")], [0, 0]);
      await tab.set("help", "explanation");
      await tab.press("Explain");
      await tab.sees("is missing after");
      assert.deepEqual([await count(".next"), await count(".apply")], [0, 0]);
      await tab.set("help", "line");
      await tab.sees("There is a mistake on this line.");
      assert.deepEqual([await count(".next"), await count(".step")], [0, 0]);
      await tab.set("help", "everything");
      await tab.sees(/help attribute is "everything"/);
      await tab.set("help", null);
      await tab.sees("Apply all");
    });

    test("course names a course file, which help cannot go beyond", async () => {
      await tab.serve("**/cmend.toml", 'help = "hint"\n');
      await tab.set("course", "cmend.toml");
      await tab.set("help", "fix");
      assert.equal((await tab.fix(BROKEN)).help, "hint");
      await tab.set("course", null);
      assert.equal((await tab.fix()).help, "fix");
    });

    test("theme overrides the system's", async () => {
      const paper = () => tab.page.locator(".rows").evaluate((rows) => getComputedStyle(rows).backgroundColor);
      const dark = await paper();
      await tab.page.emulateMedia({ colorScheme: "dark" });
      await tab.set("theme", "light");
      assert.deepEqual([await paper(), dark], ["rgb(255, 255, 255)", "rgb(27, 31, 35)"]);
      await tab.set("theme", null);
      await tab.page.locator(".frame.dark").waitFor();
      assert.equal(await paper(), dark);
      await tab.page.emulateMedia({ colorScheme: "light" });
    });

    test("readonly code is checked and explained, and never changed", async () => {
      await tab.fix(BROKEN);
      await tab.set("readonly", "");
      await tab.openCard(4);
      await tab.type("x");
      await tab.page.keyboard.press("Backspace");
      await tab.page.locator(".card .apply").dispatchEvent("click");
      assert.deepEqual([await tab.code(), await count(".apply, .edits"), await count(".diff")], [BROKEN, 0, 1]);
      await tab.set("readonly", null);
      await tab.press("Apply the fix on line 4");
      assert.equal(await tab.code(), CORRECT);
    });
  });

  test("it is a form field: name, value, label, input, disabled and reset", async () => {
    await visit(`<form><fieldset><label for="a">Answer</label>
      <c-mend id="a" name="answer" drafts="off"><script type="text/plain">\n${CORRECT}</script></c-mend>
      </fieldset><input type="reset"></form>
      <script>document.forms[0].oninput = ({ target }) => document.title = target.value.length</script>`);
    const sent = () => tab.page.evaluate(() => Object.fromEntries(new FormData(document.forms[0])));
    assert.deepEqual(await sent(), { answer: CORRECT });
    await tab.page.getByText("Answer", { exact: true }).click();
    await tab.page.keyboard.insertText("//");
    await tab.page.waitForFunction((length) => document.title === String(length), CORRECT.length + 2);
    assert.deepEqual(await sent(), { answer: `//${CORRECT}` });
    assert.doesNotMatch(await tab.page.evaluate<string>("Object.keys(localStorage).join()"), /#a\|/);

    await tab.page.evaluate('document.forms[0].elements.answer.value = "int y;"');
    assert.deepEqual(await sent(), { answer: "int y;" });
    for (const owner of ["c-mend", "form > fieldset"]) {
      await tab.set("disabled", "", owner);
      assert.deepEqual([await sent(), await count(".find:enabled, [contenteditable=true]")], [{}, 0]);
      await tab.set("disabled", null, owner);
      assert.equal(await count(".find:enabled, [contenteditable=true]"), 2);
    }
    await tab.page.locator("[type=reset]").click();
    assert.deepEqual(await sent(), { answer: CORRECT });
  });

  test("code may come before the element is defined or placed, or after as content", async () => {
    await visit('<c-mend>int no;</c-mend><script>document.querySelector("c-mend").code = "int early;"</script>');
    await tab.page.evaluate(() => {
      const [given, filled] = [document.createElement("c-mend"), document.createElement("c-mend")];
      document.body.append(Object.assign(given, { code: "int given;" }), filled);
      filled.textContent = "int filled;";
      document.body.append(given);
    });
    assert.deepEqual(await codes(), ["int early;", "int filled;", "int given;"]);
  });

  test("a browser that is too old for it is told so", async () => {
    await visit("<script>delete HTMLElement.prototype.attachInternals</script><c-mend>int x;</c-mend>");
    await tab.sees("This browser is too old for cmend");
    await tab.sees("int x;");
  });

  test("no style leaks in, inherited ones included, and none leaks out", async () => {
    await visit('<section><c-mend></c-mend></section><p class="card">Ours <button class="primary">too</button></p>');
    await tab.fix(BROKEN);
    await tab.page.mouse.move(0, 0);
    const styles = () =>
      tab.page.locator(".frame, .frame *").evaluateAll((parts) =>
        parts.map((part, i) => {
          const style = getComputedStyle(part);
          const names = [...style].filter((name) => !name.startsWith("--"));
          return names.map((name) => `${i} ${part.tagName} ${name}: ${style.getPropertyValue(name)}`).join("\n");
        }),
      );
    await tab.page.locator(".threads path").waitFor({ state: "attached" });
    const plain = await styles();
    assert.equal(await tab.page.evaluate("document.styleSheets.length + document.adoptedStyleSheets.length"), 0);
    await tab.page.addStyleTag({
      content: `html { font-size: 10px }
        * { color: red !important; font: italic bold 30px / 3 serif !important; letter-spacing: 4px; word-spacing: 9px;
          text-transform: uppercase; text-align: center; text-indent: 2em; text-shadow: 2px 2px blue; direction: rtl;
          white-space: pre; word-break: break-all; cursor: wait; list-style: square; color-scheme: dark; stroke: red;
          --accent: red; --text: red; --mono: serif; --tone: red; --tint: red }
        html { color-scheme: light } button, ul, li, h2, .frame, .cm-line { display: none }`,
    });
    assert.deepEqual(await styles(), plain);
  });
});
