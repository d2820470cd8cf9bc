// Present, and an embed opened out into the full page. Both take the screen where that is allowed, and else the window.

import { useEffect, useState } from "preact/hooks";
import { turn } from "./keyboard";
import type { Session } from "./session";

export type Enlarged = "presenting" | "opened" | null;

export function useEnlarged(
  session: Session,
  root: { current: HTMLElement | null },
): [Enlarged, (to: Enlarged) => void] {
  const [enlarged, enlarge] = useState<Enlarged>(null);
  useEffect(() => {
    if (!enlarged) return;
    const stop = new AbortController();
    const show = (on: boolean): void => {
      session.lens.present(on);
      session.redraw();
    };
    function key(event: KeyboardEvent): void {
      const dialog = root.current?.querySelector("dialog");
      const direction = enlarged === "presenting" ? turn(event) : 0;
      // A clicker turns the slide behind an opened embed, which must then get out of the way.
      const isLeaving = event.key === "Escape" || (enlarged === "opened" && event.key.startsWith("Page"));
      if (isLeaving && !dialog) enlarge(null);
      else if (enlarged === "opened" && event.target === document.body) event.stopPropagation();
      if (!direction) return;
      event.preventDefault();
      event.stopPropagation();
      dialog?.close();
      session.act((lens) => lens.turn(direction > 0));
    }
    show(enlarged === "presenting");
    root.current?.requestFullscreen?.().catch(() => undefined);
    addEventListener("keydown", key, { signal: stop.signal, capture: true });
    document.addEventListener("fullscreenchange", () => document.fullscreenElement || enlarge(null), stop);
    return () => {
      stop.abort();
      if (!session.crashed && !session.closed) show(false);
      if (document.fullscreenElement) document.exitFullscreen();
    };
  }, [enlarged, session, root]);
  return [enlarged, enlarge];
}
