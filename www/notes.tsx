// The numbers and the working, under the figure.

import { type ComponentChild, h, type JSX } from "preact";
import type { Markup, Table } from "./core";
import type { Shown } from "./layout";

export function Numbers({ table }: { table: Table }): JSX.Element {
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
              <td>{cell}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function node(markup: Markup): ComponentChild {
  if (typeof markup === "string") return markup;
  const [tag, attributes, ...children] = markup;
  return h(tag, attributes, ...children.map(node));
}

export function Notes({ session, page }: Shown): JSX.Element {
  function toggle(event: { currentTarget: HTMLDetailsElement }): void {
    session.showsWorking = event.currentTarget.open;
    session.redraw();
  }

  return (
    <div class="notes">
      {page.tables.map((table) => (
        <Numbers key={table.caption} table={table} />
      ))}
      {page.working && (
        <details class="working" open={session.showsWorking} onToggle={toggle}>
          <summary>Show the working</summary>
          <ol>
            {page.working.map((step) => (
              <li key={step.heading}>
                <b>{step.heading}</b>
                {step.lines.map((line) => (
                  <p>{line.map(node)}</p>
                ))}
              </li>
            ))}
          </ol>
        </details>
      )}
    </div>
  );
}
