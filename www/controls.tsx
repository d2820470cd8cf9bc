// Native controls for the core's descriptions of them.

import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { Control } from "./core";
import { takeFile } from "./files";
import { useLive } from "./live";
import { Scrolling } from "./notes";
import type { Session } from "./session";

interface Props<Kind extends Control["kind"] = Control["kind"]> {
  control: Extract<Control, { kind: Kind }>;
  session: Session;
}

/** The attributes that a typed field has, whether it is one line or many. */
function typing({ control, session }: Props<"number" | "text">) {
  return {
    id: control.id,

    autocomplete: "off",
    spellcheck: false,
    "aria-invalid": control.error !== null,
    "aria-describedby": control.error || control.report ? `${control.id}-note` : undefined,
    onInput: (event: { currentTarget: { value: string } }): void =>
      session.edit((lens) => lens.input(control.id, event.currentTarget.value)),
    onBlur: (event: { currentTarget: Node }): void => {
      if (event.currentTarget.isConnected) session.leave(control.id);
    },
  } as const;
}

function NumberControl({ control, session }: Props<"number">): JSX.Element {
  const [name, gloss] = control.label.split(/(?=, )/);

  function hold({ currentTarget: slider }: { currentTarget: HTMLElement }): void {
    slider.toggleAttribute("data-held", true);
    session.hold(slider);
    const letGo = new AbortController();
    const release = (): void => {
      letGo.abort();
      slider.removeAttribute("data-held");
      session.release();
    };
    for (const type of ["pointerup", "pointercancel"]) addEventListener(type, release, { signal: letGo.signal });
  }

  return (
    <>
      <label for={control.id}>
        {name}
        {gloss && <span class="gloss">{gloss}</span>}
      </label>

      <div>
        <input type="text" {...typing({ control, session })} />
      </div>
      <div class="track">
        <input
          type="range"
          aria-label={control.label}
          onPointerDown={hold}
          onInput={({ currentTarget }) => session.edit((lens) => lens.slide(control.id, currentTarget.valueAsNumber))}
        />
      </div>
    </>
  );
}

function Select({ control, session }: Props<"choice">): JSX.Element {
  return (
    <>
      <label for={control.id}>{control.label}</label>
      <select
        id={control.id}
        value={control.chosen}
        onChange={(event) => session.choose(control.id, event.currentTarget.value)}
      >
        {control.options.map(([input, label]) => (
          <option key={input} value={input}>
            {label}
          </option>
        ))}
      </select>
    </>
  );
}

function FileControl({ control, session }: Props<"file">): JSX.Element {
  const label = useRef<HTMLLabelElement>(null);
  const news = String(control.preview?.columns ?? control.error ?? control.report ?? "");
  // What became of a table, and any choices about it, may lie below the fold.
  useEffect(() => {
    if (news) label.current?.closest("details")?.scrollIntoView({ block: "nearest" });
  }, [news]);
  return (
    <>
      <label ref={label}>
        {control.label}
        <input type="file" class="unseen" onChange={({ currentTarget }) => takeFile(session, currentTarget)} />
      </label>
      {control.preview && <Scrolling table={control.preview} />}
    </>
  );
}

function Widget({ control, session }: Props): JSX.Element {
  switch (control.kind) {
    case "number":
      return <NumberControl control={control} session={session} />;
    case "choice":
      return <Select control={control} session={session} />;
    case "switch":
      return (
        <label>
          <input
            type="checkbox"
            id={control.id}
            checked={control.on}
            onChange={(event) => session.choose(control.id, event.currentTarget.checked ? "yes" : "no")}
          />
          {control.label}
        </label>
      );
    case "text":
      return (
        <>
          <label for={control.id}>{control.label}</label>
          {control.multiline ? (
            <textarea rows={control.group === "data" ? 7 : 3} {...typing({ control, session })} />
          ) : (
            <input type="text" {...typing({ control, session })} />
          )}
        </>
      );
    case "file":
      return <FileControl control={control} session={session} />;
    case "buttons":
      return (
        <>
          {control.options.map(([input, label]) => (
            <button
              key={input}
              type="button"
              aria-pressed={control.chosen === null ? undefined : control.chosen === input}
              onClick={() => session.choose(control.id, input)}
            >
              {label}
            </button>
          ))}
        </>
      );
  }
}

function Field({ control, session }: Props): JSX.Element {
  return (
    <div class={`control ${control.kind} ${control.role}`} data-id={control.id} ref={useLive(session, control)}>
      <Widget control={control} session={session} />
      {(control.error || control.report) && (
        <p
          key={control.error ? "error" : "report"}
          id={`${control.id}-note`}
          class="note"
          role={control.error ? "alert" : "status"}
        >
          {control.error ?? control.report}
        </p>
      )}
    </div>
  );
}

export function Controls({ controls, session }: { controls: Control[]; session: Session }): JSX.Element {
  return (
    <>
      {controls.map((control) => (
        <Field key={control.id} control={control} session={session} />
      ))}
    </>
  );
}
