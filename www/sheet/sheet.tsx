// The data sheet: the table as a grid, with the choices about it.

import type { Field, SheetPage, SheetRow } from "core";
import type { JSX, TargetedClipboardEvent, TargetedKeyboardEvent } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { Controls } from "../lens/controls";
import type { Session } from "../lens/session";
import { paste } from "../share/files";
import { Dialog } from "../widget/dialog";

interface Props {
  sheet: SheetPage;
  session: Session;
}

const STEPS: Record<string, number> = { Enter: 1, ArrowDown: 1, ArrowUp: -1 };

function Row({ sheet, session, row, line, cells, note, state, canSwitch }: Props & SheetRow): JSX.Element {
  return (
    <tr class={state}>
      <th scope="row">
        <label>
          <input
            type="checkbox"
            aria-label={`Use line ${line}`}
            checked={state === "used" || state === "fault"}
            disabled={!canSwitch}
            onChange={({ currentTarget }) => session.choose(`sheet.row.${row}`, currentTarget.checked ? "yes" : "no")}
          />
          {line}
        </label>
      </th>
      <td class="reason">{note}</td>
      {cells.map((cell, column) => (
        <td key={column} class={sheet.columns[column]?.role ? "picked" : undefined}>
          <input
            value={cell}
            style={{ "--length": `${Math.min(20, Math.max(4, cell.length + 1))}ch` }}
            data-cell={`${row} ${column}`}
            aria-label={`${sheet.columns[column]?.name ?? "Extra cell"}, line ${line}`}
            autocomplete="off"
            {...(sheet.rows.length === 2 && state === "spare" && column === 0 && { autofocus: true })}
            onInput={({ currentTarget }) =>
              session.edit((lens) => lens.input(`sheet.cell.${row}.${column}`, currentTarget.value))
            }
          />
        </td>
      ))}
    </tr>
  );
}

function Grid({ sheet, session }: Props): JSX.Element {
  const grid = useRef<HTMLDivElement>(null);
  const fault = sheet.rows.find((row) => row.state === "fault")?.row;
  useEffect(() => {
    if (!grid.current?.matches(":focus-within"))
      grid.current?.querySelector(".fault")?.scrollIntoView({ block: "nearest" });
  }, [fault]);

  function move(event: TargetedKeyboardEvent<HTMLElement>): void {
    const [step, place] = [STEPS[event.key], (event.target as HTMLElement).dataset.cell?.split(" ")];
    if (!step || !place) return;
    event.preventDefault();
    const row = Number(place[0]) + step;
    if (!sheet.rows.some((shown) => shown.row === row)) session.choose("sheet.show", `${row}`);
    // The row may be new, or on the next page.
    requestAnimationFrame(() =>
      grid.current?.querySelector<HTMLInputElement>(`[data-cell="${row} ${place[1]}"]`)?.select(),
    );
  }

  return (
    <div class="grid" ref={grid}>
      <table aria-label="The table" onKeyDown={move}>
        <thead>
          <tr>
            <th scope="col">Line</th>
            <td class="reason" />
            {sheet.columns.map(({ name, role, holds }) => (
              <th scope="col" class={role ? "picked" : undefined}>
                <span class="unseen">{name}</span> {role || holds}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {sheet.rows.map((row) => (
            <Row key={row.row} sheet={sheet} session={session} {...row} />
          ))}
        </tbody>
      </table>
    </div>
  );
}

export function DataSheet({ sheet, session }: Props): JSX.Element {
  const fields = (group: Field["group"]): JSX.Element => (
    <Controls fields={sheet.fields.filter((field) => field.group === group)} session={session} />
  );
  const button = (id: string, label: string, input = ""): JSX.Element => (
    <button key={label} type="button" onClick={() => session.choose(`sheet.${id}`, input)}>
      {label}
    </button>
  );

  /** Several cells go in from the cell that has the focus. With none, or into an empty sheet, they are a new table. */
  function receive(event: TargetedClipboardEvent<HTMLElement>): void {
    const text = event.clipboardData?.getData("text") ?? "";
    if (!/[\t\n\r]/.test(text.trim())) return;
    event.preventDefault();
    const place = (event.target as HTMLElement).dataset.cell;
    const isEmpty = !sheet.span && sheet.rows.every(({ state }) => state === "header" || state === "spare");
    if (place && !isEmpty) session.choose(`sheet.paste.${place.replace(" ", ".")}`, text);
    else paste(session, text);
  }

  return (
    <Dialog title="Data sheet" kind="sheet" onClose={() => session.choose("sheet.close", "")}>
      <div class="workspace" onPaste={receive}>
        <div class="choices">
          <div class="picks">{fields("columns")}</div>
          <div class="filters">{fields("filter")}</div>
          <div class="picks format">{fields("format")}</div>
          <p class="note">{sheet.privacy}</p>
        </div>
        <div class="cells">
          <Grid sheet={sheet} session={session} />
          <div class="under">
            {sheet.pages.map(([row, label]) => button("show", label, `${row}`))}
            <span>{sheet.span}</span>
            {sheet.mayBeList && button("list", "Read every cell as a value")}
            {button("column", "Add a column")}
            {button("forget", "Forget the table")}
          </div>
        </div>
      </div>
      <div class="verdict">
        <div role="status">
          {sheet.doubts.map(([row, doubt]) => (
            <p class="warning">
              {doubt}{" "}
              {row !== null && !sheet.rows.some((shown) => shown.row === row) && button("show", "Show", `${row}`)}
            </p>
          ))}
          <p class={sheet.isFault ? "refused" : undefined}>{sheet.verdict}</p>
        </div>
        <button type="button" class="primary" disabled={!sheet.canUse} onClick={() => session.choose("sheet.use", "")}>
          Use these data
        </button>
      </div>
    </Dialog>
  );
}
