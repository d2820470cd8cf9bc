// Small pictures of scenarios. Each is worked out when it comes into sight, one at a time, and heavy ones in the background.

import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { Background } from "../engine/background";
import type { Core } from "../engine/core";

const SIZE = { width: 360, height: 180 };

let queue = Promise.resolve();
let waiting = 0;
let onEnd: (reply: Uint8Array | null) => void = () => undefined;
let background: Background | undefined;

interface Props {
  core: Core;
  scenario: string;
  dark: boolean;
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

async function paint(canvas: HTMLCanvasElement, { core, scenario, dark }: Props, signal: AbortSignal): Promise<void> {
  await new Promise((done) => setTimeout(done));
  if (signal.aborted) return;
  const lens = new core.api.Lens(scenario);
  lens.refresh();
  const request = lens.nextRequest();
  const reply = request && (await answer(core, request, signal));
  if (reply) lens.receive(reply);
  else background?.cancel();
  if (!signal.aborted) lens.thumbnail(canvas, dark);
  lens.free();
}

export function Picture(props: Props): JSX.Element {
  const { scenario, dark } = props;
  const canvas = useRef<HTMLCanvasElement>(null);
  useEffect(() => {
    const [node, stop] = [canvas.current, new AbortController()];
    if (!node) return;
    const sightings = new IntersectionObserver((entries) => {
      if (!entries.some((entry) => entry.isIntersecting)) return;
      sightings.disconnect();
      waiting++;
      queue = queue
        .then(() => paint(node, props, stop.signal))
        .catch(reportError)
        .then(() => void (--waiting || background?.close()));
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
