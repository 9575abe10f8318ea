// An instructor and a student at one cmend serve --data, behind a proxy's prefix. The tests follow on from each other.
import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { zipSync } from "fflate";
import type { Browser, WebSocketRoute } from "playwright-core";
import { writeSite } from "../bundle/site";
import { launch, Tab } from "./browser";
import { BROKEN, CORRECT, SUM } from "./programs";
import { behindPrefix, cmendServe, type Host, post } from "./servers";

const MARKUP = "<img src=x>";
const SUBMISSIONS = new Map(
  Array.from({ length: 10 }, (_, i) => [`é "${i}" 100%/sum.c`, Buffer.from(SUM.replace("sum = 0", `sum = ${i}`))]),
);

describe("the admin page", () => {
  const folder = mkdtempSync(join(tmpdir(), "cmend-"));
  const data = join(folder, "data");
  let browser: Browser;
  let server: Host;
  let proxy: Host;
  let admin: Tab;
  let student: Tab;
  /** The server's end of the student's websocket. */
  let socket: WebSocketRoute;

  const job = () => admin.page.locator(".job").first();

  async function signIn(token: string): Promise<void> {
    await admin.box("Token").fill(token);
    await admin.page.keyboard.press("Enter");
  }

  async function train(steps: number): Promise<void> {
    await admin.page.getByLabel("Steps").fill(String(steps));
    await admin.press("Start training");
  }

  before(async () => {
    [browser, server] = await Promise.all([launch(), cmendServe("--data", data)]);
    proxy = await behindPrefix(() => server);
    [admin, student] = await Promise.all([Tab.open(browser), Tab.open(browser)]);
    await student.page.routeWebSocket(/ws$/, (page) => {
      socket = page.connectToServer();
    });
    await admin.page.goto(`${proxy.url}admin`);
    await student.page.goto(`${proxy.url}?assignment=${encodeURIComponent(MARKUP)}`);
  });
  after(async () => {
    await Promise.all([browser.close(), server.stop(), proxy.stop()]);
    rmSync(folder, { recursive: true });
  });

  test("only the token signs in, and it lasts for the tab and is in no address", async () => {
    await signIn("wrong");
    await admin.sees("This needs the admin token");
    const token = readFileSync(join(data, "admin-token"), "utf8").trim();
    await signIn(token);
    await admin.sees("No mistakes yet");
    await admin.page.reload();
    await admin.sees("No mistakes yet");
    assert.equal(await admin.page.evaluate("localStorage.length + document.cookie"), "0");
    assert.ok(admin.requests.every((url) => !url.includes(token)));
  });

  test("mistakes are counted live, by assignment, whose name stays text", async () => {
    await student.fix(BROKEN);
    await post(server, "fix", { code: BROKEN, assignment: "other" });
    await admin.sees("2 mistakes of 1 kind");
    await admin.page.getByLabel("Assignment").selectOption({ label: MARKUP });
    assert.match(await admin.page.locator(".bars").innerText(), /^Missing semicolon.*\s1\s+100%\s*$/);
  });

  test("while code is kept the student is told first, and their own fix becomes a pair", async () => {
    assert.equal(await student.page.locator(".kept").innerText(), "");
    await admin.page.getByRole("switch").press("Space");
    await admin.page.getByRole("switch", { checked: true }).waitFor();
    await student.page.reload();
    await student.sees("The server keeps the code");
    assert.deepEqual(await student.audit(), []);
    await student.fix(BROKEN);
    await student.fix(CORRECT.replace("hello", "hi"));
    await admin.sees("1 pair kept");
  });

  test("a busy server leaves the quick answer on show, and is asked again", async () => {
    // As many unanswered requests as a websocket may have.
    const ids = Array.from({ length: 32 }, (_, i) => 1000 + i);
    const tests = Array(1000).fill({ stdout: "" });
    for (const id of ids) socket.send(JSON.stringify({ type: "locate", id, code: "int main() { for (;;); }", tests }));
    assert.equal((await student.fix(BROKEN)).checker, "quick");
    assert.match(await student.verdict(), /1 mistake found.*The server is busy\. cmend will ask again/s);
    await student.press(/^Run$/);
    await student.sees(/^The server is busy\. cmend will ask again by itself\.$/);
    for (const id of ids) socket.send(JSON.stringify({ type: "cancel", id }));
    await student.sees("checked by clang");
    await student.sees("It does not compile, so it cannot run.");
    assert.deepEqual(student.problems, []);
  });

  test("a bad zip is refused, and a job from a good one can be cancelled", async () => {
    const zip = (buffer: Uint8Array) =>
      admin.page
        .locator("input[accept]")
        .setInputFiles({ name: "week.zip", mimeType: "", buffer: Buffer.from(buffer) });
    assert.deepEqual(admin.problems, []);
    await zip(zipSync({ "../a.c": Buffer.from(SUM) }));
    await train(20_000);
    await admin.sees(/week\.zip.*refused/);
    admin.problems.length = 0;
    await zip(zipSync(Object.fromEntries(SUBMISSIONS)));
    await train(20_000);
    await admin.press("Cancel the job");
    await job().getByText("Cancelled").waitFor();
  });

  test("a dropped or picked folder gives its .c files, and the job shows its curve and scores", async () => {
    const course = join(folder, "course");
    writeSite(new Map([...SUBMISSIONS, ["._sum.c", Buffer.alloc(9)], ["marks.zip", Buffer.alloc(9)]]), course);
    await admin.page.locator(".target").scrollIntoViewIfNeeded();
    const { x = 0, y = 0 } = (await admin.page.locator(".target > b").boundingBox()) ?? {};
    const session = await admin.page.context().newCDPSession(admin.page);
    const dragged = { items: [], files: [join(course, 'é "1" 100%')], dragOperationsMask: 1 };
    for (const type of ["dragEnter", "dragOver", "drop"] as const) {
      await session.send("Input.dispatchDragEvent", { type, x, y, data: dragged });
    }
    await admin.sees("sum.c, 1 kB");
    await admin.page.locator("input[webkitdirectory]").setInputFiles(course);
    await admin.sees("10 files");
    assert.equal(await admin.box("Name").inputValue(), "course");
    await admin.box("Name").fill(MARKUP);
    await train(3);
    await job().getByRole("table").waitFor();
    assert.match(await job().innerText(), /<img src=x>\s+11 programs.*Done.*Repaired\s+[\d.]+%\s+[\d.]+%.*held back/s);
    await job()
      .getByRole("img", { name: /^Loss curve, from .* at step 3$/ })
      .locator("canvas")
      .waitFor();
  });

  test("a promoted model reaches the student's browser at its next load, until it is rolled back", async () => {
    const models = () => student.requests.splice(0).filter((url) => url.includes("/models/")).length;
    await admin.press("Promote");
    await admin.sees(/^In use$/);
    // Then only the promoted weights can give a quick answer.
    await student.serve("**/edit.safetensors*", "spoilt");
    await student.page.reload();
    await student.set("backend", "none");
    assert.deepEqual([(await student.fix(BROKEN)).code, models()], [CORRECT, 1]);

    await admin.press("Roll back");
    await admin.sees("The server's own");
    await student.page.reload();
    await student.set("backend", "none");
    await assert.rejects(student.fix(BROKEN), /reading the model/);
  });

  test("it fits a phone, axe finds nothing in light or dark, and nothing came from elsewhere", async () => {
    assert.deepEqual(await admin.audit(), []);
    await admin.page.setViewportSize({ width: 360, height: 640 });
    await admin.press("Dark theme");
    assert.deepEqual(await admin.audit(), []);
    assert.equal(await admin.page.evaluate("document.documentElement.scrollWidth"), 360);
    assert.deepEqual([admin.problems, await admin.page.locator("img").count()], [[], 0]);
    assert.ok(admin.requests.every((url) => url.replace(/^ws/, "http").startsWith(proxy.url)));
  });

  test("it comes back after a restart, deletes only once that is confirmed, and signs out", async () => {
    await server.stop();
    await admin.sees("The server cannot be reached");
    server = await cmendServe("--quick", "--data", data);
    await admin.page.getByText("The server cannot be reached").waitFor({ state: "hidden" });

    await admin.press("Delete the pairs");
    await admin.page.keyboard.press("Enter");
    await admin.press("Delete the counts");
    await admin.press(/^Delete$/);
    await admin.sees("No mistakes yet");
    await admin.sees("1 pair kept");
    await admin.press("Delete the pairs");
    await admin.press(/^Delete$/);
    await admin.sees("0 pairs kept");

    await admin.press("Sign out");
    await admin.box("Token").waitFor();
    assert.equal(await admin.page.evaluate("sessionStorage.length"), 0);
  });
});
