// embed.js. It exports nothing; loading it defines the element.
import { CMend } from "./element";

// A course site may include the script once for each exercise, under different addresses.
if (!customElements.get("c-mend")) customElements.define("c-mend", CMend);
