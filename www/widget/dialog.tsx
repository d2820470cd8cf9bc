import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

interface Props {
  title: string;
  kind: string;
  onClose(): void;
  children: ComponentChildren;
}

/** A modal dialog, open for as long as it is rendered. */
export function Dialog({ title, kind, onClose, children }: Props): JSX.Element {
  const node = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => node.current?.showModal(), []);
  return (
    <dialog ref={node} class={kind} aria-label={title} onClose={onClose} closedby="any">
      <div class="heading">
        <h2>{title}</h2>
        <button type="button" onClick={() => node.current?.close()}>
          Close
        </button>
      </div>
      {children}
    </dialog>
  );
}
