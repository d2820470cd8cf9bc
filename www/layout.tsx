// The page: where the figure, the controls and the words go.

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { linkTo } from "./address";
import { Controls } from "./controls";
import type { Control, Page } from "./core";
import { Notes } from "./notes";
import type { Screen } from "./screen";
import type { Session } from "./session";
import { Stage } from "./stage";

export interface Shown {
  session: Session;
  page: Page;
  screen: Screen;
}

function Group({ session, page, name }: Shown & { name: Control["group"] }): JSX.Element {
  const controls = page.controls.filter((control) => control.group === name && control.id !== "view");
  return <Controls key={session.generation} controls={controls} session={session} />;
}

function Views({ session, page }: Shown): JSX.Element | null {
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

function CopyLink({ session }: Shown): JSX.Element {
  const [label, setLabel] = useState("Copy link");
  async function copy(): Promise<void> {
    session.settle();
    const link = linkTo(session.lens.link());
    try {
      await navigator.clipboard.writeText(link);
      setLabel("Copied");
      setTimeout(() => setLabel("Copy link"), 1500);
    } catch {
      prompt("Copy this link:", link);
    }
  }
  return (
    <button type="button" class="copy" aria-live="polite" onClick={copy}>
      {label}
    </button>
  );
}

function Inputs(shown: Shown): JSX.Element {
  return (
    <div class="inputs">
      <div class="model">
        <Group {...shown} name="model" />
      </div>
      <fieldset class="prior">
        <legend>Prior</legend>
        <Group {...shown} name="prior" />
      </fieldset>
      <fieldset class="likelihood">
        <legend>Data</legend>
        <Group {...shown} name="data" />
        <details>
          <summary>Paste values</summary>
          <Group {...shown} name="values" />
        </details>
      </fieldset>
      <details class="more">
        <summary>More</summary>
        <Group {...shown} name="more" />
      </details>
    </div>
  );
}

function Broken({ session, page }: Shown): JSX.Element {
  return (
    <div class="broken">
      <div role="alert">
        <h2>This link cannot be shown</h2>
        <p>
          The part <code>{page.broken?.key}</code> is wrong. {page.broken?.message}
        </p>
      </div>
      <button type="button" onClick={() => session.visit("")}>
        Start afresh
      </button>
    </div>
  );
}

export function Layout(shown: Shown): JSX.Element {
  const { session, page, screen } = shown;
  return (
    <div class={`lens full ${screen.dark ? "dark" : "light"}`}>
      <header>
        <h1>Bayes Lens</h1>
        <Views {...shown} />
        <div class="actions">{!page.broken && <CopyLink {...shown} />}</div>
      </header>
      {page.broken ? (
        <Broken {...shown} />
      ) : (
        <main>
          <div class="hero">
            <Stage {...shown} />
            <p class="sentence">{page.sentence}</p>
            <div class="toolbar">
              <Group {...shown} name="view" />
            </div>
          </div>
          <Inputs {...shown} />
          <Notes {...shown} />
        </main>
      )}
      <p class="unseen" aria-live="polite">
        {session.announcement}
      </p>
    </div>
  );
}
