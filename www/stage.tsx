// The canvas, and the pointer on it.

import type { JSX, TargetedPointerEvent } from "preact";
import { useRef } from "preact/hooks";
import type { Readout } from "./core";
import type { Shown } from "./layout";

function Tooltip({ readout, width }: { readout: Readout; width: number }): JSX.Element {
  const { x, top, height } = readout;
  return (
    <div class="crosshair" style={{ left: `${x}px`, top: `${top}px`, height: `${height}px` }} aria-hidden="true">
      <div class={x > width / 2 ? "readout to-left" : "readout"}>
        <b>{readout.heading}</b>
        {readout.lines.map(([name, value, role]) => (
          <div key={name} class={role}>
            <span>{name}</span> {value}
          </div>
        ))}
      </div>
    </div>
  );
}

export function Stage({ session, page, screen }: Shown): JSX.Element {
  const dragging = useRef(false);
  const width = useRef(0);
  const { readout } = session;

  function read(event: TargetedPointerEvent<HTMLCanvasElement>): void {
    width.current = event.currentTarget.clientWidth;
    session.readout = session.lens.readout(...screen.locate(event));
    session.redraw();
  }

  function down(event: TargetedPointerEvent<HTMLCanvasElement>): void {
    if (event.button !== 0 || !event.isPrimary) return;
    dragging.current = session.lens.grab(...screen.locate(event), event.pointerType === "touch");
    if (dragging.current) event.currentTarget.setPointerCapture(event.pointerId);
    else read(event);
  }

  function move(event: TargetedPointerEvent<HTMLCanvasElement>): void {
    if (!event.isPrimary) return;
    if (dragging.current) session.edit((lens) => lens.drag(...screen.locate(event)));
    else read(event);
  }

  function up(): void {
    if (dragging.current) session.release();
    dragging.current = false;
  }

  function leave(event: PointerEvent): void {
    // A finger hides the spot it reads, so its readout stays after it lifts.
    if (event.pointerType === "touch" && event.type === "pointerleave") return;
    session.readout = null;
    session.redraw();
  }

  return (
    <div class="stage" hidden={!page.drawn}>
      <canvas
        ref={screen.attach}
        role="img"
        aria-label={page.sentence}
        class={dragging.current ? "grabbing" : readout?.grabbable ? "grabbable" : undefined}
        onPointerDown={down}
        onPointerMove={move}
        onPointerUp={up}
        onPointerLeave={leave}
        onPointerCancel={(event) => {
          up();
          leave(event);
        }}
        // A finger on a handle drags it; anywhere else it may scroll the page.
        onTouchStart={(event) => dragging.current && event.preventDefault()}
      />
      {readout && readout.lines.length > 0 && <Tooltip readout={readout} width={width.current} />}
    </div>
  );
}
