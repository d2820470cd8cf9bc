// One lens in motion: passes input to the core, and redraws at most once a frame.

import { Lens } from "core";
import type { Notes, Page, Readout, Words } from "./core";

/** How long input must pause before the link, the errors and the live region follow it. */
const SETTLE_MS = 250;

export interface Host {
  /** Brings the DOM and the canvas up to date. */
  render(): void;
  /** The user changed the scenario. */
  changed(): void;
  /** The core trapped, and must not be called again. */
  crashed(link: string): void;
}

export class Session {
  lens: Lens;
  readout: Readout | null = null;
  notes: Notes = { tables: [], working: null };
  showsWorking = false;
  isFigureOnly = false;
  notesInSight = false;
  /** The figure in words, as it stood when it last came to rest. */
  words: Words = { description: "", tables: [], fullLink: "" };
  /** What the live region says. It stays silent until the user has changed something. */
  announcement = "";
  /** Counts scenarios set from outside, which start every field afresh. */
  generation = 0;
  /** The scenario that Reset returns to. */
  original = "";
  crashed = false;
  closed = false;
  /** For each part of the page that a drag can write to, by id, a function that says whether it could. */
  live = new Map<string, (value: never) => boolean>();
  #host: Host;
  #visible = false;
  #frame = 0;
  #lastFrameTime: number | null = null;
  #timer = 0;
  #lastInput = 0;
  #worker = 0;
  #held = false;
  #isDragShown = false;
  #isFoldOpen = false;
  #touched = false;
  #wordsAreStale = true;
  #settledLink = "";
  #reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

  constructor(host: Host) {
    this.#host = host;
    this.lens = this.#guarded(new Lens());
  }

  /** Any exception from the core is a bug that may have left it half-way through a change. */
  #guard<Result>(work: () => Result): Result {
    try {
      return work();
    } catch (error) {
      this.crashed = true;
      this.#host.crashed(this.#settledLink);
      throw error;
    }
  }

  #guarded(lens: Lens): Lens {
    return new Proxy(lens, {
      get:
        (target, name) =>
        (...values: unknown[]) =>
          this.#guard(() => Reflect.apply(Reflect.get(target, name), target, values)),
    });
  }

  open(scenario: string): void {
    clearTimeout(this.#timer);
    this.#timer = 0;
    this.#settledLink = scenario;
    this.generation++;
    if (this.crashed) this.lens = this.#guarded(new Lens());
    this.crashed = false;
    this.lens.open(scenario);
    this.#settledLink = this.lens.link();
    this.readout = null;
    this.#wordsAreStale = true;
    this.redraw();
  }

  /** Shows the figure at once, and leaves the controls and the notes until it has been painted. */
  showFigureFirst(): void {
    this.isFigureOnly = true;
    this.lens.putOffNotes();
    this.#host.render();
    const showRest = (): void => {
      this.isFigureOnly = false;
      if (this.crashed || this.closed) return;
      this.lens.settle();
      this.#host.render();
    };
    requestAnimationFrame(() => setTimeout(showRest));
  }

  /** Opens a scenario at the user's request, which counts as a change. */
  visit(scenario: string): void {
    this.settle();
    this.open(scenario);
    this.#touched = true;
    this.#host.changed();
  }

  close(): void {
    cancelAnimationFrame(this.#frame);
    clearTimeout(this.#timer);
    this.#frame = this.#timer = 0;
    this.#visible = false;
    this.closed = true;
    if (!this.crashed) this.lens.free();
  }

  text(): string {
    return this.crashed ? this.#settledLink : this.lens.text();
  }

  page(): Page {
    const page: Page = this.lens.page(this.showsWorking);
    this.notes = page.notes ?? this.notes;
    if (this.#wordsAreStale && page.notes && !this.#timer && page.progress === null) {
      this.words = this.lens.words();
      this.#wordsAreStale = false;
      if (this.#touched) this.announcement = `${page.sentence} ${this.words.description}`;
    }
    return page;
  }

  /** Passes a drag's changes to the parts that show them. Returns false where the whole page must be rendered. */
  patch(): boolean {
    const changes: [id: string, value: unknown][] | null =
      this.#held && this.#isDragShown ? this.lens.changes(this.#isFoldOpen) : null;
    this.#isDragShown = true;
    return changes?.every(([id, value]) => this.live.get(id)?.(value as never) ?? true) ?? false;
  }

  /** A hidden lens does no work. */
  setVisible(visible: boolean): void {
    this.#visible = visible;
    this.#lastFrameTime = null;
    this.redraw();
  }

  redraw(): void {
    if (!this.#visible || this.#frame) return;
    this.#frame = requestAnimationFrame((time) => {
      this.#frame = 0;
      if (this.crashed) return;
      // A drag reads these when it begins and ends, to spare its frames.
      if (!this.#held) this.#configure();
      if (this.lens.playing()) this.#expectMore();
      const moving = this.lens.advance(time - (this.#lastFrameTime ?? time - 16));
      this.#lastFrameTime = moving ? time : null;
      this.#host.render();
      if (moving) this.redraw();
      if (moving && !this.#worker) this.#work();
    });
  }

  #configure(): void {
    this.lens.configure(this.#reducedMotion.matches, this.notesInSight);
  }

  /** Long jobs also get slices between frames, with input and drawing free to come between. */
  #work(): void {
    this.#worker = window.setTimeout(() => {
      this.#worker = 0;
      if (this.#visible && !this.crashed && !this.#held && this.lens.work()) this.#work();
    });
  }

  #expectMore(): void {
    this.#touched = this.#wordsAreStale = true;
    this.#lastInput = performance.now();
    // One timer that looks at the clock costs less than a new one for every input.
    const check = (): void => {
      const left = this.#lastInput + SETTLE_MS - performance.now();
      if (left > 1) this.#timer = window.setTimeout(check, left);
      else this.settle();
    };
    if (!this.#timer) check();
  }

  /** For input that comes in a stream: typing, sliding and dragging. */
  edit(change: (lens: Lens) => void): void {
    change(this.lens);
    this.readout = null;
    this.#expectMore();
    this.redraw();
  }

  /** For a single choice or press. What came before it settles first, so that Back returns to that. */
  choose(id: string, input: string): void {
    this.settle();
    this.edit((lens) => lens.input(id, input));
    this.settle();
  }

  leave(id: string): void {
    this.lens.leave(id);
    this.settle();
    this.redraw();
  }

  /** A drag began `on` a slider or the canvas. */
  hold(on: Element): void {
    this.#held = true;
    // The canvas has a cursor to change, and perhaps a readout to take down.
    this.#isDragShown = on instanceof HTMLInputElement && !this.readout && !this.#frame;
    this.readout = null;
    this.#isFoldOpen = !!on.closest(".lens")?.querySelector(".inputs [open]");
    this.#configure();
    this.lens.hold();
  }

  release(): void {
    this.#held = false;
    this.#configure();
    this.lens.release();
    this.redraw();
  }

  settle(): void {
    if (!this.#timer || this.crashed) return;
    clearTimeout(this.#timer);
    this.#timer = 0;
    this.lens.settle();
    this.redraw();
    const link = this.lens.link();
    if (link === this.#settledLink) return;
    this.#settledLink = link;
    this.#host.changed();
  }
}
