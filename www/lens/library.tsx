// The library of lessons and examples.

import type { Exhibit } from "core";
import type { JSX, TargetedMouseEvent } from "preact";
import { useMemo, useState } from "preact/hooks";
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
  const [search, setSearch] = useState("");
  const words = search.toLowerCase().split(/\s+/);
  // A link names its model and its method.
  const matches = ({ topic, title, story, link }: Exhibit): boolean =>
    words.every((word) => `${topic ?? "lessons"} ${title} ${story} ${link}`.toLowerCase().includes(word));
  const all = useMemo(core.api.library, []).filter(matches);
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
      <input
        type="text"
        aria-label="Search"
        placeholder="Search"
        enterkeyhint="search"
        value={search}
        onInput={({ currentTarget }) => setSearch(currentTarget.value)}
      />
      {all.length === 0 && <p role="status">Nothing in the library has those words.</p>}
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
