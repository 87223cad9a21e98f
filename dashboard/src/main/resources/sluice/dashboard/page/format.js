/** @type {Record<string, string>} */
const NAMES = {
  porep: "PoRep",
  snap: "SnapDeals",
  wpost: "WindowPoSt",
  window: "WindowPoSt",
  winning: "WinningPoSt",
  gpu: "GPU",
  gpu_lost: "GPU lost",
  gpu_failed: "GPU failed",
};

/** A constant of the API as people write it. @param {string} word */
export const title = (word) => NAMES[word] ?? word.charAt(0).toUpperCase() + word.slice(1).replaceAll("_", " ");

/** Whether a node in this state sends no reports. @param {string} state */
export const silent = (state) => ["unreachable", "left", "restarting"].includes(state);

/** The model is renewed each second, so one that is 6 s old has stopped. @param {Summary} summary */
export const stopped = (summary) => summary.age_millis > 6000;

const NUMBER = new Intl.NumberFormat("en", { maximumFractionDigits: 1 });
const DAY = new Intl.DateTimeFormat("en", { month: "short", day: "numeric" });
const CLOCK = new Intl.DateTimeFormat("en", { timeStyle: "medium", hourCycle: "h23" });

/** @param {number} value */
export const number = (value) => NUMBER.format(value);

/** @param {number} value @param {string} noun */
export const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;

/** @param {number} share */
export const percent = (share) => `${Math.round(100 * share)}%`;

/** @param {number} at milliseconds since 1970 */
export const clock = (at) => CLOCK.format(at);

/** A time, with its date unless that is today. @param {number} at milliseconds since 1970 */
export const moment = (at) =>
  new Date(at).toDateString() === new Date().toDateString() ? clock(at) : `${DAY.format(at)}, ${clock(at)}`;

/** @param {number} value */
export function bytes(value) {
  const power = Math.min(4, Math.floor(Math.log2(Math.max(1, value)) / 10));
  const scaled = value / 1024 ** power;
  return `${number(scaled < 100 ? scaled : Math.round(scaled))} ${["B", "KiB", "MiB", "GiB", "TiB"][power]}`;
}

/** @param {number} millis */
export function duration(millis) {
  const seconds = Math.round(millis / 1000);
  if (millis < 1000) return `${Math.max(0, Math.round(millis))} ms`;
  if (seconds < 10) return `${number(millis / 1000)} s`;
  if (seconds < 120) return `${seconds} s`;
  return seconds < 7200 ? `${Math.round(seconds / 60)} min` : `${number(seconds / 3600)} h`;
}

/** @param {number} micros */
export const brief = (micros) => (micros < 1000 ? `${Math.round(micros)} µs` : duration(micros / 1000));
