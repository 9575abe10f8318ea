// The offline pack. The tests follow one browser profile, from the download to its removal.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { after, before, describe, test } from "node:test";
import { decompress } from "fzstd";
import type { Browser } from "playwright-core";
import { clangRunner } from "../clang-host";
import type { PackState } from "../pack-store";
import { launch, Tab } from "./browser";
import { type Deployment, deploy, testSite } from "./deployment";
import type { Exposed } from "./expose";
import { BROKEN, CORRECT, SUM } from "./programs";
import { cmendServe, post } from "./servers";

declare const exposed: Exposed;

interface Ran {
  status: string;
  outcome: { stdout: string; exit: number; crash?: { kind: string; line: number }; notes: { sentence: string }[] };
}

const program = (body: string, above = "") => `#include <stdio.h>\n${above}\nint main(void) {\n${body}\n}\n`;

describe("the offline pack", () => {
  let browser: Browser;
  let host: Deployment;
  let tab: Tab;

  const download = () => tab.page.evaluate<PackState>("exposed.downloadPack().then(exposed.packState)");
  const run = (code: string, stdin = "") =>
    tab.page.evaluate((request) => exposed.packRun<Ran>(request, {}), { code, stdin });
  const piecesAsked = () => host.asked.splice(0).filter((name) => name.startsWith("pack/"));

  before(async () => {
    [browser, host] = await Promise.all([launch(), testSite().then(deploy)]);
    tab = await Tab.open(browser, { serviceWorkers: "allow" });
    await tab.page.goto(host.url);
    await tab.page.waitForFunction("navigator.serviceWorker.controller !== null");
  });
  after(() => Promise.all([browser.close(), host.stop()]));

  test("a download that breaks off, or brings a wrong piece, resumes there after a reload", async () => {
    await assert.rejects(run(CORRECT), /not in this browser/);
    host.cut = "pack/clang-02.bin";
    const cut = await download();
    assert.deepEqual([cut.ready, cut.downloading], [false, false]);
    assert.match(cut.problem, /broke off/);
    const got = piecesAsked().filter((name) => name !== host.cut);
    assert.equal(cut.have, Buffer.concat(got.map((name) => host.site.get(name) as Buffer)).length);

    const { site } = host;
    host.cut = undefined;
    host.site = new Map([...site, ["pack/clang-03.bin", Buffer.from("<h1>Log in to the wifi</h1>")]]);
    await tab.page.reload();
    assert.equal((await download()).ready, false);
    assert.deepEqual(piecesAsked(), ["pack/clang-02.bin", "pack/clang-03.bin"]);

    host.site = site;
    const whole = await download();
    assert.deepEqual([whole.ready, whole.have, whole.problem], [true, whole.size, ""]);
    assert.equal(piecesAsked()[0], "pack/clang-03.bin");
  });

  test("with no network, clang confirms a repair", async () => {
    host.down = true;
    await tab.page.reload();
    const answer = await tab.fix(BROKEN);
    assert.deepEqual([answer.checker, answer.code], ["clang", CORRECT]);
  });

  test("with no network, a typed test leads to the line and a patch", async () => {
    await tab.setCode(SUM);
    await tab.press(/^Tests$/);
    await tab.addTest("3", "6");
    await tab.addTest("10", "55");
    await tab.press("Run tests");
    await tab.sees("Start at line 6. This browser ran it.");
    await tab.sees("Show a patch that passes these 2 tests");
  });

  test("a program runs on its input, with Linux's sizes", async () => {
    const code = program('long n; scanf("%ld", &n); printf("%ld é\\n", n * n); return 3;');
    const { outcome } = await run(code, "3000000\n");
    assert.deepEqual([outcome.stdout, outcome.exit, outcome.crash], ["9000000000000 é\n", 3, undefined]);
    assert.equal((await run(BROKEN)).status, "does-not-compile");
    await assert.rejects(run(CORRECT, "x".repeat(20 << 20)), /input is larger than/);
  });

  test("Chromium's stack overflow is runaway recursion, at the call's line", async () => {
    const { outcome } = await run(program('puts("so far"); f(0);', "int f(int n) {\n  return f(n + 1) + 1;\n}"));
    assert.deepEqual([outcome.crash?.kind, outcome.crash?.line], ["runaway-recursion", 3]);
    assert.equal(outcome.stdout, "so far\n");
    assert.match(outcome.notes.map((note) => note.sentence).join(), /Linux/);
  });

  test("crashes and rankings are those of the server", async (t) => {
    const server = await cmendServe();
    t.after(() => server.stop());
    for (const body of [
      "for (;;) {}",
      'for (;;) puts("more");',
      "void *malloc(unsigned long); while (1) *(char *)malloc(1 << 24) = 1;",
      "int a[3], i = 3; a[i] = 1;",
      "int *p = 0; return *p;",
      "int zero = 0; return 1 / zero;",
    ]) {
      const code = program(body);
      const [here, there] = await Promise.all([run(code), post(server, "run", { code })]);
      assert.equal(here.outcome.crash?.line, 4, body);
      assert.deepEqual(here, there.body);
    }
    const tests = [1, 3, 4].map((n) => ({ name: `n${n}`, stdin: `${n}\n`, stdout: `${(n * (n + 1)) / 2}\n` }));
    const request = { code: SUM, tests };
    const here = await tab.page.evaluate((request) => exposed.packLocate<{ status: string }>(request, {}), request);
    assert.equal(here.status, "fails");
    assert.deepEqual(here, (await post(server, "locate", request)).body);
  });

  test("Stop ends the worker, and the next run has a new one", async () => {
    const working = tab.page.workers().at(-1);
    const closed = new Promise((resolve) => working?.on("close", resolve));
    const tests = Array(1000).fill({ name: "endless", stdin: "", stdout: "" });
    const stopped = tab.page.evaluate((request) => exposed.packLocate(request, {}, AbortSignal.timeout(200)), {
      code: program("for (;;) {}"),
      tests,
    });
    await assert.rejects(stopped, /TimeoutError/);
    await closed;
    assert.equal((await run(SUM, "5")).outcome.stdout, "10\n");
  });

  test("once it is removed, the quick tier answers alone", async () => {
    await tab.page.evaluate("exposed.removePack()");
    assert.equal((await tab.fix(CORRECT)).checker, "quick");
    assert.equal(await tab.page.evaluate("exposed.packState().then((state) => state.have)"), 0);
  });
});

test("clang's time limit spares the job that builds the C library", async (t) => {
  const part = (name: RegExp) => readdirSync("dist/pack").filter((file) => name.test(file));
  const read = (name: RegExp) => Buffer.concat(part(name).map((file) => readFileSync(`dist/pack/${file}`)));
  const run = clangRunner(await WebAssembly.compile(decompress(read(/^clang-/))), read(/^sysroot/));
  let now = 0;
  t.mock.method(performance, "now", () => (now += 60_000));
  const job = { args: ["llvm", "clang", "-cc1", "-fsyntax-only", "/a.c"], files: { "/a.c": Buffer.from("int a;") } };
  assert.throws(() => run({ ...job, reusable: false }), /ran out of time/);
  assert.equal(run({ ...job, reusable: true }).exitCode, 0);
});
