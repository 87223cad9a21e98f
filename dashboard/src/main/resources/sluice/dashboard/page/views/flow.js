import { useMemo } from "preact/hooks";
import { usePoll } from "../api.js";
import { count, duration, number, percent, title } from "../format.js";
import { html } from "../html.js";
import { Bar, Credits, Pending } from "../parts.js";
import { Chart } from "./chart.js";

/** @type {Record<string, {does: string, unit: string, credits?: string}>} */
const STAGES = {
  intake: { does: "Checks and queues", unit: "thread" },
  synthesis: { does: "Computes witnesses", unit: "thread", credits: "Synthesis credits" },
  proving: { does: "Transforms and sums", unit: "device", credits: "Device slots" },
  finalizing: { does: "Blinds and verifies", unit: "thread", credits: "Finalizer credits" },
};
/** @type {Record<string, string>} */
const OCCUPATIONS = {
  proving: "proving",
  loading: "loading parameters",
  synthesis: "waiting for synthesis",
  transfer: "waiting for the network",
  finalizing: "waiting for finalizing",
  gateway_credits: "waiting for gateway credits",
  intake: "waiting for intake",
  placement: "passed over",
  demand: "without work",
};
const SHARES = /** @type {const} */ (["busy", "blocked", "idle"]);

/** @param {{flow: Flow}} props */
function Verdict({ flow }) {
  const { cause, sentence } = flow.bottleneck;
  const down = cause.startsWith("no_");
  const colon = sentence.indexOf(":") + 1;
  return html`<section class="verdict ${down ? "bad" : ""}" aria-label="Bottleneck">
    <p id="bottleneck"><strong>${sentence.slice(0, colon)}</strong>${sentence.slice(colon)}</p>
    ${
      flow.device_time.length > 0 &&
      !down &&
      html`<p class="hint">
      Devices over the last ${flow.seconds} s:${" "}
      ${flow.device_time.map(({ cause, share }) => `${percent(share)} ${OCCUPATIONS[cause]}`).join(" · ")}
    </p>`
    }
  </section>`;
}

/** A stage with nothing in service has no shares: it is not idle. @param {{load: Load}} props */
function Use({ load }) {
  if (load.capacity === 0) return html`<p class="figure">– <small>none in service</small></p>`;
  return html`<p class="figure">${percent(load.busy)} <small>busy</small></p>
    <${Bar} parts=${SHARES.map((kind) => [kind, load[kind]])} />
    <ul class="legend">
      ${SHARES.slice(1).map((kind) => html`<li><i class="fill ${kind}"></i>${title(kind)}<b>${percent(load[kind])}</b></li>`)}
    </ul>`;
}

/** What is wrong with a stage, if anything. @param {Load} load @param {Flow["bottleneck"]} bottleneck */
function flagOf(load, { cause, stage }) {
  if (load.capacity === 0) return cause === "starting" ? "Starting" : "Down";
  return load.stage !== stage ? "" : cause === "no_coordinator" ? "No Coordinator" : "Bottleneck";
}

/** @param {{load: Load, flag: string, waiting: number}} props */
function Stage({ load, flag, waiting }) {
  const { does, unit, credits } = STAGES[load.stage];
  const down = flag === "Down" || flag === "No Coordinator";
  return html`${
    credits &&
    html`<li class="link">
      <h3>${credits}</h3>
      <div class="arrow" aria-hidden="true"></div>
      <span class="hint">held / granted</span>
      <${Credits} credits=${load.credits} />
    </li>`
  }
    <li class="card stage ${flag && "limiting"} ${down ? "down" : ""}">
      ${flag && html`<span class="flag">${flag}</span>`}
      <h2>${title(load.stage)}</h2>
      <p class="hint">${does}</p>
      <${Use} load=${load} />
      <p class="hint foot">
        ${count(load.capacity, unit)}${load.stage === "intake" && html`<br />${count(waiting, "partition")} waiting`}
      </p>
    </li>`;
}

function Trends() {
  /** @type {{data?: Trend}} */
  const { data } = usePoll("history", 5000);
  return useMemo(() => {
    if (!data) return null;
    /** @param {"per_minute" | "latency_ms"} figure */
    const byKind = (figure) =>
      data.kinds.map((series) => ({
        name: title(series.kind),
        values: series[figure].map((value, i) =>
          figure === "per_minute" && data.at[i] < data.rates_since ? null : value,
        ),
      }));
    const queue = [
      { name: "Unfinished jobs", values: data.unfinished_jobs },
      { name: "Waiting partitions", values: data.waiting_partitions },
    ];
    const measuring = (data.at.at(-1) ?? 0) < data.rates_since;
    return html`<section class="charts" aria-label="Over time">
      <${Chart} heading="Throughput" unit=${measuring ? "known after a minute of watching" : "jobs a minute"} at=${data.at} lines=${byKind("per_minute")} format=${number} />
      <${Chart} heading="Latency" unit="mean, request to proof" at=${data.at} lines=${byKind("latency_ms")} format=${duration} />
      <${Chart} heading="Queue depth" unit="gateways that answer" at=${data.at} lines=${queue} format=${number} />
    </section>`;
  }, [data]);
}

export function FlowView() {
  /** @type {{data?: Flow, error?: Error}} */
  const { data: flow, error } = usePoll("flow");
  if (!flow) return html`<${Pending} error=${error} />`;
  return html`<${Verdict} flow=${flow} />
    <ol class="stages" aria-label="Stages">
      ${flow.stages.map(
        (load) =>
          html`<${Stage} load=${load} flag=${flagOf(load, flow.bottleneck)} waiting=${flow.waiting_partitions} />`,
      )}
    </ol>
    <${Trends} />`;
}
