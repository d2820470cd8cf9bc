// What the build asks of the first core.

import { hasLacked, Lens } from "core";

export { initSync } from "core";

function needsRest(link: string): boolean {
  new Lens(link).free();
  return hasLacked();
}

/**
 * Matches the links that are known to need the whole core, which then need not wait for the first one. It may miss some,
 * such as an author's own lesson, and those take the longer way.
 */
export function patternOfRest(lessonLinks: string[]): string {
  const menu = new Lens("").page(false).controls.find(({ id }) => id === "model")?.widget;
  const models = menu?.kind === "menu" ? menu.sections.flatMap(([, options]) => options.map(([name]) => name)) : [];
  const inFirst = models.filter((name) => !needsRest(`model=${name}`));
  const lessons = lessonLinks
    .filter((link) => !link.includes("collect=") && needsRest(link))
    .map((link) => new URLSearchParams(link).get("lesson"));
  return `[#&](model=(?!(${inFirst.join("|")})(&|$))|lesson=(${lessons.join("|")})|collect=)`;
}
