// Usage: release.ts VERSION FOLDER. Writes the USB kit and the npm package there, for scripts/package.sh to pack.
import { join } from "node:path";
import { makeKit } from "./kit";
import { makeNpmPackage } from "./npm";
import { writeSite } from "./site";

const [version, folder] = process.argv.slice(2);
if (!version || !folder) throw new Error("Give the version and a folder.");

writeSite(await makeKit(), join(folder, "usb", `cmend-${version}-usb`));
writeSite(await makeNpmPackage(version), join(folder, "npm"));
