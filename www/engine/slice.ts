import type { Engine } from "core";

/** Lets the engine work for about this long. Gives its reply, or else how far along it is. */
export function slice(engine: Engine, milliseconds: number): Uint8Array | number {
  const until = performance.now() + milliseconds;
  do {
    const reply = engine.resume();
    if (reply) return reply;
  } while (performance.now() < until);
  return engine.progress();
}
