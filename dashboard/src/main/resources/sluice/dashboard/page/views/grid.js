import { title } from "../format.js";
import { html } from "../html.js";

/** @type {Record<string, string>} */
const SIGNS = {
  pending: "",
  synthesizing: "S",
  ready: "R",
  proving: "P",
  finalizing: "F",
  done: "✓",
  failed: "✕",
  cancelled: "–",
};

/** A cell for each partition of a job. @param {{partitions: string[]}} props */
export function Grid({ partitions }) {
  const label = Object.keys(SIGNS)
    .filter((state) => partitions.includes(state))
    .map((state) => `${partitions.filter((other) => other === state).length} ${state}`)
    .join(", ");
  return html`<span class="cells" role="img" aria-label=${label || "no partitions"}>
    ${partitions.map((state, index) => html`<i class="cell ${state}" title="${index}: ${state}">${SIGNS[state]}</i>`)}
  </span>`;
}

export function GridLegend() {
  return html`<ul class="legend" aria-label="Partition states">
    ${Object.entries(SIGNS).map(([state, sign]) => html`<li><i class="cell ${state}">${sign}</i>${title(state)}</li>`)}
  </ul>`;
}
