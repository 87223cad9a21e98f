import { createContext } from "preact";
import { useContext, useEffect, useState } from "preact/hooks";

const PATIENCE = 8000;
const SAVE_PATIENCE = 60_000;

/** An answer other than 200, or with status 0 no answer at all. */
export class ApiError extends Error {
  /** @param {number} status @param {string} message */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/** The token lasts as long as the tab. */
export const token = {
  get: () => sessionStorage.getItem("token") ?? "",
  /** @param {string} value */
  set: (value) => sessionStorage.setItem("token", value.replace(/[^!-~]/g, "")),
};

/** @param {Record<string, string | number | undefined>} values those that are empty are left out */
export function query(values) {
  const given = Object.entries(values).filter(([, value]) => value);
  return given.length ? "?" + new URLSearchParams(given.map(([key, value]) => [key, String(value)])) : "";
}

/** The text of an answer. @param {string} path under api/ @param {RequestInit} [options] */
async function read(path, options) {
  const headers = new Headers(token.get() ? { Authorization: `Bearer ${token.get()}` } : {});
  let response, body;
  try {
    response = await fetch(`api/${path}`, { ...options, headers });
    body = response.ok ? await response.text() : (await response.json()).error;
  } catch {
    throw new ApiError(0, "the node does not answer");
  }
  if (!response.ok) throw new ApiError(response.status, body);
  return body;
}

/** @param {string} path under api/ @param {RequestInit} [options] */
export const call = async (path, options) => JSON.parse(await read(path, options));

/** Downloads an answer. A plain link could not carry the token. @param {string} path @param {string} download its name */
export async function save(path, download) {
  const href = URL.createObjectURL(new Blob([await read(path, { signal: AbortSignal.timeout(SAVE_PATIENCE) })]));
  Object.assign(document.createElement("a"), { href, download }).click();
  URL.revokeObjectURL(href);
}

/** Is told of a poll that shows an old answer for want of a new one, and returns what takes that back. */
export const Lapses = createContext(/** @type {(error: ApiError) => () => void} */ (() => () => {}));

/**
 * Asks again and again while the tab is visible, one request at a time. The last answer outlives an error,
 * unless the question itself was refused.
 * @param {string} path
 * @returns {{data?: any, error?: ApiError}}
 */
export function usePoll(path, interval = 1000) {
  const [state, setState] = useState(/** @type {{data?: any, error?: ApiError}} */ ({}));
  const onLapse = useContext(Lapses);
  const lapse = state.data && state.error?.status !== 404 ? state.error : undefined;
  useEffect(() => lapse && onLapse(lapse), [lapse, onLapse]);
  useEffect(() => {
    let active = true;
    let timer = 0;
    async function poll() {
      if (!document.hidden) {
        const news = await call(path, { signal: AbortSignal.timeout(PATIENCE) }).then(
          (data) => ({ data, error: undefined }),
          (error) => (error.status === 400 ? { data: undefined, error } : { error }),
        );
        if (active) setState((before) => ({ ...before, ...news }));
      }
      if (active) timer = setTimeout(poll, interval);
    }
    poll();
    return () => {
      active = false;
      clearTimeout(timer);
    };
  }, [path, interval]);
  return state;
}
