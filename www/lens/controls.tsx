// Native controls for the core's descriptions of them.

import type { Field, Widget } from "core";
import type { JSX, TargetedClipboardEvent, TargetedInputEvent, TargetedKeyboardEvent } from "preact";
import { useEffect, useMemo, useRef } from "preact/hooks";
import { paste, takeFile } from "../share/files";
import { Pictures, PlayerButtons } from "./choices";
import type { Session } from "./session";
import { Steady } from "./steady";
import { typing } from "./typing";
import { ModelEditor } from "./writing";

const PLAYER = "player";
const MOST_ROWS = 12;
const PLAYED = /^(steps?|phase|round)$/;

export interface WidgetProps<Kind extends Widget["kind"] = Widget["kind"]> {
  field: Field;
  widget: Extract<Widget, { kind: Kind }>;
  session: Session;
}

/** A field of one line would join the cells 172 and 168 with a space, which reads as 172 168. */
function keepCellsApart(event: TargetedClipboardEvent<HTMLInputElement>): void {
  const cells = (event.clipboardData?.getData("text") ?? "").trim().split(/[\t\r\n]+/);
  if (cells.length < 2) return;
  event.preventDefault();
  event.currentTarget.value = cells.join("; ");
  event.currentTarget.dispatchEvent(new Event("input"));
}

/** Under its unknown on the board, a control is seen by a short name, and still heard by its whole one. */
function Label({ field }: { field: Field }): JSX.Element {
  const [name, gloss] = (field.onBoard?.lead ?? field.label).split(/(?=, )/);
  return (
    <label for={field.id}>
      {name}
      {gloss && <span class="gloss">{gloss}</span>}
    </label>
  );
}

function NumberControl({ field, widget, session }: WidgetProps<"number">): JSX.Element {
  const { positions, step, position } = widget.slider;

  function hold(): void {
    session.settle();
    session.lens.hold();
    const letGo = new AbortController();
    const release = (): void => {
      letGo.abort();
      session.release();
    };
    for (const type of ["pointerup", "pointercancel"]) addEventListener(type, release, { signal: letGo.signal });
  }

  return (
    <>
      <Label field={field} />
      <div class="track">
        <input
          type="range"
          min={positions[0]}
          max={positions[1]}
          step={step}
          value={`${position}`}
          aria-label={field.label}
          aria-valuetext={widget.text}
          onPointerDown={hold}
          onInput={({ currentTarget }) => session.edit((lens) => lens.slide(field.id, currentTarget.valueAsNumber))}
        />
      </div>
      <div class="value">
        <input
          type="text"
          style={{ "--length": `${Math.max(3, widget.text.length)}ch` }}
          aria-label={field.onBoard ? field.label : undefined}
          onPaste={keepCellsApart}
          {...typing({ field, widget, session })}
        />
      </div>
    </>
  );
}

function Select({ field, widget, session }: WidgetProps<"choice" | "menu">): JSX.Element {
  const option = ([input, label]: [string, string]): JSX.Element => (
    <option key={input} value={input}>
      {label}
    </option>
  );
  // Options are most of the page's nodes, and seldom change.
  const options = useMemo(
    () =>
      widget.kind === "choice"
        ? widget.options.map(option)
        : widget.sections.map(([label, options]) => (
            <optgroup key={label} label={label}>
              {options.map(option)}
            </optgroup>
          )),
    [String(widget.kind === "choice" && widget.options)],
  );
  return (
    <>
      <Label field={field} />
      <select
        id={field.id}
        aria-label={field.onBoard ? field.label : undefined}
        value={widget.chosen}
        onChange={(event) => session.choose(field.id, event.currentTarget.value)}
      >
        {options}
      </select>
    </>
  );
}

function FileControl({ field, session }: WidgetProps<"file">): JSX.Element {
  const label = useRef<HTMLLabelElement>(null);
  const news = field.error;
  // Why a dropped file was refused may lie below the fold.
  useEffect(() => {
    const fold = news ? label.current?.closest("details") : null;
    fold?.toggleAttribute("open", true);
    fold?.scrollIntoView({ block: "nearest" });
  }, [news]);
  return (
    <label ref={label}>
      {field.label}
      <input type="file" class="unseen" onChange={({ currentTarget }) => takeFile(session, currentTarget)} />
    </label>
  );
}

function Entry({ field, widget, session }: WidgetProps<"entry">): JSX.Element {
  function give(event: TargetedKeyboardEvent<HTMLInputElement>): void {
    if (event.key !== "Enter") return;
    const before = session.lens.link();
    session.choose(field.id, event.currentTarget.value);
    if (session.lens.link() !== before) event.currentTarget.value = "";
  }
  return (
    <>
      <label for={field.id}>{field.label}</label>
      <input
        type="text"
        id={field.id}
        placeholder={widget.example || "then Enter"}
        autocomplete="off"
        enterkeyhint="enter"
        onKeyDown={give}
      />
    </>
  );
}

/** Text in place of all that is there, or rows under a header, go the way of a file. Any other is added to the box. */
function takeTable(event: TargetedInputEvent<HTMLTextAreaElement>, session: Session): void {
  const text = event.data ?? "";
  const box = event.currentTarget;
  const [first = "", ...rest] = text.trim().split(/[\r\n]+/);
  const isCells = rest.length > 0 || first.includes("\t");
  const isWhole = box.selectionEnd - box.selectionStart === box.value.length;
  const holdsNumber = (line: string): boolean => /(^|[\s,;])[-−]?\d/.test(line);
  const isHeaded = /\p{L}/u.test(first) && !holdsNumber(first) && rest.some(holdsNumber);
  if (isHeaded || (isWhole && (isCells || event.inputType === "insertFromPaste"))) {
    event.preventDefault();
    paste(session, text);
  } else if (isCells) {
    event.preventDefault();
    const before = box.value.slice(0, box.selectionStart);
    const gap = /[^\s,]$/.test(before) ? "\n" : "";
    box.setRangeText(gap + text.replaceAll("\t", ", "), box.selectionStart, box.selectionEnd, "end");
    box.dispatchEvent(new Event("input"));
  }
}

function Lines({ field, widget, session }: WidgetProps<"text">): JSX.Element {
  const isData = field.id === "data";
  const shown = useRef(widget.text);
  // Laying out hundreds of rows costs more than the figure does, so they wait for a dragged point to land.
  if (!isData || !session.isDragged) shown.current = widget.text;
  const least = field.id === "editor.text" ? 5 : 3;
  const rows = field.group === "data" ? 7 : Math.max(least, widget.text.split("\n", MOST_ROWS).length);
  return (
    <textarea
      rows={rows}
      onBeforeInput={isData ? (event) => takeTable(event, session) : undefined}
      {...typing({ field, widget, session })}
      value={shown.current}
    />
  );
}

function Input({ field, widget, session }: WidgetProps): JSX.Element {
  switch (widget.kind) {
    case "number":
      return <NumberControl field={field} widget={widget} session={session} />;
    case "note":
      return <p>{field.label}</p>;
    case "menu":
    case "choice":
      return <Select field={field} widget={widget} session={session} />;
    case "switch":
      return (
        <label>
          <input
            type="checkbox"
            id={field.id}
            checked={widget.on}
            onChange={(event) => session.choose(field.id, event.currentTarget.checked ? "yes" : "no")}
          />
          {field.label}
        </label>
      );
    case "text":
      return (
        <>
          <label for={field.id}>{field.label}</label>
          {field.id === "code" ? (
            <ModelEditor field={field} widget={widget} session={session} />
          ) : widget.multiline ? (
            <Lines field={field} widget={widget} session={session} />
          ) : (
            <input type="text" {...typing({ field, widget, session })} />
          )}
        </>
      );
    case "entry":
      return <Entry field={field} widget={widget} session={session} />;
    case "file":
      return <FileControl field={field} widget={widget} session={session} />;
    case "pictures":
      return <Pictures field={field} widget={widget} session={session} />;
    case "buttons":
      if (field.id === PLAYER) return <PlayerButtons field={field} widget={widget} session={session} />;
      return (
        <>
          {field.group === "kept" && <span class={`name ${field.role}`}>{field.label}</span>}
          {widget.options.map(([input, label]) => (
            <button
              key={input}
              type="button"
              aria-label={
                field.group === "kept" ? `${label} ${field.label}` : field.columns > 0 ? field.label : undefined
              }
              aria-pressed={widget.chosen === null ? undefined : widget.chosen === input}
              onClick={() => session.choose(field.id, input)}
            >
              {label}
            </button>
          ))}
        </>
      );
  }
}

/** A prior whose menu is folded away still stands on the board. */
function BoardLine({ field }: { field: Field }): JSX.Element {
  const { lead, value, gloss } = field.onBoard ?? {};
  return (
    <p class="board-line">
      {lead} {value} {gloss && <small>{gloss}</small>}
    </p>
  );
}

function Control({ field, session }: { field: Field; session: Session }): JSX.Element {
  const kind = field.widget.kind === "note" ? "remark" : field.widget.kind;
  return (
    <div class={`control ${kind} ${field.role}${field.onBoard ? " on-board" : ""}`} data-id={field.id}>
      <Input field={field} widget={field.widget} session={session} />
      {field.onBoard?.gloss && <small class="meaning">{field.onBoard.gloss}</small>}
      {(field.error || field.report) && (
        <p
          key={field.error ? "error" : "report"}
          id={`${field.id}-note`}
          class="note"
          role={field.error ? "alert" : "status"}
        >
          {field.error ?? field.report}
        </p>
      )}
    </div>
  );
}

type Run = [Field, ...Field[]];

/** The cells of a table go together, and so do a player's buttons and the slider after them. */
function runsOf(fields: Field[]): Run[] {
  const runs: Run[] = [];
  for (const field of fields) {
    const run = runs.at(-1);
    const isCell = field.columns > 0 && run?.[0].columns === field.columns;
    const isPlayed =
      run?.length === 1 && run[0].id === PLAYER && field.widget.kind === "number" && PLAYED.test(field.id);
    if (run && (isCell || isPlayed)) run.push(field);
    else runs.push([field]);
  }
  return runs;
}

interface Props {
  fields: Field[];
  session: Session;
  /** Where the priors stand under the model, some controls may be folded away. */
  board?: "folded" | "unfolded";
}

export function Controls({ fields, session, board }: Props): JSX.Element {
  function control(field: Field): JSX.Element {
    if (board === "folded" && field.isFolded) return <BoardLine key={field.id} field={field} />;
    return (
      <Steady key={field.id} session={session} showing={[field]}>
        <Control field={board ? field : { ...field, onBoard: null }} session={session} />
      </Steady>
    );
  }
  function together(run: Run): JSX.Element {
    const [{ id, columns }] = run;
    if (id !== PLAYER && columns === 0) return control(run[0]);
    return (
      <div key={id} class={id === PLAYER ? "scrubber" : "table"} style={{ "--columns": columns - 1 }}>
        {run.map(control)}
      </div>
    );
  }
  return <>{runsOf(fields).map(together)}</>;
}
