// Chooses between the full page, the compact layout and presenting.

import type { JSX, TargetedDragEvent } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { isFramed, linkTo } from "./address";
import { Compact } from "./compact";
import { Dialog } from "./dialog";
import { Examples, Lesson } from "./examples";
import { loadFile, paste } from "./files";
import { Group, Inputs, Notices, Views } from "./inputs";
import { turn } from "./keyboard";
import { Broken } from "./messages";
import { Notes, Sentence } from "./notes";
import { LargeQr, Share } from "./share";
import { DataSheet } from "./sheet";
import type { Shown } from "./shown";
import { Stage } from "./stage";
import { Undo } from "./undo";

const DIALOGS = { Examples, Share, "QR code": LargeQr };

function Full(shown: Shown): JSX.Element {
  function receive(event: TargetedDragEvent<HTMLElement>): void {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    if (event.type !== "drop") return;

    loadFile(shown.session, event.dataTransfer.files[0]);
  }

  // Cells that are pasted on the page, and into no field, are data.
  useEffect(() => {
    function take(event: ClipboardEvent): void {
      const [[target], text] = [event.composedPath(), event.clipboardData?.getData("text") ?? ""];
      const isInField = target instanceof Element && target.closest("input:not([type=range]), textarea, dialog");
      if (!isInField && /[\t\n\r]/.test(text.trim())) paste(shown.session, text);
    }
    addEventListener("paste", take);
    return () => removeEventListener("paste", take);
  }, [shown.session]);

  return (
    <main onDragOver={receive} onDrop={receive}>
      <div class="hero">
        <Stage {...shown} />
        <Sentence {...shown} />
        <Notices {...shown} />
        <div class="toolbar">
          <Group {...shown} name="stage" />
          <Group {...shown} name="view" />
        </div>
        <Lesson {...shown} />
      </div>
      <Inputs {...shown} />
      <Notes {...shown} />
    </main>
  );
}

/** Full screen where that is allowed, and the whole window where it is not. */
function usePresenting({ session }: Shown, root: { current: HTMLElement | null }): [boolean, (on: boolean) => void] {
  const [presenting, present] = useState(false);
  useEffect(() => {
    if (!presenting) return;
    const stop = new AbortController();
    const show = (on: boolean): void => {
      session.lens.present(on);
      session.redraw();
    };
    function key(event: KeyboardEvent): void {
      const direction = turn(event);
      if (event.key === "Escape") present(false);
      if (!direction) return;
      event.preventDefault();
      session.act((lens) => lens.turn(direction === "next"));
    }
    show(true);
    root.current?.requestFullscreen?.().catch(() => undefined);
    addEventListener("keydown", key, stop);
    document.addEventListener("fullscreenchange", () => document.fullscreenElement || present(false), stop);
    return () => {
      stop.abort();
      if (!session.crashed && !session.closed) show(false);
      if (document.fullscreenElement) document.exitFullscreen();
    };
  }, [presenting, session, root]);
  return [presenting, present];
}

export function Layout(shown: Shown): JSX.Element {
  const { session, page, screen, isPage } = shown;
  const root = useRef<HTMLDivElement>(null);
  const [presenting, present] = usePresenting(shown, root);
  const [dialog, setDialog] = useState<keyof typeof DIALOGS | null>(null);
  const controls = presenting ? "all" : page.embedded || (isPage && !isFramed() ? "" : "some");
  const Content = dialog && (!page.broken || dialog === "Examples") && DIALOGS[dialog];

  const action = (label: string, act: () => void): JSX.Element => (
    <button type="button" disabled={!!page.broken && label !== "Examples"} onClick={act}>
      {label}
    </button>
  );
  const opener = (name: keyof typeof DIALOGS): JSX.Element =>
    action(name, () => {
      session.settle();
      setDialog(name);
    });
  const fullPage = controls && linkTo(session.words.fullLink, isPage);

  return (
    <div
      ref={root}
      aria-busy={page.isPending}
      class={`lens ${controls ? "compact" : "full"} ${screen.dark ? "dark" : "light"} ${presenting ? "presenting" : ""} ${page.sheet ? "asking" : ""}`}
    >
      {!controls && (
        <header>
          <h1>Bayes Lens</h1>
          <Views {...shown} />
          <div class="actions">
            <Undo {...shown} />
            {opener("Examples")}
            {action("Present", () => present(true))}
            {opener("Share")}
          </div>
        </header>
      )}
      {page.broken ? (
        <Broken {...shown} />
      ) : controls ? (
        <div class="box" {...(isPage ? { role: "main" } : { role: "group", "aria-label": "Bayes Lens" })}>
          {isPage && <h1 class="unseen">Bayes Lens</h1>}
          <Compact {...shown} controls={controls} extra={presenting ? null : opener("Share")}>
            <div class="pair">
              {controls !== "all" && <Undo {...shown} />}
              {presenting ? opener("QR code") : action("Reset", () => session.visit(session.original))}
            </div>
            {presenting ? (
              action("Exit", () => present(false))
            ) : (
              <a
                href={fullPage || undefined}
                hidden={!fullPage}
                target="_blank"
                rel="noopener"
                aria-label="Open full page"
              >
                Full page
              </a>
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
      {page.sheet && <DataSheet sheet={page.sheet} session={session} />}
      <p class="unseen" aria-live="polite">
        {session.announcement}
      </p>
    </div>
  );
}
