// The layout that fills a box and never scrolls: in a slide, in a frame, or presented full screen.

import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import { Controls } from "./controls";

import { Headline, Story } from "./examples";
import { Group, Inputs, Notices, Views } from "./inputs";

import { AuthorsNote, Sentence, Tables } from "./notes";
import type { Shown } from "./shown";
import { Stage } from "./stage";
import { Undo } from "./undo";

interface Props extends Shown {
  controls: string;
  isPresenting: boolean;
  /** The buttons in the corner. */
  children: ComponentChildren;
  /** A button for the row of views. */
  extra: ComponentChildren;
}

export function Compact({ controls, isPresenting, children, extra, ...shown }: Props): JSX.Element {
  const { session, page } = shown;
  const [wantsDrawer, setDrawer] = useState(false);
  const drawer = wantsDrawer && controls === "all";
  const sliders = controls !== "none" && !drawer;
  const featured = page.controls.filter((control) => control.group === "stage" || (control.isFeatured && sliders));
  const sentence = <Sentence {...shown} />;
  return (
    <>
      {controls === "all" && (
        <div class="tabs">
          <button type="button" aria-expanded={drawer} onClick={() => setDrawer(!drawer)}>
            Controls
          </button>
          <Views {...shown} />
          <Undo {...shown} />
          {extra}
        </div>
      )}
      <div class="middle">
        {drawer && (
          <div class="drawer">
            <div class="toolbar">
              <Group {...shown} name="view" />
            </div>
            <Notices {...shown} />
            <Inputs {...shown} />
          </div>
        )}
        <Stage {...shown} />
      </div>
      {(featured.length > 0 || isPresenting) && sentence}
      <AuthorsNote {...shown} />
      <div class="bottom">
        {isPresenting && <Headline {...shown} />}
        {isPresenting && <Story {...shown} />}
        <div class="featured">
          {featured.length > 0 ? <Controls fields={featured} session={session} /> : !isPresenting && sentence}
        </div>
        {isPresenting && (
          <div class="calls">
            <Group {...shown} name="calls" />
            {!drawer && <Notices {...shown} />}
          </div>
        )}
        <div class="corner">{children}</div>
      </div>
      <div class="unseen">
        <Tables tables={[...page.tables, ...session.words.tables]} />
      </div>
    </>
  );
}
