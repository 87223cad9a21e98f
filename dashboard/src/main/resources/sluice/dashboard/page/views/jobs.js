import { query, usePoll } from "../api.js";
import { moment, count, title } from "../format.js";
import { html } from "../html.js";
import { Badge, Choice, Empty, Pending, Search, Table } from "../parts.js";
import { change, linkWith } from "../route.js";
import { Grid, GridLegend } from "./grid.js";
import { JobSheet, finish, stateOf } from "./job.js";

const PAGE = 40;
const COLUMNS = ["Request", "Proof", "Miner", "State", "Partitions", "#Accepted", "#Finish"];

/** @param {string} any @param {string[]} words */
const options = (any, words) => [["", any], ...words.map((word) => [word, title(word)])];
const KINDS = options("Every kind", ["porep", "snap", "wpost", "winning"]);
const STATES = options("Every state", ["checking", "queued", "running", "completed", "failed", "cancelled"]);

/** @param {{job: Job, now: number}} props */
function Row({ job, now }) {
  return html`<tr class=${job.state === "failed" ? "failed" : ""} data-job=${job.id}>
    <th scope="row" class="id"><a href=${linkWith({ job: job.id })}>${job.request_id || job.id}</a></th>
    <td>${title(job.kind)} <span class="hint">${job.circuit.split("-")[1]}</span></td>
    <td>f0${job.miner}</td>
    <td><${Badge} state=${stateOf(job)} />${job.waiting_for && html`<p class="hint why">${job.waiting_for}</p>`}</td>
    <td><${Grid} partitions=${job.partitions} /></td>
    <td class="num">${moment(job.accepted_at)}</td>
    <td class="num">${finish(job, now)}</td>
  </tr>`;
}

/** @param {{list: JobList, filtered: boolean, life: string}} props */
function Listing({ list, filtered, life }) {
  if (list.jobs.length > 0) {
    return html`<section class="card listing">
      <${Table} kind="jobs" columns=${COLUMNS}>
        ${list.jobs.map((job) => html`<${Row} key=${job.id} job=${job} now=${list.at} />`)}
      <//>
      <${GridLegend} />
    </section>`;
  }
  if (list.silent_gateways.length > 0) return null;
  if (list.gateways === 0)
    return html`<${Empty} heading="No gateway has reported">Jobs are kept by gateways, so none can be listed.<//>`;
  if (life === "starting" || life === "cut_off") {
    return html`<${Empty} heading="No job is known here">This node may not have heard from every gateway.<//>`;
  }
  return filtered
    ? html`<${Empty} heading="No job matches">Try fewer filters.<//>`
    : html`<${Empty} heading="No jobs yet">Point Curio at a gateway, or send one with <code>sluice bench single</code>.<//>`;
}

/** @param {{params: Params, summary: Summary}} props */
export function JobsView({ params, summary }) {
  const { q, miner, kind, state, before, job } = params;
  /** @type {{data?: JobList, error?: ApiError}} */
  const { data: list, error } = usePoll(`jobs${query({ q, miner, kind, state, before, limit: PAGE })}`);
  return html`<div class="toolbar">
      <${Search} name="q" label="Id, miner, sector, device or error" params=${params} />
      <${Search} name="miner" label="Miner" params=${params} />
      <${Choice} name="kind" label="Kind" options=${KINDS} params=${params} />
      <${Choice} name="state" label="State" options=${STATES} params=${params} />
      ${
        list &&
        html`<span class="pager">
        ${count(list.total, "job")}
        ${
          (before || list.next) &&
          html`<button class="plain" disabled=${!before} onClick=${() => change({ before: "" })}>Newest</button>
          <button class="plain" disabled=${!list.next} onClick=${() => location.assign(linkWith({ before: list.next ?? "" }))}>
            Older
          </button>`
        }
      </span>`
      }
    </div>
    ${
      Boolean(list?.silent_gateways.length) &&
      html`<p class="problem">The jobs of ${list?.silent_gateways.join(", ")} are missing: no answer.</p>`
    }
    ${list ? html`<${Listing} list=${list} life=${summary.life} filtered=${Boolean(q || miner || kind || state || before)} />` : html`<${Pending} error=${error} />`}
    ${job && html`<${JobSheet} key=${job} id=${job} now=${summary.at} />`}`;
}
