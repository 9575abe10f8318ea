// Bundled into the scripts of a test's site, where it hands the test embed.js's own pack and build.
import * as pack from "../pack";
import * as store from "../pack-store";
import { build } from "./build-id";

const exposed = { ...pack, ...store, build };
export type Exposed = typeof exposed;

if (import.meta.url.includes("/embed.js")) Object.assign(window, { exposed });
