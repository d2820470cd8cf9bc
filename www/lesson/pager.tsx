// The bar that turns a lesson's pages.

import type { CoursePage } from "core";
import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Shown } from "../lens/shown";

/** On a phone an open question may start out of sight. Gives it until it has been seen. */
function useUnseenQuestion(pager: { current: HTMLElement | null }, place: string | null): Element | null {
  const [unseen, setUnseen] = useState<Element | null>(null);
  useLayoutEffect(() => {
    const prompt = place ? pager.current?.parentElement?.querySelector("#prompt") : null;
    if (!prompt) return;
    const sightings = new IntersectionObserver(
      (entries) => {
        const isSeen = entries.some((entry) => entry.intersectionRatio > 0.9);
        setUnseen(isSeen ? null : prompt.parentElement);
        if (isSeen) sightings.disconnect();
      },
      { threshold: 0.9 },
    );
    sightings.observe(prompt);
    return () => {
      sightings.disconnect();
      setUnseen(null);
    };
  }, [pager, place]);
  return unseen;
}

export function Pager({ course, session }: Shown & { course: CoursePage }): JSX.Element {
  const pager = useRef<HTMLDivElement>(null);
  const unseen = useUnseenQuestion(pager, course.wouldSkip ? `${course.title} ${course.at}` : null);
  const place = course.stops.findIndex(([index]) => index === course.at);
  return (
    <div ref={pager} class="pager" style={{ "--done": `${(100 * place) / Math.max(1, course.stops.length - 1)}%` }}>
      <button type="button" aria-disabled={!course.canGoBack} onClick={() => session.choose("lesson.back", "")}>
        Back
      </button>
      <select
        aria-label="Page"
        value={course.at}
        onChange={({ currentTarget }) => session.choose("lesson.go", currentTarget.value)}
      >
        {course.stops.map(([index, name]) => (
          <option key={index} value={index}>
            {name}
          </option>
        ))}
      </select>
      <button
        type="button"
        class={unseen || (course.next && !course.wouldSkip) ? "primary" : undefined}
        aria-disabled={!course.next}
        onClick={() => (unseen ? unseen.scrollIntoView({ block: "end" }) : session.choose("lesson.next", ""))}
      >
        {unseen ? "Question ↓" : (course.next ?? "Next")}
      </button>
    </div>
  );
}
