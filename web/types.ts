// The types of the npm package, where this is embed.d.ts. What it exports is promised.
import type { Answer } from "./answer";
import type { CMend } from "./element";

export type { Answer, Choice, Edit, Finding, Place } from "./answer";
export type { CMend };

declare global {
  interface HTMLElementTagNameMap {
    "c-mend": CMend;
  }
  interface GlobalEventHandlersEventMap {
    "cmend-result": CustomEvent<Answer>;
  }
}
