// Where the cards are, and what axe-core finds, on a phone, a laptop and a projector, under a strict policy.
import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import type { Browser } from "playwright-core";
import { launch, Tab } from "./browser";
import { type Host, staticHost } from "./servers";

const POLICY = `default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; worker-src 'self' blob:`;

/** With a mistake on every 40th line, far more than the editor draws at once, and a warning. */
const LONG = `#include <stdio.h>\nint main(void) {\n    int n;\n    scanf("%d", n);\n${Array.from(
  { length: 200 },
  (_, i) => `    n += ${i}${i % 40 === 39 ? "" : ";"}\n`,
).join("")}    return n;\n}\n`;

describe("the page's looks", () => {
  let browser: Browser;
  let host: Host;
  let tab: Tab;
  let example: string;

  /** Waits until the card of a line is level with it, or between it and the next. */
  async function isPlaced(line: number, where: "beside" | "below"): Promise<void> {
    await tab.page.waitForFunction(
      ([line, where]) => {
        const root = document.querySelector("c-mend")?.shadowRoot;
        const card = root?.querySelector(`.card[data-line="${line}"]`)?.getBoundingClientRect();
        const numbers = [...(root?.querySelectorAll(".cm-lineNumbers > :not([style*=hidden])") ?? [])];
        const index = numbers.findIndex((number) => number.textContent === String(line));
        const lines = [...(root?.querySelectorAll(".cm-line") ?? [])];
        const [own, next] = lines.slice(index).map((text) => text.getBoundingClientRect());
        if (!card || !own || !next || index < 0) return false;
        if (where === "below") return own.bottom <= card.top && card.bottom <= next.top;
        return own.right <= card.left && card.top <= own.top && own.bottom <= card.bottom;
      },
      [line, where] as const,
    );
  }

  before(async () => {
    browser = await launch();
    host = await staticHost();
    tab = await Tab.open(browser);
    await tab.page.route(host.url, async (route) => {
      const headers = { "Content-Type": "text/html", "Content-Security-Policy": POLICY };
      await route.fulfill({ response: await route.fetch(), headers });
    });
    await tab.page.goto(host.url);
    example = await tab.code();
  });
  after(() => Promise.all([browser.close(), host.stop()]));

  for (const [width, height, colorScheme, where] of [
    [360, 640, "light", "below"],
    [1920, 1080, "dark", "beside"],
  ] as const) {
    test(`at ${width} px in ${colorScheme}, each card is ${where} its line, and axe finds nothing`, async () => {
      await tab.page.setViewportSize({ width, height });
      await tab.page.emulateMedia({ colorScheme });
      await tab.page.locator(colorScheme === "dark" ? ".frame.dark" : ".frame:not(.dark)").waitFor();
      await tab.setCode(example);
      assert.deepEqual(await tab.audit(), []);

      await tab.fix();
      for (const line of [6, 9, 13]) await isPlaced(line, where);
      await tab.openCard(13);
      await isPlaced(13, where);
      const overflowing = await tab.page
        .locator("html, .toolbar, .summary, .cm-scroller, .card, .footer")
        .evaluateAll((all) => all.filter((part) => part.scrollWidth > part.clientWidth).map((part) => part.className));
      assert.deepEqual(overflowing, []);

      await tab.fix(LONG);
      await tab.openCard(4);
      await tab.page
        .locator("input[type=file]")
        .setInputFiles({ name: "a.out", mimeType: "", buffer: Buffer.alloc(9) });
      await tab.sees("was not opened");
      assert.deepEqual(await tab.audit(), []);
      for (const line of [4, 44, 84]) {
        await tab.press("Next mistake");
        await isPlaced(line, where);
      }
      await tab.press("Line 164");
      await isPlaced(164, where);
      await tab.page.keyboard.press("Home");
      await tab.page.keyboard.press("Enter");
      await isPlaced(165, where);
      assert.deepEqual(tab.problems, []);
    });
  }

  test("the page's switch overrides the system's theme, also after a reload", async () => {
    await tab.page.emulateMedia({ colorScheme: "light" });
    await tab.page.locator("html[data-theme=light]").waitFor();
    await tab.press("Dark theme");
    await tab.page.reload();
    assert.equal(await tab.page.locator("html[data-theme=dark] .frame.dark").count(), 1);
  });

  test("the text is large on a projector", async () => {
    await tab.page.setViewportSize({ width: 1920, height: 1080 });
    const size = await tab.page.getByRole("textbox").evaluate((editor) => getComputedStyle(editor).fontSize);
    assert.ok(Number.parseFloat(size) >= 20, size);
  });
});
