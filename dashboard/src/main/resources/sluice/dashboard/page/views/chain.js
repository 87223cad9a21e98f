import { usePoll } from "../api.js";
import { duration, moment, number, title } from "../format.js";
import { html } from "../html.js";
import { Badge, Empty, Pending, Table } from "../parts.js";

const DEADLINES = ["Deadline", "State", "#Challenge", "#Opens", "#Closes", "#Partitions", "#Requested", "#On chain"];
const SECTORS = ["Sector", "Proof", "Why the chain would reject it", "#When"];

/** @param {{at: number, now: number}} props */
function When({ at, now }) {
  const apart = duration(Math.abs(at - now));
  return html`<td class="num" title=${moment(at)}>${at >= now ? `in ${apart}` : `${apart} ago`}</td>`;
}

/** @param {{deadline: Deadline, current: boolean, now: number}} props */
function DeadlineRow({ deadline, current, now }) {
  const { awaited, unsure, requested, on_chain: landed } = deadline;
  const unproved = awaited.length + unsure.length + requested.length;
  return html`<tr>
    <th scope="row">Deadline ${deadline.index}</th>
    <td><${Badge} state=${current ? deadline.state : "unknown"} /></td>
    ${[deadline.challenge_at, deadline.opens_at, deadline.closes_at].map((at) => html`<${When} at=${at} now=${now} />`)}
    <td class="num">${unproved + landed.length}</td>
    <td class="num">${unsure.length > 0 ? "Unknown" : requested.length + landed.length}</td>
    <td class="num">${landed.length}</td>
  </tr>`;
}

/** @param {{audit: ChainAudit}} props */
function Audit({ audit }) {
  const unlisted = audit.wrong_count - audit.wrong.length;
  return html`${
    audit.wrong.length > 0 &&
    html`<${Table} kind="stacked wrapped" columns=${SECTORS}>
      ${audit.wrong.map(
        (one) =>
          html`<tr>
            <th scope="row">Sector ${one.sector}</th>
            <td>${title(one.kind)}</td>
            <td class="problem">${one.reason}</td>
            <td class="num">${moment(one.at)}</td>
          </tr>`,
      )}
    <//>`
  }
    <p class="hint">
      ${unlisted > 0 && `${number(unlisted)} more differ. `}Sectors compared with the chain: ${number(audit.compared)}.
      ${audit.unchecked > 0 && ` Not compared: ${number(audit.unchecked)}.`}
    </p>`;
}

/** @param {{miner: ChainMiner, now: number}} props */
function Miner({ miner, now }) {
  const read = miner.height !== null;
  return html`<section class="card tables deadlines">
    <h2>${miner.miner} ${read && html`<span class="hint">${miner.circuit}, as of epoch ${miner.height}</span>`}</h2>
    ${!miner.current && html`<p class="problem">${read ? "Stale" : "Unknown"}: ${miner.fault}.</p>`}
    ${miner.current && miner.deadlines.length === 0 && html`<p>It has no sector to prove.</p>`}
    ${
      miner.deadlines.length > 0 &&
      html`<${Table} kind="stacked ${miner.current ? "" : "stale"}" columns=${DEADLINES}>
      ${miner.deadlines.map(
        (one) => html`<${DeadlineRow} key=${one.open_epoch} deadline=${one} current=${miner.current} now=${now} />`,
      )}
    <//>`
    }
    <${Audit} audit=${miner.audit} />
  </section>`;
}

/** Rounded down, so that no time is promised that is not there. @param {number | null} millis */
function safety(millis) {
  if (millis === null) return "Whether a restart is safe is unknown";
  if (millis === 0) return "A restart is not safe now";
  const unit = millis < 120_000 ? 1000 : millis < 7_200_000 ? 60_000 : 360_000;
  return `A restart is safe for ${duration(millis - (millis % unit))}`;
}

export function ChainView() {
  /** @type {{data?: ChainStatus, error?: Error}} */
  const { data, error } = usePoll("chain");
  if (!data) return html`<${Pending} error=${error} />`;
  if (data.miners.length === 0) {
    return html`<${Empty} heading="No chain">Start a gateway with <code>--chain-miners</code> to see deadlines.<//>`;
  }
  return html`<section class="card tables deadlines">
      <h2>${safety(data.safe_millis)}</h2>
      <p>Reason: ${data.safe_reason}.</p>
      <p class="hint">This is about WindowPoSt. A WinningPoSt can come in any epoch.</p>
    </section>
    ${data.miners.map((miner) => html`<${Miner} key=${miner.miner} miner=${miner} now=${data.at} />`)}`;
}
