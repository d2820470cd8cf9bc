// Who gets a key: the lens, or the slides around it.

import { isFramed } from "../address";
import type { Session } from "./session";

const FORWARD = ["PageDown", "ArrowRight", "ArrowDown", " "];
const BACK = ["PageUp", "ArrowLeft", "ArrowUp"];

/** Whether the focus got where it is by a keyboard or a screen reader, rather than in the wake of a pointer. */
let isTabbing = false;
let lastPointer = -Infinity;
const WAKE_MS = 100;

/** The keys that each kind of control uses. A clicker sends Page Up and Page Down, so none keeps those. */
const USES: [string, RegExp][] = [
  ["[type=range]", /^(Arrow|Home|End)/],
  ["[type=checkbox]", /^ $/],
  ["button, summary, a, [type=file]", /^( |Enter)$/],
  ["input, select, textarea", /^(?!Page|Escape|F\d)/],
];

function isForControl(event: KeyboardEvent): boolean {
  const [target] = event.composedPath();
  if (!(target instanceof HTMLElement)) return false;
  if (target.closest("dialog:not(.qr)")) return !event.key.startsWith("Page") || !!target.closest(".sheet");
  return USES.find(([kind]) => target.matches(kind))?.[1].test(event.key) ?? false;
}

/** Which way a key goes in Present. Clickers also send arrows and spaces, which only someone who is tabbing means for a control. */
export function turn(event: KeyboardEvent): 1 | -1 | 0 {
  const [target] = event.composedPath();
  const isTyping =
    event.key === " " &&
    target instanceof HTMLInputElement &&
    target.type === "text" &&
    target.value !== "" &&
    !!target.placeholder;
  const isInSheet = target instanceof HTMLElement && target.closest("dialog.sheet");
  if (event.ctrlKey || event.metaKey || event.altKey || isTyping || isInSheet || (isTabbing && isForControl(event)))
    return 0;
  return FORWARD.includes(event.key) ? 1 : BACK.includes(event.key) ? -1 : 0;
}

export function shareInput(root: ShadowRoot, isPage: boolean, signal: AbortSignal): void {
  function sort(event: KeyboardEvent): void {
    if (event.key === "Tab") lastPointer = -Infinity;
    if (isForControl(event) || (root.querySelector(".opened") && !event.key.startsWith("Page")))
      event.stopPropagation();
    else if (
      event.key.startsWith("Page") &&
      event.target instanceof HTMLElement &&
      event.target.matches("input, select") &&
      root.querySelector(".compact")
    )
      event.preventDefault();
  }

  /** reveal.js takes any touch for a swipe, unless it finds this attribute outside the shadow root. */
  function press({ target }: Event): void {
    isTabbing = false;
    const isTaken = target instanceof Element && target.closest("canvas, .control, .drawer, dialog, .full");
    root.host.toggleAttribute("data-prevent-swipe", !!isTaken);
  }

  /** A focused frame swallows keys. reveal.js, and so Quarto, takes these messages in their place. */
  function forward(event: KeyboardEvent): void {
    const isOurs =
      isForControl(event) || event.ctrlKey || event.metaKey || event.altKey || ["Tab", "Shift"].includes(event.key);
    if (isOurs || !root.querySelector(".compact") || (event.key === "Escape" && root.querySelector("dialog"))) return;
    const isBack = event.key === " " && event.shiftKey;
    parent.postMessage(
      JSON.stringify(isBack ? { method: "prev" } : { method: "triggerKey", args: [event.keyCode] }),
      "*",
    );
    parent.focus();
  }

  root.addEventListener("keydown", sort as EventListener, { signal });
  root.addEventListener("pointerdown", press, { signal });
  for (const type of ["pointerdown", "pointerup"])
    root.addEventListener(
      type,
      () => {
        lastPointer = performance.now();
      },
      { signal },
    );
  root.addEventListener(
    "focusin",
    ({ target }) => {
      const isInDialog = target instanceof Element && target.closest("dialog");
      if (!isInDialog) isTabbing = performance.now() - lastPointer > WAKE_MS;
    },
    { signal },
  );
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
