// Models as text, exported and run in Stan, R and Python against the page's own numbers.

import { expect, read, test } from "../browser/fixtures.mjs";
import { byStan, code, numbers, outputs, share, summary } from "./exported.mjs";
import { REGRESSIONS } from "./regressions.mjs";

const withColumns = ({ name, source, settings, code, columns, expected }) => [
  name ?? source,
  [
    settings ?? `model=custom&code=${code}`,
    ...Object.entries(columns).map(([key, all]) => `column.${key}=${all}`),
  ].join("&"),
  Object.keys(expected).filter((key) => !key.includes("[") && key !== "theta_new"),
];

const typed = (name, code, columns, keys) => [name, `model=custom&code=${code}&${columns}`, keys];

const RATE = "y ~ poisson(r); r ~ gamma(2, 0.05)";
const INCOMES = "column.x=31000,42000,47000,52000,58000,66000,75000,39000&column.y=1,3,2,5,4,9,12,2";

/** Those of Stan's reference manual and of its parser, then two endings that it keeps for itself. */
const RESERVED = `array auto break cholesky_factor_corr cholesky_factor_cov column_stochastic_matrix complex
  complex_matrix complex_row_vector complex_vector continue corr_matrix cov_matrix data else export extern false
  fatal_error for functions generated if in int jacobian lower matrix model multiplier offset ordered parameters
  positive_ordered print profile quantities real reject repeat return row_stochastic_matrix row_vector simplex static
  struct sum_to_zero_matrix sum_to_zero_vector target then transformed true tuple typedef unit_vector until upper var
  vector void while a_lupdf a_lupmf`.split(/\s+/);

/** Each word is a column of one value, and all are observed. */
function reserved(words) {
  const code = `${words.map((word) => `${word} ~ normal(m, 1)`).join("; ")}; m ~ normal(0, 9)`;
  const columns = words.map((word, index) => `column.${word}=${index % 5}`).join("&");
  return typed(`columns named ${words[0]} to ${words.at(-1)}`, code, columns, ["m"]);
}

const CASES = [
  ...["models", "programs"].flatMap((file) => JSON.parse(read(`tests/reference/${file}.json`)).map(withColumns)),
  ...REGRESSIONS,
  typed("missing values", "y ~ normal(2*x, 1); x ~ normal(m, 1); m ~ flat", "column.x=1,2,NA,0&column.y=2,4,8,NA", [
    "m",
  ]),
  typed(
    "a cut prior",
    "y ~ normal(0, s[g]); s[g] ~ normal(m, 1); m ~ normal(0, 1)",
    "column.y=1,-2,3,1,2,-1&column.g=A,A,B,B,C,C",
    ["m"],
  ),
  ["ordered categories", "model=ordinal-regression", ["beta_x"]],
  ["unordered categories", "model=categorical-regression", ["beta_x_C"]],
  ["two rates", "model=two-rates", ["rho"]],
  ...["drawn(0:0,2:1,5:0)", "mix(1:normal(0,1),2:normal(3,1))", "formula(exp(-abs(x-2)))"].map((prior) =>
    typed(`a mean under ${prior}`, `y ~ normal(m, s); s ~ exponential(1); m ~ ${prior}`, "column.y=1,2,4,3,2", ["m"]),
  ),
  typed("a bounded slope on incomes", "y ~ poisson(exp(a + b*x)); a ~ normal(0, 5); b ~ uniform(-1, 1)", INCOMES, [
    "b",
  ]),
  typed("a positive slope on incomes", "y ~ poisson(exp(a + b*x)); a ~ normal(0, 5); b ~ exponential(1)", INCOMES, [
    "b",
  ]),
  typed(
    "groups with a slope on years",
    "y ~ normal(a[g] + b*x, 1); a[g] ~ flat; b ~ flat",
    "column.x=2001,2002,2004,2001,2003,2005&column.g=A,A,A,B,B,B&column.y=1,2,5,4,5,9",
    ["b"],
  ),
  typed("simulated trials", `${RATE}; visits ~ poisson(r); sales ~ binomial(visits, 0.3)`, "column.y=41,47,44", [
    "sales",
  ]),
  typed("a simulated negative binomial", `${RATE}; next ~ neg_binomial(r, 5)`, "column.y=41,47,44", ["next"]),
  typed("a simulated discrete uniform", `${RATE}; n ~ poisson(r); k ~ discrete_uniform(0, n)`, "column.y=41,47,44", [
    "k",
  ]),
  typed("a missing value that is used again", `${RATE}; twice = 2 * y[2]`, "column.y=41,NA,44", ["twice"]),
  typed("a simulated sd", `${RATE}; s ~ normal(r / 44, 2); z ~ normal(0, s)`, "column.y=41,47,44", ["s", "z"]),
  typed("a simulated chance far in a tail", `${RATE}; p ~ normal(r, 4); k ~ bernoulli(p)`, "column.y=41,47,44", ["p"]),
  typed("unknown trials", "k ~ binomial(n, 0.3); n ~ uniform(20, 200)", "column.k=12,17,15", ["n"]),
  typed("a discrete uniform", "y ~ discrete_uniform(1, top); top ~ uniform(1, 300)", "column.y=12,60,31,47,8,55", [
    "top",
  ]),
  typed("counts past 2³¹", "y ~ poisson(r); r ~ flat; next ~ poisson(r)", "column.y=3000000000,3000050000", [
    "r",
    "next",
  ]),
  typed("trials past 2³¹", "k ~ binomial(n, p); p ~ beta(1, 1); next ~ binomial(5e9, p)", "column.k=900&column.n=8e9", [
    "p",
    "next",
  ]),
  typed("spread counts past 2³¹", "y ~ neg_binomial(m, 20); m ~ lognormal(22, 2)", "column.y=3e9,4e9,2e9", ["m"]),
  reserved(RESERVED.slice(0, 32)),
  reserved(RESERVED.slice(32)),
  typed(
    "names that the program would use itself",
    "y ~ poisson(j * y_seen * data * data_v); j ~ gamma(2, 1)",
    "column.y=3,NA,5&column.y_seen=1,2,3&column.data=1,1,2&column.data_v=3,2,1",
    ["j"],
  ),
  typed(
    "names that R and Python use",
    "lambda ~ normal(sum * point + model + def, exp); def ~ normal(0, 1); model ~ normal(0, 9); exp ~ gamma(2, 1)",
    "column.lambda=1,3,2,5&column.sum=1,2,3,4&column.point=1,1,0,1",
    ["def"],
  ),
  ["some of the rows", "model=custom&view=learn&step=3", ["mu"]],
  ["no rows", "model=custom&code=a ~ gamma(3, 2); b ~ normal(a, 1)", ["b"]],
];

/** The scripts do not cover most of these. */
const FROM_BOOKS = JSON.parse(read("tests/reference/books-jags.json")).map(withColumns);

for (const [name, scenario, keys] of [...CASES, ...FROM_BOOKS]) {
  test(`Stan agrees with the page: ${name}`, async ({ page }) => {
    test.slow();
    await share(page, scenario);
    for (const [index, { mean, sd, rHat }] of (await byStan(page, keys)).entries()) {
      const ours = await summary(page, `${scenario}&parameter=${keys[index]}`);
      expect(Math.abs(mean - ours.mean) / sd, keys[index]).toBeLessThan(0.15);
      expect(Math.abs(ours.sd / sd - 1), keys[index]).toBeLessThan(0.12);
      expect(rHat, keys[index]).toBeLessThan(1.02);
    }
  });
}

const BEYOND_STAN = [
  ["rows that count three times", "model=linear-regression&view=compare&compare=frequentist&amount=30", ["beta_x"]],
  typed("a whole number", "k ~ binomial(n, 0.3); n ~ poisson(40)", "column.k=12,17,15", ["n"]),
  typed("half of a whole number", "y ~ normal(n, 2); n ~ discrete_uniform(1, 9); half = n / 2", "column.y=2,6", [
    "half",
  ]),
];

for (const [name, scenario] of BEYOND_STAN) {
  test(`Stan says why it has no program: ${name}`, async ({ page }) => {
    await share(page, scenario);
    expect(await code(page, "Stan")).toMatch(/^\/\/ Stan has no (unknowns|program for data)/);
  });
}

for (const [name, model, keys] of [...CASES, ...BEYOND_STAN]) {
  test(`R and Python agree with the page: ${name}`, async ({ page }) => {
    test.slow();
    const scenario = `${model}&parameter=${keys.at(-1)}`;
    const scripts = await outputs(page, scenario);
    const ours = await summary(page, scenario);
    for (const [language, output] of scripts) {
      const [mean, sd] = numbers(output);
      expect(Math.abs(mean - ours.mean) / sd, `${language}: ${output}`).toBeLessThan(0.15);
      expect(Math.abs(ours.sd / sd - 1), `${language}: ${output}`).toBeLessThan(0.12);
    }
  });
}
