import { useEffect, useState } from "preact/hooks";
import { query } from "./api.js";

/** The view and its filters live in the address, so that any of them can be linked to. @param {string} hash */
function parse(hash) {
  const address = new URL(hash.slice(1).replace(/^[/\\]*/, "/"), "http://page");
  return { view: address.pathname.slice(1), params: Object.fromEntries(address.searchParams) };
}

const current = () => parse(location.hash);

/** Each step of the history keeps the address before it, and how far it was scrolled. @param {object} facts */
const note = (facts) => history.replaceState({ ...history.state, ...facts }, "");

addEventListener("hashchange", (event) => {
  const { view, params } = parse(new URL(event.oldURL).hash);
  if (!history.state) note({ from: link(view, params) });
});

// A view is empty until its data has come, so the browser cannot put the place back by itself.
history.scrollRestoration = "manual";
addEventListener("click", () => note({ top: scrollY }), { capture: true });
addEventListener("beforeunload", () => note({ top: scrollY }));

/** Goes to where this address was last scrolled, as soon as the view is long enough, unless the reader moves first. */
function restorePlace() {
  const top = history.state?.top;
  if (top === undefined) return;
  const growth = new ResizeObserver(() => {
    if (document.documentElement.scrollHeight - innerHeight < top - 1) return;
    growth.disconnect();
    scrollTo({ top, behavior: "instant" });
  });
  growth.observe(document.body);
  for (const move of ["wheel", "keydown", "pointerdown", "popstate"]) {
    addEventListener(move, () => growth.disconnect(), { once: true });
  }
}

export function useRoute() {
  const [route, setRoute] = useState(current);
  useEffect(() => {
    const follow = () => setRoute(current());
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);
  useEffect(restorePlace, [route.view]);
  return route;
}

/** @param {string} view @param {Params} [params] */
export const link = (view, params = {}) => `#/${view}${query(params)}`;

/** A link to this view, with some parameters changed. @param {Params} changes */
export function linkWith(changes) {
  const { view, params } = current();
  return link(view, { ...params, ...changes });
}

/** Changes parameters without adding to the browser's history. @param {Params} changes */
export function change(changes) {
  const facts = history.state;
  location.replace(linkWith(changes));
  note(facts);
}

/** Closes a sheet by dropping its parameters. Going back, where that is the same, leaves no dead step. @param {Params} changes */
export const closeSheet = (changes) => (history.state?.from === linkWith(changes) ? history.back() : change(changes));

/** The first node to list. Anything but a whole number is the start. @param {Params} params */
export const offsetOf = (params) => (/^\d{1,9}$/.test(params.offset ?? "") ? Number(params.offset) : 0);
