// A lesson being taken. One layout fills a phone, a laptop, an element or a projector.

import type { CoursePage } from "core";
import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Controls } from "../lens/controls";
import { AuthorsNote, Notes, Sentence } from "../lens/notes";
import type { Shown } from "../lens/shown";
import { Stage } from "../lens/stage";
import { Undo } from "../lens/undo";
import { dropTarget } from "../share/files";
import { Classroom } from "./classroom";
import { SignIn, Whose } from "./homework";
import { ByHand } from "./marking";
import { Pager } from "./pager";
import { markup } from "./prose";
import { Ending, Question } from "./question";

interface Props extends Shown {
  course: CoursePage;
  isPresenting: boolean;
  /** The buttons in the corner. */
  children: ComponentChildren;
  /** What to do next, on the last page. */
  onward: ComponentChildren;
}

export function Course({ course, isPresenting, children, onward, ...shown }: Props): JSX.Element {
  const { session, page, isPage } = shown;
  const { question, ending, homework, class: room } = course;
  const place = `${course.title} ${course.at} ${!room} ${!homework?.asking}`;
  const [heading, last] = [useRef<HTMLHeadingElement>(null), useRef(place)];
  useLayoutEffect(() => {
    const root = heading.current?.getRootNode() as ShadowRoot | undefined;
    for (const scroller of root?.querySelectorAll(".leaf, .column") ?? []) scroller.scrollTop = 0;
    // The list of pages is turned by arrow keys, so it keeps the focus.
    if (last.current !== place && !root?.activeElement?.matches("select"))
      heading.current?.focus({ preventScroll: true });
    last.current = place;
  }, [place]);

  return (
    <div
      class="course"
      {...(isPage ? { role: "main" } : { role: "group", "aria-label": course.title })}
      {...(room && dropTarget(session))}
    >
      <div class="masthead">
        {isPage ? <h1>{course.title}</h1> : <b>{course.title}</b>}
        <Undo {...shown} />
        {children}
      </div>
      <div class={course.hasFigure ? "leaf" : "leaf bare"} tabindex={-1}>
        <div class="column" tabindex={0}>
          <div class="telling">
            {homework && <Whose {...shown} homework={homework} />}
            <h2 ref={heading} tabindex={-1}>
              {course.heading}
            </h2>
            {markup(course.prose, session)}
            {course.fault && (
              <p role="alert" class="refused">
                This page cannot be shown. {course.fault}
              </p>
            )}
            {room && question && <p>{markup(question.prompt)}</p>}
          </div>
          <div class="task" key={place}>
            {homework?.asking && <SignIn {...shown} homework={homework} />}
            {room?.progress && <p>{room.progress}</p>}
            {room && question && <Controls fields={room.fields} session={session} />}
            {room?.byHand && <ByHand {...shown} marking={room.byHand} />}
            {room && question && !course.hasFigure && !room.byHand && <Sentence {...shown} />}
            {room && !question && <Classroom {...shown} room={room} isPresenting={isPresenting} />}
            {!room &&
              (question ? (
                <Question {...shown} question={question} />
              ) : (
                <Controls fields={page.controls} session={session} />
              ))}
            {ending && <Ending {...shown} ending={ending} onward={!isPresenting && onward} />}
            {course.hasFigure && !isPresenting && (
              <details class="numbers">
                <summary>Numbers and words</summary>
                <Notes {...shown} />
              </details>
            )}
          </div>
        </div>
        {course.hasFigure && (
          <div class="showing">
            <Stage {...shown} />
            <Sentence {...shown} />
            <AuthorsNote {...shown} />
          </div>
        )}
      </div>
      {!homework?.asking && <Pager {...shown} course={course} />}
    </div>
  );
}
