// What `make package` writes beside the binaries: the USB kit and the npm package.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, before, describe, test } from "node:test";
import { pathToFileURL } from "node:url";
import { unzipSync } from "fflate";
import { writeSite } from "../bundle/site";
import { launch, Tab } from "./browser";
import { BROKEN, CORRECT } from "./programs";

describe("make package", () => {
  const folder = mkdtempSync(join(tmpdir(), "cmend-"));

  before(() => execFileSync("scripts/package.sh", [folder, "1.2.3", ""]));
  after(() => rmSync(folder, { recursive: true }));

  test("the USB kit repairs from file://, takes a course's settings, and has clang", async (t) => {
    const stick = join(folder, "my stick #1");
    const files = Object.entries(unzipSync(readFileSync(join(folder, "cmend-1.2.3-usb.zip"))));
    writeSite(new Map(files.flatMap(([name, data]) => (name.endsWith("/") ? [] : [[name, Buffer.from(data)]]))), stick);
    assert.ok(files.every(([name]) => !name.includes("admin")));
    const browser = await launch();
    t.after(() => browser.close());
    const tab = await Tab.open(browser, { offline: true });
    await tab.page.goto(pathToFileURL(join(stick, "cmend-1.2.3-usb/index.html")).href);
    const quick = await tab.fix(BROKEN);
    assert.deepEqual([quick.checker, quick.code], ["quick", CORRECT]);

    await tab.press(/offline pack/);
    await tab.sees("The offline pack is ready");
    writeFileSync(join(stick, "cmend-1.2.3-usb/settings.json.js"), 'cmendFile({"dialect": {"help": "hint"}});');
    await tab.page.reload();
    const full = await tab.fix(CORRECT);
    assert.deepEqual([full.checker, full.status, full.help], ["clang", "ok", "hint"]);
    assert.deepEqual(tab.problems, []);
  });

  test("the npm package installs, and its types know the element", () => {
    const cwd = join(folder, "site");
    mkdirSync(cwd);
    writeFileSync(join(cwd, "package.json"), '{"type": "module"}');
    execFileSync("npm", ["install", "--offline", "--no-audit", "--no-fund", "../cmend-1.2.3.tgz"], { cwd });
    assert.deepEqual(readFileSync(join(cwd, "node_modules/cmend/embed.js")), readFileSync("dist/embed.js"));
    assert.ok(readdirSync(join(cwd, "node_modules/cmend")).every((name) => !name.includes("admin")));
    writeFileSync(
      join(cwd, "use.ts"),
      `import type { Answer } from "cmend";
      const element = document.createElement("c-mend");
      element.assignment = "week1";
      export const answer: Answer = await element.fix();
      document.addEventListener("cmend-result", (event) => event.detail.fixes[0]?.start.line);
      // @ts-expect-error
      element.code = 1;
      // @ts-expect-error
      (await element.fix()).status === "mended";`,
    );
    const flags = ["--strict", "--noEmit", "--module", "nodenext", "--target", "es2022", "use.ts"];
    const { status, stdout } = spawnSync(resolve("node_modules/.bin/tsc"), flags, { cwd, encoding: "utf8" });
    assert.equal(status, 0, stdout);
  });
});
