import type { JSX } from "preact";
import { useState } from "preact/hooks";

/** A button for what cannot be undone, which asks first. */
export function Confirm({ label, warning, act }: { label: string; warning: string; act(): void }): JSX.Element {
  const [isAsking, ask] = useState(false);
  return (
    <div class="confirm">
      <button type="button" onClick={() => ask(!isAsking)}>
        {isAsking ? "Cancel" : label}
      </button>
      {isAsking && <p role="alert">{warning}</p>}
      {isAsking && (
        <button type="button" class="primary" onClick={act}>
          Erase
        </button>
      )}
    </div>
  );
}
