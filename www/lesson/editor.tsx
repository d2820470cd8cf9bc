// Writing a lesson: the bar that adds the page's figure to it, and the editor.

import type { Desk, Field } from "core";
import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Controls } from "../lens/controls";
import { Scrolling } from "../lens/notes";
import { Picture } from "../lens/picture";
import type { Session } from "../lens/session";
import type { Shown } from "../lens/shown";
import { Undo } from "../lens/undo";
import { download, openLesson } from "../share/files";
import { Dialog } from "../widget/dialog";
import { markup } from "./prose";

const button = (session: Session, id: string, label: string, isEnabled = true): JSX.Element => (
  <button type="button" aria-disabled={!isEnabled} onClick={() => isEnabled && session.choose(`editor.${id}`, "")}>
    {label}
  </button>
);

export function WritingBar({ page: { editor }, session }: Shown): JSX.Element | null {
  return (
    editor && (
      <section class="writing" aria-label="Your lesson">
        <p>Your lesson has {editor.size}.</p>
        {editor.replace && button(session, "replace", editor.replace)}
        {button(session, "add", "Add to lesson")}
        {button(session, "open", "Edit")}
        {button(session, "stop", "Hide")}
      </section>
    )
  );
}

function Opening({ session, earlier }: Shown & Pick<Desk, "earlier">): JSX.Element {
  const [link, setLink] = useState("");
  return (
    <details>
      <summary>Open another lesson</summary>
      <div class="stack">
        <div class="control file">
          <label>
            Choose a lesson’s text or HTML file
            <input
              type="file"
              class="unseen"
              onChange={({ currentTarget }) => {
                openLesson(session, currentTarget.files?.[0]);
                currentTarget.value = "";
              }}
            />
          </label>
        </div>
        <div class="row">
          <input
            type="text"
            aria-label="A lesson’s link"
            placeholder="Or paste its link"
            value={link}
            onInput={(event) => setLink(event.currentTarget.value)}
          />
          <button type="button" onClick={() => session.choose("editor.import", link)}>
            Open
          </button>
        </div>
        {button(session, "new", "Start an empty one")}
        {button(session, "apart", "Start a new one from this")}
        {earlier.map(([index, name]) => (
          <button key={index} type="button" onClick={() => session.choose("editor.earlier", `${index}`)}>
            Back to {name}
          </button>
        ))}
      </div>
    </details>
  );
}

export function Editor({ desk, onSend, ...shown }: Shown & { desk: Desk; onSend(): void }): JSX.Element {
  const { session, screen } = shown;
  const { headings, selected, picture } = desk;
  const fields = (group: Field["group"]): JSX.Element => (
    <Controls fields={desk.fields.filter((field) => field.group === group)} session={session} />
  );
  // These two folds stay as they are from page to page.
  const [showsTerms, showTerms] = useState(false);
  const [showsVarying, showVarying] = useState(() =>
    desk.fields.some(({ id, widget }) => id === "editor.varying" && "text" in widget && widget.text),
  );
  const writing = useRef<HTMLDivElement>(null);
  // A new option is ready to be typed in.
  useLayoutEffect(() => {
    if (!writing.current?.querySelector('[data-id="editor.add-option"] :focus')) return;
    [...writing.current.querySelectorAll<HTMLElement>('.table [type="text"]')].at(-1)?.focus();
  }, [desk.fields.length]);
  function send(): void {
    session.choose("editor.send", "");
    if (session.lens.page(false).course) onSend();
  }

  return (
    <Dialog title="Your lesson" kind="sheet editor" onClose={() => session.choose("editor.close", "")}>
      <div class="workspace">
        <div class="contents">
          {fields("model")}
          <ol aria-label="Pages">
            {headings.map((heading, index) => (
              <li key={index}>
                <button
                  type="button"
                  aria-current={index === selected}
                  onClick={() => session.choose("editor.select", `${index}`)}
                >
                  {heading}
                </button>
              </li>
            ))}
          </ol>
          {headings.length > 0 && (
            <div class="control buttons">
              {button(session, "up", "Up", selected > 0)}
              {button(session, "down", "Down", selected < headings.length - 1)}
              {button(session, "remove", "Remove")}
            </div>
          )}
          <div class="control buttons">
            {button(session, "close", "Set up a figure")}
            {button(session, "blank", "Add a text page")}
          </div>
          <details hidden={headings.length === 0}>
            <summary>The last page</summary>
            {fields("lesson")}
          </details>
          <Opening {...shown} earlier={desk.earlier} />
        </div>
        {headings.length === 0 ? (
          <div class="fields empty">
            <p>A lesson is a list of pages, each with a few sentences, a live figure and perhaps a question.</p>
            <p>Set up a figure on the page as you want students to find it, and press “Add to lesson”.</p>
            {button(session, "add", "Add the figure that is there now")}
          </div>
        ) : (
          <div class="fields" key={selected}>
            <div ref={writing}>
              {fields("words")}
              {desk.prose.length > 0 && <div class="proof">{markup(desk.prose)}</div>}
              {fields("ask")}
              {desk.canAddPart && (
                <>
                  <details open={showsTerms} onToggle={({ currentTarget }) => showTerms(currentTarget.open)}>
                    <summary>Points and known mistakes</summary>
                    {fields("terms")}
                  </details>
                  <div class="control buttons">{button(session, "part", "Add a part")}</div>
                </>
              )}
            </div>
            <div>
              {picture && <Picture core={session.core} scenario={picture} dark={screen.dark} />}
              <div class="control buttons">
                {button(session, "borrow", picture ? "Change the figure" : "Add a figure")}
                {picture && button(session, "unfigure", "No figure")}
              </div>
              <details open={showsVarying} onToggle={({ currentTarget }) => showVarying(currentTarget.open)}>
                <summary>Each student’s own numbers</summary>
                {fields("values")}
              </details>
              {desk.variants && <Scrolling table={desk.variants} />}
              {picture && (
                <div>
                  <h3>Controls that students get</h3>
                  {fields("view")}
                  <details>
                    <summary>Other controls</summary>
                    {fields("more")}
                  </details>
                </div>
              )}
            </div>
          </div>
        )}
      </div>
      <div class="verdict">
        <div role="status">
          {desk.refusal && <p class="refused">{desk.refusal}</p>}
          {desk.notice && <p class="warning">{desk.notice}</p>}
          {desk.fault && <p class="warning">{desk.fault}</p>}
          {desk.unset && <p class="warning">{desk.unset}</p>}
          {desk.risk && <p class="warning">{desk.risk}</p>}
        </div>
        <Undo {...shown} />
        <button type="button" onClick={() => download("lesson.txt", session.lens.lessonText())}>
          Save as text
        </button>
        {button(session, "preview", "Preview")}
        <button type="button" class="primary" onClick={send}>
          Send
        </button>
      </div>
    </Dialog>
  );
}
