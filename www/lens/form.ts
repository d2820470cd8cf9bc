// Which of its layouts a lens has.

import type { Page } from "core";
import type { Session } from "./session";

export interface Form {
  /** Which controls a compact layout has. It is empty for the full page. */
  controls: string;
  /** Whether the page has the title above the figure, which then leaves it out. */
  hasHeading: boolean;
}

/** The `controls` of an embed, and empty for a page that stands alone. */
export function embedding(page: Page, isAlone: boolean): string {
  return page.embedded || (isAlone ? "" : "some");
}

export function formOf(page: Page, enlarged: Session["enlarged"], isAlone: boolean): Form {
  if (page.course) return { controls: "all", hasHeading: false };
  if (enlarged === "presenting") return { controls: "all", hasHeading: true };
  const controls = enlarged ? "" : embedding(page, isAlone);
  return { controls, hasHeading: !controls };
}
