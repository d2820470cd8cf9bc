// One lens in motion: passes input to the core and its requests to the background, and redraws at most once a frame.

import type { Lens, Page, Readout, Words } from "core";
import { Background } from "../engine/background";
import { type Core, wholeCore } from "../engine/core";
import { Rest } from "./rest";
import type { PlacedTip } from "./tips";

/** How long input must pause before the link, the errors and the live region follow it. */
const SETTLE_MS = 250;
const READING_SLICE_MS = 12;

export interface Host {
  /** Brings the DOM and the canvas up to date. */
  render(): void;
  /** The link is another. Without `byUser`, a script or the address changed it, or a default was stored. */
  relinked(byUser: boolean): void;
  /** The whole core has taken over from the first, and has no canvas yet. */
  recored(): void;
  /** The core trapped, and must not be called again. */
  crashed(link: string): void;
  /** Keeps the parts of the document that have changed through a reload, and says whether it could. */
  keep(parts: (Uint8Array | undefined)[]): Promise<boolean>;
}

export class Session {
  core: Core;
  lens: Lens;
  rest = new Rest(() => this.redraw());
  readout: Readout | null = null;
  tip: PlacedTip | null = null;
  showsWorking = false;
  /** As it was when the page was last described. */
  isDragged = false;
  /** Whether the controls that an example folds away are out. */
  showsAll = false;
  /** Present, or an embed opened out into the full page. */
  enlarged: "presenting" | "opened" | null = null;
  /** The figure in words, as it stood when it last came to rest. */
  words: Words = { description: "", tables: [], glossary: [], fullLink: "" };
  /** What the live region says. It stays silent until the user has changed something. */
  announcement = "";
  /** The scenario that Reset returns to. */
  original = "";
  crashed = false;
  closed = false;

  #host: Host;
  #background: Background;
  /** Counts the changes of link and of model. */
  #departures = 0;
  #edits = 0;
  #visible = false;
  #frame = 0;
  #lastFrameTime: number | null = null;
  #timer = 0;
  #reader = 0;
  #lastInput = 0;
  #touched = false;
  #wordsAreStale = true;
  #settledLink: string;
  #reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

  constructor(host: Host, core: Core, scenario: string) {
    this.#host = host;
    this.core = core;
    this.#background = this.#newBackground();
    this.#settledLink = scenario;
    this.lens = this.#newLens(scenario);
    this.#settledLink = this.lens.link();
    this.#readOn();
    this.#repeatIfLacking(() => this.open(scenario));
  }

  #newBackground(): Background {
    return new Background(this.core, {
      progress: (share) => this.#fromBackground(() => this.lens.report(share)),
      reply: (bytes) => this.#fromBackground(() => this.lens.receive(bytes)),
      crashed: (error) => this.#crash(error),
    });
  }

  /**
   * Where the first core has refused what was just done, it is done again on the whole one, unless the user has by then
   * gone to another link or model.
   */
  #repeatIfLacking(again: () => void): void {
    if (this.core.isWhole || !this.core.api.hasLacked()) return;
    const departures = this.#departures;
    this.withRest(() => departures === this.#departures && again());
  }

  /** Does something that needs the whole core: at once, or when that has come and taken over. */
  withRest(use: () => void): void {
    if (this.core.isWhole) use();
    else this.withPart(async () => undefined, use);
  }

  /** For what takes the focus, which it must not do once the user has gone on to something else. */
  withRestUnlessEdited(use: () => void): void {
    const edits = this.#edits;
    this.withRest(() => edits === this.#edits && use());
  }

  /** As `withRest`, with something else that must be fetched too. */
  withPart<Fetched>(fetch: () => Promise<Fetched>, use: (fetched: Fetched) => void): void {
    this.rest.add(async () => {
      const fetched = await fetch();
      const whole = await wholeCore();
      // A drag would not outlast the change.
      while (!this.core.isWhole && !this.closed && !this.crashed && this.lens.isDragged()) {
        await new Promise((done) => setTimeout(done, SETTLE_MS));
      }
      return () => {
        if (this.closed || this.crashed) return;
        if (!this.core.isWhole) this.#handOver(whole);
        use(fetched);
      };
    });
  }

  #handOver(whole: Core): void {
    this.settle();
    const state = this.lens.handOver();
    this.lens.free();
    this.#background.close();
    this.core = whole;
    this.#background = this.#newBackground();
    this.lens = this.#newLens("");
    this.lens.takeOver(state);
    this.#host.recored();
  }

  /** Any exception from the core is a bug that may have left it half-way through a change. */
  #newLens(scenario: string): Lens {
    const guard = <Result>(work: () => Result): Result => {
      try {
        return work();
      } catch (error) {
        return this.#crash(error);
      }
    };
    const lens = guard(() => new this.core.api.Lens(scenario));
    return new Proxy(lens, {
      get:
        (target, name) =>
        (...values: unknown[]) =>
          guard(() => Reflect.apply(Reflect.get(target, name), target, values)),
    });
  }

  #crash(error: unknown): never {
    this.crashed = true;
    this.enlarged = null;
    this.#background.cancel();
    this.#host.crashed(this.#settledLink);
    throw error;
  }

  /** Shows what a script has set. A script may do so in every frame, so the words wait for it to pause. */
  open(scenario: string): void {
    this.#departures++;
    this.#settledLink = scenario;
    if (this.crashed) this.lens = this.#newLens(scenario);
    else this.lens.open(scenario);
    this.crashed = this.#touched = false;
    this.#expectMore();
    this.#readOn();
    this.#repeatIfLacking(() => this.open(scenario));
  }

  /** Goes to a scenario as a step that can be undone. */
  visit(scenario: string): void {
    this.showsAll = false;
    this.#departures++;
    if (this.crashed) this.open(scenario);
    else this.act((lens) => lens.visit(scenario));
  }

  close(): void {
    cancelAnimationFrame(this.#frame);
    clearTimeout(this.#timer);
    clearTimeout(this.#reader);
    this.#frame = this.#timer = 0;
    this.#visible = false;
    this.closed = true;
    this.#background.close();
    if (!this.crashed) this.lens.free();
  }

  /** Whether changes come from a drag or a script, and not from a field or a menu. */
  get isStreaming(): boolean {
    return this.isDragged || (this.isChanging && !this.#touched);
  }

  get isChanging(): boolean {
    return this.#timer !== 0;
  }

  text(): string {
    return this.crashed ? this.#settledLink : this.lens.text();
  }

  page(): Page {
    const page = this.lens.page(this.showsWorking);
    this.isDragged = this.lens.isDragged();
    if (this.#wordsAreStale && !this.#timer && !page.isPending) {
      this.words = this.lens.words();
      this.#wordsAreStale = false;
      if (this.#touched) this.announcement = `${page.sentence} ${this.words.description}`;
    }
    return page;
  }

  /** The core and the layout change in one frame, so that no name or answer is ever projected. */
  enlarge(to: Session["enlarged"]): void {
    this.enlarged = to;
    this.lens.present(to === "presenting");
    this.redraw();
  }

  /** A hidden lens does no work. */
  setVisible(visible: boolean): void {
    this.#visible = visible;
    this.#lastFrameTime = null;
    if (!visible && !this.crashed) {
      this.#background.close();
      this.lens.abandon();
    }
    this.redraw();
  }

  redraw(): void {
    if (!this.#visible || this.#frame) return;
    this.#frame = requestAnimationFrame((time) => {
      this.#frame = 0;
      if (this.crashed) return;
      this.lens.reduceMotion(this.#reducedMotion.matches);
      if (this.lens.isPlaying()) this.#expectMore();
      const moving = this.lens.advance(time - (this.#lastFrameTime ?? time - 16));
      this.#lastFrameTime = moving ? time : null;
      this.#dispatch();
      if (!this.#timer && this.#wordsAreStale) this.#relink(false);
      this.#host.render();
      if (moving) this.redraw();
    });
  }

  #dispatch(): void {
    const request = this.lens.nextRequest();
    if (request) this.#background.start(request);
    else if (!this.lens.isWorking()) this.#background.cancel();
  }

  #fromBackground(tell: () => void): void {
    tell();
    this.#wordsAreStale = true;
    this.#dispatch();
    this.redraw();
  }

  #expectMore(): void {
    this.readout = null;
    this.#wordsAreStale = true;
    this.#lastInput = performance.now();
    // One timer that looks at the clock costs less than a new one for every input.
    const check = (): void => {
      const left = this.#lastInput + SETTLE_MS - performance.now();
      if (left > 1) this.#timer = window.setTimeout(check, left);
      else this.settle();
    };
    if (!this.#timer) check();
    this.redraw();
  }

  /** For input that comes in a stream: typing, sliding and dragging. */
  edit(change: (lens: Lens) => void): void {
    this.#edits++;
    this.rest.dropFailed();
    change(this.lens);
    this.#touched = true;
    this.#expectMore();
    this.#readOn();
    // The worker starts now, so that its figure is there for the next frame.
    if (this.#visible && this.lens.isDragged()) {
      this.lens.refresh();
      this.#dispatch();
    }
    this.#repeatIfLacking(() => this.act(change));
  }

  restore(bytes: Uint8Array): void {
    if (this.closed || this.crashed) return;
    this.withRest(() => {
      this.lens.restore(bytes);
      this.#expectMore();
      this.#readOn();
    });
  }

  /** A long table is read and a class is marked in slices, with frames between them. */
  #readOn(): void {
    if (this.#reader || !this.lens.readOn()) return;
    this.#reader = window.setTimeout(() => {
      const until = performance.now() + READING_SLICE_MS;
      while (performance.now() < until && this.lens.readOn());
      this.#reader = 0;
      this.#readOn();
      this.#expectMore();
    });
  }

  async #keep(): Promise<void> {
    const parts = this.lens.toKeep();
    if (!parts.some(Boolean)) return;
    const isKept = await this.#host.keep(parts);
    if (this.closed || this.crashed) return;
    this.lens.setCanKeep(isKept);
    this.redraw();
  }

  /** For a single choice or press. What came before it settles first, so that Back returns to that. */
  act(change: (lens: Lens) => void): void {
    if (this.crashed) return;
    this.settle();
    this.edit(change);
    this.settle();
  }

  choose(id: string, input: string): void {
    if (id === "model") this.#departures++;
    this.act((lens) => lens.input(id, input));
  }

  leave(): void {
    this.lens.leave();
    this.settle();
    this.redraw();
  }

  release(): void {
    this.lens.release();
    this.#wordsAreStale = true;
    this.redraw();
  }

  settle(): void {
    if (!this.#timer || this.crashed) return;
    clearTimeout(this.#timer);
    this.#timer = 0;
    if (this.#visible || this.#touched) this.lens.settle();
    this.redraw();
    this.#relink(this.#touched);
    this.#keep();
  }

  #relink(byUser: boolean): void {
    const link = this.lens.link();
    if (link === this.#settledLink) return;
    this.#settledLink = link;
    this.#host.relinked(byUser);
  }
}
