import { usePoll } from "../api.js";
import { OrderButton } from "../controls.js";
import { duration, moment, title } from "../format.js";
import { html } from "../html.js";
import { Badge, Current, Dialog, Facts, Pending, Table } from "../parts.js";
import { closeSheet } from "../route.js";
import { Grid, GridLegend } from "./grid.js";

/** How long a job took, or how long it should still take. @param {Job} job @param {number} now */
export function finish(job, now) {
  if (job.ended_at !== null) return `took ${duration(job.ended_at - job.accepted_at)}`;
  return job.expected_at === null
    ? job.waiting_for
      ? "unknown"
      : "–"
    : `in about ${duration(1000 * Math.max(1, Math.round((job.expected_at - now) / 1000)))}`;
}

/** A job that has begun, and has nothing under way, is not running. @param {Job} job */
export const stateOf = (job) => (job.state === "running" && job.waiting_for ? "waiting" : job.state);

/** @param {{attempt: Attempt, now: number, lost: boolean}} props */
function AttemptRows({ attempt, now, lost }) {
  const { started_at: start, times, error } = attempt;
  const end = attempt.ended_at ?? (lost ? null : now);
  const { queue_ms: queued, ...during } = times ?? {};
  const stages = Object.entries(during).map(
    ([stage, millis]) => `${title(stage.replace("_ms", ""))} ${duration(millis)}`,
  );
  const rest =
    start && attempt.ended_at ? attempt.ended_at - start - Object.values(during).reduce((sum, one) => sum + one, 0) : 0;
  if (rest > 0) stages.push(`Waiting between stages ${duration(rest)}`);
  if (rest < 0) stages.push(`less ${duration(-rest)} of overlap`);
  stages.push(`after ${duration(queued)} in the queue`);
  return html`<tr>
      <td>${attempt.partition} <span class="hint">try ${attempt.number + 1}</span></td>
      <td><${Badge} state=${attempt.outcome ?? (lost ? "unknown" : (attempt.stage ?? "running"))} /></td>
      <td>${attempt.gpu}<br /><span class="hint">${attempt.synth}</span></td>
      <td class="num">${start ? moment(start) : "–"}</td>
      <td class="num">${start && end ? duration(end - start) : "–"}</td>
    </tr>
    ${
      (error || times) &&
      html`<tr class="note"><td></td><td colspan="4" class=${error ? "problem" : "hint"}>${error || stages.join(" · ")}</td></tr>`
    }`;
}

/** @param {{detail: JobDetail, now: number, stale: boolean}} props */
function Inside({ detail: { job, faulty_sectors: sectors, attempts }, now, stale }) {
  const lost = stale && job.ended_at === null;
  const facts = [
    ["Waiting because", !lost && job.waiting_for && html`<span class="reason">${job.waiting_for}</span>`],
    ["State", html`<${Badge} state=${lost ? "unknown" : stateOf(job)} />`],
    ["Proof", `${title(job.kind)} ${job.circuit && `(${job.circuit})`}`],
    ["Miner", `f0${job.miner}`],
    ["Sector", job.sector],
    ["Gateway", job.gateway],
    ["Accepted", moment(job.accepted_at)],
    [
      job.ended_at ? "Ended" : "Expected finish",
      `${job.ended_at ? `${moment(job.ended_at)}, ` : ""}${lost ? "unknown" : finish(job, now)}`,
    ],
  ];
  return html`<p class="hint"><code>${job.id}</code></p>
    ${
      job.state === "failed" &&
      html`<div class="notice bad">
      <i aria-hidden="true">✕</i>
      <div>
        ${sectors.length > 0 && html`<p class="sectors"><strong>Faulty sector numbers:</strong> ${sectors.join(", ")}</p>`}
        <p>${job.error}</p>
        <p><strong>Remedy:</strong> ${job.remedy}</p>
      </div>
    </div>`
    }
    <${Facts} facts=${facts} />
    ${job.ended_at === null && !lost && html`<${OrderButton} order=${{ verb: "cancel", target: job.id, label: `job ${job.request_id || job.id}` }} />`}
    <h3>Partitions</h3>
    <${Grid} partitions=${job.partitions} />
    <${GridLegend} />
    <h3>Attempts</h3>
    ${
      attempts.length === 0
        ? html`<p class="hint">${job.state === "completed" ? "None was kept." : "No prover has had it."}</p>`
        : html`<${Table} kind="attempts" columns=${["Partition", "Outcome", "Device and synthesis", "#Started", "#Time"]}>
          ${attempts.map((attempt) => html`<${AttemptRows} attempt=${attempt} now=${now} lost=${lost || job.ended_at !== null} />`)}
        <//>`
    }`;
}

/** @param {{id: string, now: number}} props */
export function JobSheet({ id, now }) {
  /** @type {{data?: JobDetail, error?: Error}} */
  const { data, error } = usePoll(`jobs/${encodeURIComponent(id)}`);
  return html`<${Dialog} kind="sheet" heading=${data?.job.request_id || "Job"} onClose=${() => closeSheet({ job: "" })}>
    ${data ? html`<${Current} lost=${error?.message}><${Inside} detail=${data} now=${now} stale=${Boolean(error)} /><//>` : html`<${Pending} error=${error} />`}
  <//>`;
}
