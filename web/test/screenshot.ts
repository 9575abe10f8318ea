// Retakes docs/page.png and docs/admin.png from bin/cmend: make && npm run screenshot
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { launch, Tab } from "./browser";
import { SUM } from "./programs";
import { cmendServe, post } from "./servers";

/** A made-up class: how many of its students get what wrong. */
const MISTAKES: [students: number, right: string, wrong: string][] = [
  [23, "sum += i;", "sum += i"],
  [14, "int n, sum", "int sum"],
  [9, "&n", "n"],
  [6, "printf", "pritnf"],
  [4, "&n)", "&n"],
  [2, "}", ""],
];

const data = mkdtempSync(join(tmpdir(), "cmend-"));
const browser = await launch();
const server = await cmendServe("--data", data);
try {
  const tab = await Tab.open(browser, { viewport: { width: 1100, height: 720 } });
  const { page } = tab;
  await page.goto(server.url);
  await tab.fix();
  await page.screenshot({ path: "docs/page.png" });

  for (const [students, right, wrong] of MISTAKES) {
    for (let i = 0; i < students; i++) await post(server, "fix", { code: SUM.replace(right, wrong) });
  }
  await page.goto(`${server.url}admin`);
  await tab.box("Token").fill(readFileSync(join(data, "admin-token"), "utf8"));
  await tab.press("Sign in");
  const file = (i: number) => ({ name: `${i}.c`, mimeType: "", buffer: Buffer.from(SUM.replace("= 0", `= ${i}`)) });
  await page.locator("input[accept]").setInputFiles(Array.from({ length: 40 }, (_, i) => file(i)));
  await tab.box("Name").fill("Week 1");
  await page.getByLabel("Steps").fill("60");
  await tab.press("Start training");
  await page.getByRole("table").waitFor({ timeout: 600_000 });
  await page.reload();
  await page.locator("canvas").waitFor();
  await page.screenshot({ path: "docs/admin.png", fullPage: true });
} finally {
  await browser.close();
  await server.stop();
  rmSync(data, { recursive: true });
}
