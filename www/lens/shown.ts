import type { Page } from "core";
import type { JSX } from "preact";
import type { Screen } from "./screen";
import type { Session } from "./session";

/** What every part of the layout is given. */
export interface Shown {
  session: Session;
  page: Page;
  screen: Screen;
  /** Whether the lens is the whole document, rather than an element in someone else's. */
  isPage: boolean;
  isFramed: boolean;
  /** Pictures in place of the canvas, in a stand-in. */
  stills?: JSX.Element;
  /** The address of the full page. Empty where there is none. */
  home: string;
}
