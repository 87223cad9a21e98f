import { useState } from "preact/hooks";
import { query, save, usePoll } from "../api.js";
import { count, number, title } from "../format.js";
import { html } from "../html.js";
import { Choice, Empty, Pending, Search, Table } from "../parts.js";

const DAY_MILLIS = 86_400_000;
const POLL_MILLIS = 5000;
const ROWS_SHOWN = 400;
const PERIODS = [
  ["1", "Today"],
  ["7", "7 days"],
  ["", "30 days"],
  ["366", "A year"],
];
const GROUPS = [
  ["", "By miner and kind"],
  ["miner", "By miner"],
  ["kind", "By kind"],
  ["day", "By day"],
  ["day,miner,kind", "By day, miner and kind"],
];

/** @param {{line: UsageLine, names: string[]}} props */
function Row({ line, names: [first, ...others] }) {
  return html`<tr>
    <th scope="row">${first}</th>
    ${others.map((name) => html`<td>${name}</td>`)}
    ${[line.proofs, line.failures, line.card_seconds].map((value) => html`<td class="num">${number(value)}</td>`)}
  </tr>`;
}

/** @param {{usage: Usage}} props */
function Totals({ usage: { from, to, by, rows, total, gateways, silent_gateways } }) {
  const period = `From ${from} to ${to} (UTC), at ${gateways.join(", ")}`;
  if (gateways.length === 0) {
    return silent_gateways.length === 0 && html`<${Empty} heading="Usage is unknown">No gateway has reported yet.<//>`;
  }
  if (rows.length === 0) return html`<${Empty} heading="No job has ended">${period}.<//>`;
  /** @param {UsageLine} line */
  const names = (line) => by.map((column) => (column === "kind" ? title(line.kind) : line[column]));
  const listed = (by.includes("day") ? [...rows].reverse() : rows).slice(0, ROWS_SHOWN);
  return html`<section class="card tables usage">
    <p class="hint">${period}</p>
    <${Table} kind="stacked" columns=${[...by.map(title), "#Proofs", "#Failures", "#Card-seconds"]}>
      <${Row} line=${total} names=${by.map((_, index) => (index === 0 ? "Total" : ""))} />
      ${listed.map((line) => html`<${Row} line=${line} names=${names(line)} />`)}
    <//>
    ${rows.length > ROWS_SHOWN && html`<p class="hint">The exports have ${count(rows.length - ROWS_SHOWN, "more row")}.</p>`}
  </section>`;
}

/** @param {{params: Params, summary: Summary}} props */
export function UsageView({ params, summary }) {
  const days = Number(PERIODS.find(([value]) => value === params.days)?.[0]) || 30;
  /** @param {number} daysAgo */
  const day = (daysAgo) => new Date(summary.at - daysAgo * DAY_MILLIS).toISOString().slice(0, 10);
  const wanted = { from: day(days - 1), to: day(0), miner: params.miner, by: params.by || "miner,kind" };
  /** @type {{data?: Usage, error?: ApiError}} */
  const { data: usage, error } = usePoll(`usage${query(wanted)}`, POLL_MILLIS);
  const [problem, setProblem] = useState("");
  /** @param {string} format */
  const exportAs = (format) =>
    save(`usage${query({ ...wanted, format })}`, `sluice-usage-${wanted.from}-${wanted.to}.${format}`).then(
      () => setProblem(""),
      (failure) => setProblem(`Nothing was saved: ${failure.message}.`),
    );
  return html`<div class="toolbar">
      <${Choice} name="days" label="Period" options=${PERIODS} params=${params} />
      <${Choice} name="by" label="Rows" options=${GROUPS} params=${params} />
      <${Search} name="miner" label="Miner" params=${params} />
      <span class="pager">
        ${["csv", "json"].map((format) => html`<button class="plain" onClick=${() => exportAs(format)}>${format.toUpperCase()}</button>`)}
      </span>
    </div>
    ${problem && html`<p class="problem" role="alert">${problem}</p>`}
    ${Boolean(usage?.silent_gateways.length) && html`<p class="problem">The usage of ${usage?.silent_gateways.join(", ")} is missing: no answer.</p>`}
    ${usage ? html`<${Totals} usage=${usage} />` : html`<${Pending} error=${error} />`}`;
}
