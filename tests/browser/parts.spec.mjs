// The hosted page in parts: its figure before any script, the first core, the change to the whole one, and no network.

import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import {
  button,
  chooseCode,
  expect,
  field,
  host,
  ink,
  open,
  PHONE,
  ROOT,
  SITE,
  saved,
  settled,
  shows,
  test,
} from "./fixtures.mjs";

const COIN = "successes=3&trials=12";
const sentence = (page) => page.locator(".sentence");
const model = (page) => page.getByRole("combobox", { name: "Model" });

/** Holds back the parts of these names until the function that it gives is called. */
async function withhold(page, names) {
  let release;
  const released = new Promise((done) => {
    release = done;
  });
  await page.route(new RegExp(`/parts/(${names})-`), (route) => released.then(() => route.fallback()));
  return release;
}

const begin = (page, hash = "") => page.goto(`${SITE}index.html${hash}`, { waitUntil: "commit" });

for (const [name, device] of Object.entries({ laptop: {}, phone: PHONE })) {
  test.describe(name, () => {
    test.use(device);

    test("the bare page has its figure before any script, and the live one takes the same place", async ({ page }) => {
      const release = await withhold(page, "start");
      await begin(page);
      const still = page.locator(".stills svg:visible");
      await expect(still).toHaveCount(1);
      await expect(still).toContainText("Posterior Beta(9, 5)");
      await expect(sentence(page)).toContainText("The chance of heads is about 64%");
      await expect(field(page, "α, prior heads")).toBeDisabled();
      const places = (figure) =>
        Promise.all([figure, sentence(page), field(page, "α, prior heads")].map((it) => it.boundingBox()));
      const before = await places(still);
      release();
      await settled(page);
      expect(await places(page.locator("canvas"))).toEqual(before);
      await expect(page.locator(".stand-in")).toHaveCount(0);
    });
  });
}

test("that figure never shows for a link to something else, nor in a frame", async ({ page }) => {
  await withhold(page, "start");
  await begin(page, `#${COIN}`);
  await expect(page.locator(".outline")).toBeVisible();
  await expect(page.locator(".stand-in")).toBeHidden();
  await page.setContent(`<iframe src="${SITE}index.html"></iframe>`, { waitUntil: "domcontentloaded" });
  await expect(page.frameLocator("iframe").locator(".outline")).toBeVisible();
  await expect(page.frameLocator("iframe").locator(".stand-in")).toBeHidden();
});

test("every view of a coin, and the lessons on one unknown, are live without the rest", async ({ page }) => {
  await withhold(page, "whole|readers");
  const views = ["predict", "learn", "decide", "compare", "compute"].map((view) => `${COIN}&view=${view}`);
  const models = ["normal", "poisson", "exponential", "hypotheses"].map((name) => `model=${name}`);
  for (const link of [...views, ...models, "lesson=first", "lesson=thinking&page=3", "lesson=estimating&page=2"]) {
    await page.goto("about:blank");
    await begin(page, `#${link}`);
    await settled(page);
    expect(await ink(page.locator("canvas").first()), link).toBeGreaterThan(2000);
  }
});

test("a link to a regression does not wait for the first core", async ({ page }) => {
  await withhold(page, "first");
  await begin(page, "#model=linear-regression");
  await settled(page);
  await shows(page, "10 rows");
});

test("what is typed while the rest is on its way is kept, with its steps to undo", async ({ page }) => {
  const release = await withhold(page, "whole");
  await begin(page, `#${COIN}`);
  await settled(page);
  await model(page).selectOption("linear-regression");
  await expect(page.getByRole("status")).toContainText("Fetching the rest");
  await field(page, "Trials").fill("40");
  await field(page, "Trials").press("Enter");
  await shows(page, "3 successes in 40 trials");
  release();
  await expect(model(page)).toHaveValue("linear-regression");
  await settled(page);
  expect(await ink(page.locator("canvas"))).toBeGreaterThan(2000);
  await button(page, "Undo").click();
  await shows(page, "3 successes in 40 trials");
  await button(page, "Undo").click();
  await shows(page, "3 successes in 12 trials");
});

test("a later choice of model wins over one that is waiting", async ({ page }) => {
  const release = await withhold(page, "whole");
  await begin(page, `#${COIN}`);
  await settled(page);
  await model(page).selectOption("linear-regression");
  await model(page).selectOption("poisson");
  release();
  await page.evaluate(() => BayesLens.ready);
  await settled(page);
  await expect(model(page)).toHaveValue("poisson");
});

test("an answer in hand outlasts the change of core", async ({ page }) => {
  await open(page, "lesson=first&page=2");
  await page.getByRole("radio", { name: "75%" }).check();
  await button(page, "Share").click();
  await expect(page.getByRole("dialog")).toBeVisible();
  await page.keyboard.press("Escape");
  await expect(page.getByRole("radio", { name: "75%" })).toBeChecked();
});

test("where the rest cannot be fetched the page says so, keeps working, and can try again", async ({ page }) => {
  await page.route(/\/parts\/whole-/, (route) => route.abort());
  await open(page, COIN);
  await model(page).selectOption("pooling");
  await expect(page.getByRole("alert")).toContainText("could not be fetched");
  await field(page, "Trials").fill("40");
  await shows(page, "3 successes in 40 trials");
  await expect(page.getByRole("alert")).toHaveCount(0);
  await model(page).selectOption("paired");
  await expect(button(page, "Try again")).toBeVisible();
  await page.unroute(/\/parts\/whole-/);
  await button(page, "Try again").click();
  await expect(model(page)).toHaveValue("paired");
});

test("a saved file and an element's code hold their figure, and no column that stays private", async ({ page }) => {
  await open(page, "model=linear-regression");
  const buffer = Buffer.from("x,y,secret\n1,2,Zebedee\n2,4.5,Quentin\n3,5.5,Xavier\n4,8,Yolanda\n5,9.5,Wilbur\n");
  await page.locator("[type=file]").setInputFiles({ name: "class.csv", mimeType: "text/csv", buffer });
  await shows(page, "5 rows");
  await settled(page);
  const words = await sentence(page).textContent();
  await button(page, "Share").click();
  await chooseCode(page, "Element");
  await expect(field(page, "Element code")).toHaveValue(/<svg/);
  const code = await field(page, "Element code").inputValue();
  const file = readFileSync(await saved(page, "One HTML file"), "utf8");
  expect(file + code).not.toContain("Zebedee");
  for (const html of [code.replace(/<script.*/, ""), file.replace(/<script>\{const parts.*/s, "")]) {
    await host(page, html);
    await expect(page.locator("bayes-lens > * svg:visible").filter({ hasText: "5 rows" })).toHaveCount(1);
    await expect(page.locator("bayes-lens")).toContainText(words);
  }
});

test("svg gives the figure, and names what is wrong", async ({ page }) => {
  await open(page);
  const answers = await page.evaluate(async (coin) => {
    await BayesLens.ready;
    const keyOfError = (...values) => {
      try {
        return BayesLens.svg(...values);
      } catch (error) {
        return error.key;
      }
    };
    return [BayesLens.svg(coin, { width: 800, height: 400 }), keyOfError("trials=x"), keyOfError(coin, { width: 3 })];
  }, COIN);
  expect(answers[0]).toMatch(/^<svg [^>]*width="800" height="400".*Posterior Beta\(5, 11\)/s);
  expect(answers.slice(1)).toEqual(["trials", "width"]);
});

test("a hosted page opens again with no network, and picks up a new release", async ({ browser }) => {
  let edit = (text) => text;
  const server = createServer(({ url }, response) => {
    const name = url === "/lens/" ? "index.html" : url.replace("/lens/", "");
    const text = name.includes("favicon") ? "" : readFileSync(new URL(`dist/${name}`, ROOT), "utf8");
    response.writeHead(200, { "content-type": name.endsWith(".js") ? "text/javascript" : "text/html" }).end(edit(text));
  });
  const listen = (port) => new Promise((done) => server.listen(port, "127.0.0.1", done));
  const stop = () => new Promise((done) => server.close(done).closeAllConnections());
  await listen(0);
  const { port } = server.address();
  const context = await browser.newContext({ serviceWorkers: "allow" });
  const visit = async (link) => {
    const page = await context.newPage();
    await page.goto(`http://127.0.0.1:${port}/lens/#${link}`);
    await settled(page);
    return page;
  };
  const cacheNames = (page) => page.evaluate(() => navigator.serviceWorker.ready.then(() => caches.keys()));

  const [kept] = await cacheNames(await visit(COIN));
  await stop();
  await shows(await visit("model=linear-regression"), "10 rows");

  const release = kept.split(" ").at(-1);
  edit = (text) => text.replace(release, "newer").replace('<html lang="en"', '<html data-newer lang="en"');
  await listen(port);
  const page = await visit(COIN);
  await expect(page.locator("html[data-newer]")).toHaveCount(1);
  await expect.poll(() => cacheNames(page), { timeout: 20_000 }).toEqual([kept.replace(release, "newer")]);
  await stop();
  await expect((await visit(COIN)).locator("html[data-newer]")).toHaveCount(1);
  await context.close();
});

for (const part of ["start", "shell"]) {
  test(`the page says so if its ${part} cannot be fetched`, async ({ page }) => {
    await page.route(new RegExp(`/parts/${part}-`), (route) => route.fulfill({ status: 503 }));
    await begin(page, `#${COIN}`);
    await expect(page.getByRole("alert")).toContainText("Check the connection");
  });
}

test("a link whose core cannot be fetched can be tried again", async ({ page }) => {
  await page.route(/\/parts\/whole-/, (route) => route.fulfill({ status: 503 }));
  await begin(page, "#model=linear-regression");
  await expect(page.getByRole("alert")).toContainText("Check the connection");
  await page.unroute(/\/parts\/whole-/);
  await button(page, "Try again").click();
  await shows(page, "10 rows of y");
});

test("what was asked for is dropped once the user has gone on to something else", async ({ page }) => {
  await page.route(/\/parts\/whole-/, (route) => route.fulfill({ status: 503 }));
  await open(page, COIN);
  await model(page).selectOption("custom");
  await expect(page.getByRole("alert")).toContainText("could not be fetched");
  await page.unroute(/\/parts\/whole-/);
  const release = await withhold(page, "whole");
  await button(page, "Share").click();
  await field(page, "Trials").fill("123");
  release();
  await page.evaluate(() => BayesLens.ready.catch(() => {}));
  await settled(page);
  await shows(page, "3 successes in 123");
  await expect(page.getByRole("dialog")).toHaveCount(0);
});
