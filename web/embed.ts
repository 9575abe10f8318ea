// embed.js. It exports nothing; loading it defines the element.
import { h } from "./dom";
import { CMend } from "./element";

/** Says why there is no editor, above the code that it would have held. */
class TooOld extends HTMLElement {
  constructor() {
    super();
    const why = "This browser is too old for cmend; use Chrome 111, Firefox 121, Safari 16.4 or later.";
    this.attachShadow({ mode: "open" }).append(h("p", { role: "alert" }, why), h("pre", {}, h("slot", {})));
  }
}

const able = "attachInternals" in HTMLElement.prototype && "adoptedStyleSheets" in Document.prototype;

// A course site may include the script once for each exercise, under different addresses.
if (!customElements.get("c-mend")) customElements.define("c-mend", able ? CMend : TooOld);
