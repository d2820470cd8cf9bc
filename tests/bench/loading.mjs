// The download, the first figure, and large files.

import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { median, metric, ROOT, VIEWPORT, withLens } from "./harness.mjs";

/** Release eae83a5 on this connection and CPU: its download in KB, and the seconds to its first figure. */
const RELEASED = { kilobytes: 1458, seconds: 8.4 };

const REGRESSION = "model=linear-regression&column.x=1,2,3,4,5,6,7,8&column.y=2.1,2.9,4.4,4.8,6.3,6.9,8.4,8.8";

/** Runs in the page. `started` is set once the frame with the first live figure has been painted. */
function watchStart() {
  let shift = 0;
  new PerformanceObserver((list) => {
    for (const entry of list.getEntries()) shift += entry.value;
  }).observe({ type: "layout-shift" });
  /** Of the page, and of every file that had come by this time. */
  const kilobytesBefore = (time) => {
    const files = [...performance.getEntriesByType("navigation"), ...performance.getEntriesByType("resource")];
    const come = files.filter((file) => file.responseEnd <= time || file.entryType === "navigation");
    return come.reduce((sum, file) => sum + file.encodedBodySize, 0) / 1000;
  };
  const marks = (live) => {
    const painted = performance.getEntriesByName("first-contentful-paint")[0].startTime;
    return { live, painted, shift, beforeLive: kilobytesBefore(live), beforePaint: kilobytesBefore(painted) };
  };
  const { prototype } = CanvasRenderingContext2D;
  const stroke = prototype.stroke;
  new Promise((done) => {
    prototype.stroke = function () {
      prototype.stroke = stroke;
      scheduler.postTask(() => done(performance.now()), { priority: "user-blocking" });
      this.stroke();
    };
  }).then((live) => setTimeout(() => Object.assign(globalThis, { started: marks(live) }), 500));
}

/** Serves a folder gzipped, as a static host does. */
async function serve(folder) {
  const files = new Map();
  for (const name of readdirSync(folder, { recursive: true }).filter((name) => /\.(js|html)$/.test(name))) {
    files.set(`/${name}`, gzipSync(readFileSync(join(folder, name))));
  }
  const server = createServer(({ url }, response) => {
    const type = url.endsWith(".js") ? "text/javascript" : "text/html";
    response.writeHead(200, { "content-encoding": "gzip", "content-type": type }).end(files.get(url));
  });
  await new Promise((done) => server.listen(0, "127.0.0.1", done));
  return { files, server, site: `http://127.0.0.1:${server.address().port}/` };
}

/** Gives the median of each mark over three visits, each with an empty cache. */
async function visit(browser, address) {
  const starts = [];
  for (let round = 0; round < 3; round++) {
    const page = await browser.newPage({ viewport: VIEWPORT });
    await page.addInitScript(watchStart);
    const devtools = await page.context().newCDPSession(page);
    await devtools.send("Network.enable");
    await devtools.send("Network.emulateNetworkConditions", {
      offline: false,
      latency: 150,
      downloadThroughput: 1.6e6 / 8,
      uploadThroughput: 1e5,
    });
    await devtools.send("Emulation.setCPUThrottlingRate", { rate: 4 });
    await page.goto(address, { waitUntil: "commit" });
    starts.push(
      await (await page.waitForFunction(() => globalThis.started, null, { timeout: 30_000, polling: 500 })).jsonValue(),
    );
    await page.close();
  }
  return Object.fromEntries(Object.keys(starts[0]).map((mark) => [mark, median(starts.map((start) => start[mark]))]));
}

/** With RELEASED_DIST naming a build of that release, its times are measured in the same run. */
async function releasedSeconds(browser) {
  if (!process.env.RELEASED_DIST) return { coin: RELEASED.seconds, regression: RELEASED.seconds };
  const { server, site } = await serve(process.env.RELEASED_DIST);
  const coin = await visit(browser, `${site}index.html#successes=3&trials=12`);
  const regression = await visit(browser, `${site}index.html#${REGRESSION}`);
  server.close();
  return { coin: coin.live / 1000, regression: regression.live / 1000 };
}

export async function* cold(browser) {
  const released = await releasedSeconds(browser);
  const { files, server, site } = await serve(fileURLToPath(new URL("dist", ROOT)));
  yield ["the one file, gzipped", files.get("/bayeslens.html").length / 1000, "KB", 1900];
  const bare = await visit(browser, `${site}index.html`);
  yield ["the bare page: bytes before its figure", bare.beforePaint, "KB", 40];
  yield ["the bare page: its figure", bare.painted / 1000, "s"];
  yield ["the bare page: layout shift", bare.shift, "", 0];
  for (const [name, link] of Object.entries({ "a coin": "successes=3&trials=12", "a lesson": "lesson=first" })) {
    const start = await visit(browser, `${site}index.html#${link}`);
    yield [`${name}: bytes before it is live`, start.beforeLive, "KB", 700];
    yield [`${name}: live`, start.live / 1000, "s", released.coin / 2];
  }
  const regression = await visit(browser, `${site}index.html#${REGRESSION}`);
  yield ["a regression: bytes before its figure", regression.beforeLive, "KB", RELEASED.kilobytes];
  yield ["a regression: its figure", regression.live / 1000, "s", released.regression];
  server.close();
}

/** Gives the seconds from choosing a file to its figure, and the megabytes that were taken meanwhile. */
function load(browser, rows) {
  return withLens(browser, "model=normal", async (page) => {
    const input = page.locator("[type=file]");
    await input.evaluate((input, rows) => {
      const lines = Array.from({ length: rows }, (_, row) => `s${row},${(50 + 10 * Math.sin(row)).toFixed(3)}\n`);
      const chosen = new DataTransfer();
      chosen.items.add(new File([`id,score\n${lines.join("")}`], "scores.csv"));
      input.files = chosen.files;
      lines.length = 0;
      gc();
    }, rows);
    const used = async () =>
      (await metric(page, "JSHeapUsedSize")) + (await page.evaluate(() => wasmMemory.buffer.byteLength));
    const before = await used();
    const [seconds, text, longest] = await input.evaluate(async (input) => {
      const [start, sentence, { size }] = [
        performance.now(),
        input.getRootNode().querySelector(".sentence"),
        input.files[0],
      ];
      let longest = 0;
      new PerformanceObserver((tasks) => {
        longest = Math.max(longest, ...tasks.getEntries().map((it) => it.duration));
      }).observe({ type: "longtask" });
      input.dispatchEvent(new Event("change"));
      while (!sentence.textContent.includes("score")) await nextFrame();
      const seconds = (performance.now() - start) / 1000;
      // Keeping the table for a reload comes after the figure.
      await new Promise((done) => setTimeout(done, 3000));
      return [seconds, size, longest];
    });
    // The browser keeps the file's text outside both heaps.
    return [seconds, ((await used()) - before + text) / 1e6, longest];
  });
}

export async function* imports(browser) {
  const [small, large] = [await load(browser, 1e5), await load(browser, 1e6)];
  yield ["10⁶ rows: time", large[0], "s", 2];
  yield ["10⁶ rows: memory", large[1], "MB", 200];
  yield ["10⁶ rows: the longest task, if over 50", large[2], "ms"];
  yield ["against 10⁵ rows: time", large[0] / small[0], "×", 12];
  yield ["against 10⁵ rows: memory", large[1] / small[1], "×", 12];
}
