// The page's styles, and the core's colours as their variables.

import type { Core } from "../engine/core";

/** Filled in by the build. */
declare const STYLES: string;

export const styles = STYLES;

export function colours(api: Core["api"], dark: boolean): string {
  const variables = api.palette(dark).map(([name, colour]) => `--${name}:${colour}`);
  return `color-scheme:${dark ? "dark" : "light"};${variables.join(";")}`;
}
