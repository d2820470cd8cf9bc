// Where the focused control goes away, the focus moves to something near rather than to the top of the page.

import { useLayoutEffect, useRef } from "preact/hooks";

export function useKeptFocus(root: { current: HTMLElement | null }, isPresenting: boolean): void {
  const shadow = root.current?.getRootNode() as ShadowRoot | undefined;
  const [focused, wasPresenting] = [shadow?.activeElement, useRef(false)];
  useLayoutEffect(() => {
    const hasExited = wasPresenting.current && !isPresenting;
    wasPresenting.current = isPresenting;
    if (!focused || focused.isConnected || shadow?.activeElement) return;
    const twin = focused.id ? shadow?.getElementById(focused.id) : null;
    const heir =
      twin ?? root.current?.querySelector<HTMLElement>(hasExited ? "[name=Present]" : ".telling h2, .sentence");
    heir?.focus({ preventScroll: true });
  });
}
