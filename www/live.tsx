// The values that a drag changes are written straight into their nodes, which takes a fraction of a render.
// Preact never sees them, so it cannot mistake them for up to date.

import type { JSX, RefObject } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Control } from "./core";
import type { Session } from "./session";
import type { Shown } from "./shown";

/** Sets only what differs, since the browser lays out again after any write. */
function assign<Node extends object>(node: Node, values: Partial<Node>): void {
  for (const name in values) if (node[name] !== values[name]) Object.assign(node, { [name]: values[name] });
}

function fill(node: HTMLElement, control: Extract<Control, { text: unknown }>): void {
  const [field, slider] = node.querySelectorAll("input, textarea") as unknown as [HTMLInputElement, HTMLInputElement];
  assign(field, { value: control.text ?? field.value });
  if (control.kind === "text") return;
  const length = `${Math.max(3, field.value.length)}ch`;
  if (field.style.getPropertyValue("--length") !== length) field.style.setProperty("--length", length);
  // The core refits a slider's ends to its value, which must not happen under the pointer.
  if (!slider.hasAttribute("data-held")) {
    assign(slider, { min: `${control.ends[0]}`, max: `${control.ends[1]}`, step: `${control.step}` });
    slider.setAttribute("aria-valuetext", control.value);
  }
  assign(slider, { value: `${control.position}` });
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

/** During a drag it keeps its height while it can, so that it is laid out without the rest of the page. */
export function Sentence({ session, page }: Shown): JSX.Element {
  const box = useRef<HTMLSpanElement>(null);
  const [text] = useState(() => new Text());
  const height = useRef(0);
  useLayoutEffect(() => {
    const { style, firstElementChild: lines } = box.current as HTMLElement & { firstElementChild: Element };
    const resizes = new ResizeObserver(([entry]) => {
      height.current = entry?.contentRect.height ?? 0;
      if (height.current > Number.parseFloat(style.height) + 1)
        requestAnimationFrame(() => Object.assign(style, { cssText: "" }));
    });
    lines.append(text);
    resizes.observe(lines);
    return () => resizes.disconnect();
  }, [text]);
  useLayoutEffect(() => {
    const { style } = box.current as HTMLElement;
    style.cssText = "";
    assign(text, { data: page.sentence });
    session.live.set("sentence", (data: string) => {
      text.data = data;
      if (!style.length) style.cssText = `height: ${height.current}px; contain: size layout`;
      return true;
    });
  });
  return (
    <p class="sentence">
      <span ref={box}>
        <span />
      </span>
    </p>
  );
}
