// Writes dist/. Run it through make, which builds the Go parts first.
import { makeAdmin } from "./bundle/admin";
import { makeSite, writeSite } from "./bundle/site";

writeSite(new Map([...(await makeSite()), ...(await makeAdmin())]), "dist");
