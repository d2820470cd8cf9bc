// `./dev pictures`: retakes the README's pictures from the built page.

import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { chromium } from "@playwright/test";

const linkOf = (name) => readFileSync("docs/teaching.md", "utf8").match(new RegExp(`^\\[${name}\\]: .*#(.*)`, "m"))[1];
const beside = (name) => fileURLToPath(new URL(name, import.meta.url));

const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
async function open(link, colorScheme) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 720 }, deviceScaleFactor: 1.5, colorScheme });
  await page.goto(new URL(`../../dist/bayeslens.html#${link}`, import.meta.url).href);
  await page.locator(".lens[aria-busy=false] canvas:not([data-moving])").waitFor();
  return page;
}

await (await open(linkOf("summers"), "dark")).screenshot({ path: beside("regression.png") });

// Eight tosses keep the file small.
const tosses = await open(linkOf("steps").replace(/data=((\d,){7}\d)[^&]*/, "data=$1"), "light");
await tosses.getByRole("button", { name: "Share" }).click();
await tosses.getByRole("button", { name: "Film (GIF)" }).click();
await (await tosses.waitForEvent("download")).saveAs(beside("tosses.gif"));
await browser.close();
