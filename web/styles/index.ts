import cards from "./cards.css";
import controls from "./controls.css";
import drawer from "./drawer.css";
import frame from "./frame.css";
import margin from "./margin.css";
import notices from "./notices.css";
import palette from "./palette.css";
import report from "./report.css";

let sheet: CSSStyleSheet | undefined;

/** One sheet for all elements. A content security policy allows a constructed one where it forbids <style>. */
export function styleSheet(): CSSStyleSheet {
  if (sheet) return sheet;
  sheet = new CSSStyleSheet();
  sheet.replaceSync([frame, palette, controls, notices, report, margin, cards, drawer].join(""));
  return sheet;
}
