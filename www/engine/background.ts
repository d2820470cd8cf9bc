// Runs one request at a time away from the frame: in a worker, or in slices where a policy forbids workers.

import type { Engine } from "core";
import type { Core } from "./core";
import { slice } from "./slice";

/** Work that ends sooner than this shows no progress, and is never cancelled. */
const NOTICEABLE_MS = 200;
const SLICE_MS = 8;

const workerAddresses = new Map<Core, string>();

export interface Listener {
  progress(share: number): void;
  reply(bytes: Uint8Array): void;
  /** The core trapped. */
  crashed(error: unknown): void;
}

export class Background {
  #core: Core;
  #listener: Listener;
  #worker: Worker | null = null;
  /** Set once a worker has failed. */
  #engine: Engine | null = null;
  #request: Uint8Array | null = null;
  #share = 0;
  #reports = 0;
  #nextSlice = 0;

  constructor(core: Core, listener: Listener) {
    this.#core = core;
    this.#listener = listener;
  }

  start(request: Uint8Array): void {
    this.cancel();
    [this.#request, this.#share] = [request, 0];
    this.#reports = window.setInterval(() => this.#listener.progress(this.#share), NOTICEABLE_MS);
    try {
      if (this.#engine) this.#runHere();
      else this.#ownWorker().postMessage(request);
    } catch {
      this.#runHere();
    }
  }

  /** A worker in the middle of an integral cannot listen, so it is ended. An idle one is kept, with its results. */
  cancel(): void {
    if (this.#request) this.#endWorker();
    this.#request = null;
    clearInterval(this.#reports);
    clearTimeout(this.#nextSlice);
  }

  close(): void {
    this.cancel();
    this.#endWorker();
    this.#engine?.free();
    this.#engine = null;
  }

  #ownWorker(): Worker {
    if (this.#worker) return this.#worker;
    // A page on disk or in a sandboxed frame can start a worker only from a blob.
    const core = this.#core;
    const address =
      workerAddresses.get(core) ?? URL.createObjectURL(new Blob([core.worker], { type: "text/javascript" }));
    workerAddresses.set(core, address);
    const worker = new Worker(address);
    worker.onmessage = ({ data }) => this.#take(data);
    worker.onerror = (event) => {
      event.preventDefault();
      this.#runHere();
    };
    worker.postMessage(core.module);
    this.#worker = worker;
    return worker;
  }

  #endWorker(): void {
    if (this.#worker) Object.assign(this.#worker, { onmessage: null, onerror: null }).terminate();
    this.#worker = null;
  }

  #runHere(): void {
    this.#endWorker();
    this.#engine ??= new this.#core.api.Engine();
    const [engine, request] = [this.#engine, this.#request];
    const work = (isFirst: boolean): void => {
      try {
        if (isFirst && request) engine.start(request);
        const outcome = slice(engine, SLICE_MS);
        if (typeof outcome === "number") this.#nextSlice = window.setTimeout(work, 0, false);
        this.#take(outcome);
      } catch (error) {
        this.#engine = null;
        this.#listener.crashed(error);
      }
    };
    if (request) this.#nextSlice = window.setTimeout(work, 0, true);
  }

  #take(outcome: Uint8Array | number): void {
    if (typeof outcome === "number") {
      this.#share = outcome;
      return;
    }
    this.#request = null;
    this.cancel();
    this.#listener.reply(outcome);
  }
}
