// The title and the question above the figure, and the story that comes with an example.

import type { JSX } from "preact";
import { opening } from "./library";
import type { Shown } from "./shown";
import { showTip, withTerms } from "./tips";

export function FirstLesson(shown: Shown): JSX.Element {
  return (
    <a class="offer" {...opening(shown, "lesson=first&v=2")}>
      New to this? Take the five-minute lesson
    </a>
  );
}

/** Without a title, the question takes its place. The bare page explains its curves instead of asking. */
export function Headline({ page, session }: Shown): JSX.Element {
  const { title, question, story, isWelcome } = page;
  const below = isWelcome && story ? withTerms(story, session) : title && question;
  return (
    <div class={isWelcome ? "headline welcome" : "headline"}>
      <h2 onPointerUp={(event) => session.enlarged || showTip(session, session.lens.titleTip(), event)}>
        {title || question}
      </h2>
      {below && <p>{below}</p>}
    </div>
  );
}

export function Story({ page, session }: Shown): JSX.Element | null {
  return page.story && !page.isWelcome ? <p class="story">{withTerms(page.story, session)}</p> : null;
}
