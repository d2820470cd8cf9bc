// The note that comes with an example.

import type { JSX } from "preact";
import { Group } from "./inputs";
import { opening } from "./library";
import type { Shown } from "./shown";
import { withTerms } from "./tips";

export function FirstLesson(shown: Shown): JSX.Element {
  return (
    <a class="offer" {...opening(shown, "lesson=first&v=2")}>
      New to this? Take the five-minute lesson
    </a>
  );
}

export function Lesson(shown: Shown): JSX.Element | null {
  const { lesson, isWelcome } = shown.page;
  if (lesson && isWelcome)
    return (
      <div class="lesson welcome">
        <p>
          <b>{lesson[1]}</b> {withTerms(lesson[0], shown.session)}
        </p>
      </div>
    );
  return (
    lesson && (
      <div class="lesson">
        <p>
          {withTerms(lesson[0], shown.session)} <b>{lesson[1]}</b>
        </p>
        <Group {...shown} name="lesson" />
      </div>
    )
  );
}
