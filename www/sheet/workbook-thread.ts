// Opens a workbook in a worker that is then thrown away, or on the page itself where a policy forbids workers.

import type { Arrival } from "core";

/** workbook.ts and its libraries, none of which runs until this is called. Filled in by the build. */
declare function workbookModule(): typeof import("./workbook");

/** An honest workbook takes time in step with its size. A small one that takes longer is swollen. */
const LEAST_MS = 1500;
const MS_PER_BYTE = 0.005;

function inWorker(bytes: Uint8Array, mostBytes: number): Promise<Arrival> {
  const code = `const { readWorkbook } = (${workbookModule})();
    onmessage = ({ data }) => postMessage(readWorkbook(data, ${mostBytes}));
    postMessage(null);`;
  const address = URL.createObjectURL(new Blob([code], { type: "text/javascript" }));
  let worker: Worker | undefined;
  let timer = 0;
  const arrival = new Promise<Arrival>((resolve, reject) => {
    worker = new Worker(address);
    worker.onerror = (event) => {
      event.preventDefault();
      reject(event);
    };
    // The clock starts once the worker says that it is ready.
    worker.onmessage = ({ data }: MessageEvent<Arrival | null>) => {
      if (data !== null) return resolve(data);
      timer = window.setTimeout(resolve, LEAST_MS + MS_PER_BYTE * bytes.length, "tooSlow");
      worker?.postMessage(bytes);
    };
  });
  return arrival.finally(() => {
    clearTimeout(timer);
    worker?.terminate();
    URL.revokeObjectURL(address);
  });
}

export function openWorkbook(bytes: Uint8Array, mostBytes: number): Promise<Arrival> {
  return inWorker(bytes, mostBytes).catch(() => workbookModule().readWorkbook(bytes, mostBytes));
}
