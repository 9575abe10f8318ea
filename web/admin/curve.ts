// A job's loss, step by step.
import uPlot from "uplot";
import { h } from "../dom";
import { number } from "./parts";
import type { Point } from "./state";

const colour = (name: string) => () => getComputedStyle(document.documentElement).getPropertyValue(name);

/** Whole steps only, at 1, 2 and 5 times a power of ten. */
const STEP_TICKS = [1, 10, 100, 1e3, 1e4, 1e5, 1e6].flatMap((power) => [power, 2 * power, 5 * power]);

export class Curve {
  readonly element = h("div", { class: "curve", role: "img" });
  #plot: uPlot | undefined;
  #points: Point[] = [];
  readonly #resizing = new ResizeObserver(() => this.#resize());
  /** A canvas does not follow the theme by itself. */
  readonly #theming = new MutationObserver(() => this.#plot?.redraw(false));

  constructor() {
    this.#resizing.observe(this.element);
    this.#theming.observe(document.documentElement, { attributeFilter: ["data-theme"] });
  }

  show(points: Point[]): void {
    const [first, last] = [points[0], points.at(-1)];
    this.element.hidden = !last;
    if (!first || !last || (points.length === this.#points.length && last.step === this.#points.at(-1)?.step)) return;
    this.#points = points;
    const at = ({ loss, step }: Point) => `${loss.toFixed(3)} at step ${number(step)}`;
    this.element.setAttribute("aria-label", `Loss curve, from ${at(first)} to ${at(last)}`);
    this.#plot?.setData(this.#data());
  }

  #data(): uPlot.AlignedData {
    return [this.#points.map((point) => point.step), this.#points.map((point) => point.loss)];
  }

  /** The plot is made once it has room, so a job that is folded away costs nothing. */
  #resize(): void {
    const size = { width: this.element.clientWidth, height: this.element.clientHeight };
    if (size.width === 0) return;
    if (this.#plot) this.#plot.setSize(size);
    else this.#plot = new uPlot({ ...size, ...this.#options() }, this.#data(), this.element);
  }

  #options(): Omit<uPlot.Options, "width" | "height"> {
    const { fontSize, fontFamily } = getComputedStyle(this.element);
    const em = Math.round(Number.parseFloat(fontSize));
    const font = `${em}px ${fontFamily}`;
    const axis: uPlot.Axis = {
      font,
      labelFont: font,
      labelSize: 1.5 * em,
      stroke: colour("--muted"),
      ticks: { show: false },
    };
    return {
      legend: { show: false },
      cursor: { show: false },
      scales: {
        // The whole job's width from the start, so that the curve also shows how far it has come.
        x: { time: false, range: () => [0, this.#points.at(-1)?.steps ?? 1] },
        y: { range: (_, __, most) => [0, 1.1 * most || 1] },
      },
      axes: [
        { ...axis, label: "Step", size: 1.8 * em, space: 5 * em, incrs: STEP_TICKS, grid: { show: false } },
        { ...axis, label: "Loss", size: 3.4 * em, space: 2.5 * em, grid: { stroke: colour("--line"), width: 1 } },
      ],
      series: [{}, { stroke: colour("--accent"), width: 2, points: { show: (plot) => plot.data[0].length === 1 } }],
    };
  }
}
