// A teacher's laptop. localhost counts as secure, so the page is opened under a name that only leads there.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Tab } from "../browser";
import { BROKEN, CORRECT } from "../programs";
import { browser, server } from "./shared";

test("over plain http, with no service worker or clipboard, a student gets both tiers and can copy", async (t) => {
  const tab = await Tab.open(browser, { serviceWorkers: "allow" });
  t.after(() => tab.page.close());
  await tab.page.goto(server.url.replace("127.0.0.1", "laptop.test"));
  const missing =
    "[isSecureContext, navigator.serviceWorker, navigator.clipboard, crypto.subtle, self.caches].filter(Boolean)";
  assert.deepEqual(await tab.page.evaluate(missing), []);

  await tab.fix(BROKEN);
  assert.deepEqual(
    tab.results.map((result) => result.checker),
    ["quick", "clang"],
  );
  await tab.press(/^Apply all/);
  await tab.sees("Your program compiles");

  await tab.press(/^Copy/);
  await tab.setCode("");
  await tab.page.getByRole("textbox").first().press("ControlOrMeta+v");
  assert.equal(await tab.code(), CORRECT);
  assert.deepEqual(tab.problems, []);
});
