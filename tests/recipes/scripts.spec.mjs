// The exported R and Python scripts, run for real against the page's own numbers.

import { expect, test } from "../browser/fixtures.mjs";
import { numbers, outputs, summary } from "./exported.mjs";

/** Each with the error allowed, in sds of the posterior: closed forms, one-dimensional grids, and planes. */
const CASES = [
  [1e-8, ["", "model=normal&level=0.8", "model=poisson", "model=exponential&prior=flat"]],
  [
    1e-3,
    [
      "prior=normal(0.2,0.1)",
      "prior=drawn(0:1,0.4:0,0.6:0,0.8:2)",
      "prior=discrete(0:1,0.5:2,0.8:1)",
      "prior=mix(1:point(0.5),1:beta(10,10))",
      "prior=mix(1:beta(30,1),2:lognormal(-1,0.3))",
      "prior=formula(1+max(0,cos(4*pi*x))^2)",
      "model=normal&prior=cauchy(0,1)&mean=-12",
      "model=poisson&prior=student_t(3,2,1)",
      "model=exponential&prior=uniform(0.5,3)",
      "model=normal&prior=formula(exp(-x^2/2))&mean=100&n=100&sigma=1",
      `prior=formula(${Array.from({ length: 60 }, (_, term) => `x^${term}`).join("+")})`,
      "prior=normal(0.5,0.3)&source=simulated&truth=0.3&step=30",
      "prior=normal(0.5,0.3)&interval=highest-density&range=0.5,0.7",
      "successes=3&trials=20&interval=highest-density&range=0.1,0.2",
    ],
  ],
  [
    1e-2,
    [
      "model=normal-unknown",
      "model=normal-unknown&parameter=sd&prior=normal_inv_chi2(0,1,3,2)",
      "model=two-binomials",
      "model=two-binomials&parameter=odds-ratio&prior2=normal(0.5,0.2)",
      "model=normal-unknown&prior=normal(0,10)&prior2=exponential(0.5)",
      "model=logistic",
      "model=logistic&x=2015,2017,2019,2021&successes=2,5,9,14&trials=20,20,20,20",
      "model=hierarchical",
      "model=hierarchical&data=1200,1850,1430&se=150,200,120&parameter=tau",
    ],
  ],
  // A group's effect is drawn, given each cell.
  [
    3e-2,
    ["model=hierarchical&parameter=theta1", "model=hierarchical&data=1200,1850,1430&se=150,200,120&parameter=theta2"],
  ],
];

for (const [tolerance, scenarios] of CASES) {
  for (const scenario of scenarios) {
    test(`R and Python agree with the page: ${scenario}`, async ({ page }) => {
      const scripts = await outputs(page, scenario);
      const ours = await summary(page, scenario);
      for (const [language, output] of scripts) {
        const printed = numbers(output);
        const densest = scenario.includes("highest-density") ? ours.highestDensity.flat() : [];
        if (ours.probability !== null) expect(printed.at(-1)).toBeCloseTo(ours.probability, 4);
        const misses = [ours.mean, ours.sd, ours.median, ...ours.equalTailed, ...densest].map(
          (value, at) => Math.abs(printed[at] - value) / ours.sd,
        );
        expect(Math.max(...misses), `${language}: ${printed}`).toBeLessThan(tolerance);
      }
    });
  }
}

const BIRTHS = "successes=241945&trials=493472";

for (const scenario of [
  `prior=beta(1,1)&${BIRTHS}&range=0.5,1`,
  `prior=beta(1,1)&${BIRTHS}&range=0.4,0.48`,
  `prior=normal(0.5,0.1)&${BIRTHS}&range=0.5,1`,
  "model=normal&prior=cauchy(0,1)&mean=3&n=9&sigma=1&range=-9,-1",
  "model=poisson&range=30,40",
  "prior=discrete(0.1:1,0.5:1,0.9:1)&successes=70&trials=80&range=0,0.1",
]) {
  test(`R and Python keep the digits of a tiny probability: ${scenario}`, async ({ page }) => {
    const scripts = await outputs(page, scenario);
    const ours = await summary(page, scenario);
    expect(ours.probability).toBeLessThan(1e-9);
    for (const [language, output] of scripts) {
      expect(numbers(output).at(-1) / ours.probability, `${language}: ${output}`).toBeCloseTo(1, 3);
    }
  });
}

for (const scenario of [
  `${BIRTHS}&range=0.9,1`,
  "model=two-binomials&successes=10,90&trials=100,100&parameter=difference&range=-0.1,0.1",
]) {
  test(`a probability past a script's reach is given as a bound: ${scenario}`, async ({ page }) => {
    const scripts = await outputs(page, scenario);
    for (const [, output] of scripts) expect(output).toMatch(/under 1e-\d+\s*$/);
  });
}

for (const [settings, name] of [
  ["counts=41,12,33&parameter=difference&range=0,1", "lead of category 1 over category 3"],
  ["counts=41,12&parameter=difference&interval=highest-density", "lead of category 1 over category 2"],
  ["counts=41,12,33&parameter=theta2&range=0,0.2", "share of category 2"],
]) {
  test(`R and Python name and work out the quantity asked of categories: ${settings}`, async ({ page }) => {
    const scenario = `model=multinomial&${settings}`;
    const scripts = await outputs(page, scenario);
    const ours = await summary(page, scenario);
    for (const [, output] of scripts) {
      expect(output.split("\n")[0]).toBe(name);
      const printed = numbers(output.slice(name.length));
      // The page has a lead from 20,000 draws, so an interval's end has an error of 0.02 sd.
      for (const [at, value] of [ours.mean, ours.sd, ours.median, ...ours.equalTailed].entries())
        expect(Math.abs(printed[at] - value) / ours.sd, output).toBeLessThan(0.06);
      if (ours.probability !== null) expect(Math.abs(printed.at(-1) - ours.probability)).toBeLessThan(0.01);
    }
  });
}
