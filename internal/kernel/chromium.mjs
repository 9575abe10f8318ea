#!/usr/bin/env node
// Runs a Go wasm test binary in headless Chromium, for `go test -exec`. It has no file system there.
// Chromium is the program that CHROMIUM names, or `chromium` on PATH.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { chromium } from "playwright-core";

const [binary, ...args] = process.argv.slice(2);
const output = (command, ...words) => execFileSync(command, words, { encoding: "utf8" }).trim();

const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? output("which", "chromium") });
try {
  const page = await browser.newPage();
  page.on("console", (message) => console.log(message.text()));
  // Both requests are answered here, so nothing listens on this address.
  await page.route("http://localhost/", (route) => route.fulfill({ contentType: "text/html", body: "" }));
  await page.route("http://localhost/test.wasm", (route) => route.fulfill({ contentType: "application/wasm", path: binary }));
  await page.goto("http://localhost/");
  await page.addScriptTag({ path: join(output("go", "env", "GOROOT"), "lib/wasm/wasm_exec.js") });
  process.exitCode = await page.evaluate(async (argv) => {
    const go = new Go();
    let status = 1;
    go.argv = ["test", ...argv];
    go.exit = (code) => {
      status = code;
    };
    const { instance } = await WebAssembly.instantiateStreaming(fetch("/test.wasm"), go.importObject);
    await go.run(instance);
    return status;
  }, args);
} finally {
  await browser.close();
}
