// page.js: what the main page has around its element.
import "./theme-switch";

const assignment = new URLSearchParams(location.search).get("assignment");
if (assignment) document.querySelector("c-mend")?.setAttribute("assignment", assignment);
