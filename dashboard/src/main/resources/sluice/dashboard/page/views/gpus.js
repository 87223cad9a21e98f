import { query, usePoll } from "../api.js";
import { OrderButton } from "../controls.js";
import { bytes, count, silent } from "../format.js";
import { html } from "../html.js";
import { Bar, Choice, Credits, Empty, NodePager, Pending, Search, Table } from "../parts.js";
import { offsetOf } from "../route.js";
import { NodeCard, Unheard } from "./node.js";
import { Timeline } from "./timeline.js";

const PAGE = 8;
const PERIODS = [
  ["", "Last minute"],
  ["15", "Last 15 seconds"],
  ["180", "Last 3 minutes"],
  ["900", "Last 15 minutes"],
];
const CLASSES = /** @type {const} */ (["winning", "window", "sealing"]);

/** @param {{name: string, used: number, whole: number, text: string, kind?: string}} props */
function Gauge({ name, used, whole, text, kind = "busy" }) {
  return html`<div class="gauge"><span>${name}</span><b>${text}</b><${Bar} parts=${[[kind, used / whole]]} /></div>`;
}

/** @param {{name: string, used: number, budget: number}} props */
function Budget({ name, used, budget }) {
  return html`<${Gauge} name=${name} used=${used} whole=${budget} text="${bytes(used)} of ${bytes(budget)}" />`;
}

/** @param {{memory: ClusterNode["memory"]}} props */
function ProcessMemory({ memory }) {
  const { resident_bytes: resident, accounted_bytes: accounted, unaccounted_bytes: unaccounted } = memory;
  const whole = Math.max(resident, accounted);
  return html`<div>
    <h3>Process memory</h3>
    <${Gauge} name="Accounted" used=${accounted} whole=${whole} text=${bytes(accounted)} />
    <${Gauge} name="Resident (RSS)" used=${resident} whole=${whole} text=${bytes(resident)} kind="real" />
    <p class="hint">
      Parameters ${bytes(memory.parameter_bytes)}, slots ${bytes(memory.slot_bytes)}, JVM${" "}
      ${bytes(memory.runtime_bytes)}${unaccounted > 0 && `, unexplained ${bytes(unaccounted)}`}
    </p>
  </div>`;
}

/** @param {{node: ClusterNode, worker: NodeWorker, device: Device}} props */
function DevicePanel({ node, worker, device }) {
  const { memory } = node;
  const flight = CLASSES.map((work) => ({ work, held: worker.in_flight[work], granted: worker.slots[work] }));
  const target = worker.name;
  const choices = worker.circuits.filter((circuit) => !device.resident.some((held) => held.circuit === circuit));
  const refusals = Object.entries(worker.refusals).sort();
  const live = !silent(node.state);
  return html`<div class="device">
    <div>
      <h3>${device.model}${device.hedge && ", WinningPoSt only"}</h3>
      ${device.memory.total > 0 && html`<${Budget} name="Device budget" used=${device.memory.used} budget=${device.memory.budget} />`}
      <${Budget} name="Host budget" used=${memory.parameter_bytes + memory.slot_bytes} budget=${memory.budget_bytes} />
      <p class="hint">${count(worker.done, "partition")} proved</p>
      ${device.fallback && html`<p class="problem">On the CPU, since ${device.fallback}</p>`}
      ${worker.reason && html`<p class="problem">${worker.reason}</p>`}
    </div>
    <${ProcessMemory} memory=${memory} />
    <div>
      <h3>In flight / slots</h3>
      <${Credits} credits=${flight} />
      <p class="hint">${count(node.buffers, "buffer")} in the process</p>
    </div>
    <div>
      <h3>Resident parameters</h3>
      ${
        device.resident.length === 0
          ? html`<p class="hint">None. They are loaded when a job needs them.</p>`
          : html`<${Table} kind="resident" columns=${["Circuit", "#Device", "#Host", "#Use"]}>
            ${device.resident.map(
              ({ circuit, device_bytes, host_bytes, kept }) =>
                html`<tr key=${circuit}>
                  <td>${circuit}</td>
                  <td class="num">${bytes(device_bytes)}</td>
                  <td class="num">${bytes(host_bytes)}</td>
                  <td class="num">${kept ? "kept" : live && html`<${OrderButton} order=${{ verb: "evict", target, circuit }} />`}</td>
                </tr>`,
            )}
          <//>`
      }
      ${live && choices.length > 0 && html`<${OrderButton} order=${{ verb: "preload", target, choices }} />`}
      ${
        refusals.length > 0 &&
        html`<details class="refusals">
        <summary>${count(refusals.length, "circuit")} not served</summary>
        ${refusals.map(([circuit, why]) => html`<p class="hint"><b>${circuit}</b>: ${why}</p>`)}
      </details>`
      }
    </div>
  </div>`;
}

/** @param {{params: Params, summary: Summary}} props */
export function GpusView({ params, summary }) {
  const { q } = params;
  const offset = offsetOf(params);
  const seconds = PERIODS.find(([value]) => value === params.seconds)?.[0] || "60";
  /** @type {{data?: NodePage<{lanes: Lane[]}>, error?: Error}} */
  const { data, error } = usePoll(
    `devices${query({ q, offset, seconds, limit: PAGE })}`,
    Number(seconds) > 60 ? 3000 : 1000,
  );
  if (!data) return html`<${Pending} error=${error} />`;
  const awaited = summary.life === "starting" || data.unheard.length > 0;
  return html`<div class="toolbar">
      <${Search} name="q" label="Node or device" params=${params} />
      <${Choice} name="seconds" label="Period" options=${PERIODS} params=${{ seconds: seconds === "60" ? "" : seconds }} />
      <${NodePager} total=${data.total} size=${PAGE} params=${params} />
    </div>
    <${Unheard} names=${data.unheard} />
    ${
      data.total === 0
        ? html`<${Empty} heading=${awaited ? "No device has reported yet" : "No devices"}>
          ${awaited ? "Each appears once its process has started." : q ? "No node of that name has one." : html`Start a node with <code>sluice serve --roles gpu,synth</code>.`}
        <//>`
        : html`<${Timeline} lanes=${data.nodes.flatMap((node) => node.lanes)} now=${data.at} period=${1000 * Number(seconds)} />`
    }
    ${data.nodes.map(
      ({ node }) =>
        html`<${NodeCard} key=${node.name} node=${node}>
          ${node.workers.map(
            (worker) => worker.device && html`<${DevicePanel} node=${node} worker=${worker} device=${worker.device} />`,
          )}
        <//>`,
    )}`;
}
