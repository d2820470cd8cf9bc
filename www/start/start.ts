// The hosted page's first script. It fetches the shell, and the least core that can show the link.

import type { Part, Parts, Source } from "./source";

/** The address of each part, as JSON, and a pattern for the links that need the whole core. Filled in by the build. */
declare const PATHS: string;
declare const NEEDS_REST: string;

const paths: Record<keyof Parts, string> = JSON.parse(PATHS);
const fetched = new Map<keyof Parts, Promise<unknown>>();

/** Each part leaves its `code` on its own script element, which a page on disk, a sandbox and the strictest policy all allow. */
function download(name: keyof Parts): Promise<unknown> {
  const script: HTMLScriptElement & { code?: unknown } = document.createElement("script");
  return new Promise((done, fail) => {
    script.onload = script.onerror = () => {
      script.remove();
      if (script.code) return done(script.code);
      fetched.delete(name);
      fail(new Error("A part of the page could not be fetched. Check the connection."));
    };
    script.src = paths[name];
    document.head.append(script);
  });
}

/** Only the whole core can take back what a tab has kept through a reload. */
function hasKeptAnything(): boolean {
  try {
    return Object.keys(sessionStorage).some((key) => key.startsWith("bayes-lens"));
  } catch {
    return false;
  }
}

const source: Source = {
  start: new RegExp(NEEDS_REST, "i").test(location.hash) || hasKeptAnything() ? "whole" : "first",
  script: new URL("bayeslens.js", document.baseURI).href,
  fetch<Name extends keyof Parts>(name: Name) {
    if (!fetched.has(name)) fetched.set(name, download(name));
    return fetched.get(name) as Promise<Part<Name>>;
  },
  // A page on disk needs no service worker, and one in a sandbox may not have one.
  complete: () => void (async () => navigator.serviceWorker.register("offline.js"))().catch(() => undefined),
};

const apologise = (): void => document.querySelector("#unfetched")?.removeAttribute("hidden");

source.fetch("shell").then((shell) => shell(source), apologise);
// The shell speaks of any failure.
source.fetch(source.start).catch(() => undefined);
