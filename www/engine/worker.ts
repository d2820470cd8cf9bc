// The entry point of a worker. Its first message is the compiled core, and each later one is a request.

import { Engine, initSync } from "core";
import { slice } from "./slice";

let engine: Engine | undefined;

addEventListener("message", ({ data }: MessageEvent<WebAssembly.Module | Uint8Array>) => {
  if (!(data instanceof Uint8Array)) return void initSync({ module: data });
  engine ??= new Engine();
  engine.start(data);
  let outcome: Uint8Array | number;
  do {
    outcome = slice(engine, 50);
    postMessage(outcome);
  } while (typeof outcome === "number");
});
