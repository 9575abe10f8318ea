// What the suites of this folder share, as each start of clang or Chromium costs seconds.
import { after } from "node:test";
import { launch } from "../browser";
import { cmendServe, courseSite, staticHost } from "../servers";

/** A site that the server allows, one that it does not, and a static host of dist/. */
export const [site, stranger, files] = await Promise.all([courseSite(), courseSite(), staticHost()]);

/** In the browser, laptop.test is another name for the loopback address. */
export const [browser, server] = await Promise.all([
  launch("--host-resolver-rules=MAP laptop.test 127.0.0.1", "--no-proxy-server"),
  cmendServe("--classroom", "--allow-origin", site.url),
]);

after(() => Promise.all([browser.close(), ...[server, site, stranger, files].map((host) => host.stop())]));
