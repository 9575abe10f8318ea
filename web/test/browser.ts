// Real Chromium, and pages that fail a test by logging an error.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import axe from "axe-core";
import { type Browser, type BrowserContextOptions, chromium, type Page } from "playwright-core";
import type { Answer } from "../answer";
import type { CMend } from "../element";

function findChromium(): string {
  const names = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];
  const found =
    process.env.CHROMIUM ||
    [
      ...(process.env.PATH ?? "").split(delimiter).flatMap((folder) => names.map((name) => join(folder, name))),
      "/Applications/Chromium.app/Contents/MacOS/Chromium",
      "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    ].find((path) => existsSync(path));
  if (!found) throw new Error("The browser tests need Chromium; install it, or set CHROMIUM to its path.");
  return found;
}

const FEATURES_OFF = [
  // Parts of Chromium's own window that it draws as web pages, even with no screen, at a second's work for each profile.
  "InitialWebUI,PreloadTopChromeWebUI,WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,WebUIReloadButton",
  "SpareRendererForSitePerProcess",
  // This list takes the place of Playwright's own, which has these.
  "AimEnabled,AvoidCorsURLLoaderRestartOnRedirect,AvoidUnnecessaryBeforeUnloadCheckSync,DestroyProfileOnBrowserClose",
  "HttpsFirstBalancedModeAutoEnable,HttpsUpgrades,LensOverlay,MediaRouter,NetworkTimeServiceQuerying,OptimizationHints",
  "PaintHolding,PreconnectToSearch,SuppressFullscreenFromUnfocusedView,ThirdPartyStoragePartitioning",
];

export function launch(...flags: string[]): Promise<Browser> {
  const args = ["--disable-quic", `--disable-features=${FEATURES_OFF.join()}`, ...flags];
  return chromium.launch({ executablePath: findChromium(), args });
}

/** A page with one <c-mend>, in a browser profile of its own. */
export class Tab {
  /** Errors on the console, and requests that failed. */
  readonly problems: string[] = [];
  readonly requests: string[] = [];
  /** The detail of each cmend-result event. */
  readonly results: Answer[] = [];

  private constructor(readonly page: Page) {}

  static async open(browser: Pick<Browser, "newPage">, options: BrowserContextOptions = {}): Promise<Tab> {
    const tab = new Tab(await browser.newPage({ serviceWorkers: "block", ...options }));
    const { page, problems, requests } = tab;
    page.setDefaultTimeout(120_000);
    page.on("pageerror", (error) => problems.push(error.message));
    page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
    page.on("request", (request) => requests.push(request.url()));
    page.on("websocket", (socket) => requests.push(socket.url()));
    page.on("requestfailed", (request) => {
      // A reload cuts off a worker that is just starting. One that is forbidden shows on the console.
      if (!request.url().startsWith("blob:")) problems.push(`failed: ${request.url()}`);
    });
    page.on("response", (response) => response.status() >= 400 && problems.push(`failed: ${response.url()}`));
    await page.exposeFunction("record", (answer: Answer) => tab.results.push(answer));
    await page.addInitScript('addEventListener("cmend-result", (event) => record(event.detail))');
    return tab;
  }

  get #element() {
    return this.page.locator("c-mend");
  }

  code(): Promise<string> {
    return this.#element.evaluate((element: CMend) => element.code);
  }

  setCode(code: string): Promise<void> {
    return this.#element.evaluate((element: CMend, code) => void Object.assign(element, { code }), code);
  }

  async fix(code?: string): Promise<Answer> {
    if (code !== undefined) await this.setCode(code);
    return this.#element.evaluate((element: CMend) => element.fix());
  }

  press(name: string | RegExp): Promise<void> {
    return this.page.getByRole("button", { name }).first().click();
  }

  /** Waits until the text is on show. */
  sees(text: string | RegExp): Promise<void> {
    return this.page.getByText(text).first().waitFor();
  }

  verdict(): Promise<string> {
    return this.page.locator(".verdict").first().innerText();
  }

  /** Opens the card of a line as far as its Apply. */
  async openCard(line: number): Promise<void> {
    for (const step of ["Explain", "Show the fix"]) await this.press(new RegExp(`^${step}: line ${line}$`));
  }

  /** Types at the end of an element's code, as a student would. */
  async type(text: string, element = "c-mend"): Promise<void> {
    await this.page.locator(element).getByRole("textbox", { name: "C program" }).press("ControlOrMeta+End");
    await this.page.keyboard.insertText(text);
  }

  box(name: string) {
    return this.page.getByRole("textbox", { name, exact: true }).last();
  }

  /** The panel of tests must be open. */
  async addTest(stdin: string, stdout: string): Promise<void> {
    await this.press("Add a test");
    const row = this.page.locator(".test").last();
    await row.getByLabel("Test input").fill(stdin);
    await row.getByLabel("Expected output").fill(stdout);
  }

  /** Sets an attribute, or with null removes it. */
  set(name: string, value: string | null, element = "c-mend"): Promise<void> {
    return this.page
      .locator(element)
      .evaluate(
        (host, [name, value]) => (value === null ? host.removeAttribute(name) : host.setAttribute(name, value)),
        [name, value] as const,
      );
  }

  /** What axe-core finds wrong with the page as it is now. */
  async audit(): Promise<string[]> {
    if (!(await this.page.evaluate("'axe' in self"))) await this.page.evaluate(axe.source);
    const { violations } = await this.page.evaluate<axe.AxeResults>(
      "axe.run({ preload: false, resultTypes: ['violations'] })",
    );
    return violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`));
  }

  /** Answers the requests that match with this text. */
  async serve(pattern: string, body: string | Buffer, contentType = "text/plain"): Promise<void> {
    await this.page.route(pattern, (route) => route.fulfill({ body, contentType }));
  }
}
