import htm from "htm";
import { h } from "preact";

/** Values in these templates become text nodes and attributes, so nothing that a caller wrote can become markup. */
export const html = htm.bind(h);
