// The Share dialog, and the QR code.

import type { FurtherColumn, Share as Shareable } from "core";
import type { JSX, TargetedMouseEvent } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { isFramed, isPublic, isShutIn, linkTo } from "../address";
import { scriptAddress } from "../engine/core";
import type { Session } from "../lens/session";
import type { Shown } from "../lens/shown";
import { type Format, save } from "./files";
import { FilmButton } from "./film";

const FORMATS: [Format, string][] = [
  ["png", "PNG"],
  ["svg", "SVG"],
  ["csv", "CSV"],
  ["draws", "Draws"],
  ["html", "One HTML file"],
];

const HOMELESS = "This figure has no page of its own to link to. Send the HTML file instead.";

/** It follows the scenario for as long as it is on show. */
function useShare({ session, screen, home }: Shown, summariesOnly: boolean): Shareable {
  useLayoutEffect(() => {
    session.act((lens) => lens.setSharing(true));
    return () => void (session.closed || session.act((lens) => lens.setSharing(false)));
  }, [session]);
  return session.lens.share(linkTo("", home), scriptAddress(), summariesOnly, screen.dark);
}

export function Qr({ code }: { code: Shareable["qr"] }): JSX.Element {
  if (!code) return <p>This link is too long for a QR code.</p>;
  const [size, path] = code;
  return (
    <svg
      class="qr"
      style={{ "--modules": size + 8 }}
      viewBox={`-4 -4 ${size + 8} ${size + 8}`}
      role="img"
      aria-label="QR code of the link"
    >
      <path d={path} />
    </svg>
  );
}

export function Warning({ link }: { link: string }): JSX.Element | null {
  return isPublic(link) ? null : (
    <p class="warning">
      This page is only on your computer, so its link will not work for others. Send them the HTML file from Share
      instead.
    </p>
  );
}

export function LargeQr(shown: Shown): JSX.Element {
  const { link, qr, qrNote } = useShare(shown, false);
  if (!shown.home) return <p>{HOMELESS}</p>;
  return (
    <>
      <Warning link={link} />
      <Qr code={qr} />
      {qrNote && <p>{qrNote}</p>}
    </>
  );
}

/** Where the clipboard is forbidden, the text is selected for the user to copy. */
export function Copy({ text, label }: { text: string | null; label: string }): JSX.Element {
  const [outcome, setOutcome] = useState(["", ""]);
  async function copy({ currentTarget }: TargetedMouseEvent<HTMLButtonElement>): Promise<void> {
    if (text === null) return;
    try {
      await navigator.clipboard.writeText(text);
      setOutcome([text, "Copied"]);
    } catch {
      currentTarget.parentElement?.querySelector<HTMLInputElement>("[readonly]")?.select();
      setOutcome([text, "Selected: now copy it"]);
    }
  }
  return (
    <button type="button" aria-live="polite" disabled={text === null} onClick={copy}>
      {outcome[0] === text ? outcome[1] : label}
    </button>
  );
}

/** The columns of a loaded file that the model does not use. Each stays out of the link until it is ticked. */
function FurtherColumns({ session, columns }: { session: Session; columns: FurtherColumn[] }): JSX.Element | null {
  if (columns.length === 0) return null;
  return (
    <details class="further">
      <summary>Send further columns</summary>
      <div>
        {columns.map(({ name, isTicked }) => (
          <label key={name}>
            <input
              type="checkbox"
              checked={isTicked}
              onChange={() => session.act((lens) => lens.tickColumn(name, !isTicked))}
            />
            {name}
          </label>
        ))}
      </div>
    </details>
  );
}

export function Share(shown: Shown): JSX.Element {
  const [summariesOnly, setSummariesOnly] = useState(false);
  const [chosen, choose] = useState(0);
  const share = useShare(shown, summariesOnly);
  const { link, lengthWarning, dataNote, columnsNote, qr, qrNote, snippets } = share;
  const canSave = (format: Format) => format === "html" || (format === "draws" ? share.hasDraws : share.isReady);
  const [name, snippet] = snippets[chosen] ?? ["", ""];
  return (
    <>
      {shown.home && <Warning link={link} />}
      <div class="beside">
        <div class="stack">
          <h3>Link</h3>
          {shown.home ? (
            <div class="row">
              <input type="text" readOnly value={link} aria-label="Link" />
              <Copy text={link} label="Copy link" />
            </div>
          ) : (
            <p>{HOMELESS}</p>
          )}
          {shown.home && lengthWarning && <p class="warning">{lengthWarning}</p>}
          {dataNote && (
            <div class="control switch">
              <label>
                <input type="checkbox" checked={summariesOnly} onChange={() => setSummariesOnly(!summariesOnly)} />
                Send summaries only
              </label>
              <p class="note">{dataNote}</p>
            </div>
          )}
          {columnsNote && <p class="note">{columnsNote}</p>}
          <FurtherColumns session={shown.session} columns={share.furtherColumns} />
          <h3>Save as</h3>
          <div class="control buttons">
            {FORMATS.map(([format, label]) => (
              <button
                key={format}
                type="button"
                disabled={!canSave(format)}
                onClick={() => save(format, shown, summariesOnly)}
              >
                {label}
              </button>
            ))}
            {share.hasFilm && <FilmButton {...shown} />}
          </div>
          <h3>Teach with it</h3>
          <div class="control buttons">
            <button
              type="button"
              onClick={({ currentTarget }) => {
                currentTarget.closest("dialog")?.close();
                shown.session.choose("editor.add", "");
              }}
            >
              Add to lesson
            </button>
          </div>
          {isShutIn() && <p>If this frame blocks saving, copy the link above into a new tab.</p>}
          {isFramed() && !isShutIn() && shown.home && (
            <p>
              If this frame blocks saving,{" "}
              <a href={link} target="_blank" rel="noopener">
                open the full page
              </a>
              , or copy the link above.
            </p>
          )}
        </div>
        <div hidden={!shown.home}>
          <Qr code={qr} />
          {qrNote && <p class="note">{qrNote}</p>}
        </div>
      </div>
      <details class="code">
        <summary>Code for slides, R, Python and Stan</summary>
        <div class="stack">
          <select aria-label="Code" value={name} onChange={(event) => choose(event.currentTarget.selectedIndex)}>
            {snippets.map(([name]) => (
              <option key={name}>{name}</option>
            ))}
          </select>
          <textarea
            readOnly
            rows={7}
            value={snippet ?? (shown.page.isFailure ? shown.page.sentence : "…")}
            aria-label={`${name} code`}
          />
          <Copy text={snippet} label="Copy code" />
        </div>
      </details>
    </>
  );
}
