// Line drawings on a grid of 20 by 20. They stand beside words, so screen readers skip them.
import { svg } from "./dom";

const RING = "M10 2.5a7.5 7.5 0 1 0 0 15 7.5 7.5 0 0 0 0-15";

const PATHS = {
  undo: "M7 4 3.5 7.5 7 11M3.5 7.5H12a4.25 4.25 0 0 1 0 8.5H8",
  open: "M2.5 15.5v-11h5l2 2h6v2.5M2.5 15.5 5 9h13l-2.5 6.5z",
  copy: "M7.5 7.5h9v9h-9zM4.5 12.5h-1v-9h9v1",
  download: "M10 3v9.5M6 9l4 4 4-4M3.5 16.5h13",
  share: "m8 12 4-4M9 5.5l1.2-1.2a3.9 3.9 0 0 1 5.5 5.5L14.5 11M11 14.5l-1.2 1.2a3.9 3.9 0 0 1-5.5-5.5L5.5 9",
  restart: "M16.5 3.5v4h-4M16.3 7.5a6.7 6.7 0 1 0 .1 4.7",
  close: "m5.5 5.5 9 9m0-9-9 9",
  fold: "m5.5 12.5 4.5-5 4.5 5",
  down: "M10 4v12M5 11l5 5 5-5",
  run: "M6 4v12l10-6z",
  lock: "M4.5 9h11v8h-11zM7 9V6a3 3 0 0 1 6 0v3",
  server: "M3.5 3.5h13v5h-13zM3.5 11.5h13v5h-13zM6.5 6h.1M6.5 14h.1",
  kept: "M2.5 4h15v3.5h-15zM4 7.5V16h12V7.5M8 11h4",
  theme: `${RING}M10 2.5v15M10 6.5l3-3M10 10.5l5.3-5.3M10 14.5l7-7`,
  idle: `${RING}M10 9.5v4M10 6.5v.1`,
  busy: "M10 2.5a7.5 7.5 0 1 1-7.5 7.5",
  good: `${RING}M6.5 10.2 9 12.7l4.5-5.2`,
  found: `${RING}M10 6v4.5M10 13.5v.1`,
  bad: `${RING}M7.3 7.3l5.4 5.4m0-5.4-5.4 5.4`,
};

export type Icon = keyof typeof PATHS;

export function icon(name: Icon): SVGElement {
  return svg("svg", { class: "icon", viewBox: "0 0 20 20", "aria-hidden": "true" }, svg("path", { d: PATHS[name] }));
}
