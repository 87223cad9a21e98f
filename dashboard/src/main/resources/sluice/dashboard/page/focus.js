/**
 * A browser drops the focus when its element is moved or removed, as when a node's card changes places or its Drain
 * button gives way to Resume. This gives it back to the element, or else to the first control of its card.
 */
export function keepFocus() {
  /** @type {{element: HTMLElement, card: Element | null} | null} */
  let last = null;
  addEventListener("focusin", ({ target }) => {
    last = target instanceof HTMLElement ? { element: target, card: target.closest(".card") } : null;
  });
  addEventListener("pointerdown", () => (last = null));
  new MutationObserver((changes) => {
    if (!last || document.activeElement !== document.body) return;
    const { element, card } = last;
    if (!changes.some((change) => [...change.removedNodes].some((node) => node.contains(element)))) return;
    const heir = element.isConnected ? element : card?.querySelector("button, a");
    if (heir instanceof HTMLElement) heir.focus({ preventScroll: true });
  }).observe(document.body, { childList: true, subtree: true });
}
