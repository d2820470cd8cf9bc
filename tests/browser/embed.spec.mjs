import {
  button,
  expect,
  frames,
  host,
  ink,
  ORIGIN,
  printed,
  priorHandle,
  read,
  SCRIPT,
  SITE,
  shows,
  swipe,
  test,
  VIEWS,
} from "./fixtures.mjs";

test("the compact layout fills its box with nothing cut off, from 480×270 to full HD", async ({ page }) => {
  await page.setViewportSize({ width: 1920, height: 1080 });
  await host(page, `${SCRIPT}<bayes-lens></bayes-lens>`);
  await page.locator("canvas").waitFor();
  for (const [width, height] of [
    [480, 270],
    [960, 540],
    [375, 560],
    [1920, 1080],
  ]) {
    for (const scenario of VIEWS.flatMap((view) =>
      ["none", "some", "all"].map((controls) => `${view}&controls=${controls}`),
    )) {
      await page
        .locator("bayes-lens")
        .evaluate(
          (it, [scenario, css]) => Object.assign(it, { scenario, style: css }),
          [scenario, `width:${width}px;height:${height}px`],
        );
      await frames(page);
      const box = await page
        .locator(".box")
        .evaluate((it) => [it.scrollWidth, it.scrollHeight, it.querySelector("canvas").clientHeight]);
      expect(box.slice(0, 2), scenario).toEqual([width, height]);
      expect(box[2], scenario).toBeGreaterThan(0.42 * height);
    }
  }
});

test("an element fires change, resets, offers the full page and leaves the address alone", async ({ page }) => {
  await host(page, `${SCRIPT}<bayes-lens scenario="successes=3&controls=some" home="dist/index.html"></bayes-lens>`);
  await page.evaluate(() =>
    addEventListener("change", (event) => Object.assign(window, { heard: event.target.scenario })),
  );
  await page.getByRole("slider", { name: "Successes", exact: true }).press("ArrowRight");
  await expect.poll(() => page.evaluate(() => window.heard)).toContain("successes=4");
  await expect(page.getByRole("link")).toHaveAttribute(
    "href",
    `${SITE}index.html#v=3&model=binomial&prior=beta(2,2)&successes=4&trials=10&view=update&end`,
  );
  await button(page, "Reset").click();
  await shows(page, "3 successes");
  await expect(page).toHaveURL(`${ORIGIN}/host.html`);
  await page.evaluate(() => Object.assign(document.querySelector("bayes-lens"), { scenario: "trials=-1" }));
  await expect(page.getByRole("alert")).toContainText("trials");
});

test("works in a sandboxed frame, and offers the text where the clipboard is forbidden", async ({ page }) => {
  await host(
    page,
    `<iframe sandbox="allow-scripts" width="900" height="600" src="${SITE}index.html#successes=2&controls=all"></iframe>`,
  );
  const frame = page.frameLocator("iframe");
  await shows(frame, "2 successes");
  await button(frame, "Share").click();
  await button(frame, "Copy link").click();
  await expect(button(frame, "Selected: now copy it")).toBeVisible();
  await expect(frame.getByRole("link")).toHaveCount(0);
  await button(frame, "Close").click();
  await button(frame, "Full page").click();
  await expect(frame.getByLabel("Model", { exact: true })).toBeVisible();
});

test("works under the documented Content-Security-Policy", async ({ page }) => {
  const policy = String(read("docs/embedding.md")).match(/Content-Security-Policy: (.*)/)[1];
  await host(page, `${SCRIPT}<bayes-lens></bayes-lens>`, { "content-security-policy": policy });
  await expect(page.locator(".sentence")).toContainText("about 64%");
  expect(await ink(page.locator("canvas"))).toBeGreaterThan(20_000);
});

test("twenty elements share one wasm instance, stay apart, rest while hidden and free their memory", async ({
  page,
}) => {
  await page.addInitScript(() => {
    const [instantiate, fill] = [WebAssembly.instantiate, CanvasRenderingContext2D.prototype.fill];
    Object.assign(window, { memories: [], drawn: new Set() });
    WebAssembly.instantiate = async (...values) => {
      const made = await instantiate(...values);
      // The library for xz is wasm too.
      if (made.exports?.lens_slide) memories.push(made.exports.memory);
      return made;
    };
    CanvasRenderingContext2D.prototype.fill = function (...values) {
      drawn.add(this.canvas);
      return fill.apply(this, values);
    };
  });
  const lenses = Array.from(
    { length: 20 },
    (_, k) =>
      `<bayes-lens scenario="trials=${10 + k}" style="width:480px;float:left" ${k < 2 ? "" : "hidden"}></bayes-lens>`,
  );
  await host(
    page,
    `<style>* { color: red !important; letter-spacing: 9px; text-transform: uppercase }</style>${SCRIPT}${lenses.join("")}`,
  );
  await page.getByRole("slider", { name: "Successes", exact: true }).first().press("ArrowLeft");
  await expect(page.locator(".sentence")).toHaveText([/about 57%/, /about 60%/]);
  await expect(page.locator(".sentence").first()).toHaveCSS("color", "rgb(27, 32, 39)");
  await expect(page.locator(".sentence").first()).toHaveCSS("text-transform", "none");
  expect(await page.evaluate(() => [memories.length, drawn.size])).toEqual([1, 2]);
  const growth = await page.evaluate(() => {
    const churn = () => {
      const lens = Object.assign(document.createElement("bayes-lens"), { scenario: `data=${"1,".repeat(50_000)}0` });
      document.body.append(lens);
      lens.remove();
      return memories[0].buffer.byteLength;
    };
    const sizes = Array.from({ length: 30 }, churn);
    return sizes[29] - sizes[4];
  });
  expect(growth).toBe(0);
});

test.describe("in reveal.js", () => {
  test.use({ viewport: { width: 1600, height: 1100 } });
  const slide = (page) => page.evaluate(() => Reveal.getIndices().h);

  test.beforeEach(async ({ page }) => {
    await page.goto(`${ORIGIN}/examples/deck.html`);
    await page.waitForFunction(() => Reveal.isReady());
  });

  test("a scaled slide that began hidden is sharp, drags true and shares the keys", async ({ page }) => {
    await page.keyboard.press("PageDown");
    const lens = page.locator("#update");
    const canvas = lens.locator("canvas");
    await expect
      .poll(() => canvas.evaluate((it) => Math.abs(it.width - it.getBoundingClientRect().width)))
      .toBeLessThan(1);
    expect(await canvas.evaluate((it) => it.width / it.clientWidth)).toBeGreaterThan(1.3);

    await lens.getByRole("slider", { name: "Successes", exact: true }).press("ArrowLeft");
    await shows(lens, "6 successes");
    expect(await slide(page)).toBe(1);

    const from = await priorHandle(canvas);
    await page.mouse.move(from.x, from.y);
    await page.mouse.down();
    await page.mouse.move(from.x - 300, from.y - 100, { steps: 3 });
    await frames(page);
    const to = await priorHandle(canvas);
    await page.mouse.up();
    expect(Math.hypot(to.x - from.x + 300, to.y - from.y + 100)).toBeLessThan(6);
    await page.keyboard.press("ArrowRight");
    expect(await slide(page)).toBe(2);
  });

  test("a clicker turns the slide after an iframe was used", async ({ page }) => {
    await page.evaluate(() => Reveal.slide(2));
    const frame = page.frameLocator("iframe");
    await frame.locator("canvas").click();
    await frame.getByRole("slider", { name: "Seen" }).press("ArrowRight");
    await expect(frame.locator(".sentence")).toContainText("Number 2: success");
    expect(await slide(page)).toBe(2);
    await page.keyboard.press("PageDown");
    await expect.poll(() => slide(page)).toBe(3);
  });

  for (const [kind, at] of [
    ["an element", 1],
    ["a frame", 2],
  ]) {
    test(`every key that a slider in ${kind} does not use reaches the deck`, async ({ page }) => {
      const slider = (at === 1 ? page.locator("#update") : page.frameLocator("iframe")).getByRole("slider").first();
      for (const [key, isDone] of [
        ["Space", (at) => Reveal.getIndices().h === at + 1],
        ["b", () => Reveal.isPaused()],
        [".", () => Reveal.isPaused()],
        ["Escape", () => Reveal.isOverview()],
      ]) {
        await page.evaluate((at) => [Reveal.togglePause(false), Reveal.toggleOverview(false), Reveal.slide(at)], at);
        await slider.click();
        await page.keyboard.press(key);
        await expect.poll(() => page.evaluate(isDone, at), key).toBe(true);
      }
    });
  }

  test.describe("by touch", () => {
    test.use({ hasTouch: true });
    test("a finger on a slider moves the slider, and one beside the element turns the slide", async ({ page }) => {
      await page.evaluate(() => Reveal.slide(1));
      const box = await page.locator("#update").getByRole("slider", { name: "Successes", exact: true }).boundingBox();
      await swipe(page, [box.x + 0.7 * box.width, box.y + box.height / 2], [-0.6 * box.width, 0]);
      await shows(page.locator("#update"), /Data: [0-2] succ/);
      expect(await slide(page)).toBe(1);
      await swipe(page, [800, 100], [-300, 0]);
      await expect.poll(() => slide(page)).toBe(2);
    });
  });

  test("a clicker closes a full page that was opened in place, and turns the slide", async ({ page }) => {
    await page.evaluate(() => Reveal.slide(1));
    await button(page.locator("#update"), "Full page").click();
    await page.locator(".opened").waitFor();
    await page.keyboard.press("PageDown");
    await expect(page.locator(".opened")).toHaveCount(0);
    expect(await slide(page)).toBe(2);
  });

  test("the deck prints every figure", async ({ page }) => {
    await page.goto(`${ORIGIN}/examples/deck.html?print-pdf`);
    await page.locator(".pdf-page").first().waitFor();
    await page
      .frameLocator("iframe")
      .locator("bayes-lens")
      .evaluate(() => customElements.whenDefined("bayes-lens").then(() => BayesLens.ready));
    const papers = await printed(page);
    expect(papers.flat().filter((paper) => paper.marks > 20)).toHaveLength(4);
  });
});
