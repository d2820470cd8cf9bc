// The Share dialog of a lesson.

import type { JSX, TargetedMouseEvent } from "preact";
import { useMemo, useState } from "preact/hooks";
import { linkTo } from "../address";
import { scriptAddress } from "../engine/core";
import type { Shown } from "../lens/shown";
import { savePage } from "../share/files";
import { Copy, Qr, Warning } from "../share/share";

/** For a class to open the lesson from their seats. */
export function LessonQr({ session, home }: Shown): JSX.Element {
  const share = useMemo(() => session.lens.shareLesson(linkTo("", home), scriptAddress()), [session, home]);
  if (!home || !share) return <p>This lesson has no page of its own to link to. Send the HTML file instead.</p>;
  return (
    <>
      <Warning link={share.link} />
      <Qr code={share.qr} />
    </>
  );
}

export function SendLesson({ session, home, page, isPage }: Shown): JSX.Element | null {
  const [chosen, choose] = useState(0);
  const share = useMemo(() => session.lens.shareLesson(linkTo("", home), scriptAddress()), [session, home, page.place]);
  if (!share) return null;
  const [name, snippet] = share.snippets[chosen] ?? ["", ""];
  const leaving =
    (id: string, input: string) =>
    ({ currentTarget }: TargetedMouseEvent<HTMLButtonElement>) => {
      currentTarget.closest("dialog")?.close();
      session.choose(id, input);
    };
  return (
    <>
      {home && <Warning link={share.link} />}
      <div class="beside">
        <div class="stack">
          <h3>The whole lesson</h3>
          {home && (
            <div class="row">
              <input type="text" readOnly value={share.link} aria-label="Link" />
              <Copy text={share.link} label="Copy link" />
            </div>
          )}
          {home && share.lengthWarning && <p class="warning">{share.lengthWarning}</p>}
          <div class="control buttons">
            <button type="button" onClick={() => savePage("lesson.html", session, share.scenario)}>
              One HTML file
            </button>
            {isPage && (
              <button type="button" onClick={() => print()}>
                Print a handout
              </button>
            )}
          </div>
          <h3>For the teacher</h3>
          <div class="control buttons">
            <button type="button" onClick={leaving("lesson.collect", page.course?.class ? "no" : "yes")}>
              {page.course?.class ? "Back to the lesson" : "Collect answers"}
            </button>
            {share.canCopy && isPage && !page.course?.isPreview && (
              <>
                <button type="button" onClick={leaving("editor.mend", "")}>
                  Mend this lesson
                </button>
                <button type="button" onClick={leaving("editor.copy", "")}>
                  Start a new one from it
                </button>
              </>
            )}
          </div>
        </div>
        {home && share.qr && <Qr code={share.qr} />}
      </div>
      <h3>Code</h3>
      <div class="control buttons">
        {share.snippets.map(([name], index) => (
          <button key={name} type="button" aria-pressed={index === chosen} onClick={() => choose(index)}>
            {name}
          </button>
        ))}
      </div>
      <div class="stack">
        <textarea readOnly rows={4} value={snippet} aria-label={`${name} code`} />
        <Copy text={snippet} label="Copy code" />
      </div>
    </>
  );
}
