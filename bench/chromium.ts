// Runs a Go wasm test binary in headless Chromium, for `go test -exec`. It has no file system there.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { launch } from "../web/test/browser";

interface GoProgram {
  argv: string[];
  exit: (code: number) => void;
  importObject: WebAssembly.Imports;
  run: (instance: WebAssembly.Instance) => Promise<void>;
}

const [binary, ...args] = process.argv.slice(2);
const goRoot = execFileSync("go", ["env", "GOROOT"], { encoding: "utf8" }).trim();

const browser = await launch();
try {
  const page = await browser.newPage();
  page.on("console", (message) => console.log(message.text()));
  // Both requests are answered here, so nothing listens on this address.
  await page.route("http://localhost/", (route) => route.fulfill({ contentType: "text/html", body: "" }));
  await page.route("http://localhost/test.wasm", (route) =>
    route.fulfill({ contentType: "application/wasm", path: binary }),
  );
  await page.goto("http://localhost/");
  await page.addScriptTag({ path: join(goRoot, "lib/wasm/wasm_exec.js") });
  process.exitCode = await page.evaluate(async (argv: string[]): Promise<number> => {
    const go = new (globalThis as unknown as { Go: new () => GoProgram }).Go();
    const codes: number[] = [];
    go.argv = ["test", ...argv];
    go.exit = codes.push.bind(codes);
    const { instance } = await WebAssembly.instantiateStreaming(fetch("/test.wasm"), go.importObject);
    await go.run(instance);
    return codes[0] ?? 1;
  }, args);
} finally {
  await browser.close();
}
