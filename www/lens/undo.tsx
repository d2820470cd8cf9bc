import type { JSX } from "preact";
import type { Shown } from "./shown";

/** They keep their room while hidden, so that nothing moves when the first change shows them. */
export function Undo({ session, page }: Shown): JSX.Element {
  const button = (label: string, isEnabled: boolean, act: () => void): JSX.Element => (
    <button type="button" aria-label={label} title={label} aria-disabled={!isEnabled} onClick={act}>
      <svg viewBox="0 0 16 16" aria-hidden="true">
        <path d="M5.5 2.5l-3 3 3 3M2.5 5.5h7a4 4 0 0 1 0 8h-3" />
      </svg>
    </button>
  );
  return (
    <div class={page.canUndo || page.canRedo ? "undo" : "undo unused"}>
      {button("Undo", page.canUndo, () => session.act((lens) => lens.undo()))}
      {button("Redo", page.canRedo, () => session.act((lens) => lens.redo()))}
    </div>
  );
}
