// Whose homework this is.

import type { HomeworkPage } from "core";
import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import type { Shown } from "../lens/shown";

type Props = Shown & { homework: HomeworkPage };

export function Whose({ homework: { whose, change, asking }, session }: Props): JSX.Element | null {
  if (asking || !whose) return null;
  return (
    <p class="whose">
      <span>{whose}</span>
      {change && (
        <button type="button" onClick={() => session.choose("lesson.sign-out", "")}>
          {change}
        </button>
      )}
    </p>
  );
}

export function SignIn({ homework: { asking, error }, session }: Props): JSX.Element {
  const field = useRef<HTMLInputElement>(null);
  const start = (): void => session.choose("lesson.sign-in", field.current?.value ?? "");
  return (
    <section class="question" aria-label="Who is answering">
      <label for="student">{asking}</label>
      <div class="commit">
        <input
          type="text"
          id="student"
          ref={field}
          autocomplete="off"
          autocapitalize="none"
          spellcheck={false}
          aria-invalid={!!error}
          onKeyDown={(event) => event.key === "Enter" && start()}
        />
        <button type="button" class="primary" onClick={start}>
          Start
        </button>
      </div>
      {error && (
        <p class="note" role="alert">
          {error}
        </p>
      )}
    </section>
  );
}
