// Seeded random regressions whose predictors are badly scaled, as links to the page.

/** Uniform numbers by Park and Miller's generator. */
function generator(seed) {
  let state = 48271 * seed;
  const uniform = () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
  const normal = () => Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform());
  return { uniform, normal };
}

/** Each gives one row's predictors, and its place on the scale of the link, which lies about between −2 and 2. */
const DESIGNS = {
  skewed({ uniform }) {
    const dose = Number((0.1 * 10_000 ** uniform()).toPrecision(3));
    return { predictors: { dose }, line: 0.002 * dose - 0.5 };
  },
  squared({ uniform }) {
    const year = 1990 + Math.floor(31 * uniform());
    return { predictors: { year, square: year ** 2 }, line: 1 - ((year - 2004) / 10) ** 2 };
  },
  large({ normal }) {
    const income = Math.round(50_000 + 12_000 * normal());
    const age = Math.round(45 + 10 * normal());
    return { predictors: { income, age }, line: (income - 50_000) / 15_000 - (age - 45) / 30 };
  },
};

const OUTCOMES = {
  "linear-regression": (line, { normal }) => Math.round(200_000 + 30_000 * (line + normal())),
  "logistic-regression": (line, { uniform }) => Number(uniform() < 1 / (1 + Math.exp(-line))),
  "poisson-regression"(line, { uniform }) {
    let count = 0;
    const wait = () => -Math.log(uniform());
    for (let time = wait(); time < Math.exp(1 + line); time += wait()) count++;
    return count;
  },
};

function regression(model, design, centre, seed) {
  const random = generator(seed);
  const rows = Array.from({ length: 40 + Math.floor(100 * random.uniform()) }, () => DESIGNS[design](random));
  const names = Object.keys(rows[0].predictors);
  const scenario = [
    `model=${model}&response=y&predictors=${names}&centre=${centre}`,
    ...names.map((name) => `column.${name}=${rows.map((row) => row.predictors[name])}`),
    `column.y=${rows.map((row) => OUTCOMES[model](row.line, random))}`,
  ].join("&");
  return [`${model}, ${design}, centre=${centre}`, scenario, names.map((name) => `beta_${name}`)];
}

/** As [name, scenario, the keys of its slopes]. */
export const REGRESSIONS = Object.keys(OUTCOMES)
  .flatMap((model) => Object.keys(DESIGNS).flatMap((design) => ["yes", "no"].map((centre) => [model, design, centre])))
  .map((settings, index) => regression(...settings, index + 1));
