// Gets the parts of the script, and starts each Rust core once, for every element and every worker.

import { XzReadableStream } from "xz-decompress";
import { oneScript, type Parts, type Source } from "../start/source";
import { fromBase64 } from "./gzip";

/** The argument of the function that the build wraps the shell in. */
declare const source: Source;

export interface Core {
  /** The first core lacks the exports of src/wasm/rest.rs. */
  api: typeof import("core");
  module: WebAssembly.Module;
  /** The text of its worker. */
  worker: string;
  isWhole: boolean;
}

/** The most complete one so far. */
export let bestCore: Core | null = null;

/** While there is a figure to work with, unpacking makes way for input between its pieces. */
const makingWay = () =>
  new TransformStream<Uint8Array, Uint8Array>({
    async transform(piece, output) {
      if (bestCore && !document.hidden) await new Promise((done) => setTimeout(done));
      output.enqueue(piece);
    },
  });

async function start(name: "first" | "whole"): Promise<Core> {
  const { api, packedWasm, worker } = (await source.fetch(name))();
  const unpacked = new XzReadableStream(new Blob([fromBase64(packedWasm)]).stream()).pipeThrough(makingWay());
  const module = await WebAssembly.compile(await new Response(unpacked).arrayBuffer());
  await api.default({ module_or_path: module });
  const core = { api, module, worker, isWhole: name === "whole" };
  if (!bestCore?.isWhole) bestCore = core;
  return core;
}

/** Keeps what the work gives. After a failure it tries again. */
function once<Result>(work: () => Promise<Result>): () => Promise<Result> {
  let result: Promise<Result> | undefined;
  return () => {
    result ??= work().catch((error: unknown) => {
      result = undefined;
      throw error;
    });
    return result;
  };
}

export const wholeCore = once(() => start("whole"));
export const readers = once(async (): Promise<Parts["readers"]> => (await source.fetch("readers"))());
export const firstCore = once(() => (source.start === "first" ? start("first").catch(wholeCore) : wholeCore()));

/** Fetches the parts one after another, so that each has the connection to itself. Ends when the whole core has come. */
export function loadAll(): Promise<void> {
  const ready = firstCore()
    .then(wholeCore)
    .then(() => undefined);
  // The functions' users hear of a failure through `ready`, and a lens when it needs the part.
  ready
    .then(() => source.fetch("readers"))
    .then(() => source.complete?.())
    .catch(() => undefined);
  return ready;
}

export const scriptAddress = (): string => source.script;

/** All the parts as one script, for a page that saves itself. */
export async function ownScript(): Promise<string> {
  const shell = await source.fetch("shell");
  const whole = await source.fetch("whole");
  return oneScript({ shell, whole, readers: await source.fetch("readers") });
}
