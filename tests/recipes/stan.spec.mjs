// The exported Stan programs, run by stanli against the page's own numbers.

import { execFileSync } from "node:child_process";
import { button, expect, field, open, read, test } from "../browser/fixtures.mjs";

const withColumns = ({ name, source, settings, code, columns, expected }) => [
  name ?? source,
  [
    settings ?? `model=custom&code=${code}`,
    ...Object.entries(columns).map(([key, all]) => `column.${key}=${all}`),
  ].join("&"),
  Object.keys(expected).filter((key) => !key.includes("[") && key !== "theta_new"),
];

const CASES = [
  ...["models", "programs"].flatMap((file) => JSON.parse(read(`tests/reference/${file}.json`)).map(withColumns)),
  [
    "missing values",
    "model=custom&code=y ~ normal(2*x, 1); x ~ normal(m, 1); m ~ flat&column.x=1,2,NA,0&column.y=2,4,8,NA",
    ["m"],
  ],
  [
    "a cut prior",
    "model=custom&code=y ~ normal(0, s[g]); s[g] ~ normal(m, 1); m ~ normal(0, 1)&column.y=1,-2,3,1,2,-1&column.g=A,A,B,B,C,C",
    ["m"],
  ],
  ["two rates", "model=two-rates", ["rho"]],
];

for (const [name, scenario, keys] of CASES) {
  test(`Stan agrees with the page: ${name}`, async ({ page }) => {
    test.slow();
    await open(page, scenario);
    await button(page, "Share").click();
    await button(page, "Python").click();
    await expect(field(page, "Python code")).toHaveValue(/import stanli/, { timeout: 60_000 });
    const report = `print(json.dumps([[fit[key].mean(), fit[key].std()] for key in ${JSON.stringify(keys)}]))`;
    const input = `${await field(page, "Python code").inputValue()}${report}`;
    const printed = execFileSync(process.env.STAN_PYTHON, { input, encoding: "utf8" });
    for (const [index, [mean, sd]] of JSON.parse(printed.trim().split("\n").at(-1)).entries()) {
      const ours = await page.evaluate((text) => BayesLens.summary(text), `${scenario}&parameter=${keys[index]}`);
      expect(Math.abs(mean - ours.mean) / sd, keys[index]).toBeLessThan(0.15);
      expect(Math.abs(ours.sd / sd - 1), keys[index]).toBeLessThan(0.12);
    }
  });
}
