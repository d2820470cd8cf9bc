// Small pictures of scenarios. Each is worked out when it comes into sight.

import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { inTurn, workOut } from "../engine/aside";
import type { Core } from "../engine/core";

const SIZE = { width: 360, height: 180 };

interface Props {
  core: Core;
  scenario: string;
  dark: boolean;
}

async function paint(canvas: HTMLCanvasElement, { core, scenario, dark }: Props, signal: AbortSignal): Promise<void> {
  if (signal.aborted) return;
  const lens = new core.api.Lens(scenario);
  await workOut(core, lens, signal);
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
      inTurn(() => paint(node, props, stop.signal)).catch(reportError);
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
