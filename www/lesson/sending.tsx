// The Share dialog of a lesson.

import type { JSX, TargetedMouseEvent } from "preact";
import { useMemo, useState } from "preact/hooks";
import { linkTo } from "../address";
import { scriptAddress } from "../engine/core";
import type { Shown } from "../lens/shown";
import { savePackage, savePage, titled } from "../share/files";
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
  const { withKey, package: forSite } = share;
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
          <h3>{withKey ? "For students, with no key" : "The whole lesson"}</h3>
          {home && (
            <div class="row">
              <input type="text" readOnly value={share.link} aria-label="Link" />
              <Copy text={share.link} label="Copy link" />
            </div>
          )}
          {home && share.lengthWarning && <p class="warning">{share.lengthWarning}</p>}
          <div class="control buttons">
            <button type="button" onClick={() => savePage(titled(session, ".html"), session, share.scenario)}>
              One HTML file
            </button>
            {isPage && (
              <button type="button" onClick={() => print()}>
                Print a handout
              </button>
            )}
          </div>
          {withKey && (
            <p class="note">
              This holds no right option, answer or feedback, and each ID gets its own numbers. It cannot stop a student
              from getting help, from using the full page to work an answer out, or from giving another’s ID.
            </p>
          )}
          {forSite && (
            <>
              <h3>{withKey ? "For you alone, with the key" : "For the teacher"}</h3>
              {withKey && <p class="note">Keep your copy, since only it can mark the codes.</p>}
              <div class="control buttons">
                <button type="button" onClick={leaving("lesson.collect", page.course?.class ? "no" : "yes")}>
                  {page.course?.class ? "Back to the lesson" : "Collect answers"}
                </button>
                {withKey && (
                  <button type="button" onClick={() => savePage(titled(session, " with key.html"), session, withKey)}>
                    Save your copy
                  </button>
                )}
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
              <details>
                <summary>For a course site, with no codes</summary>
                <div class="stack">
                  <p class="note">{forSite.note}</p>
                  <button type="button" onClick={() => savePackage(titled(session, " SCORM.zip"), session, forSite)}>
                    Save a SCORM 1.2 package
                  </button>
                </div>
              </details>
            </>
          )}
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
