// Keeps the page's address and its one lens in step.

import type { Session } from "./session";

export function followAddress(element: HTMLElement, session: Session, signal: AbortSignal): void {
  document.body.style.margin = "0";
  let place: string | null = null;
  let generation = session.generation;

  function write(mayPush: boolean): void {
    const page = session.page();
    const moved = page.place !== place || session.generation !== generation;
    [place, generation] = [page.place, session.generation];
    document.title = page.title ? `${page.title} · Bayes Lens` : "Bayes Lens";
    if (page.broken) return;
    try {
      history[mayPush && moved ? "pushState" : "replaceState"](null, "", `#${session.lens.link()}`);
    } catch {
      // A frame made with srcdoc has no address to keep.
    }
  }

  function read(): void {
    session.open(location.hash.slice(1));
    write(false);
  }

  write(false);
  element.addEventListener("change", () => write(true), { signal });
  addEventListener("hashchange", read, { signal });
}

export function linkTo(scenario: string): string {
  return `${location.href.split("#")[0]}#${scenario}`;
}
