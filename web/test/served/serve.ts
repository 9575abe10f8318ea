// The page under bin/cmend serve, with the real clang behind it.
import assert from "node:assert/strict";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, before, beforeEach, describe, test } from "node:test";
import { Tab } from "../browser";
import { BROKEN, CORRECT } from "../programs";
import { cmendServe } from "../servers";
import { browser, server, site, stranger } from "./shared";

describe("under cmend serve", () => {
  let tab: Tab;

  before(() => {
    for (const { files } of [site, stranger]) {
      files["/"] = `<script type="module" src="${server.url}embed.js"></script><c-mend></c-mend>`;
    }
  });
  beforeEach(async () => {
    tab = await Tab.open(browser);
  });
  afterEach(() => tab.page.close());

  test("the quick answer comes first, and clang confirms it", async () => {
    await tab.page.goto(server.url);
    await tab.sees("Checking sends your code to the server");
    const answer = await tab.fix(BROKEN);
    assert.deepEqual([answer.status, answer.checker, answer.code], ["fixed", "clang", CORRECT]);
    assert.match(await tab.verdict(), /it compiles, checked by clang/);
    await tab.sees("This code was sent to the server");
    assert.deepEqual(
      tab.results.map((result) => result.checker),
      ["quick", "clang"],
    );
    await tab.press("Apply all");
    await tab.sees("Your program compiles");
    assert.deepEqual(tab.problems, []);
  });

  test("an allowed site gets both tiers", async () => {
    await tab.page.goto(site.url);
    assert.equal((await tab.fix(BROKEN)).checker, "clang");
    await tab.sees("compiles");
    assert.equal(tab.results.length, 2);
  });

  test("any other site gets the quick tier, and sends nothing", async () => {
    await tab.page.goto(stranger.url);
    const answer = await tab.fix(BROKEN);
    assert.deepEqual([answer.checker, answer.code], ["quick", CORRECT]);
    await tab.sees("This code did not leave your browser.");
  });

  test("the course file reaches the browser's engine", async (t) => {
    const folder = await mkdtemp(join(tmpdir(), "cmend-"));
    t.after(() => rm(folder, { recursive: true }));
    await writeFile(join(folder, "cmend.toml"), 'headers = ["course.h"]\n');
    await writeFile(join(folder, "course.h"), "typedef int mark;\n");
    const course = await cmendServe("--quick", "--config", join(folder, "cmend.toml"));
    t.after(() => course.stop());

    await tab.page.goto(course.url);
    const answer = await tab.fix('#include "course.h"\nint main(void) { mark m = 0; return m; }\n');
    assert.deepEqual([answer.status, answer.checker], ["ok", "quick"]);
    await tab.sees("Your code stays in this browser.");
  });
});
