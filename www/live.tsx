// The values that a drag changes are written straight into their nodes, which takes a fraction of a render.
// Preact never sees them, so it cannot mistake them for up to date.

import type { JSX, RefObject } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Control } from "./core";
import type { Session } from "./session";
import type { Shown } from "./shown";

/** Sets only what differs, since the browser lays out again after any write. */
function assign<Node extends object>(node: Node, values: Partial<Node>): void {
  for (const name in values) if (node[name] !== values[name]) Object.assign(node, { [name]: values[name] });
}

function fill(node: HTMLElement, control: Extract<Control, { text: unknown }>): void {
  const [field, slider] = [node.children[1], node.children[2]] as [HTMLInputElement, HTMLInputElement];
  assign(field, { value: control.text ?? field.value });
  if (control.kind === "text") return;
  assign(field, { size: Math.min(12, Math.max(4, control.value.length)) });
  // The core refits a slider's ends to its value, which must not happen under the pointer.
  if (!slider.hasAttribute("data-held")) {
    assign(slider, { min: `${control.ends[0]}`, max: `${control.ends[1]}`, step: `${control.step}` });
  }
  assign(slider, { value: `${control.position}` });
  slider.setAttribute("aria-valuetext", control.value);
}

/** Keeps a control's field and slider filled in. Gives the reference for the node that holds them. */
export function useLive(session: Session, control: Control): RefObject<HTMLDivElement | null> {
  const node = useRef<HTMLDivElement>(null);
  const write = (next: Control): boolean => {
    const isAlike =
      "text" in next && (["kind", "label", "error", "report"] as const).every((it) => next[it] === control[it]);
    if (isAlike && node.current) fill(node.current, next);
    return isAlike;
  };
  session.live.set(control.id, write);
  useLayoutEffect(() => void write(control));
  return node;
}

export function Sentence({ session, page }: Shown): JSX.Element {
  const text = useRef(new Text()).current;
  const write = (sentence: string): boolean => {
    assign(text, { data: sentence });
    return true;
  };
  session.live.set("sentence", write);
  write(page.sentence);
  return <p class="sentence" ref={(node) => void (node && !node.firstChild && node.append(text))} />;
}
