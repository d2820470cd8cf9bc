// The library of lessons and examples.

import type { Exhibit } from "core";
import type { JSX, TargetedMouseEvent } from "preact";
import { useMemo } from "preact/hooks";
import { Picture } from "./picture";
import type { Shown } from "./shown";

/** A link that opens in this lens, or in a new tab with the usual keys. */
export function opening({ session, home }: Shown, link: string) {
  function onClick(event: TargetedMouseEvent<HTMLAnchorElement>): void {
    if (home && (event.ctrlKey || event.metaKey || event.shiftKey)) return;
    event.preventDefault();
    session.visit(link);
    event.currentTarget.closest("dialog")?.close();
  }
  return { href: `${home}#${link}`, onClick };
}

export function Library(shown: Shown): JSX.Element {
  const { core } = shown.session;
  const all = useMemo(core.api.library, []);
  const card = ({ topic, title, story, link, picture }: Exhibit): JSX.Element => (
    <a key={title} title={topic ? story : undefined} {...opening(shown, link)}>
      <Picture core={core} scenario={picture} dark={shown.screen.dark} />
      {topic ? title : <b>{title}</b>}
      {!topic && <small>{story}</small>}
    </a>
  );
  function write({ currentTarget }: TargetedMouseEvent<HTMLButtonElement>): void {
    currentTarget.closest("dialog")?.close();
    shown.session.choose("editor.open", "");
  }
  return (
    <>
      {[...new Set(all.map((it) => it.topic))].map((topic) => (
        <section key={topic}>
          <div class="topic">
            <h3>{topic ?? "Lessons"}</h3>
            {!topic && (
              <button type="button" onClick={write}>
                Write your own
              </button>
            )}
          </div>
          <div class={topic ? "cards" : "cards wide"}>{all.filter((it) => it.topic === topic).map(card)}</div>
        </section>
      ))}
    </>
  );
}
