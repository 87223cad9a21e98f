import { NodeOrders } from "../controls.js";
import { bytes, moment, count, duration, silent, title } from "../format.js";
import { html } from "../html.js";
import { Badge } from "../parts.js";

/** @param {{names: string[]}} props of the members that have sent no report, and so have no card */
export function Unheard({ names }) {
  return names.length > 0 && html`<p class="problem">No report has come from ${names.join(", ")}.</p>`;
}

/**
 * A card for one node, with its state and its controls.
 * @param {{node: ClusterNode, children: Children}} props
 */
export function NodeCard({ node, children }) {
  const modes = new Set(node.workers.map((worker) => worker.mode));
  const notes = [
    node.roles.map(title).join(", "),
    `pid ${node.pid}`,
    `${bytes(node.memory.resident_bytes)} resident`,
    node.restarts > 0 && count(node.restarts, "restart"),
    silent(node.state) && `silent for ${duration(node.silent_millis)}; showing its last report`,
  ];
  return html`<section class="card node ${silent(node.state) ? "silent" : ""}" data-node=${node.name}>
    <header>
      <h2>${node.name}</h2>
      <${Badge} state=${node.state} />
      ${[...modes].filter((mode) => !["serving", "lost", node.state].includes(mode)).map((mode) => html`<${Badge} state=${mode} />`)}
      <span class="hint">${notes.filter((note) => note).join(" · ")}</span>
      <span class="orders"><${NodeOrders} node=${node} /></span>
      ${
        node.last_failure &&
        html`<p class="problem">Last failure, at ${moment(node.last_failure.at)}: ${node.last_failure.reason}.</p>`
      }
    </header>
    ${children}
  </section>`;
}
