// Who gets a key: the lens, or the slides around it.

import { isFramed } from "./address";
import type { Session } from "./session";

const CLICKER_KEYS: Record<string, "next" | "prev"> = {
  PageDown: "next",
  ArrowRight: "next",
  PageUp: "prev",
  ArrowLeft: "prev",
};

/** Which way a key turns the page, unless the focused control needs it. */
export function turn(event: KeyboardEvent): "next" | "prev" | undefined {
  return isForControl(event) ? undefined : CLICKER_KEYS[event.key];
}

/** A clicker sends Page Up and Page Down, so no control keeps those. */
function isForControl(event: KeyboardEvent): boolean {
  const [target] = event.composedPath();
  if (!(target instanceof HTMLElement)) return false;
  if (target.closest("dialog")) return true;
  if (event.key.startsWith("Page")) return false;
  return (
    target.matches("input, select, textarea") ||
    (target.matches("button, summary, a") && [" ", "Enter"].includes(event.key))
  );
}

export function shareKeys(root: ShadowRoot, isPage: boolean, signal: AbortSignal): void {
  function sort(event: KeyboardEvent): void {
    if (isForControl(event)) event.stopPropagation();
    else if (
      event.key.startsWith("Page") &&
      event.target instanceof HTMLElement &&
      event.target.matches("input, select") &&
      root.querySelector(".compact")
    )
      event.preventDefault();
  }

  /** A focused frame swallows keys. reveal.js, and so Quarto, takes this message in their place. */
  function forward(event: KeyboardEvent): void {
    const method = turn(event);
    if (!method || !root.querySelector(".compact")) return;
    parent.postMessage(JSON.stringify({ method }), "*");
    parent.focus();
  }

  root.addEventListener("keydown", sort as EventListener, { signal });
  if (isPage && isFramed()) addEventListener("keydown", forward, { signal });
}

/** Ctrl+Z undoes, and with Shift, or Ctrl+Y, redoes. An element gets them while it has focus, or was the last thing pressed. */
export function undoKeys(element: HTMLElement, session: Session, isPage: boolean, signal: AbortSignal): void {
  let wasPressed = false;
  function press(event: KeyboardEvent): void {
    const key = event.key?.toLowerCase();
    if (!(event.ctrlKey || event.metaKey) || event.altKey || (key !== "z" && key !== "y")) return;
    const isElsewhere =
      event.target instanceof HTMLElement &&
      (event.target.isContentEditable || event.target.matches("input, textarea"));
    if (event.target !== element && (isElsewhere || !(isPage || wasPressed))) return;
    event.preventDefault();
    session.act((lens) => (key === "y" || event.shiftKey ? lens.redo() : lens.undo()));
  }
  const notePress = (event: Event): void => {
    wasPressed = event.target === element;
  };
  for (const type of ["pointerdown", "focusin"]) addEventListener(type, notePress, { signal, capture: true });
  addEventListener("keydown", press, { signal, capture: true });
}
