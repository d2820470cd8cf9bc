import { expect, frames, open, test } from "./fixtures.mjs";

const sentence = (page) => page.locator(".sentence");

test("a UTF-16 file with one usable column just loads, and says what it skipped", async ({ page }) => {
  await open(page, "model=normal");
  const buffer = Buffer.from("\ufeffname;größe\r\nA;1,5\r\nB;NA\r\nC;3,5\r\n", "utf16le");
  await page.locator("[type=file]").setInputFiles({ name: "heights.csv", mimeType: "text/csv", buffer });
  await expect(page).toHaveURL(/data=1.5,3.5&/);
  await expect(page.locator("#file-note")).toHaveText("Used 2 rows of “größe”. Skipped 1 with a missing value.");
});

test("a dropped table shows a preview, and loads once a column and a success are picked", async ({ page }) => {
  await open(page);
  const dataTransfer = await page.evaluateHandle(() => {
    const dropped = new DataTransfer();
    dropped.items.add(new File(["sex,result\nf,pass\nm,fail\nf,pass\n"], "class.csv"));
    return dropped;
  });
  await page.locator("main").dispatchEvent("drop", { dataTransfer });
  await expect(page.getByRole("region", { name: "First rows" })).toContainText("pass");
  await expect(page.getByLabel("Column")).toBeInViewport();
  await page.getByLabel("Column").selectOption("result");
  await page.getByLabel("Success is").selectOption("pass");
  await expect(sentence(page)).toContainText("2 successes in 3 trials");
});

test("a prior drawn as zero over a region leaves the posterior none there, until Back undoes the stroke", async ({
  page,
}) => {
  await open(page);
  await page.getByLabel("Family").selectOption("drawn");
  await frames(page);
  const box = await page.locator("canvas").boundingBox();
  const at = (across, down) => [box.x + across * box.width, box.y + down * box.height];
  await page.mouse.move(...at(0.55, 0.8));
  await page.mouse.down();
  await page.mouse.move(...at(0.56, 0.99));
  await page.mouse.move(...at(0.85, 0.99), { steps: 5 });
  await page.mouse.up();
  const chance = () => page.evaluate(() => BayesLens.summary(`${location.hash}&range=0.62,0.78`).probability);
  await expect.poll(chance).toBe(0);
  await page.goBack();
  await expect(page.getByLabel("Family")).toHaveValue("drawn");
  expect(await chance()).toBeGreaterThan(0.3);
});
