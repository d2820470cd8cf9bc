// One lens in motion: passes input to the core, and redraws at most once a frame.

import { Lens } from "core";
import type { Page, Readout } from "./core";

/** How long input must pause before the link, the errors and the live region follow it. */
const SETTLE_MS = 250;

export interface Host {
  /** Brings the DOM and the canvas up to date. */
  render(): void;
  /** The user changed the scenario. */
  changed(): void;
}

export class Session {
  lens: Lens;
  readout: Readout | null = null;
  showsWorking = false;
  /** The sentence as it stood when input last settled. */
  announcement = "";
  /** Counts scenarios set from outside, which start every field afresh. */
  generation = 0;
  #host: Host;
  #visible = false;
  #frame = 0;
  #lastFrameTime: number | null = null;
  #timer = 0;
  #settledLink: string;

  constructor(scenario: string, host: Host) {
    this.lens = new Lens(scenario);
    this.#settledLink = this.lens.link();
    this.#host = host;
  }

  open(scenario: string): void {
    this.close();
    this.lens = new Lens(scenario);
    this.#settledLink = this.lens.link();
    this.readout = null;
    this.generation++;
    this.redraw();
  }

  /** Opens a scenario at the user's request, which counts as a change. */
  visit(scenario: string): void {
    this.settle();
    this.open(scenario);
    this.#host.changed();
  }

  close(): void {
    cancelAnimationFrame(this.#frame);
    clearTimeout(this.#timer);
    this.#frame = this.#timer = 0;
    this.lens.free();
  }

  page(): Page {
    return this.lens.page(this.showsWorking);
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
      const moving = this.lens.advance(time - (this.#lastFrameTime ?? time - 16));
      this.#lastFrameTime = moving ? time : null;
      this.#host.render();
      if (moving) this.redraw();
    });
  }

  /** For input that comes in a stream: typing, sliding and dragging. */
  edit(change: (lens: Lens) => void): void {
    change(this.lens);
    this.readout = null;
    this.redraw();
    clearTimeout(this.#timer);
    this.#timer = window.setTimeout(() => this.settle(), SETTLE_MS);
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

  release(): void {
    this.lens.release(matchMedia("(prefers-reduced-motion: reduce)").matches);
    this.redraw();
  }

  settle(): void {
    if (!this.#timer) return;
    clearTimeout(this.#timer);
    this.#timer = 0;
    this.lens.settle();
    this.announcement = this.page().sentence;
    this.redraw();
    const link = this.lens.link();
    if (link === this.#settledLink) return;
    this.#settledLink = link;
    this.#host.changed();
  }
}
