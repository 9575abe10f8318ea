// Writes dist/. Run it through make, which builds the Go parts first.
import { makeSite, writeSite } from "./bundle/site";

writeSite(await makeSite(), "dist");
