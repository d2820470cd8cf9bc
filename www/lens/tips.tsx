// Terms that can be tapped, and the card that explains one or lets the author change a word.

import type { Tip } from "core";
import type { ComponentChild, JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Controls } from "./controls";
import type { Session } from "./session";
import type { Shown } from "./shown";

/** A tip, and the place in the window that it is about. */
export interface PlacedTip extends Tip {
  at: [number, number];
}

const CURVES = /^(prior|likelihood|posterior)$/i;
const INTERVAL = /(\[[^\]]{3,30}\])/;
let terms: RegExp | undefined;

export function showTip(session: Session, tip: Tip | null, { clientX, clientY }: MouseEvent): void {
  session.tip = tip && { ...tip, at: [clientX, clientY] };
  session.readout = tip ? null : session.readout;
  session.redraw();
}

/** For the pointer only, so that a sentence is still read out as one. The glossary has the same for the keyboard. */
export function withTerms(text: string, session: Session): ComponentChild[] {
  terms ??= new RegExp(
    `(^|[^\\p{L}\\p{N}])(${session.core.api.spellings().join("|")}|[θμλδρψτ])(?![\\p{L}\\p{N}])`,
    "iu",
  );
  return text.split(terms).map((part, index) =>
    index % 3 === 2 ? (
      <dfn
        class={CURVES.test(part) ? part.toLowerCase() : undefined}
        onPointerUp={(event) => showTip(session, session.lens.explain(part), event)}
      >
        {part}
      </dfn>
    ) : (
      part.split(INTERVAL).map((piece, at) => (at % 2 ? <span class="unbroken">{piece}</span> : piece))
    ),
  );
}

export function TipCard({ tip, session, page, canEdit }: Shown & { tip: PlacedTip; canEdit: boolean }): JSX.Element {
  const card = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const [node, stop] = [card.current, new AbortController()];
    const box = node?.offsetParent?.getBoundingClientRect();
    if (!node || !box) return;
    // A slide may be scaled.
    const scale = box.width / (node.offsetParent?.clientWidth ?? 1);
    const [x, y] = [(tip.at[0] - box.left) / scale, (tip.at[1] - box.top) / scale];
    const fitsBelow = tip.at[1] + (node.offsetHeight + 24) * scale < Math.min(innerHeight, box.bottom);
    node.style.left = `${Math.max(6, Math.min(x - node.offsetWidth / 2, box.width / scale - node.offsetWidth - 6))}px`;
    node.style.top = `${fitsBelow ? y + 16 : Math.max(4 - Math.min(0, box.top) / scale, y - 16 - node.offsetHeight)}px`;
    function close(event: Event): void {
      const isAway =
        event instanceof KeyboardEvent
          ? /^(Escape|Page)/.test(event.key)
          : !event.composedPath().some((it) => it === node);
      if (!isAway) return;
      if (event instanceof KeyboardEvent && event.key === "Escape") event.stopImmediatePropagation();
      session.tip = null;
      session.redraw();
    }
    for (const type of ["pointerdown", "keydown"])
      addEventListener(type, close, { signal: stop.signal, capture: true });
    return () => stop.abort();
  }, [tip, session]);
  const fields = page.controls.filter((field) => canEdit && tip.fields.includes(field.id));
  return (
    <div ref={card} class="tip" role="dialog" aria-label={tip.heading}>
      <b>{tip.heading}</b>
      {tip.text && <p>{tip.text}</p>}
      <Controls fields={fields} session={session} />
    </div>
  );
}

export function Glossary({ session }: Shown): JSX.Element {
  const { glossary } = session.words;
  return (
    <details class="glossary" hidden={glossary.length === 0}>
      <summary>What the words mean</summary>
      <dl>
        {glossary.map(({ heading, text }) => (
          <div key={heading}>
            <dt>{heading}</dt>
            <dd>{text}</dd>
          </div>
        ))}
      </dl>
    </details>
  );
}
