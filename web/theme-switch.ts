// Adds to a page's header the switch between light and dark, as a projector seldom wants what the laptop has.
import { button } from "./dom";
import { icon } from "./icons";

const KEY = "cmend:theme:1";
const system = matchMedia("(prefers-color-scheme: dark)");
const root = document.documentElement;
const toggle = button({ "aria-label": "Dark theme", title: "Light or dark" }, flip, icon("theme"));

/** Undefined while the page follows the system. */
let chosen: string | undefined;

const systemTheme = () => (system.matches ? "dark" : "light");

function show(): void {
  const theme = chosen ?? systemTheme();
  root.dataset.theme = theme;
  toggle.setAttribute("aria-pressed", String(theme === "dark"));
  document.querySelector("c-mend")?.setAttribute("theme", theme);
}

function flip(): void {
  const other = root.dataset.theme === "dark" ? "light" : "dark";
  chosen = other === systemTheme() ? undefined : other;
  show();
  try {
    if (chosen) localStorage.setItem(KEY, chosen);
    else localStorage.removeItem(KEY);
  } catch {
    // With storage blocked, the choice lasts for this visit.
  }
}

try {
  chosen = localStorage.getItem(KEY) ?? undefined;
} catch {
  // as above
}
system.addEventListener("change", show);
document.querySelector("header")?.append(toggle);
show();
