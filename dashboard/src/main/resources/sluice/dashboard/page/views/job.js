import { usePoll } from "../api.js";
import { OrderButton } from "../controls.js";
import { clock, duration, title } from "../format.js";
import { html } from "../html.js";
import { Badge, Dialog, Facts, Pending, Table } from "../parts.js";
import { change } from "../route.js";
import { Grid, GridLegend } from "./grid.js";

/** How long a job took, or how long it should still take. @param {Job} job @param {number} now */
export function finish(job, now) {
  if (job.ended_at !== null) return `took ${duration(job.ended_at - job.accepted_at)}`;
  return job.expected_at === null
    ? "–"
    : `in about ${duration(1000 * Math.max(1, Math.round((job.expected_at - now) / 1000)))}`;
}

/** @param {{attempt: Attempt, now: number}} props */
function AttemptRows({ attempt, now }) {
  const { started_at: start, times, error } = attempt;
  const stages = Object.entries(times ?? {}).map(
    ([stage, millis]) => `${title(stage.replace("_ms", ""))} ${duration(millis)}`,
  );
  return html`<tr>
      <td>${attempt.partition} <span class="hint">try ${attempt.number + 1}</span></td>
      <td><${Badge} state=${attempt.outcome ?? attempt.stage ?? "running"} /></td>
      <td>${attempt.gpu}<br /><span class="hint">${attempt.synth}</span></td>
      <td class="num">${start ? clock(start) : "–"}</td>
      <td class="num">${start ? duration((attempt.ended_at ?? now) - start) : "–"}</td>
    </tr>
    ${
      (error || times) &&
      html`<tr class="note"><td></td><td colspan="4" class=${error ? "problem" : "hint"}>${error || stages.join(" · ")}</td></tr>`
    }`;
}

/** @param {{detail: JobDetail, now: number}} props */
function Inside({ detail: { job, faulty_sectors: sectors, attempts }, now }) {
  const facts = [
    ["State", html`<${Badge} state=${job.state} />`],
    ["Proof", `${title(job.kind)} ${job.circuit && `(${job.circuit})`}`],
    ["Miner", `f0${job.miner}`],
    ["Sector", job.sector],
    ["Gateway", job.gateway],
    ["Accepted", clock(job.accepted_at)],
    [
      job.ended_at ? "Ended" : "Expected finish",
      `${job.ended_at ? `${clock(job.ended_at)}, ` : ""}${finish(job, now)}`,
    ],
  ];
  return html`<p class="hint"><code>${job.id}</code></p>
    ${
      job.state === "failed" &&
      html`<div class="notice bad">
      <i aria-hidden="true">✕</i>
      <div>
        ${sectors.length > 0 && html`<p class="sectors"><strong>Faulty sectors:</strong> ${sectors.join(", ")}</p>`}
        <p>${job.error}</p>
        <p><strong>Remedy:</strong> ${job.remedy}</p>
      </div>
    </div>`
    }
    <${Facts} facts=${facts} />
    ${job.ended_at === null && html`<${OrderButton} order=${{ verb: "cancel", target: job.id, label: "this job" }} />`}
    <h3>Partitions</h3>
    <${Grid} partitions=${job.partitions} />
    <${GridLegend} />
    <h3>Attempts</h3>
    ${
      attempts.length === 0
        ? html`<p class="hint">No prover has had it.</p>`
        : html`<${Table} kind="attempts" columns=${["Partition", "Outcome", "Device and synthesis", "#Started", "#Time"]}>
          ${attempts.map((attempt) => html`<${AttemptRows} attempt=${attempt} now=${now} />`)}
        <//>`
    }`;
}

/** @param {{id: string, now: number}} props */
export function JobSheet({ id, now }) {
  /** @type {{data?: JobDetail, error?: Error}} */
  const { data, error } = usePoll(`jobs/${encodeURIComponent(id)}`);
  return html`<${Dialog} kind="sheet" heading=${data?.job.request_id || "Job"} onClose=${() => change({ job: "" })}>
    ${data ? html`<${Inside} detail=${data} now=${now} />` : html`<${Pending} error=${error} />`}
  <//>`;
}
