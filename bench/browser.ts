// The page's fix() in Chromium on pairs/test, beside `cmend fix --quick` and native clang's fix-its, and its memory.
// It needs Linux, python3, gcc and clang.
//
//   make && npx tsx bench/browser.ts DATA
//
// With --batch in place of DATA it is the command that the scorer asks: `cmend fix --batch`, but in the page.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { gunzipSync } from "node:zlib";
import type { Browser, Page } from "playwright-core";
import type { CMend } from "../web/element";
import { launch } from "../web/test/browser";
import { staticHost } from "../web/test/servers";

interface Reply {
  code: string;
  ms: number;
}

async function inPage(work: (page: Page, browser: Browser) => Promise<void>): Promise<void> {
  const [browser, host] = await Promise.all([launch(), staticHost()]);
  try {
    const page = await browser.newPage();
    await page.goto(host.url);
    await fix(page, "int main(void) { return 0 }"); // the engine loads
    await work(page, browser);
  } finally {
    await Promise.all([browser.close(), host.stop()]);
  }
}

/** The time is the page's own, and includes the way to the worker and back, and drawing the cards. */
function fix(page: Page, code: string): Promise<Reply> {
  return page.evaluate(async (code) => {
    const element = document.querySelector("c-mend") as CMend;
    element.code = code;
    await new Promise(requestAnimationFrame);
    await new Promise((resolve) => setTimeout(resolve));
    const start = performance.now();
    const answer = await element.fix();
    return { ...answer, ms: performance.now() - start };
  }, code);
}

async function batch(page: Page): Promise<void> {
  for await (const line of createInterface(process.stdin)) {
    const { id, code } = JSON.parse(line);
    console.log(JSON.stringify({ id, ...(await fix(page, code)) }));
  }
}

function rowsOf<T>(text: Buffer): T[] {
  return String(text)
    .trim()
    .split("\n")
    .map((row) => JSON.parse(row));
}

function score(data: string, set: string, ...command: string[]) {
  const folder = mkdtempSync(join(tmpdir(), "cmend-bench"));
  try {
    const details = join(folder, "details.jsonl");
    const args = ["-B", join(data, "score/repair.py"), set, "--details", details, "--", ...command];
    const { same }: { same: number } = JSON.parse(String(execFileSync("python3", args)));
    const replies = rowsOf<{ answer: Reply }>(readFileSync(details)).map((row) => row.answer);
    const median = replies.map((reply) => reply.ms).sort((a, b) => a - b)[replies.length >> 1] ?? Number.NaN;
    return { same, replies, median };
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** What the renderers, which hold the page and its worker, have resident after a collection. */
async function megabytes(page: Page, browser: Browser): Promise<number> {
  await page.requestGC();
  await page.waitForTimeout(2000);
  const { processInfo } = await (await browser.newBrowserCDPSession()).send("SystemInfo.getProcessInfo");
  const resident = (id: number) => Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${id}/status`, "utf8"))?.[1]);
  return Math.max(...processInfo.filter(({ type }) => type === "renderer").map(({ id }) => resident(id))) / 1024;
}

async function compare(data: string): Promise<void> {
  const set = join(data, "data/pairs/test.jsonl.gz");
  const page = score(data, set, "npx", "tsx", "bench/browser.ts", "--batch");
  const peer = score(data, set, "python3", join(data, "score/clang_fixit.py"), "clang");
  const quick = score(data, set, "bin/cmend", "fix", "--batch", "--quick");
  const equal = page.replies.filter((reply, i) => reply.code === quick.replies[i]?.code).length;
  const ratio = (page.median / peer.median).toFixed(2);
  console.log(`Median fix(): ${page.median.toFixed(1)} ms, clang's fix-its ${peer.median.toFixed(1)} ms: ${ratio}`);
  console.log(`The same code as --quick: ${equal} of ${page.replies.length}`);
  console.log(`same: ${page.same} in the browser, ${quick.same} with --quick`);
  await watchMemory(set);
}

async function watchMemory(set: string): Promise<void> {
  const rows = rowsOf<{ code: string }>(gunzipSync(readFileSync(set)));
  const programs = [...rows, ...rows].slice(0, 1000);
  await inPage(async (page, browser) => {
    for (const [i, { code }] of programs.entries()) {
      await fix(page, code);
      if (![100, 500, programs.length].includes(i + 1)) continue;
      console.log(`After ${i + 1} fixes: ${(await megabytes(page, browser)).toFixed(0)} MB`);
    }
  });
}

const [argument] = process.argv.slice(2);
if (!argument) throw new Error("Give the folder with data/ and score/.");
await (argument === "--batch" ? inPage(batch) : compare(argument));
