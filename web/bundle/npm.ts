// The npm package: the site, and the types of the element.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { makeSite, type Site } from "./site";

const README = `# cmend

The \`<c-mend>\` element finds and fixes the mistakes in a beginner's C program, in the browser.

Copy this folder, whole, among your site's static files: \`embed.js\` loads the others from beside itself, so do not bundle it.

\`\`\`html
<script type="module" src="/cmend/embed.js"></script>
<c-mend>int main(void) { return 0 }</c-mend>
\`\`\`

\`\`\`ts
import type { Answer } from "cmend";

const answer: Answer | undefined = await document.querySelector("c-mend")?.fix();
\`\`\`
`;

export async function makeNpmPackage(version: string): Promise<Site> {
  const files = await makeSite();
  const manifest = {
    name: "cmend",
    version,
    description: "A web component that finds and fixes the mistakes in a beginner's C program",
    license: "MIT",
    type: "module",
    main: "embed.js",
    types: "types/types.d.ts",
    exports: { ".": { types: "./types/types.d.ts", default: "./embed.js" }, "./package.json": "./package.json" },
  };
  files.set("package.json", Buffer.from(`${JSON.stringify(manifest, null, 2)}\n`));
  files.set("README.md", Buffer.from(README));
  files.set("LICENSE", readFileSync("LICENSE"));
  for (const [name, text] of declarations()) files.set(`types/${name}.d.ts`, Buffer.from(text));
  return files;
}

/** Those of web/types.ts and of what they import, by name. */
function declarations(): Map<string, string> {
  const folder = mkdtempSync(join(tmpdir(), "cmend-types-"));
  try {
    const flags = ["--noEmit", "false", "--declaration", "--emitDeclarationOnly", "--rootDir", ".", "--outDir", folder];
    execFileSync("npx", ["tsc", ...flags], { stdio: "inherit" });
    const found = new Map([["types", ""]]);
    // A map's loop also visits what is added to it on the way.
    for (const name of found.keys()) {
      const text = readFileSync(join(folder, "web", `${name}.d.ts`), "utf8").replace(/"\.\/([\w-]+)"/g, (_, other) => {
        if (!found.has(other)) found.set(other, "");
        return `"./${other}.js"`; // Node's rules of resolution want the ending
      });
      found.set(name, text);
    }
    return found;
  } finally {
    rmSync(folder, { recursive: true });
  }
}
