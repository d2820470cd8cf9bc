// `./dev pictures`: retakes the README's screenshots from the built page.

import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { chromium } from "@playwright/test";

const PICTURES = {
  update: ["", "light"],
  regression: [readFileSync("docs/teaching.md", "utf8").match(/^\[summers\]: .*#(.*)/m)[1], "dark"],
};

const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
for (const [name, [scenario, colorScheme]] of Object.entries(PICTURES)) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 720 }, deviceScaleFactor: 1.5, colorScheme });
  await page.goto(new URL(`../../dist/index.html#${scenario}`, import.meta.url).href);
  await page.locator(".notes table").first().waitFor();
  await page.locator(".progress").waitFor({ state: "detached" });
  await page.screenshot({ path: fileURLToPath(new URL(`${name}.png`, import.meta.url)) });
}
await browser.close();
