import { createContext } from "preact";
import { useContext, useState } from "preact/hooks";
import { ApiError, call, query, token, usePoll } from "./api.js";
import { silent, title } from "./format.js";
import { html } from "./html.js";
import { Dialog } from "./parts.js";

/** @type {Record<string, string>} */
const CONSEQUENCES = {
  cancel: "All work on it stops, and every caller is told that it was cancelled. Curio counts that as a failed try.",
  dismiss: "The alert goes, and the job stays in the list. Do this once its cause has been mended.",
  cordon: "It finishes what it holds, and then takes WinningPoSt only.",
  drain: "It finishes what it holds and takes nothing more, not even WinningPoSt. Then it can be stopped.",
  resume: "It takes work again. A device that was set aside tests itself first.",
  preload: "Its parameters are loaded now, which may evict others and can take minutes.",
  evict: "Its memory is freed. The next job of this circuit has to load it again.",
  route: "New requests go this way until the gateway restarts, but for miners with routes of their own.",
  restart: "Its process is killed and started again. What it holds is proved again, so drain it first if you can.",
};

/** A node has 20 s to answer, and a load may take half an hour. @param {Order} order */
const patience = (order) => (order.verb === "preload" ? 1_860_000 : 30_000);

/** A bare "Cancel" would read as closing the dialog. @param {Order} order */
const action = (order) => (order.verb === "cancel" ? "Cancel job" : title(order.verb));

/** Asks the operator to confirm an order. */
export const Orders = createContext(/** @type {(order: Order) => void} */ (() => {}));

/** @param {{order: Order}} props */
export function OrderButton({ order }) {
  const propose = useContext(Orders);
  return html`<button class="plain" aria-label=${describe(order)} onClick=${() => propose(order)}>
    ${action(order)}
  </button>`;
}

/** The orders that would change something on a node. @param {{node: ClusterNode}} props */
export function NodeOrders({ node }) {
  const modes = node.workers.map((worker) => worker.mode).filter((mode) => mode !== "lost");
  const verbs = [
    modes.includes("serving") && "cordon",
    modes.some((mode) => mode === "serving" || mode === "cordoned") && "drain",
    modes.some((mode) => mode !== "serving" && mode !== "starting") && "resume",
    node.restartable && "restart",
  ];
  return verbs.map((verb) => verb && html`<${OrderButton} key=${verb} order=${{ verb, target: node.name }} />`);
}

/** @param {Order} order */
function describe({ verb, target, circuit, label }) {
  const object = verb === "preload" ? "parameters on " : circuit ? `${circuit} from ` : "";
  return `${title(verb)} ${object}${label ?? target}`;
}

export function TokenField() {
  return html`<label>
    Token
    <input type="password" name="token" required autocomplete="off" defaultValue=${token.get()} />
    <small>From the file in <code>http.token-file</code>; by default <code>http-token</code> in the data folder.</small>
  </label>`;
}

/** While an order is out. A preload is given long, so this is what tells a slow node from a silent one. @param {{order: Order}} props */
function Outstanding({ order }) {
  /** @type {{data?: {nodes: ClusterNode[]}, error?: ApiError}} */
  const { data, error } = usePoll(`nodes${query({ q: order.target, limit: 10 })}`);
  const node = data?.nodes.find((one) => [one, ...one.workers].some(({ name }) => name === order.target));
  return error?.status === 0 || (node && silent(node.state))
    ? html`<p class="problem" role="alert">The node has fallen silent, though the order may have arrived.</p>`
    : html`<p class="hint">Waiting for the answer. Closing this does not take the order back.</p>`;
}

/** @param {{order: Order, onDone: (news: string) => void, onClose: () => void}} props */
export function Confirmation({ order, onDone, onClose }) {
  const [needsToken, setNeedsToken] = useState(!token.get());
  const [busy, setBusy] = useState(false);
  const [problem, setProblem] = useState("");

  /** @param {SubmitEvent & {currentTarget: HTMLFormElement}} event */
  async function send(event) {
    event.preventDefault();
    const form = event.currentTarget;
    const fields = new FormData(form);
    if (fields.has("token")) token.set(String(fields.get("token")));
    setBusy(true);
    setProblem("");
    try {
      const { target, routes } = order;
      const body = JSON.stringify({ target, routes, circuit: fields.get("circuit") ?? order.circuit });
      const signal = AbortSignal.timeout(patience(order));
      /** @type {{results: {error: string, changed: boolean}[]}} */
      const { results } = await call(`controls/${order.verb}`, { method: "POST", body, signal });
      const errors = results.map((result) => result.error).filter((error) => error);
      const changed = results.some((result) => result.changed);
      if (order.verb === "cancel" && !errors.length && !changed) errors.push("the job had already ended");
      setProblem(errors.length ? `Not done: ${errors.join("; ")}` : "");
      if (!errors.length) {
        onDone(`${describe(order)}: ${changed ? "done" : "it was so already"}.`);
        form.closest("dialog")?.close();
      }
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      if (error.status === 401) setNeedsToken(true);
      setProblem(
        error.status === 0 ? "No answer came, though the order may have arrived" : `Not done: ${error.message}`,
      );
    }
    setBusy(false);
  }

  return html`<${Dialog} kind="prompt" heading="${describe(order)}?" onClose=${onClose}>
    <form onSubmit=${send}>
      <p>${CONSEQUENCES[order.verb]}</p>
      ${
        order.choices &&
        html`<label>
        Circuit
        <select name="circuit">${order.choices.map((circuit) => html`<option>${circuit}</option>`)}</select>
      </label>`
      }
      ${needsToken && html`<${TokenField} />`} ${problem && html`<p class="problem" role="alert">${problem}.</p>`}
      ${busy && html`<${Outstanding} order=${order} />`}
      <button type="submit" aria-busy=${busy} disabled=${busy}>
        ${action(order)}
      </button>
    </form>
  <//>`;
}
