import { render } from "preact";
import { useCallback, useEffect, useState } from "preact/hooks";
import { Lapses, save, token, usePoll } from "./api.js";
import { Confirmation, OrderButton, Orders, TokenField } from "./controls.js";
import { keepFocus } from "./focus.js";
import { count, moment, number, stopped, title } from "./format.js";
import { html } from "./html.js";
import { Caveat, Pending } from "./parts.js";
import { link, useRoute } from "./route.js";
import { ActorsView } from "./views/actors.js";
import { ChainView } from "./views/chain.js";
import { CompareView } from "./views/compare.js";
import { FlowView } from "./views/flow.js";
import { GpusView } from "./views/gpus.js";
import { JobsView } from "./views/jobs.js";
import { UsageView } from "./views/usage.js";

const VIEWS = [
  { id: "flow", name: "Flow", View: FlowView },
  { id: "actors", name: "Actors", View: ActorsView },
  { id: "gpus", name: "GPUs", View: GpusView },
  { id: "jobs", name: "Jobs", View: JobsView },
  { id: "deadlines", name: "Deadlines", View: ChainView },
  { id: "usage", name: "Usage", View: UsageView },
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

/** How far the page can be trusted, in a word or two. @param {Summary | undefined} summary @param {ApiError} [error] */
function linkState(summary, error) {
  if (error || !summary) return error?.status === 401 ? "Not signed in" : "Not connected";
  if (stopped(summary)) return "Out of date";
  return summary.life === "ready" ? "Live" : title(summary.life);
}

/** @param {{part: number, whole: number, noun: string}} props */
function Fraction({ part, whole, noun }) {
  return html`<b class=${part < whole || part === 0 ? "short" : ""}>${part}</b>/${count(whole, noun)}`;
}

/** @param {{view: string, summary?: Summary, error?: ApiError, onNews: (news: string) => void}} props */
function TopBar({ view, summary, error, onNews }) {
  const live = summary && !error;
  const state = linkState(summary, error);
  const absent = [!summary?.has_upstream && "compare", !summary?.has_chain && "deadlines"];
  const views = VIEWS.filter(({ id }) => !absent.includes(id));
  const trace = () =>
    save("trace", "sluice-trace.json").catch((error) => onNews(`No trace was saved: ${error.message}.`));
  return html`<header class="top">
    <a class="brand" href=${link("flow")}><img src="icon.svg" alt="" />Sluice</a>
    <nav aria-label="Views">
      ${views.map(({ id, name }) => html`<a href=${link(id)} aria-current=${id === view && "page"}>${name}</a>`)}
    </nav>
    ${
      summary &&
      html`<ul class="totals ${live ? "" : "stale"}">
      <li><${Fraction} part=${summary.nodes_answering} whole=${summary.nodes} noun="node" />${summary.nodes_stopped > 0 && `, ${summary.nodes_stopped} stopped`}</li>
      <li><${Fraction} part=${summary.devices_serving} whole=${summary.devices} noun="device" /></li>
      <li>${summary.gateways_silent > 0 && "at least "}<b>${number(summary.unfinished_jobs)}</b> unfinished</li>
    </ul>`
    }
    <span class="link-state ${state === "Live" ? "live" : ""}">${state}</span>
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
  const notices = summary.alerts.map((alert) => html`<${Notice} key=${alert.title + alert.job} alert=${alert} />`);
  const unlisted = summary.alert_count - notices.length;
  return html`<section class="alerts" aria-label="Alerts">
    ${notices.slice(0, ALERTS_SHOWN)}
    ${
      summary.alert_count > ALERTS_SHOWN &&
      html`<details>
      <summary>${count(summary.alert_count - ALERTS_SHOWN, "more alert")}</summary>
      ${notices.slice(ALERTS_SHOWN)}
      ${unlisted > 0 && html`<p class="hint"><code>sluice cluster status</code> lists the other ${number(unlisted)} too.</p>`}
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

/**
 * Why what is shown may not be so.
 * @param {{summary: Summary, error?: ApiError, lapse?: ApiError}} props a lapse is the failure of the view's own poll
 */
function Doubt({ summary, error, lapse }) {
  const then = `This is the cluster as it was at ${moment(summary.at)}.`;
  if (error) return html`<${Caveat} heading="Disconnected">${then} Trying again each second.<//>`;
  if (stopped(summary)) {
    return html`<${Caveat} heading="Out of date">${then} ${summary.node} has stopped following it: read its log.<//>`;
  }
  if (lapse) return html`<${Caveat} heading="Out of date">This view could not be renewed: ${lapse.message}.<//>`;
  return (
    summary.life === "starting" &&
    html`<${Caveat} heading="${summary.node} is starting">
      Until it is ready, other nodes may be missing here, with their jobs and alerts.
    <//>`
  );
}

function App() {
  const { view, params } = useRoute();
  const [order, setOrder] = useState(/** @type {Order | null} */ (null));
  /** @type {{data?: Summary, error?: ApiError}} */
  const { data: summary, error } = usePoll("summary");
  const { id, name, View } = VIEWS.find((known) => known.id === view) ?? VIEWS[0];
  const [news, setNews] = useState("");
  const [lapses, setLapses] = useState(/** @type {ApiError[]} */ ([]));
  const onLapse = useCallback((/** @type {ApiError} */ lapse) => {
    setLapses((all) => [...all, lapse]);
    return () => setLapses((all) => all.filter((other) => other !== lapse));
  }, []);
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
    const stale = error || lapses.length > 0 || stopped(summary);
    content = html`<${Doubt} summary=${summary} error=${error} lapse=${lapses[0]} />
      <div class=${stale ? "view stale" : "view"}>
        ${summary.alert_count > 0 && html`<${Alerts} summary=${summary} />`}
        <${Lapses.Provider} value=${onLapse}><${View} params=${params} summary=${summary} /><//>
      </div>`;
  }
  return html`<${Orders.Provider} value=${setOrder}>
    <${TopBar} view=${id} summary=${summary} error=${error} onNews=${setNews} />
    <main><h1 class="unseen">${name}</h1>${content}</main>
    <p class="news card" role="status">${news}</p>
    ${order && html`<${Confirmation} order=${order} onDone=${setNews} onClose=${() => setOrder(null)} />`}
  <//>`;
}

setTheme(Boolean(localStorage.getItem("dark") ?? matchMedia("(prefers-color-scheme: dark)").matches));
keepFocus();
render(html`<${App} />`, document.body);
