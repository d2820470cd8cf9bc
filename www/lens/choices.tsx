// Controls that are drawn: a row of pictures to choose from, and the buttons of a figure that plays.

import type { JSX } from "preact";
import type { WidgetProps } from "./controls";

export function Pictures({ field, widget, session }: WidgetProps<"pictures">): JSX.Element {
  return (
    <fieldset aria-label={field.label}>
      {widget.options.map(([input, label], index) => (
        <button
          key={input}
          type="button"
          value={input}
          aria-pressed={widget.chosen === input}
          onClick={() => session.choose(field.id, input)}
        >
          <svg viewBox="0 0 28 18" aria-hidden="true">
            <path d={widget.outlines[index]} />
          </svg>
          {label}
        </button>
      ))}
    </fieldset>
  );
}

const SIGNS: Record<string, string> = {
  Restart: "M3 3h2v10h-2zM13 3v10l-7-5z",
  Play: "M4 2v12l10-6z",
  Pause: "M4 3h3v10h-3zM9 3h3v10h-3z",
  Step: "M11 3h2v10h-2zM3 3v10l7-5z",
};

export function PlayerButtons({ field, widget, session }: WidgetProps<"buttons">): JSX.Element {
  return (
    <>
      {widget.options.map(([input, label]) => (
        <button
          key={input}
          type="button"
          value={input}
          aria-label={label}
          title={label}
          onClick={() => session.choose(field.id, input)}
        >
          <svg viewBox="0 0 16 16" aria-hidden="true">
            <path d={SIGNS[label]} />
          </svg>
        </button>
      ))}
    </>
  );
}
