import { useLayoutEffect } from "preact/hooks";

const GAP = 4;

/**
 * Keeps a popover beside its anchor and inside the window. It is in the top layer, so no host can clip it.
 * @param {{ current: HTMLElement | null }} popover
 * @param {{ current: HTMLElement | null }} anchor
 * @param {boolean} isOpen
 * @param {"left" | "right"} edge Which of their edges line up.
 */
export function useFloating(popover, anchor, isOpen, edge) {
  useLayoutEffect(() => {
    const [floating, fixed] = [popover.current, anchor.current];
    if (!isOpen || !floating || !fixed) return;
    const place = () => {
      const box = fixed.getBoundingClientRect();
      const { offsetWidth: width, offsetHeight: height } = floating;
      const within = (/** @type {number} */ at, /** @type {number} */ room) =>
        Math.max(GAP, Math.min(at, room - GAP));
      const fitsOnlyAbove = box.bottom + height + 2 * GAP > innerHeight && box.top > height + 2 * GAP;
      const top = fitsOnlyAbove ? box.top - GAP - height : box.bottom + GAP;
      floating.style.top = `${within(top, innerHeight - height)}px`;
      floating.style.left = `${within(edge === "left" ? box.left : box.right - width, innerWidth - width)}px`;
    };
    const sizes = new ResizeObserver(place);
    sizes.observe(floating);
    window.addEventListener("scroll", place, true);
    return () => {
      sizes.disconnect();
      window.removeEventListener("scroll", place, true);
    };
  }, [isOpen]);
}
