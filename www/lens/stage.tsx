// The canvas, and the pointer on it.

import type { Readout } from "core";
import type { JSX, TargetedMouseEvent, TargetedPointerEvent } from "preact";
import { useRef } from "preact/hooks";
import type { Shown } from "./shown";
import { showTip } from "./tips";

type Place = [number, number];

/** A finger on a drawing that has not yet gone sideways. It may be starting a steep stroke, or scrolling. */
interface UndecidedStroke {
  start: Place;
  path: Place[];
}

/** In pixels. */
const SIDEWAYS = 16;

/** Scrolls whatever a finger on `element` would have. */
function scrollAround(element: Element, by: number): void {
  let box: Element | null = element;
  while (box && !(box.scrollHeight > box.clientHeight && /auto|scroll/.test(getComputedStyle(box).overflowY))) {
    box = box.parentElement ?? (box.getRootNode() as ShadowRoot).host ?? null;
  }
  (box ?? window).scrollBy({ top: by, behavior: "smooth" });
}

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

function keepFocus(event: TargetedMouseEvent<HTMLCanvasElement>): void {
  event.preventDefault();
  const focused = (event.currentTarget.getRootNode() as ShadowRoot).activeElement;
  if (focused instanceof HTMLElement && focused.matches("input, select, textarea")) focused.blur();
}

function Progress({ session, page }: Shown): JSX.Element {
  return (
    <div class="progress">
      <progress value={page.progress || (page.isStopped ? 0 : undefined)} aria-label="Computing" />
      <button type="button" onClick={() => session.act((lens) => lens.toggleStop())}>
        {page.isStopped ? "Resume" : "Stop"}
      </button>
    </div>
  );
}

export function Stage(shown: Shown): JSX.Element {
  const { session, page, screen } = shown;
  const dragging = useRef(false);
  const width = useRef(0);
  const stroke = useRef<UndecidedStroke | null>(null);
  const pressed = useRef<Place | null>(null);
  const isOnTerm = useRef(false);
  const { readout } = session;

  function read(event: TargetedPointerEvent<HTMLCanvasElement>): void {
    width.current = event.currentTarget.clientWidth;
    session.readout = session.tip ? null : session.lens.readout(...screen.locate(event));
    isOnTerm.current = !!session.lens.tipAt(...screen.locate(event), false);
    session.redraw();
  }

  function grab(event: TargetedPointerEvent<HTMLCanvasElement>, [x, y]: Place): void {
    dragging.current = session.lens.grab(x, y, event.pointerType === "touch");
    if (!dragging.current) return;
    // A frame must have the focus to hear Ctrl+Z.
    if (shown.isPage) window.focus();
    session.readout = null;
    session.redraw();
    if (event.isTrusted) event.currentTarget.setPointerCapture(event.pointerId);
  }

  function down(event: TargetedPointerEvent<HTMLCanvasElement>): void {
    if (event.button !== 0 || !event.isPrimary) return;
    session.settle();
    const place = screen.locate(event);
    pressed.current = place;
    const mayPaint = event.pointerType === "touch" && session.lens.readout(...place)?.cursor === "drawable";
    stroke.current = mayPaint ? { start: place, path: [place] } : null;
    if (!mayPaint) grab(event, place);
    if (!dragging.current) read(event);
  }

  function move(event: TargetedPointerEvent<HTMLCanvasElement>): void {
    if (!event.isPrimary) return;
    const [x, y] = screen.locate(event);
    const undecided = stroke.current;
    undecided?.path.push([x, y]);
    if (undecided && Math.abs(x - undecided.start[0]) > SIDEWAYS) {
      stroke.current = null;
      grab(event, undecided.start);
      for (const place of undecided.path) session.edit((lens) => lens.drag(...place));
    }
    if (dragging.current) session.edit((lens) => lens.drag(x, y));
    else read(event);
  }

  /** A press that did not move is a tap on whatever thing or word is there. One that never went sideways was a scroll. */
  function tap(event: TargetedPointerEvent<HTMLCanvasElement>): void {
    const [[x, y], start] = [screen.locate(event), pressed.current];
    const isTap = start && Math.hypot(x - start[0], y - start[1]) < 4;
    if (isTap && session.lens.readout(x, y)?.cursor === "tappable") session.act((lens) => lens.tap(x, y));
    else if (isTap) showTip(session, session.lens.tipAt(x, y, event.pointerType === "touch"), event);
    else if (stroke.current) scrollAround(event.currentTarget, stroke.current.start[1] - y);
    up();
  }

  function up(): void {
    pressed.current = null;
    if (dragging.current) session.release();
    dragging.current = false;
    stroke.current = null;
  }

  /** The browser would take a steep stroke for a scroll, and never give it back. Two fingers may still zoom. */
  function keepTouch(event: TouchEvent): void {
    const isOurs = dragging.current || (stroke.current && event.touches.length === 1);
    if (isOurs && event.cancelable) event.preventDefault();
  }

  function leave(event: PointerEvent): void {
    // A finger hides the spot it reads, so its readout stays after it lifts.
    if (event.pointerType === "touch" && event.type === "pointerleave") return;
    session.readout = null;
    session.redraw();
  }

  if (shown.stills) return <div class={`stage ${page.isDrawn ? "" : "blank"}`}>{shown.stills}</div>;
  return (
    <div
      class={`stage ${page.isDrawn || page.isPending ? "" : "blank"} ${page.progress !== null || page.isFailure ? "waiting" : ""}`}
    >
      <canvas
        ref={screen.attach}
        role="img"
        aria-hidden={!page.isDrawn || page.isFailure}
        aria-label={session.words.description}
        class={dragging.current ? "grabbing" : (readout?.cursor ?? (isOnTerm.current ? "term" : undefined))}
        onPointerDown={down}
        // Focus stays where it was, so that a clicker still turns the slides.
        onMouseDown={keepFocus}
        onPointerMove={move}
        onPointerUp={tap}
        onPointerLeave={leave}
        onPointerCancel={(event) => {
          up();
          leave(event);
        }}
        // A finger on a handle drags it; anywhere else it may scroll the page.
        onTouchStart={(event) => dragging.current && event.preventDefault()}
        onTouchMove={keepTouch}
      />
      {readout && readout.lines.length > 0 && <Tooltip readout={readout} width={width.current} />}
      {page.progress !== null && <Progress {...shown} />}
    </div>
  );
}
