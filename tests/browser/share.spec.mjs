import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

import jsQR from "jsqr";
import { button, chooseCode, expect, field, host, open, ROOT, saved, shows, test } from "./fixtures.mjs";

const TITLE = `<img src=x onerror="throw 1"> '"\\ </script> & é`;
const TITLED = `data=1,0,1,1&title=${encodeURIComponent(TITLE)}`;

test("the link can be copied, with or without the values, and its QR code reads back", async ({ page, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await open(page, TITLED);
  await button(page, "Share").click();
  await button(page, "Copy link").click();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(page.url());
  const pixels = await page.locator("svg.qr").evaluate((svg) => {
    const [size, context] = [4 * svg.viewBox.baseVal.width, new OffscreenCanvas(400, 400).getContext("2d")];
    Object.assign(context, { fillStyle: "white" }).fillRect(0, 0, size, size);
    context.setTransform(4, 0, 0, 4, 16, 16);
    Object.assign(context, { fillStyle: "black" }).fill(new Path2D(svg.firstChild.getAttribute("d")));
    return [[...context.getImageData(0, 0, size, size).data], size, size];
  });
  expect(jsQR(Uint8ClampedArray.from(pixels[0]), pixels[1], pixels[2]).data).toBe(page.url());
  await page.getByLabel("Send summaries only").check();
  await expect(field(page, "Link")).toHaveValue(/successes=3&trials=4/);
  await expect(page.locator(".warning")).toHaveCount(0);
});

test("PNG and SVG hold the figure, and the title stays text", async ({ page }) => {
  await open(page, TITLED);
  await expect(page).toHaveTitle(`${TITLE} · Bayes Lens`);
  await button(page, "Share").click();
  const png = readFileSync(await saved(page, "PNG"));
  expect([png.readUInt32BE(16), png.readUInt32BE(20), png.length > 40_000]).toEqual([1920, 1080, true]);
  expect(readFileSync(await saved(page, "CSV"), "utf8")).toContain('"Posterior","mean",,0.625');
  await page.goto(pathToFileURL(await saved(page, "SVG")).href);
  await expect(page.locator("text").first()).toHaveText(TITLE);
  await expect(page.locator("text", { hasText: "Beta(5, 3)" })).toBeVisible();
});

test("one HTML file opens offline with its scenario, and can save itself again", async ({ page }) => {
  await open(page, TITLED);
  for (let round = 0; round < 2; round++) {
    await button(page, "Share").click();
    const path = await saved(page, "One HTML file");
    await page.goto("about:blank");
    await page.goto(pathToFileURL(path).href);
    await expect(page).toHaveTitle(`${TITLE} · Bayes Lens`);
    await button(page, "+ Success").click();
    await shows(page, `${4 + round} successes`);
  }
});

test("the embed code works as given", async ({ page }) => {
  await open(page, TITLED);
  await button(page, "Share").click();
  await chooseCode(page, "iframe");
  const frameCode = await field(page, "iframe code").inputValue();
  await chooseCode(page, "Element");
  await host(page, `<div style="width:500px">${await field(page, "Element code").inputValue()}</div>${frameCode}`);
  await expect(page.locator("iframe")).toHaveAttribute("title", TITLE);
  for (const place of [page, page.frameLocator("iframe")]) {
    expect(await place.locator("canvas").getAttribute("aria-label")).toContain(TITLE);
  }
});

test("a page from disk says that its link will not work for others", async ({ page }) => {
  await page.goto(new URL("dist/bayeslens.html", ROOT).href);
  await button(page, "Share").click();
  await expect(page.locator(".warning")).toContainText("will not work for others");
});

test("the draws of every quantity are saved as a CSV file", async ({ page }) => {
  await open(page, "model=normal-unknown");
  await button(page, "Share").click();
  const lines = readFileSync(await saved(page, "Draws"), "utf8")
    .trim()
    .split("\r\n");
  expect([lines[0], lines.length]).toEqual(['"mean","sd"', 4001]);
});

test("a further column of a file travels in the link once it is ticked", async ({ page }) => {
  await open(page, "model=custom");
  const buffer = Buffer.from("y,age,income\n171,31,70001\n164,47,70002\n180,52,70003\n");
  await page.locator("input[type=file]").first().setInputFiles({ name: "class.csv", mimeType: "text/csv", buffer });
  await expect(page).toHaveURL(/column\.y=171,164,180&/);
  await page.keyboard.press("Escape");
  await button(page, "Share").click();
  await page.getByText("Send further columns").click();
  await expect(field(page, "Link")).not.toHaveValue(/age|income/);
  await page.getByRole("checkbox", { name: "age" }).check();
  await expect(field(page, "Link")).toHaveValue(/column\.age=31,47,52/);
  await expect(field(page, "Link")).not.toHaveValue(/income/);
});
