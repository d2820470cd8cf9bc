// Each measure yields [what, value, unit, budget].

import { openLens, quantile, slide } from "./harness.mjs";

export const measures = {
  async *slider(browser) {
    for (const [scenario, id] of [
      ["model=binomial", "prior.alpha"],
      ["model=normal", "mean"],
      ["view=predict", "prior.alpha"],
    ]) {
      const page = await openLens(browser, scenario);
      yield [`script time of a slider step, median: ${scenario}`, quantile(await slide(page, id), 0.5), "ms", 4];
      await page.close();
    }
  },
};
