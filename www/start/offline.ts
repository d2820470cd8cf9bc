// The service worker, by which a hosted page opens again with no network. Other pages in its folder are left alone.

/** The addresses of the parts, as JSON, and a name for this release. Filled in by the build. */
declare const FILES: string;
declare const RELEASE: string;

interface LifeEvent extends Event {
  waitUntil(work: Promise<unknown>): void;
}

interface FetchEvent extends Event {
  request: Request;
  respondWith(response: Promise<Response>): void;
}

declare function skipWaiting(): Promise<void>;

/** A connection that is slower than this to answer counts as none. */
const PATIENCE_MS = 3000;

const address = (path: string): string => new URL(path, location.href).href;
const folder = address("./");
const page = address("index.html");
const parts = (JSON.parse(FILES) as string[]).map(address);
const prefix = `bayes-lens ${folder} `;
const cacheName = prefix + RELEASE;

/** All of a release is kept, or none of it. A part's name is its version, but the page must come from the server. */
async function keepRelease(): Promise<void> {
  const cache = await caches.open(cacheName);
  await cache.addAll([new Request(page, { cache: "reload" }), ...parts]);
  await skipWaiting();
}

async function forgetOtherReleases(): Promise<void> {
  const others = (await caches.keys()).filter((name) => name.startsWith(prefix) && name !== cacheName);
  await Promise.all(others.map((name) => caches.delete(name)));
}

/** The server's page, which may be of a new release, or else the one that is kept. */
async function newestPage(request: Request): Promise<Response> {
  const fetching = fetch(request);
  const late = new Promise<null>((done) => setTimeout(done, PATIENCE_MS, null));
  const fetched = await Promise.race([fetching, late]).catch(() => null);
  if (fetched && fetched.status < 500) return fetched;
  const kept = await caches.match(page, { cacheName });
  // Some hosts redirect index.html to its folder, and a browser refuses such a response for a page.
  return kept ? new Response(kept.body, kept) : fetching;
}

async function keptPart(request: Request): Promise<Response> {
  return (await caches.match(request, { cacheName, ignoreVary: true })) ?? fetch(request);
}

addEventListener("install", (event) => (event as LifeEvent).waitUntil(keepRelease()));
addEventListener("activate", (event) => (event as LifeEvent).waitUntil(forgetOtherReleases()));
addEventListener("fetch", (event) => {
  const fetching = event as FetchEvent;
  const [asked = ""] = fetching.request.url.split(/[?#]/);
  if (asked === page || asked === folder) fetching.respondWith(newestPage(fetching.request));
  else if (parts.includes(asked)) fetching.respondWith(keptPart(fetching.request));
});

export {};
