// The Quarto recipe of docs/embedding.md, rendered by Quarto.

import { execFileSync } from "node:child_process";
import { rmSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { expect, frames, read, SITE, shows, test } from "../browser/fixtures.mjs";

for (const selfContained of [false, true]) {
  test(`a Quarto deck shows the element and the frame, self-contained: ${selfContained}`, async ({ page }) => {
    const path = (name) => test.info().outputPath(name);
    const recipe = String(read("docs/embedding.md")).match(/```markdown\n(---.*?)```/s)[1];
    writeFileSync(
      path("deck.qmd"),
      recipe.replace("https://example.org/lens/", SITE).replace("resources: true", `resources: ${selfContained}`),
    );
    writeFileSync(path("bayeslens.js"), read("dist/bayeslens.js"));
    execFileSync("quarto", ["render", path("deck.qmd"), "--quiet"]);
    if (selfContained) rmSync(path("bayeslens.js"));
    await page.goto(pathToFileURL(path("deck.html")).href);
    await page.waitForFunction(() => Reveal.isReady());
    await page.keyboard.press("PageDown");
    await page.getByRole("slider", { name: "Successes", exact: true }).press("ArrowRight");
    await shows(page, "8 successes");
    await expect(page.locator(".bottom")).toBeInViewport({ ratio: 1 });
    await page.keyboard.press("PageDown");
    await frames(page);
    await expect(page.frameLocator("iframe").locator(".sentence")).toContainText("10 new trials");
  });
}
