// Present, and an embed opened out into the full page. Both take the screen where that is allowed, and else the window.

import { useLayoutEffect } from "preact/hooks";
import { turn } from "./keyboard";
import type { Session } from "./session";

export function useEnlarged(session: Session, root: { current: HTMLElement | null }): void {
  // Keys go by the session, which is a frame ahead of the layout.
  useLayoutEffect(() => {
    function key(event: KeyboardEvent): void {
      const { enlarged } = session;
      if (!enlarged) return;
      const dialog = root.current?.querySelector("dialog");
      const direction = enlarged === "presenting" ? turn(event) : 0;
      // A clicker turns the slide behind an opened embed, which must then get out of the way.
      const isLeaving = event.key === "Escape" || (enlarged === "opened" && event.key.startsWith("Page"));
      if (isLeaving && !dialog) session.enlarge(null);
      else if (enlarged === "opened" && event.target === document.body) event.stopPropagation();
      if (!direction) return;
      event.preventDefault();
      event.stopPropagation();
      dialog?.close();
      session.act((lens) => lens.turn(direction > 0));
    }
    addEventListener("keydown", key, { capture: true });
    return () => removeEventListener("keydown", key, { capture: true });
  }, [session, root]);

  useLayoutEffect(() => {
    if (!session.enlarged) return;
    const follow = (): void => void (document.fullscreenElement || session.enlarge(null));
    root.current?.requestFullscreen?.().catch(() => undefined);
    document.addEventListener("fullscreenchange", follow);
    return () => {
      document.removeEventListener("fullscreenchange", follow);
      if (document.fullscreenElement) document.exitFullscreen();
    };
  }, [session, session.enlarged, root]);
}
