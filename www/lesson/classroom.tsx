// Collecting a class's codes.

import type { ClassPage } from "core";
import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import { Controls } from "../lens/controls";
import { Scrolling } from "../lens/notes";
import type { Shown } from "../lens/shown";
import { download, titled } from "../share/files";
import { Confirm } from "../widget/confirm";
import { FileButton, GivingBack, Gradebook } from "./marking";

/** A form's export holds names, so pasted text is taken at once and never shown. */
function Intake(shown: Shown): JSX.Element {
  const { session } = shown;
  const box = useRef<HTMLTextAreaElement>(null);
  function add(text = box.current?.value ?? ""): void {
    session.choose("class.add", text);
    if (box.current) box.current.value = "";
  }
  return (
    <section class="question" aria-label="Add codes">
      <label for="codes">Paste the codes here, with any text around them</label>
      <textarea
        id="codes"
        ref={box}
        rows={2}
        spellcheck={false}
        onPaste={(event) => {
          event.preventDefault();
          add(`${event.currentTarget.value}\n${event.clipboardData?.getData("text") ?? ""}`.trimStart());
        }}
      />
      <div class="commit">
        <FileButton {...shown} label="Choose or drop the form’s export" />
        <button type="button" onClick={() => add()}>
          Add codes
        </button>
      </div>
    </section>
  );
}

export function Classroom({
  room,
  isPresenting,
  ...shown
}: Shown & { room: ClassPage; isPresenting: boolean }): JSX.Element {
  const { session } = shown;
  const [questions, roster] = room.tables;
  const isOwn = !isPresenting && !room.isSample;
  const hasMarks = isOwn && !room.isEmpty && !room.progress;
  return (
    <>
      {room.isSample ? (
        <p>
          <b>This class is made up:</b> {room.size}, whose answers were simulated. Turn the pages to see them. For your
          own class, open a lesson and choose Share.
        </p>
      ) : (
        <p>
          {room.isEmpty ? "Each student gets a code at the end of the lesson." : `${room.size} so far.`}{" "}
          {!room.isHomework && "Use this for practice and participation, since a student can forge a code. "}The codes
          stay in this tab.
        </p>
      )}
      {isOwn && <Intake {...shown} />}
      <div role="status" class="report">
        {room.report.map((line, index) => (
          <p class={index ? "warning" : undefined}>{line}</p>
        ))}
      </div>
      {questions && <Scrolling table={questions} />}
      {room.unmarked && <p class="warning">{room.unmarked}</p>}
      {hasMarks && (
        <div class="commit">
          <button type="button" onClick={() => download(titled(session, " answers.csv"), session.lens.classCsv())}>
            Save every answer as CSV
          </button>
          <Confirm
            label="Clear"
            warning="This erases the codes from this tab."
            act={() => session.choose("class.clear", "")}
          />
        </div>
      )}
      {(hasMarks || room.gradebook) && <Gradebook {...shown} gradebook={room.gradebook} />}
      {hasMarks && room.isHomework && <GivingBack {...shown} />}
      <Controls fields={room.fields} session={session} />
      {roster && <Scrolling table={roster} />}
    </>
  );
}
