// On paper the figure is an SVG, which is sharp at any size and needs no frame to have been drawn first.

import type { Session } from "./session";

export function printOnPaper(root: ShadowRoot, session: Session, signal: AbortSignal): void {
  const paper = Object.assign(document.createElement("figure"), { className: "paper" });
  function prepare(): void {
    if (session.crashed) return;
    const svg = new DOMParser().parseFromString(session.lens.printed(), "image/svg+xml").documentElement;
    const page = session.lens.page(false);
    const caption = Object.assign(document.createElement("figcaption"), {
      textContent: page.broken?.[1] ?? page.sentence,
    });
    paper.replaceChildren(svg, caption);
    root.append(paper);
  }
  function tidy(): void {
    paper.remove();
    session.redraw();
  }
  addEventListener("beforeprint", prepare, { signal });
  addEventListener("afterprint", tidy, { signal });
}
