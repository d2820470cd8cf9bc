// The sentence, the numbers and the working, under the figure.

import type { Table } from "core";
import type { ComponentChildren, JSX } from "preact";
import { markup } from "../lesson/prose";
import { PausedOffScreen } from "./offscreen";
import type { Session } from "./session";
import type { Shown } from "./shown";
import { Glossary, withTerms } from "./tips";

interface Props {
  table: Table;
  /** With one, the terms in its headers can be tapped. */
  session?: Session;
}

function Numbers({ table, session }: Props): JSX.Element {
  const header = (name = ""): ComponentChildren => (session ? withTerms(name, session) : name);
  return (
    <table>
      <caption>{table.caption}</caption>
      <thead>
        <tr>
          {table.columns.map(([name, role]) =>
            name ? (
              <th scope="col" class={role}>
                {header(name)}
              </th>
            ) : (
              <td />
            ),
          )}
        </tr>
      </thead>
      <tbody>
        {table.rows.map(([name, ...cells]) => (
          <tr>
            <th scope="row">{header(name)}</th>
            {cells.map((cell) => (
              <td class={cell.includes("\n") ? "stacked" : cell.length > 50 ? "prose" : undefined}>{cell}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

/** A table that may be wider than a phone. The keyboard can scroll it. */
export function Scrolling({ table, session }: Props): JSX.Element {
  return (
    <section class="scrolling" aria-label={table.caption} tabindex={0}>
      <Numbers table={table} session={session} />
    </section>
  );
}

export function Sentence({ page, session }: Shown): JSX.Element {
  return (
    <p key={page.isFailure} class="sentence" tabindex={-1} role={page.isFailure ? "alert" : undefined}>
      {page.isFailure ? page.sentence : withTerms(page.sentence, session)}
    </p>
  );
}

export function AuthorsNote({ page }: Shown): JSX.Element | null {
  return page.note ? <p class="authors-note">{page.note}</p> : null;
}

export function Tables({ tables }: { tables: Table[] }): JSX.Element {
  return (
    <>
      {tables.map((table, index) => (
        <Numbers key={index} table={table} />
      ))}
    </>
  );
}

export function Notes(shown: Shown): JSX.Element {
  const { session, page } = shown;
  const { words } = session;

  function toggle(event: { currentTarget: HTMLDetailsElement }): void {
    session.showsWorking = event.currentTarget.open;
    session.redraw();
  }

  return (
    <PausedOffScreen isChanging={session.isChanging} class={page.progress === null ? "notes" : "notes outdated"}>
      {page.tables.map((table, index) => (
        <Scrolling key={index} table={table} session={session} />
      ))}
      <div class="folds">
        {page.working && (
          <details class="working" open={session.showsWorking} onToggle={toggle}>
            <summary>Show the working</summary>
            <ol>
              {page.working.map((step) => (
                <li key={step.heading}>
                  <b>{step.heading}</b>
                  {step.lines.map((line) => (
                    <p>{markup(line)}</p>
                  ))}
                </li>
              ))}
            </ol>
          </details>
        )}
        <Glossary {...shown} />
        <details class="words" hidden={!words.description}>
          <summary>The figure in words and numbers</summary>
          <p>{words.description}</p>
          <Tables tables={words.tables} />
        </details>
      </div>
    </PausedOffScreen>
  );
}
