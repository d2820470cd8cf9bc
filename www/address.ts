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

/** Gives the function that writes the address. With `byUser`, a change of place gets an entry in the history. */
export function followAddress(session: Session, signal: AbortSignal): (byUser: boolean) => void {
  document.body.style.margin = "0";
  let place: number | null = null;
  let isReading = false;

  function write(byUser: boolean): void {
    const page = session.lens.page(false);
    // A frame shares its history with the slides around it, whose Back it must not take.
    const isNewEntry = byUser && page.place !== place && !isReading && !isFramed();
    place = page.place;
    document.title = page.title ? `${page.title} · Bayes Lens` : "Bayes Lens";
    if (page.broken) return;
    try {
      history[isNewEntry ? "pushState" : "replaceState"](null, "", `#${session.lens.link()}`);
    } catch {
      // A frame made with srcdoc has no address to keep.
    }
  }

  function read(): void {
    session.original = location.hash.slice(1);
    isReading = true;
    session.visit(session.original);
    isReading = false;
    write(false);
  }

  write(false);
  addEventListener("hashchange", read, { signal });
  return write;
}
