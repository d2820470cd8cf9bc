// The menu of examples, and the note that comes with one.

import { examples } from "core";
import type { JSX, TargetedMouseEvent } from "preact";
import { useMemo } from "preact/hooks";

import { Group } from "./inputs";
import type { Shown } from "./shown";
import { withTerms } from "./tips";

export function Examples({ session, home }: Shown): JSX.Element {
  const all = useMemo(examples, []);
  function open(event: TargetedMouseEvent<HTMLAnchorElement>, link: string): void {
    if (home && (event.ctrlKey || event.metaKey || event.shiftKey)) return;
    event.preventDefault();
    session.visit(link);
    event.currentTarget.closest("dialog")?.close();
  }
  return (
    <div class="topics">
      {[...new Set(all.map((example) => example.topic))].map((topic) => (
        <section key={topic}>
          <h3>{topic}</h3>
          {all
            .filter((example) => example.topic === topic)
            .map(({ title, story, link }) => (
              <a key={title} href={`${home}#${link}`} title={story} onClick={(event) => open(event, link)}>
                {title}
              </a>
            ))}
        </section>
      ))}
    </div>
  );
}

export function Lesson(shown: Shown): JSX.Element | null {
  const { lesson, isWelcome } = shown.page;
  if (lesson && isWelcome)
    return (
      <p class="lesson welcome">
        <b>{lesson[1]}</b> {withTerms(lesson[0], shown.session)}
      </p>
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
