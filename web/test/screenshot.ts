// Retakes docs/page.png from bin/cmend: make && npm run screenshot
import { launch, Tab } from "./browser";
import { cmendServe } from "./servers";

const browser = await launch();
const server = await cmendServe();
try {
  const tab = await Tab.open(browser, { viewport: { width: 1100, height: 720 } });
  await tab.page.goto(server.url);
  await tab.fix();
  await tab.page.screenshot({ path: "docs/page.png" });
} finally {
  await browser.close();
  await server.stop();
}
