// The admin page. It is made apart from the site, so no student's browser, kit or package ever holds it.
import { readFileSync } from "node:fs";
import { bundle, type Site } from "./site";

export async function makeAdmin(): Promise<Site> {
  return new Map([
    ["admin.html", readFileSync("web/admin/admin.html")],
    ["admin.js", await bundle("web/admin/admin.ts", { format: "esm" })],
    ["admin.css", await bundle("web/admin/admin.css", {})],
  ]);
}
