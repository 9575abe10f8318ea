// The USB kit: the page with classic scripts alone, which is all that file:// runs. web/kit-files.ts reads it.
import { makeSite, type Site } from "./site";

/** What needs a web server: installing, and the page for iframes. */
const SERVED_ONLY = /^(sw\.js|offline\.js|manifest\.json|icon-|frame\.)/;

export async function makeKit(): Promise<Site> {
  const site = await makeSite({
    format: "iife",
    inject: ["web/kit-files.ts"],
    define: { "import.meta.url": "scriptUrl" },
  });
  const page = String(site.get("index.html"))
    .replace(/ *<(?:script|link) [^>]*"\.\/([^"?]+)[^>]*>(?:<\/script>)?\n/g, (tag, name) =>
      SERVED_ONLY.test(name) ? "" : tag,
    )
    .replaceAll('<script type="module"', "<script defer");

  const kit: Site = new Map();
  for (const [name, data] of site) {
    if (SERVED_ONLY.test(name)) continue;
    if (name === "index.html") kit.set(name, Buffer.from(page));
    else if (name.endsWith(".txt") || page.includes(`"./${name}`)) kit.set(name, data);
    else {
      const content = name.endsWith(".json") ? String(data).trim() : `"${data.toString("base64")}"`;
      kit.set(`${name}.js`, Buffer.from(`cmendFile(${content});\n`));
    }
  }
  return kit;
}
