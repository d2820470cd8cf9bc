// The groups of controls, and the row of views.

import type { JSX } from "preact";
import { Controls } from "./controls";
import type { Control } from "./core";
import type { Shown } from "./shown";

const inGroup = ({ page }: Shown, name: Control["group"]): Control[] =>
  page.controls.filter((control) => control.group === name && control.id !== "view");

export function Group(props: Shown & { name: Control["group"] }): JSX.Element {
  return <Controls key={props.session.generation} controls={inGroup(props, props.name)} session={props.session} />;
}

export function Views({ session, page }: Shown): JSX.Element | null {
  const views = page.controls.find((control) => control.id === "view");
  if (views?.kind !== "choice") return null;
  return (
    <nav aria-label="Views">
      {views.options.map(([name, label]) => (
        <button
          key={name}
          type="button"
          aria-current={name === views.chosen}
          onClick={() => session.choose("view", name)}
        >
          {label}
        </button>
      ))}
    </nav>
  );
}

export function Inputs(shown: Shown): JSX.Element {
  return (
    <div class="inputs">
      <div class="model">
        <Group {...shown} name="model" />
      </div>
      <fieldset class={inGroup(shown, "prior")[0]?.label === "Family" ? "prior lone" : "prior"}>
        <legend>Prior</legend>
        <Group {...shown} name="prior" />
      </fieldset>
      <fieldset class="likelihood">
        <legend>Data</legend>
        <Group {...shown} name="source" />
        <Group {...shown} name="data" />
        <details class="values" hidden={inGroup(shown, "values").length === 0}>
          <summary>Paste values or open a file</summary>
          <Group {...shown} name="values" />
        </details>
      </fieldset>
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
      </details>
    </div>
  );
}
