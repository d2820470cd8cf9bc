// Works out figures that are not on show, one at a time, and heavy ones in the background.

import type { Lens } from "core";
import { Background } from "./background";
import type { Core } from "./core";

let queue: Promise<unknown> = Promise.resolve();
let waiting = 0;
let onEnd: (reply: Uint8Array | null) => void = () => undefined;
let background: Background | undefined;

/** Runs a task once the earlier ones have ended. Only such a task may call `workOut`. */
export function inTurn<Result>(task: () => Promise<Result>): Promise<Result> {
  waiting++;
  const result = queue.then(task);
  queue = result.catch(() => undefined).then(() => --waiting || background?.close());
  return result;
}

function answer(core: Core, request: Uint8Array, signal: AbortSignal): Promise<Uint8Array | null> {
  return new Promise((done) => {
    onEnd = done;
    signal.addEventListener("abort", () => done(null));
    background ??= new Background(core, {
      progress: () => undefined,
      reply: (bytes) => onEnd(bytes),
      crashed: () => onEnd(null),
    });
    background.start(request);
  });
}

/** Brings a lens's figure up to date, and lets the page have a frame first. */
export async function workOut(core: Core, lens: Lens, signal: AbortSignal): Promise<void> {
  await new Promise((done) => setTimeout(done));
  if (signal.aborted) return;
  lens.refresh();
  const request = lens.nextRequest();
  const reply = request && (await answer(core, request, signal));
  if (reply) lens.receive(reply);
  else background?.cancel();
}
