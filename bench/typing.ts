// How long the page's main thread is held while a student types in a 500-line file, beside a bare <textarea>.
//
//   make && npx tsx bench/typing.ts [SLOWDOWN]
//
// SLOWDOWN throttles the page's CPU that many times, to stand for a cheap laptop.
import type { Browser, Page } from "playwright-core";
import { launch, Tab } from "../web/test/browser";
import { staticHost } from "../web/test/servers";

const LINES = 500;
const KEY_MS = 60;
/** Long enough for a check to start, and mostly for its cards to be drawn. */
const PAUSE_MS = 1500;

/** Each is typed and followed by a pause, so most checks meet a half-written statement. */
const BURSTS = [
  "\nint extra = total",
  " + 1;\nfor (int j = 0; j < n; j++",
  ") {\nextra += j * 2",
  ';\n}\npritnf("%d\\n", extra',
  ");\n/* the rest of the file is now a comment",
  " */\nif (extra > 10) extra = 0;",
];

/** Functions of ten lines. Every fifth lacks a semicolon, so that there are cards to keep in place. */
function program(): string {
  const functions = Array.from({ length: LINES / 10 - 1 }, (_, i) => [
    `int sum${i}(const int *values, int n) {`,
    "    int total = 0;",
    "    for (int i = 0; i < n; i++) {",
    `        if (values[i] % ${i + 2} == 0) {`,
    `            total += values[i]${i % 5 === 0 ? "" : ";"}`,
    "        }",
    "    }",
    "    return total;",
    "}",
    "",
  ]);
  const main = ["int main(void) {", "    int values[3] = {1, 2, 3};", "    int total = sum0(values, 3);", ""];
  const end = ['    printf("%d\\n", total);', "    return 0;", "}", ""];
  return ["#include <stdio.h>", "", ...functions.flat(), ...main, ...end].join("\n");
}

interface TraceEvent {
  name: string;
  pid: number;
  tid: number;
  /** Microseconds on the clock, and on the CPU. */
  dur?: number;
  tdur?: number;
}

/** Types in the middle of the focused text, and returns each main-thread task meanwhile. */
async function tasksWhileTyping(browser: Browser, page: Page, slowdown: number): Promise<TraceEvent[]> {
  await page.keyboard.press("ControlOrMeta+Home");
  for (let line = 1; line < LINES / 2 + 4; line++) await page.keyboard.press("ArrowDown");
  await page.keyboard.press("End");
  await (await page.context().newCDPSession(page)).send("Emulation.setCPUThrottlingRate", { rate: slowdown });
  await browser.startTracing(page, { categories: ["disabled-by-default-devtools.timeline", "blink.user_timing"] });
  await page.evaluate('performance.mark("main thread").name');
  for (const burst of [...BURSTS, ...BURSTS.map((text) => text.replaceAll("extra", "more"))]) {
    await page.keyboard.type(burst, { delay: KEY_MS });
    await page.waitForTimeout(PAUSE_MS);
  }
  const events: TraceEvent[] = JSON.parse(String(await browser.stopTracing())).traceEvents;
  const main = events.find((event) => event.name === "main thread");
  const tasks = events.filter(({ name, pid, tid }) => name === "RunTask" && pid === main?.pid && tid === main.tid);
  if (tasks.length === 0) throw new Error("The trace holds no task of the main thread; has its format changed?");
  return tasks;
}

function summary(tasks: TraceEvent[]) {
  const ms = (clock: "dur" | "tdur") => tasks.map((task) => (task[clock] ?? 0) / 1000);
  const longest = (times: number[]) => Number(times.reduce((a, b) => Math.max(a, b)).toFixed(1));
  return {
    "over 50 ms": ms("dur").filter((time) => time > 50).length,
    "longest, ms": longest(ms("dur")),
    "over 50 ms of CPU": ms("tdur").filter((time) => time > 50).length,
    "longest, ms of CPU": longest(ms("tdur")),
    "all, ms of CPU": Math.round(ms("tdur").reduce((a, b) => a + b)),
  };
}

const slowdown = Number(process.argv[2] ?? 1);
const viewport = { width: 1280, height: 800 };
const browser = await launch();
const host = await staticHost();
try {
  const tab = await Tab.open(browser, { viewport });
  await tab.page.goto(host.url);
  await tab.fix(program());
  await tab.page.getByRole("textbox", { name: "C program" }).focus();
  const cmend = summary(await tasksWhileTyping(browser, tab.page, slowdown));
  const cards = await tab.page.locator(".card").count();
  await tab.page.close();

  const bare = await browser.newPage({ viewport });
  await bare.setContent('<textarea rows="40" cols="100" spellcheck="false"></textarea>');
  await bare.locator("textarea").fill(program());
  const textarea = summary(await tasksWhileTyping(browser, bare, slowdown));

  console.table({ cmend, textarea });
  const ratio = (cmend["all, ms of CPU"] / textarea["all, ms of CPU"]).toFixed(1);
  console.log(
    `${tab.results.length - 1} answers drawn, the last with ${cards} cards; ${ratio} times the textarea's CPU`,
  );
} finally {
  await Promise.all([browser.close(), host.stop()]);
}
