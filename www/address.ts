// Where the page lives, and keeping its address and its one lens in step.

import type { Session } from "./session";

/** Empty where the script is part of the page. */
export const scriptAddress =
  typeof document === "undefined"
    ? ""
    : document.currentScript?.getAttribute("src")
      ? (document.currentScript as HTMLScriptElement).src
      : "";

export const isFramed = (): boolean => window.parent !== window;

/** The full page is this one, or else the one that lies beside the script. Empty where there is none. */
export function linkTo(scenario: string, isPage: boolean): string {
  const page = isPage
    ? location.href.split("#")[0]
    : /^(https?|file):/.test(scriptAddress) && new URL("index.html", scriptAddress).href;
  return page ? `${page}#${scenario}` : "";
}

/** Whether a link can open on someone else's device. */
export function isPublic(link: string): boolean {
  return (
    /^https?:/.test(link) && !/^(localhost|.*\.localhost|127\.[\d.]+|0\.0\.0\.0|\[::1\])$/.test(new URL(link).hostname)
  );
}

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
      // A frame shares its history with the slides around it, whose Back it must not take.
      history[mayPush && moved && !isFramed() ? "pushState" : "replaceState"](null, "", `#${session.lens.link()}`);
    } catch {
      // A frame made with srcdoc has no address to keep.
    }
  }

  function read(): void {
    session.original = location.hash.slice(1);
    session.open(session.original);
    write(false);
  }

  write(false);
  element.addEventListener("change", () => write(true), { signal });
  addEventListener("hashchange", read, { signal });
}
