// Keeps the data that the address cannot hold through a reload. Session storage ends with the tab.

import { isFramed } from "./address";
import type { Session } from "./session";

function through(blob: Blob, stream: CompressionStream | DecompressionStream): Response {
  return new Response(blob.stream().pipeThrough(stream));
}

/** Storage holds about five million characters, which is room for a million rows once they are packed. */
async function packed(bytes: Uint8Array): Promise<string> {
  const [reader, blob] = [
    new FileReader(),
    await through(new Blob([bytes.slice()]), new CompressionStream("gzip")).blob(),
  ];
  await new Promise((done) => Object.assign(reader, { onloadend: done }).readAsDataURL(blob));
  return String(reader.result).split(",")[1] ?? "";
}

async function unpacked(text: string): Promise<Uint8Array> {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length).map((_, index) => binary.charCodeAt(index));
  return new Uint8Array(await through(new Blob([bytes]), new DecompressionStream("gzip")).arrayBuffer());
}

/** Restores what was kept, and gives the function that keeps more. That says whether it could. */
export function keepInTab(session: Session): (bytes: Uint8Array) => Promise<boolean> {
  // A page and the frames in it share their storage.
  const key = `bayes-lens ${location.pathname}${isFramed() ? " framed" : ""}`;
  let latest: Uint8Array | undefined;

  async function restore(): Promise<void> {
    const text = sessionStorage.getItem(key);
    session.lens.setCanKeep(true);
    if (text) session.restore(await unpacked(text));
  }

  // A sandboxed frame has no storage, and the core then says so.
  restore().catch(() => undefined);
  return async (bytes) => {
    latest = bytes;
    try {
      const text = bytes.length > 0 && (await packed(bytes));
      if (latest !== bytes) return true;
      sessionStorage.removeItem(key);
      if (text) sessionStorage.setItem(key, text);
      return true;
    } catch {
      return false;
    }
  };
}
