// The snippets and the policy of docs/embedding.md, on a course site of another origin.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { after, afterEach, before, beforeEach, describe, test } from "node:test";
import type { Frame } from "playwright-core";
import { Tab } from "../browser";
import { BROKEN, CORRECT } from "../programs";
import type { Host } from "../servers";
import { browser, files, server, site, stranger } from "./shared";

const doc = await readFile("docs/embedding.md", "utf8");
const originOf = (host: Host) => new URL(host.url).origin;

describe("on a course site", () => {
  let tab: Tab;

  /** The first block of code under a heading of the doc, with our hosts in place of its examples. */
  function snippet(heading: string, cmend: Host): string {
    const block = new RegExp(`^#+ ${heading}\n.*?^\`\`\`\\w+\n(.*?)\n\`\`\``, "ms").exec(doc)?.[1];
    assert.ok(block, `docs/embedding.md has no code under "${heading}"`);
    return block
      .replaceAll("https://cmend.example.edu/", cmend.url)
      .replaceAll("https://cmend.example.edu", originOf(cmend))
      .replaceAll("wss://cmend.example.edu", originOf(cmend).replace("http", "ws"))
      .replaceAll("https://cs.example.edu", originOf(site));
  }

  async function visit(html: string, policyFor?: Host, on = site): Promise<void> {
    const policy = policyFor && snippet("Content security policy", policyFor).replace("Content-Security-Policy: ", "");
    on.headers = policy ? { "Content-Security-Policy": policy } : {};
    on.files["/"] = `<!doctype html><title>Week 1</title>${html}`;
    on.files["/favicon.ico"] = "";
    await tab.page.goto(on.url);
  }

  const frame = () => tab.page.frames()[1] as Frame;
  const framed = (query: string) => `<iframe src="${server.url}frame.html?${query}" width="900" height="520"></iframe>`;

  /** Posts to the frame from its parent, which keeps all that it hears in `heard`. */
  const LISTEN = `<script>const heard = []; addEventListener("message", (event) => heard.push(event.data));</script>`;
  const hears = async (condition: string) =>
    (await tab.page.waitForFunction(`heard.find((message) => ${condition})`)).jsonValue() as Promise<
      Record<string, unknown>
    >;
  const tell = (message: object) =>
    tab.page.evaluate(`frames[0].postMessage(${JSON.stringify({ cmend: 1, ...message })}, "*")`);

  before(() => {
    site.files["/week1/cmend.toml"] = 'standard = "c11"\n';
  });
  after(() => {
    site.headers = {};
  });
  beforeEach(async () => {
    tab = await Tab.open(browser);
  });
  afterEach(() => tab.page.close());

  for (const [name, checkers] of [
    ["cmend serve", ["quick", "clang"]],
    ["a static host", ["quick"]],
  ] as const) {
    test(`one script tag from ${name} works under the policy`, async () => {
      const cmend = name === "cmend serve" ? server : files;
      await visit(snippet("Plain HTML", cmend), cmend);
      assert.equal((await tab.fix()).code, "int main(void) { return 0; }");
      assert.deepEqual(
        tab.results.map((result) => result.checker),
        checkers,
      );
      // CodeMirror's styles would be the first to fall to a policy.
      assert.equal(await tab.page.locator(".cm-editor").evaluate((editor) => getComputedStyle(editor).display), "flex");
      await tab.press(/^Apply all/);
      assert.equal(await tab.code(), "int main(void) { return 0; }");
      assert.deepEqual(tab.problems, []);
    });
  }

  test("the iframe for Canvas and Moodle needs no script around it", async () => {
    await visit(snippet("The iframe", server), server);
    await frame().getByRole("button", { name: "Find mistakes" }).click();
    await frame()
      .getByText(/Checked by clang/)
      .first()
      .waitFor();
    assert.equal(await frame().getByRole("textbox").first().innerText(), "int main(void) { return 0 }");
    assert.deepEqual(
      tab.results.map((result) => result.help),
      ["hint", "hint"],
    );
    assert.deepEqual(tab.problems, []);
  });

  test("a sandboxed frame, which has no storage, takes its code by message and answers", async () => {
    await visit(LISTEN + snippet("Messages", files));
    await hears('message.type === "ready"');
    await assert.rejects(frame().evaluate("localStorage"), /SecurityError/);
    await frame().getByRole("button", { name: "Find mistakes" }).click();
    await tab.page.waitForFunction('document.title === "fixed"');
    assert.deepEqual(tab.problems, []);
  });

  test("the parent sets, fixes and reads the code, and hears of edits and mistakes", async () => {
    await visit(LISTEN + framed(`origin=${site.url}`));
    await hears('message.type === "ready"');
    await tell({ type: "set", id: 1, code: BROKEN });
    await tell({ type: "fix", id: 2 });
    assert.ok(
      await hears(
        `message.id === 2 && message.answer.checker === "clang" && message.answer.code === ${JSON.stringify(CORRECT)}`,
      ),
    );
    await frame().getByRole("textbox").first().press("x");
    const { code } = await hears('message.type === "input"');
    assert.equal(String(code).replace("x", ""), BROKEN);
    await tell({ type: "get", id: 3 });
    assert.deepEqual(await hears("message.id === 3"), { cmend: 1, type: "reply", id: 3, code });
    for (const [id, message] of [{ type: "set", code: 5 }, { type: "eval" }, { cmend: 2, type: "get" }].entries()) {
      await tell({ ...message, id: 4 + id });
      assert.equal((await hears(`message.id === ${4 + id}`)).type, "error");
    }
  });

  test("a parent that is not the named origin is neither obeyed nor told anything", async () => {
    for (const query of [`origin=${site.url}`, ""]) {
      await visit(LISTEN + framed(`${query}#code=i++%20%26%20j`), undefined, stranger);
      // This listener is the frame's last, and its message follows any that the frame has posted.
      await frame().evaluate('addEventListener("message", () => setTimeout(() => parent.postMessage("last", "*")))');
      await tell({ type: "set", id: 1, code: BROKEN });
      await hears('message === "last"');
      assert.deepEqual(await tab.page.evaluate("heard"), ["last"]);
      assert.equal(await frame().getByRole("textbox").first().innerText(), "i++ & j");
    }
  });

  test("a frame's address cannot open it to all, name a server, or read its site's files", async () => {
    for (const [query, says] of [
      ["origin=*", /origin is "\*"/],
      ["origin=%3Cb%3Ehi", /origin is "<b>hi"/],
      [`backend=${stranger.url}`, /backend can only be "none"/],
      [`origin=${site.url}&src=settings.json`, /src cannot be used/],
    ] as const) {
      await visit(framed(query));
      assert.match(await frame().getByRole("alert").innerText(), says);
      assert.equal(await frame().locator("c-mend").count(), 0);
    }
  });

  test("a frame fetches without the visitor's cookies", async () => {
    await tab.page.context().addCookies([{ name: "session", value: "1", url: server.url }]);
    const fetched = tab.page.waitForRequest(`${server.url}private.c`);
    await visit(framed("src=private.c"));
    assert.equal(await (await fetched).headerValue("cookie"), null);
  });

  describe("a course file", () => {
    const element = (attributes: string) =>
      `<script type="module" src="${server.url}embed.js"></script><c-mend ${attributes}></c-mend>`;
    const sockets = () => tab.requests.filter((url) => url.startsWith("ws"));

    test("reaches both tiers, as Windows saves it, and an attribute cannot raise its help", async () => {
      site.files["/a/cmend.toml"] = Buffer.from(
        '\ufeffheaders = ["lib/marks.h"]\r\nhelp = "explanation"\r\n',
        "utf16le",
      );
      site.files["/a/lib/marks.h"] = "\ufefftypedef int mark;\r\n";
      await visit(element('course="a/cmend.toml" help="fix"'));
      await tab.fix('#include "marks.h"\nint main(void) { mark m = 0; return m }\n');
      assert.deepEqual(
        tab.results.map(({ checker, help, errors }) => [checker, help, errors.map((error) => error.kind)]),
        ["quick", "clang"].map((checker) => [checker, "explanation", ["missing-semicolon"]]),
      );
    });

    test("can forbid sending code, whatever the backend attribute says", async () => {
      site.files["/b/cmend.toml"] = "send_code = false\n";
      await visit(element(`course="b/cmend.toml" backend="${server.url}"`));
      assert.equal((await tab.fix(BROKEN)).checker, "quick");
      assert.deepEqual(sockets(), []);
    });

    test("that is broken is explained, and no code is sent", async () => {
      site.files["/c/t.in"] = "1\n";
      for (const [text, says] of [
        [undefined, /cmend\.toml gave HTTP 404/],
        ["<!DOCTYPE html><h1>Sign in</h1>", /is a web page/],
        ["\nstandard = c99", /line 2 is not TOML/],
        ["standart = 'c99'", /no setting called "standart"/],
        ["send_code = 'no'", /send_code is "no", and must be one of true, false/],
        ["headers = ['include']", /cannot look inside a folder/],
        ["tests = ['t.in']", /t\.out gave HTTP 404/],
      ] as const) {
        if (text) site.files["/c/cmend.toml"] = text;
        else await visit(element('course="c/cmend.toml"'));
        await assert.rejects(tab.fix(BROKEN), says);
        await tab.sees(says);
      }
      assert.deepEqual([sockets(), tab.results], [[], []]);
    });
  });
});
