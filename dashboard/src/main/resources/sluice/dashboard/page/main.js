import { render } from "preact";
import { useEffect, useState } from "preact/hooks";
import { call, token, usePoll } from "./api.js";
import { Confirmation, OrderButton, Orders, TokenField } from "./controls.js";
import { moment, count, number, title } from "./format.js";
import { html } from "./html.js";
import { Pending } from "./parts.js";
import { link, useRoute } from "./route.js";
import { ActorsView } from "./views/actors.js";
import { CompareView } from "./views/compare.js";
import { FlowView } from "./views/flow.js";
import { GpusView } from "./views/gpus.js";
import { JobsView } from "./views/jobs.js";

const VIEWS = [
  { id: "flow", name: "Flow", View: FlowView },
  { id: "actors", name: "Actors", View: ActorsView },
  { id: "gpus", name: "GPUs", View: GpusView },
  { id: "jobs", name: "Jobs", View: JobsView },
  { id: "compare", name: "Compare", View: CompareView },
];
const ALERTS_SHOWN = 2;
const NEWS_MILLIS = 10_000;

/** @param {boolean} dark */
function setTheme(dark) {
  document.documentElement.dataset.theme = dark ? "dark" : "light";
}

function switchTheme() {
  const dark = document.documentElement.dataset.theme !== "dark";
  localStorage.setItem("dark", dark ? "yes" : "");
  setTheme(dark);
}

async function saveTrace() {
  const trace = new Blob([JSON.stringify(await call("trace"))], { type: "application/json" });
  const href = URL.createObjectURL(trace);
  Object.assign(document.createElement("a"), { href, download: "sluice-trace.json" }).click();
  URL.revokeObjectURL(href);
}

/** @param {{view: string, summary?: Summary, live: boolean, onNews: (news: string) => void}} props */
function TopBar({ view, summary, live, onNews }) {
  const ready = live && summary?.life === "ready";
  const views = VIEWS.filter(({ id }) => id !== "compare" || summary?.has_upstream);
  const trace = () => saveTrace().catch((error) => onNews(`No trace was saved: ${error.message}.`));
  return html`<header class="top">
    <a class="brand" href=${link("flow")}><img src="icon.svg" alt="" />Sluice</a>
    <nav aria-label="Views">
      ${views.map(({ id, name }) => html`<a href=${link(id)} aria-current=${id === view && "page"}>${name}</a>`)}
    </nav>
    ${
      summary &&
      html`<ul class="totals">
      <li><b>${summary.nodes_answering}</b>/${count(summary.nodes, "node")}${summary.nodes_stopped > 0 && `, ${summary.nodes_stopped} stopped`}</li>
      <li><b>${summary.devices_serving}</b>/${count(summary.devices, "device")}</li>
      <li><b>${number(summary.unfinished_jobs)}</b> unfinished</li>
    </ul>`
    }
    <span class="link-state ${ready ? "live" : ""}">${ready ? "Live" : live && summary ? title(summary.life) : "Not connected"}</span>
    <button class="plain" disabled=${!live} title="The recent past, as a file for Perfetto" onClick=${trace}>
      Trace
    </button>
    <button class="plain" aria-label="Switch between light and dark" onClick=${switchTheme}>◐</button>
  </header>`;
}

/** @param {{alert: Alert}} props */
function Notice({ alert }) {
  const href = alert.job ? link("jobs", { job: alert.job }) : alert.node && link("actors", { q: alert.node });
  return html`<div class="notice ${alert.critical ? "bad" : "warn"}">
    <i role="img" aria-label=${alert.critical ? "Critical" : "Warning"}>${alert.critical ? "✕" : "▲"}</i>
    <p><strong>${alert.title}.</strong> ${alert.detail} <span class="remedy">${alert.remedy}</span></p>
    ${href && html`<a href=${href}>${alert.job ? "Open job" : "Open node"}</a>`}
    ${alert.dismissible && html`<${OrderButton} order=${{ verb: "dismiss", target: alert.job, label: "this alert" }} />`}
  </div>`;
}

/** @param {{summary: Summary}} props */
function Alerts({ summary }) {
  const notices = summary.alerts.map((alert) => html`<${Notice} alert=${alert} />`);
  return html`<section class="alerts" aria-label="Alerts">
    ${notices.slice(0, ALERTS_SHOWN)}
    ${
      summary.alert_count > ALERTS_SHOWN &&
      html`<details>
      <summary>${count(summary.alert_count - ALERTS_SHOWN, "more alert")}</summary>
      ${notices.slice(ALERTS_SHOWN)}
    </details>`
    }
  </section>`;
}

function SignIn() {
  /** @param {SubmitEvent & {currentTarget: HTMLFormElement}} event */
  function submit(event) {
    event.preventDefault();
    token.set(String(new FormData(event.currentTarget).get("token")));
  }
  return html`<form class="card sign-in" onSubmit=${submit}>
    <h2>This dashboard needs its token</h2>
    <${TokenField} />
    ${token.get() && html`<p class="problem" role="alert">That is not this node's token.</p>`}
    <button type="submit">Open</button>
  </form>`;
}

/** @param {{since: number}} props */
function Disconnected({ since }) {
  return html`<div class="notice warn disconnected" role="alert">
    <i aria-hidden="true">▲</i>
    <p><strong>Disconnected.</strong> This is the cluster as it was at ${moment(since)}. Trying again each second.</p>
  </div>`;
}

function App() {
  const { view, params } = useRoute();
  const [order, setOrder] = useState(/** @type {Order | null} */ (null));
  /** @type {{data?: Summary, error?: import("./api.js").ApiError}} */
  const { data: summary, error } = usePoll("summary");
  const { id, name, View } = VIEWS.find((known) => known.id === view) ?? VIEWS[0];
  const [news, setNews] = useState("");
  useEffect(() => {
    const timer = setTimeout(() => setNews(""), NEWS_MILLIS);
    return () => clearTimeout(timer);
  }, [news]);
  const alerts = summary?.alert_count;
  useEffect(() => {
    document.title = `${alerts ? `(${alerts}) ` : ""}${name} · Sluice`;
  }, [alerts, name]);

  let content = html`<${Pending} error=${error} />`;
  if (error?.status === 401) {
    content = html`<${SignIn} />`;
  } else if (summary) {
    content = html`${error && html`<${Disconnected} since=${summary.at} />`}
      <div class=${error ? "view stale" : "view"}>
        ${summary.alert_count > 0 && html`<${Alerts} summary=${summary} />`}
        <${View} params=${params} now=${summary.at} />
      </div>`;
  }
  return html`<${Orders.Provider} value=${setOrder}>
    <${TopBar} view=${id} summary=${summary} live=${Boolean(summary && !error)} onNews=${setNews} />
    <main><h1 class="unseen">${name}</h1>${content}</main>
    <p class="news card" role="status">${news}</p>
    ${order && html`<${Confirmation} order=${order} onDone=${setNews} onClose=${() => setOrder(null)} />`}
  <//>`;
}

setTheme(Boolean(localStorage.getItem("dark") ?? matchMedia("(prefers-color-scheme: dark)").matches));
render(html`<${App} />`, document.body);
