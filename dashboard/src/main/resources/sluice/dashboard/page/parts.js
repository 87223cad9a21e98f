import { useEffect, useId, useRef } from "preact/hooks";
import { count, number, percent, title } from "./format.js";
import { html } from "./html.js";
import { change, offsetOf } from "./route.js";

/** @type {Record<string, string[]>} */
const TONES = {
  good: ["up", "serving", "completed", "proved", "alive"],
  busy: [
    "running",
    "checking",
    "starting",
    "restarting",
    "synthesizing",
    "transferring",
    "ready",
    "proving",
    "finalizing",
    "under_way",
  ],
  warn: ["waiting", "cordoned", "draining", "drained", "stopping", "refused", "expired", "unknown"],
  quiet: ["queued", "cancelled", "left", "stopped", "recording", "reserving", "committing", "releasing", "to_come"],
};
/** @type {Record<string, string>} */
const SIGNS = { good: "✓", busy: "●", warn: "▲", quiet: "○", bad: "✕" };

/** A state, as a word with a sign and a colour. Any that is not listed above is a fault. @param {{state: string}} props */
export function Badge({ state }) {
  const tone = Object.keys(TONES).find((key) => TONES[key].includes(state)) ?? "bad";
  return html`<span class="badge ${tone}"><i aria-hidden="true">${SIGNS[tone]}</i>${title(state)}</span>`;
}

/** Shares of a whole, side by side. The text beside it always says the same. @param {{parts: [string, number][]}} props */
export function Bar({ parts }) {
  return html`<div class="bar" aria-hidden="true">
    ${parts.map(([kind, share]) => html`<span class="fill ${kind}" style=${{ width: percent(share || 0) }}></span>`)}
  </div>`;
}

/** @param {{credits: Credit[]}} props */
export function Credits({ credits }) {
  return html`<dl class="credits">
    ${credits.map(
      ({ work, held, granted }) =>
        html`<div>
          <dt>${title(work)}</dt>
          <dd><b>${number(held)}</b> / ${number(granted)}<${Bar} parts=${[["busy", held / granted]]} /></dd>
        </div>`,
    )}
  </dl>`;
}

/** @param {{facts: [string, unknown][]}} props those without a value are left out */
export function Facts({ facts }) {
  return html`<dl class="facts">
    ${facts.filter(([, value]) => value).map(([name, value]) => html`<div><dt>${name}</dt><dd>${value}</dd></div>`)}
  </dl>`;
}

/** @param {{heading: string, children: Children}} props */
export function Empty({ heading, children }) {
  return html`<div class="card empty"><h2>${heading}</h2><p>${children}</p></div>`;
}

/** What stands in for an answer that has not come. @param {{error?: Error}} props */
export function Pending({ error }) {
  return error
    ? html`<${Empty} heading="Nothing to show">${title(error.message)}.<//>`
    : html`<p class="loading" aria-busy="true">Loading</p>`;
}

/** Something about the page itself, rather than the cluster. @param {{heading: string, children: Children}} props */
export function Caveat({ heading, children }) {
  return html`<div class="notice warn caveat" role="alert">
    <i aria-hidden="true">▲</i>
    <p><strong>${heading}.</strong> ${children}</p>
  </div>`;
}

/**
 * What a sheet holds. The page's own notice is behind the sheet, so it says for itself when it is out of date.
 * @param {{lost?: string, children: Children}} props `lost` says why nothing newer is heard
 */
export function Current({ lost, children }) {
  return html`${lost && html`<${Caveat} heading="Disconnected">Below is the last that was heard, since ${lost}.<//>`}
    <div class=${lost ? "stale" : ""}>${children}</div>`;
}

/** A changed filter starts again at the first page. @param {{currentTarget: {name: string, value: string}}} event */
const refilter = ({ currentTarget: field }) => change({ [field.name]: field.value, offset: "", before: "" });

/** @param {{name: string, label: string, params: Params}} props */
export function Search({ name, label, params }) {
  const input = useRef(/** @type {HTMLInputElement | null} */ (null));
  // The address lags behind typing, so it sets the field only when the change came from elsewhere.
  useEffect(() => {
    if (input.current && input.current !== document.activeElement) input.current.value = params[name] ?? "";
  }, [name, params]);
  return html`<input type="search" ref=${input} name=${name} aria-label=${label} placeholder=${label} onInput=${refilter} />`;
}

/** @param {{name: string, label: string, options: string[][], params: Params}} props options are values with their texts */
export function Choice({ name, label, options, params }) {
  return html`<select name=${name} aria-label=${label} value=${params[name] ?? ""} onChange=${refilter}>
    ${options.map(([value, text]) => html`<option value=${value}>${text}</option>`)}
  </select>`;
}

/** An offset past the end gives way to the last page. @param {{total: number, size: number, params: Params}} props */
export function NodePager({ total, size, params }) {
  const offset = offsetOf(params);
  useEffect(() => {
    if (offset > 0 && offset >= total) change({ offset: String(Math.max(0, Math.ceil(total / size) - 1) * size) });
  }, [offset, total, size]);
  /** @param {string} text @param {number} to @param {boolean} disabled */
  const step = (text, to, disabled) =>
    html`<button class="plain" disabled=${disabled} onClick=${() => change({ offset: String(to) })}>${text}</button>`;
  return offset >= total || (total <= size && offset === 0)
    ? html`<span class="pager">${count(total, "node")}</span>`
    : html`<span class="pager">
        ${offset + 1}–${Math.min(total, offset + size)} of ${count(total, "node")}
        ${step("Previous", Math.max(0, offset - size), offset === 0)}
        ${step("Next", offset + size, offset + size >= total)}
      </span>`;
}

/**
 * A modal dialog that is open while it is rendered. The browser keeps the focus in it, and closes it on Escape.
 * @param {{heading: string, kind: "sheet" | "prompt", onClose: () => void, children: Children}} props
 */
export function Dialog({ heading, kind, onClose, children }) {
  const dialog = useRef(/** @type {HTMLDialogElement | null} */ (null));
  const id = useId();
  useEffect(() => {
    dialog.current?.showModal();
    dialog.current?.querySelector("input")?.focus();
  }, []);
  const close = () => dialog.current?.close();
  /** @param {MouseEvent} event */
  const closeOutside = (event) => event.target === dialog.current && close();
  return html`<dialog ref=${dialog} class=${kind} aria-labelledby=${id} onClose=${onClose} onClick=${closeOutside}>
    <article>
      <header>
        <h2 id=${id}>${heading}</h2>
        <button class="plain" aria-label="Close" onClick=${close}>✕</button>
      </header>
      ${children}
    </article>
  </dialog>`;
}

/**
 * On a phone, one of the kind "stacked" has a block for each row, with each heading above its value.
 * @param {{columns: string[], children: Children, kind?: string}} props a heading that begins with # is of a number
 */
export function Table({ columns, children, kind = "" }) {
  const headings = columns.map((name, index) => [`--heading-${index + 1}`, JSON.stringify(name.replace("#", ""))]);
  return html`<table class=${kind} style=${Object.fromEntries(headings)}>
    <thead>
      <tr>
        ${columns.map((name) => html`<th scope="col" class=${name[0] === "#" ? "num" : ""}>${name.replace("#", "")}</th>`)}
      </tr>
    </thead>
    <tbody>${children}</tbody>
  </table>`;
}
