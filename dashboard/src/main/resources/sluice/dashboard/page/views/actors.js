import { query, usePoll } from "../api.js";
import { brief, duration, moment, number, silent, stopped, title } from "../format.js";
import { html } from "../html.js";
import { Badge, Choice, Credits, Current, Dialog, Empty, Facts, NodePager, Pending, Search, Table } from "../parts.js";
import { closeSheet, link, linkWith, offsetOf } from "../route.js";
import { NodeCard, Unheard } from "./node.js";

const PAGE = 10;
const PARTITIONS_SHOWN = 50;
const COLUMNS = ["Actor", "State", "#Mailbox", "#Messages/s", "#Handling", "#Restarts", "Last failure"];
const ORDERS = [
  ["", "Trouble first"],
  ["mailbox", "Fullest mailboxes first"],
  ["memory", "Most memory first"],
];

/** @param {Actor} actor @param {boolean} lost */
const stateOf = (actor, lost) => (lost ? "unknown" : actor.state.replace("running", "alive"));

/**
 * An actor's path is the chain of its supervisors. Those of Pekko's that are not measured get a row without figures.
 * @param {Actor[]} actors
 */
function tree(actors) {
  /** @type {Map<string, Actor | undefined>} */
  const rows = new Map();
  for (const actor of actors) {
    const names = actor.path.split("/");
    names.slice(1).forEach((_, depth) => {
      const path = names.slice(0, depth + 2).join("/");
      rows.set(path, path === actor.path ? actor : rows.get(path));
    });
  }
  const key = (/** @type {string} */ path) => path.replace(/^\/user/, "/").replaceAll("/", "\0");
  return [...rows].sort(([one], [other]) => (key(one) < key(other) ? -1 : 1));
}

/** @type {Record<string, string>} */
const KINDS = {
  coordinator: "Coordinator",
  gateway: "GatewayActor",
  finalizer: "Finalizer",
  courier: "BulkTransfer",
  greeter: "Bootstrap",
  inspector: "TelemetryAgent",
};

/** What the docs call an actor, beside the name in its path. @param {ClusterNode} node @param {Actor} actor */
function kindOf(node, actor) {
  const worker = node.workers.find(({ name }) => name === actor.party);
  const kind = worker
    ? worker.device
      ? "GpuWorker"
      : "SynthesisWorker"
    : KINDS[(actor.party || actor.path).split("/").at(-1) ?? ""];
  return kind && html` <span class="hint kind">${kind}</span>`;
}

/** @param {{node: ClusterNode, path: string, actor?: Actor}} props */
function Row({ node, path, actor }) {
  const names = path.split("/");
  const name = names.length === 2 ? path : names.at(-1);
  const heading = html`<th scope="row" class="branch ${names.length > 2 ? "child" : ""}" style=${{ "--depth": names.length - 2 }}>
    ${actor ? html`<a class=${actor.party ? "party" : ""} href=${linkWith({ node: node.name, path })}>${name}</a>${kindOf(node, actor)}` : name}
  </th>`;
  if (!actor) return html`<tr>${heading}${COLUMNS.slice(1).map(() => html`<td></td>`)}</tr>`;
  return html`<tr data-path=${path}>
    ${heading}
    <td><${Badge} state=${stateOf(actor, silent(node.state))} /></td>
    <td class="num ${actor.mailbox ? "marked" : ""}">${number(actor.mailbox)}</td>
    <td class="num">${number(actor.per_second)}</td>
    <td class="num">${actor.per_second ? brief(actor.handling_micros) : "–"}</td>
    <td class="num ${actor.restarts ? "marked" : ""}">${actor.restarts}</td>
    <td class="failure">${actor.last_failure ? `${moment(actor.last_failure.at)} ${actor.last_failure.reason}` : "–"}</td>
  </tr>`;
}

/** @param {{detail: ActorDetail, lost: boolean}} props */
function Inside({ detail, lost }) {
  const { actor, credits, partitions, messages } = detail;
  const facts = [
    ["State", html`<${Badge} state=${stateOf(actor, lost)} />`],
    ["Stuck for", actor.state === "stuck" && duration(actor.delay_millis)],
    ["Mailbox", number(actor.mailbox)],
    ["Messages a second", number(actor.per_second)],
    ["Mean handling time", brief(actor.handling_micros)],
    ["Messages in all", number(actor.handled)],
    ["Restarts", number(actor.restarts)],
  ];
  return html`<p class="hint">${detail.node} · <code>${actor.path}</code></p>
    <${Facts} facts=${facts} />
    ${actor.last_failure && html`<p class="problem">At ${moment(actor.last_failure.at)}: ${actor.last_failure.reason}</p>`}
    ${credits.length > 0 && html`<h3>Credits, held / granted</h3><${Credits} credits=${credits} />`}
    ${
      partitions.length > 0 &&
      html`<h3>Partitions (${number(partitions.length)})</h3>
      <${Table} columns=${["Job", "Circuit", "#Partition", "Stage"]}>
        ${partitions.slice(0, PARTITIONS_SHOWN).map(
          (part) =>
            html`<tr key=${`${part.job}/${part.partition}/${part.attempt}`}>
              <td class="id"><a href=${link("jobs", { job: part.job })}>${part.job}</a></td>
              <td>${part.circuit}</td>
              <td class="num">${part.partition}</td>
              <td><${Badge} state=${part.stage} /></td>
            </tr>`,
        )}
      <//>`
    }
    <h3>Latest messages</h3>
    ${
      messages?.length
        ? html`<${Table} kind="messages" columns=${["Time", "Kind", "From"]}>
          ${messages.map(
            ({ at, kind, sender }) =>
              html`<tr><td>${moment(at)}</td><td>${kind}</td><td>${title(sender) || "–"}</td></tr>`,
          )}
        <//>`
        : html`<p class="hint">${messages ? "None but ticks, wake-ups and status queries." : "Its node does not answer."}</p>`
    }`;
}

/** Why an actor's figures are not those of now, if they are not. @param {ActorDetail} detail @param {Summary} summary */
function whyOld({ node, node_state: state }, summary) {
  if (stopped(summary)) return `${summary.node} has stopped following the cluster`;
  return silent(state) ? `${node} ${state === "left" ? "has left" : `is ${state}`}` : "";
}

/** @param {{node: string, path: string, summary: Summary}} props */
function ActorSheet({ node, path, summary }) {
  /** @type {{data?: ActorDetail, error?: Error}} */
  const { data, error } = usePoll(`actor${query({ node, path })}`);
  const lost = error?.message ?? (data ? whyOld(data, summary) : "");
  return html`<${Dialog} kind="sheet" heading=${data?.actor.party || path} onClose=${() => closeSheet({ node: "", path: "" })}>
    ${data ? html`<${Current} lost=${lost}><${Inside} detail=${data} lost=${Boolean(lost)} /><//>` : html`<${Pending} error=${error} />`}
  <//>`;
}

/** @param {{params: Params, summary: Summary}} props */
export function ActorsView({ params, summary }) {
  const { q, sort, node, path } = params;
  const offset = offsetOf(params);
  /** @type {{data?: NodePage<{actors: Actor[]}>, error?: Error}} */
  const { data, error } = usePoll(`actors${query({ q, sort, offset, limit: PAGE })}`);
  if (!data) return html`<${Pending} error=${error} />`;
  /** @param {Actor} actor */
  const shown = (actor) => params.all || actor.party || actor.path.startsWith("/user") || actor.state === "stuck";
  return html`<div class="toolbar">
      <${Search} name="q" label="Node, worker or role" params=${params} />
      <${Choice} name="sort" label="Order" options=${ORDERS} params=${params} />
      <${Choice} name="all" label="Actors" options=${[
        ["", "Sluice's actors"],
        ["yes", "Pekko's too"],
      ]} params=${params} />
      <${NodePager} total=${data.total} size=${PAGE} params=${params} />
    </div>
    <${Unheard} names=${data.unheard} />
    ${data.total + data.unheard.length === 0 && html`<${Empty} heading="No such node">Nodes appear here a second after they join.<//>`}
    ${data.nodes.map(
      ({ node, actors }) =>
        html`<${NodeCard} key=${node.name} node=${node}>
          <${Table} kind="actors" columns=${COLUMNS}>
            ${tree(actors.filter(shown)).map(
              ([path, actor]) => html`<${Row} key=${path} node=${node} path=${path} actor=${actor} />`,
            )}
          <//>
        <//>`,
    )}
    ${node && path && html`<${ActorSheet} key=${node + path} node=${node} path=${path} summary=${summary} />`}`;
}
