// The numbers and the working, under the figure.

import { type ComponentChild, h, type JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { Markup, Table } from "./core";
import type { Shown } from "./shown";

function Numbers({ table }: { table: Table }): JSX.Element {
  return (
    <table>
      <caption>{table.caption}</caption>
      <thead>
        <tr>
          {table.columns.map(([name, role]) =>
            name ? (
              <th scope="col" class={role}>
                {name}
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
            <th scope="row">{name}</th>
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
export function Scrolling({ table }: { table: Table }): JSX.Element {
  return (
    <section class="scrolling" aria-label={table.caption} tabindex={0}>
      <Numbers table={table} />
    </section>
  );
}

function markup(node: Markup): ComponentChild {
  if (typeof node === "string") return node;
  const [tag, attributes, ...children] = node;
  return h(tag, attributes, ...children.map(markup));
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

export function Notes({ session }: Shown): JSX.Element {
  const { notes, words } = session;
  const node = useRef<HTMLDivElement>(null);
  useEffect(() => {
    // The first strip holds only headings.
    const sightings = new IntersectionObserver(
      (entries) => {
        session.notesInSight = entries.at(-1)?.isIntersecting ?? false;
      },
      { rootMargin: "0px 0px -50px" },
    );
    if (node.current) sightings.observe(node.current);
    return () => {
      sightings.disconnect();
      session.notesInSight = false;
    };
  }, [session]);

  function toggle(event: { currentTarget: HTMLDetailsElement }): void {
    session.showsWorking = event.currentTarget.open;
    session.redraw();
  }

  return (
    <div class="notes" ref={node}>
      {notes.tables.map((table, index) => (
        <Scrolling key={index} table={table} />
      ))}
      <div class="folds">
        {notes.working && (
          <details class="working" open={session.showsWorking} onToggle={toggle}>
            <summary>Show the working</summary>
            <ol>
              {notes.working.map((step) => (
                <li key={step.heading}>
                  <b>{step.heading}</b>
                  {step.lines.map((line) => (
                    <p>{line.map(markup)}</p>
                  ))}
                </li>
              ))}
            </ol>
          </details>
        )}
        <details class="words" hidden={!words.description}>
          <summary>The figure in words and numbers</summary>
          <p>{words.description}</p>
          <Tables tables={words.tables} />
        </details>
      </div>
    </div>
  );
}
