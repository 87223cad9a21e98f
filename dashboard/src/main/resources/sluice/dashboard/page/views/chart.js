import { useEffect, useRef } from "preact/hooks";
import uPlot from "uplot";
import { clock, duration } from "../format.js";
import { html } from "../html.js";

const HEIGHT = 190;
/** A shorter history is drawn at the right, and not stretched into the future. */
const LEAST_MILLIS = 60_000;
/** Whole numbers, so that no two marks of an axis read the same. */
const STEPS = Array.from({ length: 27 }, (_, index) => [1, 2, 5][index % 3] * 10 ** Math.floor(index / 3));
/** Lines differ by pattern as well as by colour. */
const DASHES = [[], [7, 4], [2, 3], [9, 3, 2, 3]];

/** A colour of the present theme. @param {string} name */
const colour = (name) => () => getComputedStyle(document.documentElement).getPropertyValue(name);

/** @param {number} lines @param {(value: number) => string} format @param {number} width @returns {uPlot.Options} */
function options(lines, format, width) {
  const axis = { stroke: colour("--muted"), font: "11px Inter, system-ui, sans-serif", ticks: { show: false } };
  return {
    width,
    height: HEIGHT,
    ms: 1,
    legend: { show: false },
    cursor: { y: false, drag: { x: false } },
    padding: [10, 24, 0, 0],
    scales: {
      x: { range: (_, first, last) => [Math.min(first, last - LEAST_MILLIS), last] },
      y: { range: (_, __, most) => [0, Math.max(format === duration ? 1000 : 4, most * 1.1)] },
    },
    axes: [
      { ...axis, size: 28, space: 90, grid: { show: false }, values: (_, times) => times.map(clock) },
      {
        ...axis,
        size: 48,
        incrs: STEPS,
        grid: { stroke: colour("--line"), width: 1 },
        values: (_, ticks) => ticks.map(format),
      },
    ],
    series: [
      {},
      ...DASHES.slice(0, lines).map((dash, index) => ({
        stroke: colour(`--series-${index}`),
        width: 2,
        dash: dash.map((length) => length * devicePixelRatio),
        points: { show: false },
      })),
    ],
  };
}

/**
 * Lines over time. The legend gives their latest values, or those under the pointer.
 * @param {{heading: string, unit: string, at: number[], lines: Line[], format: (value: number) => string}} props
 */
export function Chart({ heading, unit, at, lines, format }) {
  const figure = useRef(/** @type {HTMLElement | null} */ (null));
  const plot = useRef(/** @type {uPlot | null} */ (null));
  const size = lines.length;

  useEffect(() => {
    const frame = /** @type {HTMLElement} */ (figure.current?.querySelector(".plot"));
    /** @param {uPlot} chart */
    const showValues = (chart) =>
      figure.current?.querySelectorAll(".legend b").forEach((label, line) => {
        const value = chart.data[line + 1]?.[chart.cursor.idx ?? chart.data[0].length - 1];
        label.textContent = typeof value === "number" ? format(value) : "–";
      });
    const hooks = { setCursor: [showValues], setData: [showValues] };
    const chart = new uPlot({ ...options(size, format, frame.clientWidth), hooks }, [[]], frame);
    const resizes = new ResizeObserver(() => chart.setSize({ width: frame.clientWidth, height: HEIGHT }));
    const themes = new MutationObserver(() => chart.redraw());
    resizes.observe(frame);
    themes.observe(document.documentElement, { attributes: true });
    plot.current = chart;
    return () => {
      resizes.disconnect();
      themes.disconnect();
      chart.destroy();
    };
  }, [size, format]);
  useEffect(() => plot.current?.setData([at, ...lines.map((line) => line.values)]), [at, lines]);

  return html`<figure class="card chart" ref=${figure}>
    <figcaption><h2>${heading}</h2><span>${unit}</span></figcaption>
    <div class="plot" aria-hidden="true"></div>
    <ul class="legend">
      ${lines.map(
        ({ name }, index) =>
          html`<li>
            <svg viewBox="0 0 22 4" aria-hidden="true">
              <path d="M0 2h22" style=${{ stroke: `var(--series-${index})` }} stroke-dasharray=${DASHES[index].join()} />
            </svg>
            ${name}<b></b>
          </li>`,
      )}
    </ul>
  </figure>`;
}
