import { useContext } from "preact/hooks";
import { usePoll } from "../api.js";
import { Orders } from "../controls.js";
import { duration, moment, number, title } from "../format.js";
import { html } from "../html.js";
import { Empty, Pending, Table } from "../parts.js";

const ROUTES = ["upstream", "mirror", "fallback", "local"];
const KINDS = ["Proof", "Route", "#Requests", "#Copies dropped", "#Fell back", "#Disagreements"];
const PROVERS = ["Proof", "Prover", "#Proved", "#Verified", "#Invalid", "#Failed", "#Mean", "#Longest"];
const DISAGREEMENTS = ["Request", "Proof", "Miner", "Sluice", "Upstream", "#When"];

/** @param {number[]} values */
const numbers = (values) => values.map((value) => html`<td class="num">${number(value)}</td>`);

/** @param {{gateway: string, kind: string, rules: RouteRule[]}} props */
function RouteChoice({ gateway, kind, rules }) {
  const propose = useContext(Orders);
  const own = rules.filter((rule) => rule.kind === kind);
  const usual = own.find((rule) => !rule.miner)?.route ?? "";
  /** It shows the route in force until the gateway reports another. @param {{currentTarget: HTMLSelectElement}} event */
  function choose({ currentTarget: field }) {
    const label = `${title(kind)} to ${field.value} on ${gateway}`;
    propose({ verb: "route", target: gateway, routes: `${kind}=${field.value}`, label });
    field.value = usual;
  }
  return html`<select aria-label="Route of ${title(kind)}" value=${usual} onChange=${choose}>
      ${ROUTES.map((route) => html`<option value=${route}>${title(route)}</option>`)}
    </select>
    ${own.filter((rule) => rule.miner).map((rule) => html`<p class="hint">${rule.miner}: ${rule.route}</p>`)}`;
}

/** @param {{kind: string, prover: string, tally: ProverTally}} props */
function TallyRow({ kind, prover, tally }) {
  return html`<tr>
    <th scope="row">${title(kind)}</th>
    <td>${prover}</td>
    ${numbers([tally.proved, tally.verified, tally.invalid, tally.failed])}
    ${[tally.mean_millis, tally.max_millis].map((millis) => html`<td class="num">${tally.proved ? duration(millis) : "–"}</td>`)}
  </tr>`;
}

/** @param {{outcome: Outcome}} props */
function OutcomeCell({ outcome }) {
  if (outcome.verdict === "none") return html`<td>No result</td>`;
  return html`<td>
    ${title(outcome.verdict)} after ${duration(outcome.millis)}${outcome.reason && html`<p class="hint">${outcome.reason}</p>`}
  </td>`;
}

/** @param {{comparison: Comparison}} props */
function Disagreements({ comparison }) {
  const listed = comparison.disagreements;
  const unlisted = comparison.kinds.reduce((sum, kind) => sum + kind.disagreements, 0) - listed.length;
  if (listed.length === 0) return html`<p class="hint">No disagreement so far.</p>`;
  return html`<${Table} kind="stacked wrapped disagreements" columns=${DISAGREEMENTS}>
      ${listed.map(
        (one) =>
          html`<tr>
            <th scope="row">${one.request_id}</th>
            <td>${title(one.kind)} <span class="hint">${one.route}</span></td>
            <td>${one.miner}</td>
            <${OutcomeCell} outcome=${one.sluice} />
            <${OutcomeCell} outcome=${one.upstream} />
            <td class="num">${moment(one.at)}</td>
          </tr>`,
      )}
    <//>
    ${unlisted > 0 && html`<p class="hint">${number(unlisted)} earlier ones are in the gateway's log.</p>`}`;
}

/** @param {{gateway: ComparedGateway}} props */
function Gateway({ gateway: { name, answering, comparison } }) {
  const used = comparison.kinds.filter((row) => row.requests > 0);
  return html`<section class="card tables compare ${answering ? "" : "stale"}">
    <h2>${name}, in front of ${comparison.upstream} <span class="hint">since ${moment(comparison.since)}</span></h2>
    ${!answering && html`<p class="problem">This gateway does not answer. These are its last figures.</p>`}
    ${comparison.fault && html`<p class="problem">The upstream does not answer: ${comparison.fault}</p>`}
    <${Table} kind="stacked" columns=${KINDS}>
      ${comparison.kinds.map(
        (row) =>
          html`<tr key=${row.kind}>
            <th scope="row">${title(row.kind)}</th>
            <td><${RouteChoice} gateway=${name} kind=${row.kind} rules=${comparison.routes.rules} /></td>
            ${numbers([row.requests, row.dropped, row.fell_back, row.disagreements])}
          </tr>`,
      )}
    <//>
    ${
      used.length > 0 &&
      html`<${Table} kind="stacked" columns=${PROVERS}>
      ${used.map(
        (row) =>
          html`<${TallyRow} kind=${row.kind} prover="Sluice" tally=${row.sluice} />
            <${TallyRow} kind=${row.kind} prover="Upstream" tally=${row.upstream} />`,
      )}
    <//>`
    }
    <${Disagreements} comparison=${comparison} />
  </section>`;
}

export function CompareView() {
  /** @type {{data?: {gateways: ComparedGateway[]}, error?: Error}} */
  const { data, error } = usePoll("compare");
  if (!data) return html`<${Pending} error=${error} />`;
  return data.gateways.length === 0
    ? html`<${Empty} heading="No upstream">Start a gateway with <code>--upstream</code> to run it beside cuzk.<//>`
    : data.gateways.map((gateway) => html`<${Gateway} key=${gateway.name} gateway=${gateway} />`);
}
