// Small pictures of scenarios. Each is worked out when it comes into sight, one at a time, and heavy ones in the background.

import { Lens } from "core";
import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { Background } from "../engine/background";

const SIZE = { width: 360, height: 180 };

let queue = Promise.resolve();
let waiting = 0;
let onEnd: (reply: Uint8Array | null) => void = () => undefined;
const background = new Background({ progress: () => undefined, reply: (it) => onEnd(it), crashed: () => onEnd(null) });

function answer(request: Uint8Array, signal: AbortSignal): Promise<Uint8Array | null> {
  return new Promise((done) => {
    onEnd = done;
    signal.addEventListener("abort", () => done(null));
    background.start(request);
  });
}

async function paint(canvas: HTMLCanvasElement, scenario: string, dark: boolean, signal: AbortSignal): Promise<void> {
  await new Promise((done) => setTimeout(done));
  if (signal.aborted) return;
  const lens = new Lens(scenario);
  lens.refresh();
  const request = lens.nextRequest();
  const reply = request && (await answer(request, signal));
  if (reply) lens.receive(reply);
  else background.cancel();
  if (!signal.aborted) lens.thumbnail(canvas, dark);
  lens.free();
}

export function Picture({ scenario, dark }: { scenario: string; dark: boolean }): JSX.Element {
  const canvas = useRef<HTMLCanvasElement>(null);
  useEffect(() => {
    const [node, stop] = [canvas.current, new AbortController()];
    if (!node) return;
    const sightings = new IntersectionObserver((entries) => {
      if (!entries.some((entry) => entry.isIntersecting)) return;
      sightings.disconnect();
      waiting++;
      queue = queue
        .then(() => paint(node, scenario, dark, stop.signal))
        .catch(reportError)
        .then(() => void (--waiting || background.close()));
    });
    sightings.observe(node);
    return () => {
      sightings.disconnect();
      stop.abort();
    };
  }, [scenario, dark]);
  return (
    <span class="picture" aria-hidden="true">
      <canvas ref={canvas} {...SIZE} />
    </span>
  );
}
