// Chooses between the full page, the compact layout and presenting.

import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import { isShutIn, linkTo } from "../address";
import { Course } from "../lesson/course";
import { Editor, WritingBar } from "../lesson/editor";
import { LessonQr, SendLesson } from "../lesson/sending";
import { dropTarget } from "../share/files";
import { LargeQr, Share } from "../share/share";
import { DataSheet } from "../sheet/sheet";
import { Dialog } from "../widget/dialog";
import { useKeptFocus } from "../widget/focus";
import { Compact } from "./compact";
import { useEnlarged } from "./enlarged";
import { FirstLesson, Headline, Story } from "./examples";
import { embedding, formOf } from "./form";
import { useIdle } from "./idle";
import { Group, Inputs, Notices, Views } from "./inputs";
import { Library } from "./library";
import { Broken, Fetching } from "./messages";
import { AuthorsNote, Notes, Sentence } from "./notes";
import type { Shown } from "./shown";
import { Stage } from "./stage";
import { Steady } from "./steady";
import { TipCard } from "./tips";
import { Undo } from "./undo";

const DIALOGS = { Library, Share, "QR code": LargeQr };

const IN_LESSON = { Library, Share: SendLesson, "QR code": LessonQr };

function Full(shown: Shown): JSX.Element {
  const { session, page } = shown;
  return (
    <main {...dropTarget(session)}>
      <div class="hero">
        <Steady session={session} showing={[page.title, page.question, page.story]}>
          <Headline {...shown} />
        </Steady>
        <Stage {...shown} />
        <Sentence {...shown} />
        <AuthorsNote {...shown} />
        <Notices {...shown} />
        <div class="toolbar">
          <Group {...shown} name="stage" />
          <Group {...shown} name="view" />
          {page.isWelcome && <FirstLesson {...shown} />}
        </div>
        <WritingBar {...shown} />
      </div>
      {/* The story comes last, so that no slider moves when a change makes it untrue. */}
      <Inputs {...shown}>
        <Story {...shown} />
      </Inputs>
      <Notes {...shown} />
    </main>
  );
}

export function Layout(shown: Shown): JSX.Element {
  const { session, page, screen, isPage, isFramed } = shown;
  const root = useRef<HTMLDivElement>(null);
  useEnlarged(session, root);
  const { enlarged } = session;
  const presenting = enlarged === "presenting";
  useKeptFocus(root, presenting);
  const [dialog, setDialog] = useState<keyof typeof DIALOGS | null>(null);
  useIdle(root, presenting);
  const embedded = embedding(page, isPage && !isFramed);
  const { controls } = formOf(page, enlarged, isPage && !isFramed);
  const { course, editor } = page;
  const tabs = page.controls.find((field) => field.group === "tabs");
  const Content = dialog && (!page.broken || dialog === "Library") && (course ? IN_LESSON : DIALOGS)[dialog];

  const action = (label: string, act: () => void): JSX.Element => (
    <button type="button" name={label} disabled={!!page.broken && label !== "Library"} onClick={act}>
      {label}
    </button>
  );
  const opener = (name: keyof typeof DIALOGS): JSX.Element =>
    action(name, () => {
      session.settle();
      session.withRestUnlessEdited(() => setDialog(name));
    });
  const fullPage = controls && !isShutIn() && linkTo(session.words.fullLink, shown.home);

  return (
    <div
      ref={root}
      aria-busy={page.isPending || session.rest.isWaiting}
      class={`lens ${controls ? "compact" : "full"} ${screen.dark ? "dark" : "light"} ${enlarged ?? ""} ${page.sheet ? "asking" : ""}`}
    >
      {!controls && (
        <Steady session={session} showing={[page.canUndo, page.canRedo, page.broken, enlarged, tabs]}>
          <header>
            <h1>Bayes Lens</h1>
            <Views {...shown} />
            <div class="actions">
              <Undo {...shown} />
              {opener("Library")}
              {enlarged
                ? action("Close", () => session.enlarge(null))
                : action("Present", () => session.enlarge("presenting"))}
              {opener("Share")}
            </div>
          </header>
        </Steady>
      )}
      {page.broken ? (
        <Broken {...shown} />
      ) : course ? (
        <Course
          {...shown}
          course={course}
          isPresenting={presenting}
          onward={
            isPage &&
            !embedded && (
              <>
                {opener("Library")}
                {action("Explore on your own", () => session.choose("lesson.exit", ""))}
              </>
            )
          }
        >
          {presenting ? (
            <>
              {opener("QR code")}
              {action("Exit", () => session.enlarge(null))}
            </>
          ) : (
            <>
              {action("Present", () => session.enlarge("presenting"))}
              {opener("Share")}
              {course.isPreview
                ? action("Edit", () => session.choose("editor.open", ""))
                : (!embedded || enlarged) && action("Close", () => session.choose("lesson.exit", ""))}
            </>
          )}
        </Course>
      ) : controls ? (
        <div class="box" {...(isPage ? { role: "main" } : { role: "group", "aria-label": "Bayes Lens" })}>
          {isPage && <h1 class="unseen">Bayes Lens</h1>}
          <Compact {...shown} controls={controls} isPresenting={presenting} extra={presenting ? null : opener("Share")}>
            <div class="pair">
              {controls !== "all" && <Undo {...shown} />}
              {presenting ? opener("QR code") : action("Reset", () => session.visit(session.original))}
            </div>
            {presenting ? (
              action("Exit", () => session.enlarge(null))
            ) : fullPage ? (
              <a href={fullPage} target="_blank" rel="noopener" aria-label="Open full page">
                Full page
              </a>
            ) : (
              <button type="button" class="link" onClick={() => session.enlarge("opened")}>
                Full page
              </button>
            )}
          </Compact>
        </div>
      ) : (
        <Full {...shown} />
      )}
      {Content && (
        <Dialog title={dialog} kind={dialog.split(" ")[0]?.toLowerCase() ?? ""} onClose={() => setDialog(null)}>
          <Content {...shown} />
        </Dialog>
      )}
      {session.tip && <TipCard {...shown} tip={session.tip} canEdit={!controls} />}
      {editor?.desk && <Editor {...shown} desk={editor.desk} onSend={() => setDialog("Share")} />}
      {page.sheet && <DataSheet sheet={page.sheet} session={session} />}
      <Fetching {...shown} />
      <p class="unseen" aria-live="polite">
        {session.announcement}
      </p>
    </div>
  );
}
