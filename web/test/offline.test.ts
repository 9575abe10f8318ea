// The service worker, and browsers that lack something.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { appendFile, cp, mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, describe, type TestContext, test } from "node:test";
import { gzipSync } from "node:zlib";
import type { Browser, BrowserContext, BrowserContextOptions } from "playwright-core";
import { PARTS, type Site } from "../bundle/site";
import { launch, Tab } from "./browser";
import { deploy, testSite } from "./deployment";
import { BROKEN, CORRECT } from "./programs";

const idOf = (site: Site): string => JSON.parse(String(site.get("version.json"))).build;
const buildIn = (tab: Tab) => tab.page.evaluate<string>("exposed.build");

/** A build with another engine. */
async function laterSite(): Promise<Site> {
  const parts = await mkdtemp(join(tmpdir(), "cmend-"));
  await cp(PARTS, parts, { recursive: true });
  await appendFile(join(parts, "engine.wasm"), Buffer.from([0, 2, 1, 0x78])); // an empty custom section, "x"
  return testSite(parts).finally(() => rm(parts, { recursive: true }));
}

describe("with no network", () => {
  let browser: Browser;
  let first: Site;
  let later: Site;

  before(async () => {
    [browser, first, later] = await Promise.all([launch(), testSite(), laterSite()]);
  });
  after(() => browser.close());

  /** open() gives another tab of the same profile. */
  async function profile(t: TestContext, options: BrowserContextOptions = {}) {
    const [host, context] = await Promise.all([deploy(first), browser.newContext(options)]);
    t.after(() => Promise.all([context.close(), host.stop()]));
    const open = async () => {
      const tab = await Tab.open({ newPage: () => context.newPage() });
      await tab.page.goto(host.url);
      return tab;
    };
    return { host, context, open };
  }

  const installed = (tab: Tab) => tab.page.waitForFunction("navigator.serviceWorker.controller !== null");

  /** Returns once the browser has tried to install what the host has now. */
  const updateTried = (tab: Tab) =>
    tab.page.evaluate(`(async () => {
      const { installing } = await (await navigator.serviceWorker.ready).update();
      if (installing) await new Promise((resolve) => installing.addEventListener("statechange", resolve));
    })()`);

  async function installabilityErrors(context: BrowserContext, tab: Tab): Promise<string[]> {
    const session = await context.newCDPSession(tab.page);
    const { installabilityErrors } = await session.send("Page.getInstallabilityErrors");
    // A test's profile is a private one, where nothing can be installed.
    return installabilityErrors.map(({ errorId }) => errorId).filter((id) => id !== "in-incognito");
  }

  test("a first visit is at most 3.5 MB, and no file is too large for a static host", () => {
    const visit = [...first].filter(([name]) => !name.startsWith("pack/"));
    assert.ok(visit.reduce((sum, [, data]) => sum + gzipSync(data).length, 0) <= 3.5e6);
    for (const [name, data] of first) assert.ok(data.length < 25 << 20, name);
  });

  test("after one visit the page can be installed, repairs, and restarts a dead worker", async (t) => {
    const { host, context, open } = await profile(t);
    const visit = await open();
    await installed(visit);
    assert.deepEqual(await installabilityErrors(context, visit), []);
    assert.ok(!host.asked.some((name) => name.startsWith("pack/")));
    await visit.page.close();

    host.down = true;
    await context.setOffline(true);
    const tab = await open();
    assert.equal((await tab.fix(BROKEN)).code, CORRECT);
    await tab.page.workers()[0].evaluate("void (cmend.fix = () => undefined)");
    assert.equal((await tab.fix(`${BROKEN}\n`)).code, `${CORRECT}\n`);
    assert.equal(await tab.code(), `${BROKEN}\n`);
  });

  test("an update is taken whole or not at all, and keeps the draft", async (t) => {
    const { host, open } = await profile(t);
    const tab = await open();
    await installed(tab);
    await tab.type("/* my draft */");
    const draft = await tab.code();

    // Half uploaded: all is new but the engine.
    host.site = new Map([...later, ["engine.wasm", first.get("engine.wasm") as Buffer]]);
    await tab.page.reload();
    assert.equal(await buildIn(tab), idOf(first));
    await updateTried(tab);
    assert.equal((await tab.fix()).status, "fixed");

    host.site = later;
    // Nothing is fetched meanwhile: a request to the old worker would put off the change.
    await tab.page.evaluate(`new Promise(async (resolve) => {
      navigator.serviceWorker.addEventListener("controllerchange", () => resolve());
      await (await navigator.serviceWorker.ready).update();
    })`);
    host.down = true;
    // The open tab can still get its own build's engine.
    const size = `fetch("engine.wasm?v=" + exposed.build).then((r) => r.blob()).then((b) => b.size)`;
    assert.equal(await tab.page.evaluate(size), first.get("engine.wasm")?.length);
    await tab.page.reload();
    assert.equal(await buildIn(tab), idOf(later));
    assert.equal(await tab.page.evaluate(size), later.get("engine.wasm")?.length);
    assert.equal((await tab.fix()).status, "fixed");
    assert.equal(await tab.code(), draft);
  });

  test("a course's new settings arrive without a new build, and are kept", async (t) => {
    const { host, open } = await profile(t);
    const tab = await open();
    await installed(tab);
    host.site = new Map([...first, ["settings.json", Buffer.from('{"version": 1, "dialect": {"help": "hint"}}')]]);
    for (host.down of [false, true]) {
      await tab.page.reload();
      assert.equal((await tab.fix(BROKEN)).help, "hint");
    }
  });

  test("promoted weights are used, also offline; spoilt ones, or a rollback, bring back the build's own", async (t) => {
    const { host, open } = await profile(t);
    const good = first.get("edit.safetensors") as Buffer;
    const bad = good.subarray(0, 999);
    // One of the two is always unusable, so an answer shows that the engine has the other.
    const publish = (builtIn: Buffer, served?: Buffer, hashed = served) => {
      const hash = hashed && createHash("sha256").update(hashed).digest("base64");
      const settings = { version: 1, model: hash && { name: "models/m", integrity: `sha256-${hash}` } };
      host.site = new Map(first).set("edit.safetensors", builtIn).set("models/m", served ?? bad);
      host.site.set("settings.json", Buffer.from(JSON.stringify(settings)));
    };
    publish(bad, good);
    const tab = await open();
    const reloadAndFix = async () => {
      await tab.page.reload();
      return (await tab.fix(BROKEN)).code;
    };
    await Promise.all([installed(tab), tab.fix(BROKEN)]);
    host.down = true;
    assert.equal(await reloadAndFix(), CORRECT);
    host.down = false;
    publish(bad, good, bad); // the hash is not that of the file
    await assert.rejects(reloadAndFix(), /reading the model/);
    publish(bad);
    await assert.rejects(reloadAndFix(), /reading the model/);
    publish(good, bad.subarray(1));
    assert.equal(await reloadAndFix(), CORRECT);
  });

  test("with no service worker, a page refuses a later build's engine and asks for a reload", async (t) => {
    const { host, open } = await profile(t, { serviceWorkers: "block" });
    host.site = new Map([...later, ...[...first].filter(([name]) => /^(index\.html|embed\.js)$/.test(name))]);
    await assert.rejects((await open()).fix(BROKEN), /has been updated.*reload/);
  });

  test("a browser without SIMD is told why, and downloads no engine", async (t) => {
    const { host, context, open } = await profile(t, { serviceWorkers: "block" });
    await context.addInitScript("WebAssembly.validate = () => false");
    const tab = await open();
    await assert.rejects(tab.fix(BROKEN), /lacks WebAssembly SIMD/);
    await tab.sees(/lacks WebAssembly SIMD/);
    assert.equal(await tab.page.evaluate("exposed.packState().then((state) => state.usable)"), false);
    assert.ok(!host.asked.includes("engine.wasm"));
  });
});
