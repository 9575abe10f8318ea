// Run, the tests, the suspects and Stop, through the server. pack.test.ts does the same with no network.
import assert from "node:assert/strict";
import { afterEach, beforeEach, describe, test } from "node:test";
import { Tab } from "../browser";
import { BROKEN, SUM } from "../programs";
import { browser, server } from "./shared";

describe("running a program", () => {
  let tab: Tab;

  const shaded = () => tab.page.locator("[class*=suspicion]").allInnerTexts();
  const output = () => tab.page.getByRole("group", { name: "Output", exact: true }).innerText();

  async function course(toml: string): Promise<void> {
    await tab.serve("**/cmend.toml", `tests = ["one.in", "<b>ten.in"]\n${toml}`);
    const files = { "one.in": "1\r\n", "one.out": "1\r\n", "*ten.in": "10\n", "*ten.out": "55\n" };
    for (const [name, text] of Object.entries(files)) await tab.serve(`**/${name}`, text);
    await tab.set("course", "cmend.toml");
  }

  beforeEach(async () => {
    tab = await Tab.open(browser, { bypassCSP: true });
    await tab.page.goto(server.url);
    await tab.setCode(SUM);
  });
  afterEach(() => tab.page.close());

  test("Run takes the input, shows the output as text, and says where the code went", async () => {
    await tab.press(/^Run$/);
    await tab.sees("It reads input, and Input is empty.");
    await tab.box("Input").fill("5");
    await tab.press(/^Run$/);
    await tab.sees("It ended with exit code 0. The server ran it.");
    assert.equal(await output(), "10\n");
    await tab.sees("This code was sent to the server");

    await tab.setCode(
      '#include <stdio.h>\nint main(void) {\n  int a[2], i = 2;\n  puts("<img src=x>");\n  a[i] = 0;\n}',
    );
    await tab.press(/^Run$/);
    await tab.sees("It was stopped on line 5.");
    assert.deepEqual([await output(), await shaded()], ["<img src=x>\n", ["  a[i] = 0;"]]);

    await tab.setCode(BROKEN);
    await tab.press(/^Run$/);
    await tab.sees("It does not compile, so it cannot run.");
    await tab.sees("1 mistake found");
    assert.deepEqual(tab.problems, []);
  });

  test("a typed test leads to the line and a patch, and survives a reload", async () => {
    await tab.press("Run tests");
    await tab.box("Test input").fill("3");
    await tab.box("Expected output").fill("6");
    await tab.addTest("10", "55");
    await tab.page.reload();
    await tab.press("Run tests");
    await tab.sees("It fails 2 of 2 tests. Start at line 6.");
    assert.match(await tab.page.locator(".difference").innerText(), /Expected\s+6\s+Printed\s+3↵/);
    assert.match(await tab.page.locator(".card.suspect[data-line='6']").innerText(), /Suspect 1/);
    assert.match(await tab.page.locator(".suspicion-4").innerText(), /i < n/);

    await tab.page.getByText("Show a patch that passes these 2 tests").click();
    for (const [width, colorScheme] of [
      [360, "dark"],
      [1280, "light"],
    ] as const) {
      await tab.page.setViewportSize({ width, height: 800 });
      await tab.page.emulateMedia({ colorScheme });
      await tab.page.locator(`html[data-theme=${colorScheme}]`).waitFor();
      assert.deepEqual(await tab.audit(), []);
      assert.ok(await tab.page.locator(".bar").evaluate((bar) => bar.scrollWidth <= bar.clientWidth));
    }
    await tab.press("Apply the patch");
    await tab.sees("It passes these 2 tests.");
    assert.equal(await tab.code(), SUM.replace("i < n", "i <= n"));
    assert.deepEqual(await shaded(), []);
  });

  test("the course gives tests, and its step of help holds the patch back", async () => {
    await course('help = "hint"');
    await tab.press("Run tests");
    await tab.sees("Start at line 6. Your course leaves the fixing to you.");
    assert.deepEqual(await tab.page.locator(".test > summary").allInnerTexts(), ["one Fails", "<b>ten Fails"]);
    assert.equal(await tab.page.getByText(/patch|What cmend tried|<=/).count(), 0);
  });

  test("an edit takes the shading and the patch away", async () => {
    await course("");
    await tab.press("Run tests");
    await tab.sees("Show a patch");
    await tab.type("\n");
    await tab.sees("The code has changed since this run.");
    assert.deepEqual([await shaded(), await tab.page.getByText("Show a patch").count()], [[], 0]);
  });

  test("Stop cancels the request, and its answer is never shown", async () => {
    const cancelled = new Promise<void>((resolve) => {
      void tab.page.routeWebSocket(/ws$/, (socket) => {
        const real = socket.connectToServer();
        let held: unknown;
        socket.onMessage((text) => {
          const { type, id } = JSON.parse(String(text));
          if (type === "run") held = id;
          else if (type === "cancel" && id === held) resolve();
          else real.send(text);
        });
      });
    });
    await tab.page.reload();
    await tab.press(/^Run$/);
    await tab.sees("Your program compiles");
    await tab.press("Stop");
    await Promise.all([cancelled, tab.sees("Stopped.")]);
    assert.equal(await output(), "");
  });

  test("with no server and no pack, Run says what it needs and sends nothing", async () => {
    await course("send_code = false");
    await tab.press(/^Run$/);
    await tab.sees("Get the offline pack, below.");
    assert.deepEqual(
      tab.requests.filter((url) => url.includes("/api/")),
      [],
    );
  });
});
