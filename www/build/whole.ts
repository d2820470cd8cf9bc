// What the build asks of the whole core.

import * as api from "core";
import { standIn } from "../share/stand-in";

export { initSync } from "core";
export { oneScript } from "../start/source";

export const lessonLinks = (): string[] => api.library().flatMap(({ topic, link }) => (topic ? [] : [link]));

export function bareStandIn(): string {
  const lens = new api.Lens(api.welcome());
  lens.refresh();
  return standIn(api, lens, lens);
}
