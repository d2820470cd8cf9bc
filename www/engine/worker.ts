// The entry point of a worker. Its first message is the compiled core, and each later one is a request. During a long
// run of a sampler it starts others like itself, and each of those runs one of the chains.

import { Engine, initSync } from "core";
import { slice } from "./slice";

interface Job {
  request: Uint8Array;
  part: number;
}

const SLICE_MS = 50;

let core: WebAssembly.Module;
let engine: Engine | undefined;
/** `null` until they are first wanted for the request in hand. */
let helpers: Worker[] | null = null;

/** The work never waits for them, so it loses nothing where there are no cores to spare or none can be started. */
function hire(master: Engine, request: Uint8Array): Worker[] {
  const parts = Array.from(master.partsToShare());
  const hired: Worker[] = [];
  try {
    for (let count = Math.min(parts.length, navigator.hardwareConcurrency - 1); count > 0; count--) {
      const helper = new Worker(location.href);
      const giveJob = (): void => {
        const part = parts.pop();
        if (part !== undefined) helper.postMessage({ request, part } satisfies Job);
      };
      helper.onmessage = ({ data }: MessageEvent<Uint8Array>) => {
        master.takeShare(data);
        giveJob();
      };
      helper.onerror = (event) => event.preventDefault();
      helper.postMessage(core);
      giveJob();
      hired.push(helper);
    }
  } catch {
    // Some origins may not start a worker from within one.
  }
  return hired;
}

function dismiss(): void {
  for (const helper of helpers ?? []) Object.assign(helper, { onmessage: null }).terminate();
  helpers = null;
}

async function answer(master: Engine, request: Uint8Array): Promise<void> {
  if (master.start(request)) dismiss();
  let outcome: Uint8Array | number;
  do {
    // The helpers' draws can arrive only between tasks.
    if (helpers?.length) await new Promise((done) => setTimeout(done));
    outcome = slice(master, SLICE_MS);
    if (master.partsToShare().length > 0) helpers ??= hire(master, request);
    else dismiss();
    postMessage(outcome);
  } while (typeof outcome === "number");
}

addEventListener("message", ({ data }: MessageEvent<WebAssembly.Module | Uint8Array | Job>) => {
  if (data instanceof WebAssembly.Module) {
    core = data;
    initSync({ module: core });
    return;
  }
  engine ??= new Engine();
  // A trap must reach the page as this worker's error, which a rejected promise does not.
  if (data instanceof Uint8Array) answer(engine, data).catch(reportError);
  else postMessage(engine.help(data.request, data.part));
});
