// The controls by group, and the row of views.

import type { Field } from "core";
import type { ComponentChildren, JSX } from "preact";
import { Controls } from "./controls";
import type { Shown } from "./shown";
import { Steady } from "./steady";

const inGroup = ({ page }: Shown, name: Field["group"]): Field[] =>
  page.controls.filter((field) => field.group === name);

export function Group(props: Shown & { name: Field["group"] }): JSX.Element {
  const { name, session } = props;
  const fields = inGroup(props, name).filter((field) => session.showsAll || !field.isFolded);
  return <Controls fields={fields} session={session} />;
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
          aria-label={label}
          aria-current={name === chosen}
          onClick={() => shown.session.choose(field.id, name)}
        >
          <span class="longer">{label}</span>
          <span class="shorter">{label.split(" ").at(-1)}</span>
        </button>
      ))}
    </nav>
  );
}

/** Not a fieldset, whose rule WebKit runs into its legend. */
const group = (name: string, kind: string) => ({ role: "group", "aria-label": name, class: `group ${kind}` }) as const;

/** The model as it stands on the board, its priors and its data. An example keeps all but a few controls folded away. */
export function Inputs({ children, ...shown }: Shown & { children?: ComponentChildren }): JSX.Element {
  const { session, page } = shown;
  const canFold = page.controls.some((field) => field.isFolded);
  const isFolded = canFold && !session.showsAll;
  const isSeen = (field: Field): boolean => !isFolded || !field.isFolded || !!field.onBoard?.value;
  const fieldsOf = (name: Field["group"]): Field[] => inGroup(shown, name).filter(isSeen);
  const lacks = (...names: Field["group"][]): boolean => names.every((name) => fieldsOf(name).length === 0);
  const controls = (fields: Field[]): JSX.Element => (
    <Steady session={session} showing={[isFolded, ...fields]}>
      <Controls fields={fields} session={session} board={isFolded ? "folded" : "unfolded"} />
    </Steady>
  );
  const of = (name: Field["group"]): JSX.Element => controls(fieldsOf(name));

  function toggle(): void {
    session.showsAll = isFolded;
    session.redraw();
  }

  return (
    <div class="inputs">
      <div {...group("Models side by side", "kept")} hidden={lacks("kept")}>
        <b>Models side by side</b>
        {of("kept")}
      </div>
      <div class="model" hidden={lacks("model")}>
        {!fieldsOf("model").some(({ id }) => id === "model") && <b>Model</b>}
        {of("model")}
        <details class="terms" hidden={lacks("terms")}>
          <summary>Products, logs and levels</summary>
          {of("terms")}
        </details>
      </div>
      <div {...group("Prior", "prior")} hidden={lacks("prior")}>
        <b>Prior</b>
        {of("prior")}
      </div>
      <div {...group("Data", "likelihood")} hidden={lacks("source", "data", "values")}>
        <b>Data</b>
        {of("source")}
        {of("data")}
        <details class="values" hidden={lacks("values")}>
          <summary>Paste values or open a file</summary>
          {of("values")}
        </details>
      </div>
      <div class="group ask" hidden={lacks("ask")}>
        {of("ask")}
      </div>
      <details class="more" hidden={lacks("chains")}>
        <summary>Start and warm-up</summary>
        {of("chains")}
      </details>
      <details class="more" hidden={lacks("rivals")}>
        <summary>The other priors</summary>
        {of("rivals")}
      </details>
      <details class="more" hidden={lacks("more", "words", "layers")}>
        <summary>More</summary>
        {of("more")}
        <details>
          <summary>Your words</summary>
          {controls(fieldsOf("words").filter(({ id }) => !session.tip?.fields.includes(id)))}
        </details>
        <details hidden={lacks("layers")}>
          <summary>What the figure shows</summary>
          {of("layers")}
        </details>
      </details>
      {canFold && (
        <button type="button" class="unfold" onClick={toggle}>
          {isFolded ? "All controls" : "Fewer controls"}
        </button>
      )}
      {children}
    </div>
  );
}
