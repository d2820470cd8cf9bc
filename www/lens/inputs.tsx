// The controls by group, and the row of views.

import type { Field } from "core";
import type { JSX } from "preact";
import { Controls } from "./controls";
import type { Shown } from "./shown";

const inGroup = ({ page }: Shown, name: Field["group"]): Field[] =>
  page.controls.filter((field) => field.group === name);

export function Group(props: Shown & { name: Field["group"] }): JSX.Element {
  return <Controls fields={inGroup(props, props.name)} session={props.session} />;
}

export function Notices(shown: Shown): JSX.Element {
  return (
    <>
      {inGroup(shown, "notice").map((field) => (
        <div key={field.id} class="notice">
          <p role="status">{field.label}</p>
          {field.widget.kind !== "note" && <Controls fields={[field]} session={shown.session} />}
        </div>
      ))}
    </>
  );
}

export function Views(shown: Shown): JSX.Element | null {
  const [field] = inGroup(shown, "tabs");
  if (field?.widget.kind !== "choice") return null;
  const { options, chosen } = field.widget;
  return (
    <nav aria-label="Views">
      {options.map(([name, label]) => (
        <button
          key={name}
          type="button"
          aria-current={name === chosen}
          onClick={() => shown.session.choose(field.id, name)}
        >
          {label}
        </button>
      ))}
    </nav>
  );
}

/** Not a fieldset, whose rule WebKit runs into its legend. */
const group = (name: string, kind: string) => ({ role: "group", "aria-label": name, class: `group ${kind}` }) as const;

export function Inputs(shown: Shown): JSX.Element {
  return (
    <div class="inputs">
      <div class="model">
        <Group {...shown} name="model" />
      </div>
      <div
        {...group("Prior", shown.page.hasOnePrior ? "prior lone" : "prior")}
        hidden={inGroup(shown, "prior").length === 0}
      >
        <b>Prior</b>
        <Group {...shown} name="prior" />
      </div>
      <div {...group("Data", "likelihood")}>
        <b>Data</b>
        <Group {...shown} name="source" />
        <Group {...shown} name="data" />
        <details class="values" hidden={inGroup(shown, "values").length === 0}>
          <summary>Paste values or open a file</summary>
          <Group {...shown} name="values" />
        </details>
      </div>
      <div class="group ask" hidden={inGroup(shown, "ask").length === 0}>
        <Group {...shown} name="ask" />
      </div>
      <details class="more" hidden={inGroup(shown, "chains").length === 0}>
        <summary>Start and warm-up</summary>
        <Group {...shown} name="chains" />
      </details>
      <details class="more" hidden={inGroup(shown, "rivals").length === 0}>
        <summary>The other priors</summary>
        <Group {...shown} name="rivals" />
      </details>
      <details class="more">
        <summary>More</summary>
        <Group {...shown} name="more" />
        <details>
          <summary>Your words</summary>
          <Controls
            fields={inGroup(shown, "words").filter(({ id }) => !shown.session.tip?.fields.includes(id))}
            session={shown.session}
          />
        </details>
        <details hidden={inGroup(shown, "layers").length === 0}>
          <summary>What the figure shows</summary>
          <Group {...shown} name="layers" />
        </details>
      </details>
    </div>
  );
}
