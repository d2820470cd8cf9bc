// Keeps the data that the address cannot hold through a reload. Session storage ends with the tab.

import { isFramed } from "../address";
import { packed, unpacked } from "../engine/gzip";
import type { Session } from "../lens/session";

/** Restores what was kept, and gives the function that keeps more. That says whether it could. */
export function keepInTab(session: Session): (bytes: Uint8Array) => Promise<boolean> {
  // A page and the frames in it share their storage.
  const key = `bayes-lens ${location.pathname}${isFramed() ? " framed" : ""}`;
  let latest: Uint8Array | undefined;

  async function restore(): Promise<void> {
    const text = sessionStorage.getItem(key);
    session.lens.setCanKeep(true);
    if (text) session.restore(new Uint8Array(await unpacked(text)));
  }

  // A sandboxed frame has no storage, and the core then says so.
  restore().catch(() => undefined);
  return async (bytes) => {
    latest = bytes;
    try {
      // Storage holds about five million characters, which is room for a million rows once they are packed.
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
