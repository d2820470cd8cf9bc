import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { test as base, expect } from "@playwright/test";

export const ROOT = new URL("../../", import.meta.url);
export const ORIGIN = "https://course.test";
/** The build, on a sub-path. Requests are answered from disk: there is no server. */
export const SITE = `${ORIGIN}/dist/`;
export const PHONE = { viewport: { width: 375, height: 667 }, hasTouch: true, isMobile: true };

export const read = (path) => readFileSync(new URL(path, ROOT));

/** Every test also fails on an uncaught error, or on a request to another origin. */
export const test = base.extend({
  page: async ({ page, context }, use) => {
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    await context.route(/^https?:/, (route) => {
      const url = new URL(route.request().url());
      if (url.origin === ORIGIN) return route.fulfill({ path: fileURLToPath(new URL(`.${url.pathname}`, ROOT)) });
      faults.push(`request to ${url}`);
      return route.abort();
    });
    await use(page);
    expect(faults).toEqual([]);
  },
});

export async function open(page, scenario = "view=update") {
  await page.goto("about:blank");
  await page.goto(`${SITE}index.html#${scenario}`);
  await settled(page);
}

/** Waits until the figure is that of the scenario. */
export async function settled(page) {
  await page.locator(".lens").waitFor();
  await frames(page);
  await page.locator(".lens[aria-busy=false]").waitFor({ timeout: 60_000 });
}

/** Calls one of the functions, once they have come. */
export const called = (page, name, scenario) =>
  page.evaluate(([name, scenario]) => BayesLens.ready.then(() => BayesLens[name](scenario)), [name, scenario]);

export const hashOf = (page) => page.evaluate(() => location.hash);

/** Serves `html` as a page of the course, and opens it. */
export async function host(page, html, headers = {}) {
  const body = `<!doctype html><html lang="en"><meta charset="utf-8"><title>Course</title><body style="margin:0">${html}`;
  await page.route(`${ORIGIN}/host.html`, (route) => route.fulfill({ contentType: "text/html", body, headers }));
  await page.goto(`${ORIGIN}/host.html`);
}

export const SCRIPT = `<script src="${SITE}bayeslens.js"></script>`;

export const VIEWS = [
  "view=update",
  "view=predict&draws=5",
  ...["steps", "sizes", "trace", "normal", "factor"].map((mode) => `view=learn&learn=${mode}`),
  ...["estimate", "range", "point"].map((mode) => `view=decide&decide=${mode}`),
  ...["priors", "frequentist", "repeated"].map((mode) => `view=compare&compare=${mode}`),
  ...["grid", "hmc", "all"].map((method) => `view=compute&method=${method}`),
];

export const frames = (page) =>
  page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));

/** How many pixels of a canvas differ from its background. */
export const ink = (canvas) =>
  canvas.evaluate((it) => {
    const pixels = new Uint32Array(it.getContext("2d").getImageData(0, 0, it.width, it.height).data.buffer);
    return pixels.reduce((count, pixel) => count + (pixel !== pixels[0]), 0);
  });

/** Where the light theme's prior colour is densest: the handle. In the page's coordinates. */
export async function priorHandle(canvas) {
  const [across, down] = await canvas.evaluate((it) => {
    const { width, height } = it;
    const pixels = new Uint32Array(it.getContext("2d").getImageData(0, 0, width, height).data.buffer);
    const radius =
      6.5 * Math.max(0.94, Math.min(it.clientWidth / 840, it.clientHeight / 430)) * (width / it.clientWidth);
    const ring = Array.from(
      { length: 16 },
      (_, k) => Math.round(radius * Math.sin(k * 0.3927)) * width + Math.round(radius * Math.cos(k * 0.3927)),
    );
    const scores = pixels.map((pixel, at) =>
      pixel === 0xffffffff ? ring.filter((step) => pixels[at + step] === 0xffab6c00).length : 0,
    );
    const best = scores.indexOf(scores.reduce((a, b) => Math.max(a, b)));
    return [(best % width) / width, Math.floor(best / width) / height];
  });
  const box = await canvas.boundingBox();
  return { x: box.x + across * box.width, y: box.y + down * box.height, box };
}

/** A real touch, from a place and by a distance. */
export async function swipe(page, [x, y], [across, down]) {
  const devtools = await page.context().newCDPSession(page);
  for (let step = 0; step <= 10; step++) {
    const touchPoints = [{ x: x + (across * step) / 10, y: y + (down * step) / 10 }];
    await devtools.send("Input.dispatchTouchEvent", { type: step ? "touchMove" : "touchStart", touchPoints });
  }
  await devtools.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
}

/** Prints to PDF, and gives for each frame what its elements had on paper. */
export async function printed(page) {
  const note = () => {
    const paper = (lens) => lens.shadowRoot.querySelector(".paper");
    const noted = (lens) => ({
      marks: paper(lens).querySelectorAll("svg *").length,
      caption: paper(lens).lastChild.textContent,
    });
    addEventListener("beforeprint", () =>
      Object.assign(window, { papers: [...document.querySelectorAll("bayes-lens")].map(noted) }),
    );
  };
  await Promise.all(page.frames().map((frame) => frame.evaluate(note)));
  await page.pdf({ path: test.info().outputPath("printed.pdf"), preferCSSPageSize: true });
  return Promise.all(page.frames().map((frame) => frame.evaluate(() => window.papers)));
}

/** What axe-core finds. */
export async function faults(page) {
  await expect(page.locator(".progress")).toHaveCount(0);
  await page.evaluate(String(read("node_modules/axe-core/axe.min.js")));
  const rules = { "target-size": { enabled: true } };
  const { violations } = await page.evaluate((rules) => axe.run({ rules }), rules);
  return violations.flatMap((it) => it.nodes.map((node) => `${it.id}: ${node.html.slice(0, 120)}`));
}

/** Presses a button that downloads a file, and gives the file's path. */
export async function saved(page, label) {
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, label).click()]);
  const path = test.info().outputPath(download.suggestedFilename());
  await download.saveAs(path);
  return path;
}

export const field = (page, name) => page.getByRole("textbox", { name, exact: true });
export const button = (page, name) => page.getByRole("button", { name, exact: true });
export { expect };

/** Waits until the figure's description, which starts with its data, holds these words. */
export const shows = (scope, words, options) =>
  expect(scope.locator(".stage canvas")).toHaveAttribute(
    "aria-label",
    typeof words === "string" ? new RegExp(words.replace(/[.*+?()[\]]/g, "\\$&")) : words,
    options,
  );

/** Waits until the figure has stopped moving, and its ghost has gone. */
export const atRest = (page) => expect(page.locator("canvas[data-moving]")).toHaveCount(0);

/** In the Share dialog. */
export async function chooseCode(page, language) {
  await page.locator("details.code").evaluate((it) => it.toggleAttribute("open", true));
  await page.getByLabel("Code", { exact: true }).selectOption(language);
}
