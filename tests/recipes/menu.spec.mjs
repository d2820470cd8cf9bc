// Every entry of the menu, as it opens, in R, Python and Stan.

import { expect, open, test } from "../browser/fixtures.mjs";
import { byStan, code, numbers, outputs, summary } from "./exported.mjs";

/** The names of the single numbers that a Stan program declares. */
const singles = (program) =>
  [...program.slice(program.indexOf("parameters {")).matchAll(/^ {2}real(?:<.*>)? (\w+)/gm)].map((found) => found[1]);

test("every entry of the menu has scripts that give its numbers", async ({ page }) => {
  test.setTimeout(1_200_000);
  await open(page);
  const menu = page.getByRole("combobox", { name: "Model", exact: true }).locator("option");
  const models = await menu.evaluateAll((options) => options.map((option) => option.value));
  expect(models.length).toBeGreaterThan(12);
  for (const model of models) {
    await test.step(model, async () => {
      const scenario = `model=${model}`;
      const printed = await outputs(page, scenario);
      const ours = await summary(page, scenario);
      const spread = (ours.equalTailed[1] - ours.equalTailed[0]) / 4;
      const program = await code(page, "Stan");
      if (program.startsWith("// Stan has no unknowns that take separate values")) {
        // The scripts list the probability of each value, which is its number.
        for (const [language, output] of printed) {
          const mean = numbers(output).reduce((total, chance, place) => total + chance * (place + 1), 0);
          expect.soft(mean, `${model} in ${language}`).toBeCloseTo(ours.mean, 6);
        }
        return;
      }
      for (const [language, output] of printed) {
        const theirs = numbers(output.slice(output.indexOf("mean")));
        for (const [place, value] of [ours.mean, ours.sd, ours.median, ...ours.equalTailed].entries()) {
          const message = `${model} in ${language}: ${output}`;
          if (value === null) expect.soft(theirs[place], message).toBeNull();
          else expect.soft(Math.abs(theirs[place] - value) / spread, message).toBeLessThan(place < 3 ? 0.15 : 0.3);
        }
      }
      // The statements have names of their own, so one of Stan's numbers must be the quantity in question.
      const fits = await byStan(page, singles(program));
      const isOurs = ({ median, sd }) =>
        Math.abs(median - ours.median) < 0.15 * spread && (ours.sd === null || Math.abs(sd / ours.sd - 1) < 0.12);
      expect.soft(fits.some(isOurs), `${model} in Stan: ${JSON.stringify(fits)}`).toBe(true);
    });
  }
});
