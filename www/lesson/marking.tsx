// Marking by hand, and the ways in which marks leave the class view.

import type { GradebookPage, HandMarking } from "core";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { linkTo } from "../address";
import { Controls } from "../lens/controls";
import { Scrolling } from "../lens/notes";
import type { Shown } from "../lens/shown";
import { download, loadFile, savePage, titled } from "../share/files";
import { Copy, Warning } from "../share/share";

export function ByHand({ marking, session }: Shown & { marking: HandMarking }): JSX.Element {
  return (
    <>
      <p role="status">{marking.sentence}</p>
      {marking.scripts.map(({ id, answer, numbers, marks }, index) => (
        <fieldset key={`${index} ${id}`} class="script">
          <legend>{answer}</legend>
          <small>{numbers}</small>
          <div class="control buttons">
            {marks.map(([share, points, isGiven]) => (
              <button key={share} type="button" aria-pressed={isGiven} onClick={() => session.choose(id, share)}>
                {points}
              </button>
            ))}
          </div>
        </fieldset>
      ))}
      <Controls fields={marking.fields} session={session} />
    </>
  );
}

/** The class view tells a roster from a form's export by its having no codes. */
export function FileButton({ session, label }: Shown & { label: string }): JSX.Element {
  return (
    <div class="control file">
      <label>
        {label}
        <input
          type="file"
          class="unseen"
          onChange={({ currentTarget }) => {
            loadFile(session, currentTarget.files?.[0]);
            currentTarget.value = "";
          }}
        />
      </label>
    </div>
  );
}

export function Gradebook({ gradebook, ...shown }: Shown & { gradebook: GradebookPage | null }): JSX.Element {
  const { session } = shown;
  return (
    <section class="question" aria-label="The course’s gradebook">
      <FileButton {...shown} label="Choose or drop the gradebook from Canvas or Moodle" />
      {gradebook && (
        <>
          <p role="status">{gradebook.sentence}</p>
          <Controls fields={gradebook.fields} session={session} />
          <button
            type="button"
            class="primary"
            onClick={() => download(titled(session, " gradebook.csv"), session.lens.gradebookCsv())}
          >
            Save the gradebook, filled in
          </button>
          {gradebook.left && <Scrolling table={gradebook.left} />}
        </>
      )}
    </section>
  );
}

export function GivingBack({ session, home }: Shown): JSX.Element {
  const [isOpen, setOpen] = useState(false);
  const scenario = isOpen ? session.lens.markedHomework() : "";
  const link = linkTo(scenario, home);
  return (
    <details onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>After the deadline: give back marks and feedback</summary>
      <div class="stack">
        <p>This one link shows each student their own marks. It holds the key, so send it only after the deadline.</p>
        {home && isOpen && <Warning link={link} />}
        {home && (
          <div class="row">
            <input type="text" readOnly value={link} aria-label="Link to the marks" />
            <Copy text={link} label="Copy link" />
          </div>
        )}
        <button type="button" onClick={() => savePage(titled(session, " marks.html"), session, scenario)}>
          The same as one HTML file
        </button>
      </div>
    </details>
  );
}
