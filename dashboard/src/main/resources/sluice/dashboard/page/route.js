import { useEffect, useState } from "preact/hooks";
import { query } from "./api.js";

/** The view and its filters live in the address, so that any of them can be linked to. */
function current() {
  const address = new URL(location.hash.slice(1).replace(/^\/*/, "/"), "http://page");
  return { view: address.pathname.slice(1), params: Object.fromEntries(address.searchParams) };
}

export function useRoute() {
  const [route, setRoute] = useState(current);
  useEffect(() => {
    const follow = () => setRoute(current());
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);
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
export const change = (changes) => location.replace(linkWith(changes));
