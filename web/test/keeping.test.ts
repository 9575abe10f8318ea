// The student's text on its way in and out: files, the clipboard, links and drafts.
import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { readFile } from "node:fs/promises";
import { after, before, describe, test } from "node:test";
import { gunzipSync, gzipSync } from "node:zlib";
import type { Browser } from "playwright-core";
import { launch, Tab } from "./browser";
import { BROKEN, CORRECT } from "./programs";
import { type Host, staticHost } from "./servers";

const MARKUP = "<img src=x onerror=alert(1)>";
const KEY = "cmend:draft:1:/course/tools/#program|#0";

const fragmentFor = (content: string | Buffer) => `#code=1.${gzipSync(content).toString("base64url")}`;

describe("the student's text", () => {
  let browser: Browser;
  let host: Host;
  let tab: Tab;
  let example: string;

  const pick = (name: string, buffer: Buffer) =>
    tab.page.locator("input[type=file]").setInputFiles({ name, mimeType: "text/x-c", buffer });
  const follow = (fragment: string) => tab.page.evaluate((hash) => location.assign(hash), fragment);
  const holds = (code: string) =>
    tab.page.waitForFunction((code) => Reflect.get(document.querySelector("c-mend") ?? {}, "code") === code, code);

  /** What the clipboard holds, read as on plain http. */
  async function pasted(): Promise<string> {
    await tab.page.evaluate(() => document.body.appendChild(document.createElement("textarea")).focus());
    await tab.page.keyboard.press("ControlOrMeta+v");
    return tab.page.locator("body > textarea").evaluate((area: HTMLTextAreaElement) => {
      area.remove();
      return area.value;
    });
  }

  before(async () => {
    browser = await launch();
    host = await staticHost();
    tab = await Tab.open(await browser.newContext({ serviceWorkers: "block" }));
    // No test here needs the engine, which would take most of the time of each reload.
    await tab.page.context().route("**/engine.wasm*", () => {});
    await tab.page.goto(host.url);
    example = await tab.code();
  });
  after(() => Promise.all([browser.close(), host.stop()]));

  const accented = BROKEN.replace("hello", "héllo 😀");
  const windows = accented.replaceAll("\n", "\r\n");
  for (const [name, bytes, code] of [
    ["plain.c", Buffer.from(accented), accented],
    ["bom and crlf.c", Buffer.from(`\ufeff${windows}`), windows],
    ["utf-16le.c", Buffer.from(`\ufeff${windows}`, "utf16le"), windows],
    ["utf-16be.c", Buffer.from(`\ufeff${accented}`, "utf16le").swap16(), accented],
  ] as const) {
    test(`${name} is opened, and downloaded under its name with its line breaks`, async () => {
      await tab.setCode(CORRECT);
      await pick(name, bytes);
      await tab.sees(`Opened ${name}`);
      await tab.type("//");
      const [download] = await Promise.all([tab.page.waitForEvent("download"), tab.press("Download")]);
      assert.deepEqual(
        [download.suggestedFilename(), await readFile(await download.path(), "utf8")],
        [name, `${code}//`],
      );
    });
  }

  test("a file in a legacy encoding is opened with a warning", async () => {
    await pick("old.c", Buffer.from("/* café */", "latin1"));
    await tab.sees("old.c is not UTF-8");
    assert.equal(await tab.code(), "/* caf\ufffd */");
  });

  test("binary and huge files are refused, and markup in a name stays text", async () => {
    await tab.setCode(CORRECT);
    await pick(MARKUP, Buffer.from("\x7fELF\0\0"));
    await tab.sees(`${MARKUP} was not opened. This is binary data`);
    await pick("huge.c", Buffer.alloc(2 ** 20 + 1, "x"));
    await tab.sees("huge.c was not opened. This is larger than 1 MB");
    assert.equal(await tab.code(), CORRECT);
  });

  test("a dropped file replaces the text, and Undo brings that back", async () => {
    const drag = async (type: string, ...texts: string[]) => {
      const dataTransfer = await tab.page.evaluateHandle((texts) => {
        const transfer = new DataTransfer();
        for (const text of texts) transfer.items.add(new File([text], "dropped.c"));
        return transfer;
      }, texts);
      await tab.page.getByRole("textbox").dispatchEvent(type, { dataTransfer });
    };
    await tab.setCode(CORRECT);
    await drag("dragover", BROKEN);
    await tab.page.locator(".dropping").waitFor();
    await drag("drop", BROKEN, BROKEN);
    await tab.sees("one file at a time");
    await drag("drop", BROKEN);
    await holds(BROKEN);
    assert.equal(await tab.page.locator(".dropping").count(), 0);
    await tab.press("Undo");
    assert.equal(await tab.code(), CORRECT);
  });

  test("Copy works with navigator.clipboard, and without", async () => {
    await tab.setCode(CORRECT);
    await tab.press("Copy");
    await tab.sees("Code copied.");
    assert.equal(await pasted(), CORRECT);
    await tab.page.evaluate("delete Navigator.prototype.clipboard");
    await tab.setCode(BROKEN);
    await tab.press("Copy");
    assert.equal(await pasted(), BROKEN);
  });

  test("Share copies a link in the documented format, or shows it where nothing can be copied", async () => {
    await tab.setCode(accented);
    await tab.press("Share");
    await tab.sees("Link copied.");
    const link = await pasted();
    const [address, data = ""] = link.split("#code=1.");
    assert.deepEqual([address, gunzipSync(Buffer.from(data, "base64url")).toString()], [host.url, accented]);

    await tab.page.evaluate("delete Navigator.prototype.clipboard; document.execCommand = () => false");
    await tab.press("Share");
    assert.equal(await tab.page.getByLabel("Link to this program").inputValue(), link);
    await tab.setCode(randomBytes(60_000).toString("hex"));
    await tab.press("Share");
    await tab.sees("too long for a link");
  });

  test("a draft survives a reload, and Start over goes back to the original", async () => {
    await tab.setCode("");
    await tab.type(BROKEN);
    assert.equal(await tab.page.evaluate((key) => localStorage.getItem(key), KEY), BROKEN);
    await tab.page.reload();
    await tab.sees("Your draft is back.");
    assert.equal(await tab.code(), BROKEN);
    await tab.press("Start over");
    assert.equal(await tab.code(), example);
    assert.equal(await tab.page.evaluate("localStorage.length"), 0);
    await tab.press("Undo");
    assert.equal(await tab.code(), BROKEN);
  });

  test("a link opens its program unchecked, keeps its own edits, and spares the draft", async () => {
    await tab.setCode("");
    await tab.type(BROKEN);
    const shared = `/* ${MARKUP} */\n`;
    await follow(fragmentFor(shared));
    await tab.sees("This program came from a link.");
    assert.deepEqual([await tab.code(), await tab.page.locator("img[src=x]").count()], [shared, 0]);
    assert.match(await tab.verdict(), /Ready to check/);
    await tab.type("int x;");
    await tab.page.reload();
    await holds(`${shared}int x;`);
    await tab.press("Back to my own code");
    await holds(BROKEN);
  });

  test("a damaged, huge, newer or binary link is refused, and the draft stays", async () => {
    await tab.setCode("");
    await tab.type(BROKEN);
    for (const [fragment, says] of [
      [fragmentFor(CORRECT).slice(0, -9), "It is damaged or was cut short"],
      [fragmentFor(Buffer.alloc(40 << 20, "x")), "This is larger than 1 MB"],
      [`#code=${MARKUP}%`, "It is damaged"],
      [`#code=1.${"A".repeat(500_000)}`, "It is longer than any link"],
      ["#code=2.AAAA", "It was made by a newer cmend"],
      [fragmentFor("\0\0"), "This is binary data"],
    ] as const) {
      await follow(fragment);
      await tab.sees(`The program in this link was not opened. ${says}`);
      assert.equal(await tab.code(), BROKEN);
    }
    await follow("#");
  });

  test("two tabs each keep their own text, and one is offered the other's", async () => {
    await tab.setCode("");
    await tab.type("int one;");
    const other = await Tab.open(tab.page.context());
    await other.page.goto(host.url);
    assert.equal(await other.code(), "int one;");
    await other.type(" int two;");
    await tab.sees("changed in another tab");
    await tab.page.reload();
    assert.equal(await tab.code(), "int one;");
    await other.type(" int three;");
    await tab.press("Use that version");
    assert.equal(await tab.code(), "int one; int two; int three;");
    await other.page.close();
  });

  test("a script that sets the code on each visit does not destroy the draft", async () => {
    await tab.type("// mine");
    const draft = await tab.code();
    await tab.page.reload();
    await tab.setCode(CORRECT);
    await tab.page.reload();
    await tab.setCode(CORRECT);
    await tab.press("Restore it");
    assert.equal(await tab.code(), draft);
  });

  test("when storage is full the student is told, and the tab still keeps its draft", async () => {
    await tab.page.evaluate(() => {
      localStorage.clear();
      for (let size = 1 << 23; size >= 1; size >>= 1) {
        try {
          localStorage.setItem(String(size), "x".repeat(size));
        } catch {} // too much; try half
      }
    });
    await tab.type("// more");
    await tab.sees("storage is full or blocked");
    await tab.page.reload();
    assert.match(await tab.code(), /\/\/ more$/);
  });

  test("with storage blocked the editor works, and says that it keeps nothing", async () => {
    await tab.page.addInitScript(`for (const name of ["localStorage", "sessionStorage"])
      Object.defineProperty(window, name, { get() { throw new DOMException("Denied", "SecurityError") } })`);
    await tab.page.reload();
    tab.problems.length = 0;
    await tab.type("//");
    await tab.sees("storage is full or blocked");
    assert.equal(await tab.code(), `${example}//`);
    assert.deepEqual(
      tab.problems.filter((problem) => problem.includes("Denied")),
      [],
    );
  });
});
