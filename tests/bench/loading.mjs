// The download, the first figure, and large files.

import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { gzipSync } from "node:zlib";
import { median, metric, ROOT, VIEWPORT, withLens } from "./harness.mjs";

const gzipped = (name) => gzipSync(readFileSync(new URL(`dist/${name}`, ROOT)));

/** Runs in the page. Resolves once the frame with the first figure has been painted. */
function watchStart() {
  let shift = 0;
  new PerformanceObserver((list) => {
    for (const entry of list.getEntries()) shift += entry.value;
  }).observe({ type: "layout-shift" });
  const marks = () => {
    const [script] = [...performance.getEntriesByType("resource"), ...performance.getEntriesByType("navigation")];
    return {
      lastByte: script.responseEnd,
      outline: performance.getEntriesByName("first-contentful-paint")[0].startTime,
    };
  };
  const { prototype } = CanvasRenderingContext2D;
  const stroke = prototype.stroke;
  globalThis.started = new Promise((done) => {
    prototype.stroke = function () {
      prototype.stroke = stroke;
      scheduler.postTask(() => done(performance.now()), { priority: "user-blocking" });
      this.stroke();
    };
  }).then((time) => new Promise((done) => setTimeout(() => done({ time, shift, ...marks() }), 500)));
}

export async function* cold(browser) {
  const files = Object.fromEntries(
    ["index.html", "bayeslens.js", "bayeslens.html"].map((name) => [`/${name}`, gzipped(name)]),
  );
  yield ["bayeslens.html, gzipped", files["/bayeslens.html"].length / 1000, "KB", 700];
  const server = createServer(({ url }, response) => {
    const type = url.endsWith(".js") ? "text/javascript" : "text/html";
    response.writeHead(200, { "content-encoding": "gzip", "content-type": type }).end(files[url]);
  });
  await new Promise((done) => server.listen(0, "127.0.0.1", done));
  for (const name of ["index.html", "bayeslens.html"]) {
    const starts = [];
    for (let round = 0; round < 5; round++) {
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
      await page.goto(`http://127.0.0.1:${server.address().port}/${name}`);
      starts.push(await page.evaluate(() => started));
      await page.close();
    }
    const seconds = (time) => median(starts.map(time)) / 1000;
    yield [`outline: ${name}`, seconds((it) => it.outline), "s", seconds((it) => it.lastByte)];
    yield [`first figure: ${name}`, seconds((it) => it.time), "s"];
    yield [`first figure after the script's last byte: ${name}`, seconds((it) => it.time - it.lastByte), "s", 1];
    yield [`layout shift: ${name}`, Math.max(...starts.map((it) => it.shift)), "", 0];
  }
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
