// Where the page lives, and keeping its address and its one lens in step.

import type { Session } from "./lens/session";

export const isFramed = (): boolean => window.parent !== window;

/** A sandbox lets no link out, and a frame on disk is in the same case as far as it can tell. */
export const isShutIn = (): boolean => isFramed() && window.origin === "null";

/** The full page is this one, or else the one that an element's `home` names. Empty where there is none. */
export function homeOf(element: HTMLElement): string {
  const home = Object.assign(document.createElement("a"), {
    href: element.hasAttribute("page") ? location.href : element.getAttribute("home"),
  });
  const isNamed = element.hasAttribute("page") || element.hasAttribute("home");
  return isNamed && /^(https?|file):$/.test(home.protocol) ? (home.href.split("#")[0] ?? "") : "";
}

export const linkTo = (scenario: string, home: string): string => home && `${home}#${scenario}`;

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
  let owesEntry = false;
  let retry = 0;

  function write(byUser: boolean): void {
    const page = session.lens.page(false);
    // A frame shares its history with the slides around it, whose Back it must not take.
    const isNewEntry = byUser && page.place !== place && !isReading && !isFramed();
    place = page.place;
    const heading = page.isWelcome ? "" : page.title || page.question;
    document.title = heading ? `${heading} · Bayes Lens` : "Bayes Lens";
    if (page.broken) return;
    clearTimeout(retry);
    owesEntry ||= isNewEntry;
    const hash = `#${session.lens.link()}`;
    try {
      history[owesEntry ? "pushState" : "replaceState"](null, "", hash);
    } catch {
      // Browsers refuse more than about ten writes a second, and a frame made with srcdoc has no address.
    }
    if (location.hash === hash || location.protocol === "about:") owesEntry = false;
    else retry = window.setTimeout(() => signal.aborted || write(false), 1000);
  }

  function read(): void {
    session.original = location.hash.slice(1) || session.core.api.welcome();
    isReading = true;
    session.visit(session.original);
    isReading = false;
    write(false);
  }

  write(false);
  addEventListener("hashchange", read, { signal });
  return write;
}
