import { duration, percent } from "../format.js";
import { html } from "../html.js";

const WIDTH = 1000;
const HEIGHT = 12;
/** Each phase has a height of its own as well as a colour. */
const PHASES = [
  { id: "load", name: "Loading parameters", height: 3 },
  { id: "upload", name: "Upload", height: 5 },
  { id: "rows", name: "Rows", height: 7 },
  { id: "transforms", name: "Transforms", height: 8.5 },
  { id: "quotient_sum", name: "Quotient sum", height: 10 },
  { id: "witness_sums", name: "Witness sums", height: 12 },
];

/** One path for each phase, so that thousands of spans cost six elements. @param {{lane: Lane, from: number, period: number}} props */
function Track({ lane, from, period }) {
  const scale = WIDTH / period;
  return html`<svg class="track" viewBox="0 0 ${WIDTH} ${HEIGHT}" preserveAspectRatio="none" aria-hidden="true">
    ${lane.known_since > from && html`<path class="phase unknown" d="M0 0h${(lane.known_since - from) * scale}v${HEIGHT}H0z" />`}
    ${lane.known_until !== null && html`<path class="phase unknown" d="M${WIDTH} 0H${(lane.known_until - from) * scale}v${HEIGHT}H${WIDTH}z" />`}
    ${PHASES.map(({ id, name, height }) => {
      const spans = lane.spans.filter((span) => span.phase === id);
      const outline = spans.map(({ start, millis }) => {
        const width = Math.max(0.4, millis * scale).toFixed(1);
        return `M${((start - from) * scale).toFixed(1)} ${HEIGHT}v-${height}h${width}v${height}z`;
      });
      const total = spans.reduce((sum, span) => sum + span.millis, 0);
      return html`<path class="phase ${id}" d=${outline.join("")}><title>${name}: ${duration(total)}</title></path>`;
    })}
    ${
      lane.working_since !== null &&
      html`<path class="phase open" d="M${(lane.working_since - from) * scale} 0H${WIDTH}v${HEIGHT}H${(lane.working_since - from) * scale}z" />`
    }
  </svg>`;
}

/** @param {{lanes: Lane[], now: number, period: number}} props */
export function Timeline({ lanes, now, period }) {
  return html`<section class="card timeline">
    <header>
      <h2>Device timeline</h2>
      <ul class="legend">
        ${PHASES.map(
          ({ id, name, height }) =>
            html`<li><i class="phase ${id}" style=${{ height: `${height + 2}px` }}></i>${name}</li>`,
        )}
        <li><i class="phase open" style=${{ height: `${HEIGHT + 2}px` }}></i>Under way</li>
        ${lanes.some((lane) => lane.known_since > now - period || lane.known_until !== null) && html`<li><i class="phase unknown" style=${{ height: `${HEIGHT + 2}px` }}></i>No data</li>`}
      </ul>
    </header>
    ${lanes.map(
      (lane) =>
        html`<div class="lane" key=${lane.device}>
          <span>${lane.device}</span><${Track} lane=${lane} from=${now - period} period=${period} />
          <b>${lane.known_until === null ? html`${percent(lane.busy)} <small>busy</small>` : html`<small>silent</small>`}</b>
        </div>`,
    )}
    <div class="lane axis" aria-hidden="true">
      <span></span>
      <div>${[3, 2, 1].map((thirds) => html`<span>−${duration((period * thirds) / 3)}</span>`)}<span>now</span></div>
    </div>
  </section>`;
}
