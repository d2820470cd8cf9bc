// In Present the controls step back while nobody is reaching for them.

import { useLayoutEffect } from "preact/hooks";

const IDLE_MS = 3000;

/** Marks the root `data-idle` once the pointer has been still for a while. */
export function useIdle(root: { current: HTMLElement | null }, isPresenting: boolean): void {
  useLayoutEffect(() => {
    const node = root.current;
    if (!node || !isPresenting) return;
    const stop = new AbortController();
    let timer = 0;
    const wake = (): void => {
      node.removeAttribute("data-idle");
      clearTimeout(timer);
      timer = window.setTimeout(() => node.setAttribute("data-idle", ""), IDLE_MS);
    };
    for (const type of ["pointermove", "pointerdown"]) node.addEventListener(type, wake, { signal: stop.signal });
    wake();
    return () => {
      stop.abort();
      clearTimeout(timer);
      node.removeAttribute("data-idle");
    };
  }, [root, isPresenting]);
}
