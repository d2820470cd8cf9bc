import type { WidgetProps } from "./controls";

/** The attributes that a typed field has, whether it is one line or many. */
export function typing({ field, widget, session }: WidgetProps<"number" | "text">) {
  type FieldEvent = { currentTarget: HTMLInputElement | HTMLTextAreaElement };
  const type = ({ currentTarget }: FieldEvent): void =>
    session.edit((lens) => lens.input(field.id, currentTarget.value));
  return {
    id: field.id,
    value: widget.text,
    autocomplete: "off",
    spellcheck: false,
    "aria-invalid": field.error !== null,
    "aria-describedby": field.error || field.report ? `${field.id}-note` : undefined,
    onInput: type,
    onKeyDown: (event: FieldEvent & { key: string }): void => {
      if (event.key !== "Enter" || event.currentTarget instanceof HTMLTextAreaElement) return;
      if (field.error) type(event);
      session.leave();
    },
    onBlur: ({ currentTarget }: FieldEvent): void => {
      if (currentTarget.isConnected) session.leave();
    },
  } as const;
}
