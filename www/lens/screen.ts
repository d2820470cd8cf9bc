// What the lens is shown on: whether it can be seen, its colour scheme, and a canvas that stays sharp.

import type { Page } from "core";
import type { Session } from "./session";

/** Browsers refuse larger canvases. */
const MOST_PIXELS = 16e6;

export class Screen {
  #session: Session;
  #canvas: HTMLCanvasElement | null = null;
  #size = { width: 0, height: 0 };
  #leastHeight = 0;
  #stale = true;
  #isDark: boolean | null = null;
  #hasHeading = false;
  #frame = 0;

  #scheme = matchMedia("(prefers-color-scheme: dark)");
  #prefersDark = this.#scheme.matches;
  #resizes = new ResizeObserver(() => {
    this.#stale ||= this.#canvas?.clientWidth !== this.#size.width || this.#canvas.clientHeight !== this.#size.height;
    if (this.#stale) this.#draw();
  });

  constructor(element: HTMLElement, session: Session, signal: AbortSignal) {
    this.#session = session;
    const sightings = new IntersectionObserver((entries) => {
      this.#stale = true;
      session.setVisible(entries.at(-1)?.isIntersecting ?? false);
    });
    sightings.observe(element);
    signal.addEventListener("abort", () => {
      sightings.disconnect();
      this.#resizes.disconnect();
      cancelAnimationFrame(this.#frame);
    });

    const refresh = this.refresh;
    const watchPixelRatio = (): void => {
      const query = matchMedia(`(resolution: ${devicePixelRatio}dppx)`);
      for (const listener of [refresh, watchPixelRatio]) {
        query.addEventListener("change", listener, { once: true, signal });
      }
    };
    watchPixelRatio();
    this.#scheme.addEventListener("change", refresh, { signal });
    // Slides are scaled by a transform, which no observer reports.
    addEventListener("resize", refresh, { signal });
    element.addEventListener("pointerenter", refresh, { signal });
    // reveal.js rescales its slides after the window's own event, and says so with these.
    for (const type of ["ready", "resize", "slidechanged"]) document.addEventListener(type, refresh, { signal });
  }

  /** Measures the canvas and gives it to the core again, at the next frame. */
  refresh = (): void => {
    this.#prefersDark = this.#scheme.matches;
    this.#stale = true;
    this.#session.redraw();
  };

  get dark(): boolean {
    return this.#isDark ?? this.#prefersDark;
  }

  attach = (canvas: HTMLCanvasElement | null): void => {
    this.#resizes.disconnect();
    this.#canvas = canvas;
    this.#leastHeight = 0;
    this.#stale = true;
    if (canvas) this.#resizes.observe(canvas);
    // A phone may wipe the canvas of a page in the background.
    canvas?.addEventListener("contextrestored", this.refresh);
  };

  /** A pointer's place in the canvas's own CSS pixels, whatever scaling lies above it. */
  locate(pointer: { clientX: number; clientY: number }): [number, number] {
    const box = this.#canvas?.getBoundingClientRect() ?? new DOMRect(0, 0, 1, 1);
    const { width, height } = this.#size;
    return [((pointer.clientX - box.left) * width) / box.width, ((pointer.clientY - box.top) * height) / box.height];
  }

  show(page: Page, hasHeading: boolean): void {
    this.#isDark = page.isDark;
    this.#hasHeading = hasHeading;
    this.#draw();
  }

  #draw(): void {
    const canvas = this.#canvas;
    if (!canvas || this.#session.crashed) return;
    // Measuring forces a layout, so it happens only when something may have moved.
    if (this.#stale) this.#measure(canvas);
    const least = this.#session.lens.leastHeight(this.#size.width, this.#hasHeading);
    if (least !== this.#leastHeight) {
      this.#leastHeight = least;
      // The observer must not be told of a new size while it is reporting one.
      requestAnimationFrame(() => canvas.parentElement?.style.setProperty("--least", `${least}px`));
    }
    const { width, height } = this.#size;
    if (width === 0 || height === 0) return;
    this.#session.lens.layOut(width, height, this.dark, this.#hasHeading, performance.now());
    this.#paint();
  }

  /** The frames on the way to a new figure touch nothing but the canvas. */
  #paint = (): void => {
    cancelAnimationFrame(this.#frame);
    if (this.#session.crashed) return;
    const isMoving = this.#session.lens.paint(performance.now());
    this.#canvas?.toggleAttribute("data-moving", isMoving);
    if (isMoving) this.#frame = requestAnimationFrame(this.#paint);
  };

  #measure(canvas: HTMLCanvasElement): void {
    const { clientWidth: width, clientHeight: height } = canvas;
    const box = canvas.getBoundingClientRect();
    const ratio = Math.min(devicePixelRatio, Math.sqrt(MOST_PIXELS / (box.width * box.height)));
    const [across, down] = [Math.round(box.width * ratio), Math.round(box.height * ratio)];
    if (canvas.width !== across) canvas.width = across;
    if (canvas.height !== down) canvas.height = down;
    this.#size = { width, height };
    this.#stale = false;
    this.#session.lens.attach(canvas);
  }
}
