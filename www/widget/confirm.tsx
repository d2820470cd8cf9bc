import type { JSX } from "preact";
import { useState } from "preact/hooks";

interface Props {
  label: string;
  warning: string;
  yes?: string;
  act(): void;
}

/** A button for what cannot be undone, which asks first. */
export function Confirm({ label, warning, yes = "Erase", act }: Props): JSX.Element {
  const [isAsking, ask] = useState(false);
  return (
    <div class="confirm">
      <button type="button" onClick={() => ask(!isAsking)}>
        {isAsking ? "Cancel" : label}
      </button>
      {isAsking && <p role="alert">{warning}</p>}
      {isAsking && (
        <button type="button" class="primary" onClick={act}>
          {yes}
        </button>
      )}
    </div>
  );
}
