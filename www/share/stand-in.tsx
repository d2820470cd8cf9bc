// A page's first screen as HTML and SVG, which shows until its script has run. It is the page's own layout, so nothing
// moves when the live one takes its place.

import type { Lens, Page } from "core";
import type { JSX } from "preact";
import { renderToString } from "preact-render-to-string";
import type { Core } from "../engine/core";
import { formOf } from "../lens/form";
import { Layout } from "../lens/layout";
import type { Screen } from "../lens/screen";
import type { Session } from "../lens/session";
import { colours, styles } from "../lens/theme";

/** The stage on a phone, a tablet, a laptop and a wide window. stand-in.css shows the one of the nearest shape. */
const STAGES = [
  [371, 309],
  [700, 500],
  [932, 498],
  [1018, 440],
] as const;

/** It is this page's figure only where the address has no link of its own. */
const BARE = `const bare = () => document.documentElement.classList.toggle("bare", !location.hash && parent === window);
bare(); addEventListener("hashchange", bare)`;

const WITHOUT_SCRIPTS = `<style>.stand-in[hidden] { display: block } .outline { display: none }</style>
<p role="alert">Bayes Lens needs JavaScript to open a link, or to move. Without it, this is only the page’s own figure.</p>`;

/** A stage's light and dark pictures are nearly the same text, so they go side by side, where gzip can see that. */
function stills(lens: Lens, isDark: boolean | null, hasHeading: boolean): JSX.Element {
  const still = ([width, height]: readonly [number, number], stage: number, dark: boolean): string => {
    const scheme = isDark !== null ? "" : dark ? " if-dark" : " if-light";
    const start = `<svg class="stage-${stage + 1}${scheme}" preserveAspectRatio="none" `;
    return lens.standIn(width, height, dark, hasHeading).replace("<svg ", start);
  };
  const themes = isDark === null ? [false, true] : [isDark];
  const svg = STAGES.flatMap((size, stage) => themes.map((dark) => still(size, stage, dark))).join("");
  // The core's SVG has every text escaped.
  return (
    <div class="stills" role="img" aria-label={lens.words().description} dangerouslySetInnerHTML={{ __html: svg }} />
  );
}

/**
 * The controls are those of `opened`, which is a new lens on what the file holds, so that they show nothing more. The
 * figure is that of `drawn`.
 */
export function standIn(api: Core["api"], opened: Lens, drawn: Lens): string {
  const { sentence, tables, isDrawn } = drawn.page(false);
  const page: Page = { ...opened.page(false), sentence, tables, isDrawn, isPending: true, editor: null };
  const session = {
    core: { api },
    lens: opened,
    words: { description: "", tables: [], glossary: [], fullLink: "" },
    rest: { status: "idle" },
  } as unknown as Session;
  const screen = { dark: page.isDark ?? false } as Screen;
  const figure = stills(drawn, page.isDark, formOf(page, null, true).hasHeading);
  const layout = renderToString(
    <Layout session={session} page={page} screen={screen} isPage isFramed={false} home="" stills={figure} />,
  );
  const automatic = `@media (prefers-color-scheme: dark){.light{${colours(api, true)}}}`;
  const css = `${styles}.light{${colours(api, false)}}.dark{${colours(api, true)}}${page.isDark === null ? automatic : ""}`;
  const body = `<style>body{margin:0}${css}</style><fieldset class="stand-in" disabled hidden>${layout}</fieldset>`;
  return `<script>${BARE}</script><noscript>${WITHOUT_SCRIPTS}</noscript>${body}`;
}
