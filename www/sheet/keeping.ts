// Keeps the document through a reload. Session storage ends with the tab.

import { isFramed } from "../address";
import { packed, unpacked } from "../engine/gzip";
import type { Session } from "../lens/session";

type Parts = (Uint8Array | undefined)[];

/** Restores what was kept, and gives the function that keeps the parts that have changed. That says whether it could. */
export function keepInTab(session: Session): (parts: Parts) => Promise<boolean> {
  // A page and the frames in it share their storage.
  const key = `bayes-lens ${location.pathname}${isFramed() ? " framed" : ""}`;
  // Each part is packed only when it changes, but all are written as one item, so that they always agree.
  const texts: Promise<string>[] = [];
  let changes = 0;

  async function restore(): Promise<void> {
    const text = sessionStorage.getItem(key);
    session.lens.setCanKeep(true);
    if (!text) return;
    const parts = await Promise.all(text.split(" ").map(unpacked));
    session.restore(new Uint8Array(await new Blob(parts).arrayBuffer()));
  }

  // A sandboxed frame has no storage, and the core then says so.
  restore().catch(() => undefined);
  return async (parts) => {
    const change = ++changes;
    parts.forEach((bytes, place) => {
      // Storage holds about five million characters, which is room for a million rows once they are packed.
      if (bytes) texts[place] = bytes.length > 0 ? packed(bytes) : Promise.resolve("");
    });
    try {
      const text = (await Promise.all(texts)).join(" ").trim();
      if (change !== changes) return true;
      sessionStorage.removeItem(key);
      if (text) sessionStorage.setItem(key, text);
      return true;
    } catch {
      return false;
    }
  };
}
