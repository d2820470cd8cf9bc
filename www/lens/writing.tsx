// The box that a model is typed in. A copy of the text behind it gives it its height, and bears the marks of its faults.

import type { Completion } from "core";
import type { JSX, TargetedKeyboardEvent } from "preact";
import { useMemo, useRef, useState } from "preact/hooks";
import { markup } from "../lesson/prose";
import type { WidgetProps } from "./controls";
import { typing } from "./typing";

export function ModelEditor({ field, widget, session }: WidgetProps<"text">): JSX.Element {
  const box = useRef<HTMLTextAreaElement>(null);
  // Typing must not render this before the next frame brings its text, or the old text would be put back.
  const typed = useRef<{ completions: Completion[] } | null>(null);
  const [, renderAgain] = useState({});
  const completions = typed.current?.completions ?? [];
  const hasTyped = typed.current !== null;
  const writing = useMemo(() => session.lens.writing(), [widget.text, field.report, session.lens]);
  const attributes = typing({ field, widget, session });
  // A text that was refused, as for its length, is not the model's.
  const isCurrent = writing.stretches.map(({ text }) => text).join("") === widget.text;
  const stretches = isCurrent ? writing.stretches : [{ text: widget.text, isFaulty: false }];

  function dismiss(): void {
    if (completions.length === 0) return;
    typed.current = { completions: [] };
    renderAgain({});
  }

  function complete({ typed, text }: Completion): void {
    const own = box.current;
    if (!own) return;
    own.setRangeText(text, own.selectionStart - typed.length, own.selectionStart, "end");
    own.dispatchEvent(new Event("input"));
  }

  function onKeyDown(event: TargetedKeyboardEvent<HTMLTextAreaElement>): void {
    const [first] = typed.current?.completions ?? [];
    if (first && event.key === "Tab" && !event.shiftKey) {
      event.preventDefault();
      complete(first);
    } else if (/^(Arrow|Escape|Home|End|Page)/.test(event.key)) {
      dismiss();
    }
  }

  return (
    <div class="model-editor">
      <div class="layers">
        <pre aria-hidden="true">
          {stretches.map(({ text, isFaulty }) => (isFaulty ? <mark>{text}</mark> : text))}
          {"\n"}
        </pre>
        <textarea
          {...attributes}
          ref={box}
          rows={3}
          autocapitalize="off"
          onKeyDown={onKeyDown}
          onPointerDown={dismiss}
          onInput={(event) => {
            const { value, selectionStart } = event.currentTarget;
            attributes.onInput(event);
            typed.current = { completions: session.lens.completions(value.slice(0, selectionStart)) };
          }}
        />
      </div>
      {hasTyped && (
        <div class="completions">
          {completions.map((completion) => (
            <button
              key={completion.text}
              type="button"
              tabIndex={-1}
              onPointerDown={(event) => event.preventDefault()}
              onClick={() => complete(completion)}
            >
              {completion.label}
            </button>
          ))}
        </div>
      )}
      {writing.faults.length > 0 && (
        <ul class="faults">
          {writing.faults.map((fault) => (
            <li key={fault}>{fault}</li>
          ))}
        </ul>
      )}
      {writing.translation && (
        <figure class="translation">
          <figcaption>{writing.translationHeading}</figcaption>
          <pre>{writing.translation}</pre>
        </figure>
      )}
      {hasTyped && !writing.translation && (
        <div class="typeset">
          {writing.typeset.map((line, index) => (
            <p key={index}>{markup(line)}</p>
          ))}
        </div>
      )}
    </div>
  );
}
