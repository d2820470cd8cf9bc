// The models that are timed beside Stan. Each has its text, its columns, the unknowns that are checked, and Stan
// programs with centred predictors. Where groups can be written in two ways, Stan is given both, and the better counts.

import { readFileSync } from "node:fs";
import { ROOT } from "./harness.mjs";

const PUBLISHED = JSON.parse(readFileSync(new URL("tests/reference/models.json", ROOT)));

/** Park and Miller's generator, so that every run has the same data. */
let state = 20_270_102;
function uniform() {
  state = (state * 48_271) % 2_147_483_647;
  return state / 2_147_483_647;
}
const normal = () => Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform());
const coin = (logOdds) => Number(uniform() < 1 / (1 + Math.exp(-logOdds)));
const gap = () => -Math.log(uniform());
function poisson(rate) {
  let count = 0;
  for (let waited = gap(); waited < rate; waited += gap()) count++;
  return count;
}
const column = (rows, value) => Array.from({ length: rows }, (_, row) => Number(value(row).toPrecision(4)));
const numbers = (count) => Array.from({ length: count }, (_, index) => index + 1);

const declared = (columns, whole) =>
  Object.entries(columns)
    .map(([name, values]) =>
      whole.includes(name) ? `array[${values.length}] int ${name};` : `vector[${values.length}] ${name};`,
    )
    .join(" ");

/** Each form is the rest of a Stan program, after its data. */
function model({ name, code, columns, whole = [], checked, forms }) {
  return {
    name,
    code,
    columns,
    checked,
    programs: forms.map((form) => `data { ${declared(columns, whole)} } ${form}`),
  };
}

function published(name, whole, forms) {
  const { code, columns, expected, stan } = PUBLISHED.find((it) => it.name === name);
  const own = model({ name, code, columns, whole, checked: Object.keys(expected), forms });
  return { ...own, programs: [stan, ...own.programs] };
}

/** A regression on standard normal predictors. `outcome` draws y from the line. */
export function regression({ name, rows, predictors, outcome, whole, likelihood, stan, extra = [], priors = [] }) {
  const slopes = numbers(predictors);
  const columns = Object.fromEntries(slopes.map((at) => [`x${at}`, column(rows, normal)]));
  columns.y = column(rows, (row) =>
    outcome(slopes.reduce((sum, at) => sum + (columns[`x${at}`][row] * 0.6) / at, 0.4)),
  );
  const line = ["a", ...slopes.map((at) => `b${at}*x${at}`)].join(" + ");
  const matrix = `matrix[${rows}, ${predictors}] X; ${slopes.map((at) => `X[, ${at}] = x${at};`).join(" ")}`;
  const own = [likelihood(line), "a ~ normal(0, 2.5)", ...slopes.map((at) => `b${at} ~ normal(0, 2.5)`), ...priors];
  const scales = extra.map((scale) => `real<lower=0> ${scale};`).join(" ");
  const form = `transformed data { ${matrix} } parameters { real a; vector[${predictors}] b; ${scales} }
    transformed parameters { real b1 = b[1]; }
    model { a ~ normal(0, 2.5); b ~ normal(0, 2.5); ${[...priors, stan].join("; ")}; }`;
  return model({ name, code: own.join("; "), columns, whole, checked: ["b1", ...extra], forms: [form] });
}

export const linear = (rows, predictors) =>
  regression({
    name: `linear, ${rows} rows by ${predictors}`,
    rows,
    predictors,
    outcome: (line) => line + normal(),
    likelihood: (line) => `y ~ normal(${line}, s)`,
    stan: "y ~ normal_id_glm(X, a, b, s)",
    extra: ["s"],
    priors: ["s ~ exponential(1)"],
  });

export const logistic = (rows, predictors) =>
  regression({
    name: `logistic, ${rows} rows by ${predictors}`,
    rows,
    predictors,
    outcome: coin,
    whole: ["y"],
    likelihood: (line) => `y ~ bernoulli(p); logit(p) = ${line}`,
    stan: "y ~ bernoulli_logit_glm(X, a, b)",
  });

/** Stan's program with its groups centred, and non-centred. Each set is [name, how many, mean, sd]. */
function bothForms({ sets, parameters, statements }) {
  const each = (write) => sets.map(write).join(" ");
  const centred = `parameters { ${each(([name, count]) => `vector[${count}] ${name};`)} ${parameters} }
    model { ${each(([name, , mean, sd]) => `${name} ~ normal(${mean}, ${sd});`)} ${statements} }`;
  const nonCentred = `parameters { ${each(([name, count]) => `vector[${count}] z_${name};`)} ${parameters} }
    transformed parameters { ${each(([name, count, mean, sd]) => `vector[${count}] ${name} = ${mean} + ${sd}*z_${name};`)} }
    model { ${each(([name]) => `z_${name} ~ std_normal();`)} ${statements} }`;
  return [centred, nonCentred];
}

export function pooledProportions(groups) {
  const n = column(groups, () => 20 + poisson(30));
  const successes = (trials, logOdds) => numbers(trials).reduce((sum) => sum + coin(logOdds), 0);
  const priors = "mu ~ normal(0, 2.5); tau ~ normal(0, 2)";
  return model({
    name: `pooled proportions, ${groups} groups`,
    code: `y ~ binomial(n, p); logit(p) = e[g]; e[g] ~ normal(mu, tau); ${priors}`,
    columns: { g: numbers(groups), n, y: n.map((trials) => successes(trials, -1 + 0.5 * normal())) },
    whole: ["g", "n", "y"],
    checked: ["tau", "e[1]"],
    forms: bothForms({
      sets: [["e", groups, "mu", "tau"]],
      parameters: "real mu; real<lower=0> tau;",
      statements: `${priors}; y ~ binomial_logit(n, e);`,
    }),
  });
}

function varyingSlopes(groups, each) {
  const [g, x] = [column(groups * each, (row) => 1 + (row % groups)), column(groups * each, normal)];
  const [intercepts, slopes] = [column(groups, normal), column(groups, () => 1 + 0.4 * normal())];
  const priors = "ma ~ normal(0, 5); mb ~ normal(0, 5); ta ~ normal(0, 2); tb ~ normal(0, 2); s ~ exponential(1)";
  return model({
    name: `varying slopes, ${groups} groups of ${each}`,
    code: `y ~ normal(a[g] + b[g]*x, s); a[g] ~ normal(ma, ta); b[g] ~ normal(mb, tb); ${priors}`,
    columns: { g, x, y: column(g.length, (row) => intercepts[g[row] - 1] + slopes[g[row] - 1] * x[row] + normal()) },
    whole: ["g"],
    checked: ["mb", "tb"],
    forms: bothForms({
      sets: [
        ["a", groups, "ma", "ta"],
        ["b", groups, "mb", "tb"],
      ],
      parameters: "real ma; real mb; real<lower=0> ta; real<lower=0> tb; real<lower=0> s;",
      statements: `${priors}; y ~ normal(a[g] + b[g] .* x, s);`,
    }),
  });
}

function multilevelLogistic(groups, each) {
  const [g, x] = [column(groups * each, (row) => 1 + (row % groups)), column(groups * each, normal)];
  const intercepts = column(groups, () => 0.8 * normal());
  const priors = "mu ~ normal(0, 2.5); b ~ normal(0, 2.5); tau ~ normal(0, 2)";
  return model({
    name: `multilevel logistic, ${groups} groups of ${each}`,
    code: `y ~ bernoulli(p); logit(p) = a[g] + b*x; a[g] ~ normal(mu, tau); ${priors}`,
    columns: { g, x, y: column(g.length, (row) => coin(intercepts[g[row] - 1] + 0.7 * x[row])) },
    whole: ["g", "y"],
    checked: ["b", "tau"],
    forms: bothForms({
      sets: [["a", groups, "mu", "tau"]],
      parameters: "real mu; real b; real<lower=0> tau;",
      statements: `${priors}; y ~ bernoulli_logit(a[g] + b*x);`,
    }),
  });
}

function itemResponse(people, items) {
  const person = column(people * items, (row) => 1 + Math.floor(row / items));
  const item = column(people * items, (row) => 1 + (row % items));
  const [abilities, hardness] = [column(people, normal), column(items, normal)];
  const priors = "mu ~ normal(0, 2); ta ~ normal(0, 2); td ~ normal(0, 2)";
  return model({
    name: `item response, ${people} people by ${items}`,
    code: `y ~ bernoulli(p); logit(p) = a[person] - d[item]; a[person] ~ normal(0, ta); d[item] ~ normal(mu, td); ${priors}`,
    columns: {
      person,
      item,
      y: column(item.length, (row) => coin(abilities[person[row] - 1] - hardness[item[row] - 1])),
    },
    whole: ["person", "item", "y"],
    checked: ["ta", "td"],
    forms: bothForms({
      sets: [
        ["a", people, "0", "ta"],
        ["d", items, "mu", "td"],
      ],
      parameters: "real mu; real<lower=0> ta; real<lower=0> td;",
      statements: `${priors}; y ~ bernoulli_logit(a[person] - d[item]);`,
    }),
  });
}

export const MODELS = [
  published(
    "kidiq",
    [],
    [
      `transformed data { vector[434] x = iq - mean(iq); } parameters { real a; real b; real<lower=0> s; }
    model { s ~ cauchy(0, 2.5); score ~ normal(a + b*x, s); }`,
    ],
  ),
  published(
    "kilpisjarvi",
    [],
    [
      `transformed data { real m = mean(x); vector[62] gap = x - m; } parameters { real c; real b; real<lower=0> s; }
    transformed parameters { real a = c - b*m; }
    model { target += normal_lpdf(a | 9.3129, 100); b ~ normal(0, 1.0/30); y ~ normal(c + b*gap, s); }`,
    ],
  ),
  published("schools", ["school"], []),
  published("rats", ["study", "y", "n"], []),
  published(
    "radon",
    ["county"],
    bothForms({
      sets: [["a", 85, "mu", "tau"]],
      parameters: "real mu; real b; real<lower=0> s; real<lower=0> tau;",
      statements:
        "mu ~ normal(0, 10); b ~ normal(0, 10); s ~ normal(0, 1); tau ~ normal(0, 1); y ~ normal(a[county] + b*basement, s);",
    }),
  ),
  published(
    "wells",
    ["switched"],
    [
      `transformed data { matrix[3020, 2] X; X[, 1] = (dist - mean(dist))/100; X[, 2] = arsenic - mean(arsenic); }
    parameters { real a; real d; real r; }
    model { a ~ normal(0, 2.5); d ~ normal(0, 2.5); r ~ normal(0, 2.5); switched ~ bernoulli_logit_glm(X, a, [d, r]'); }`,
    ],
  ),
  published("falcons", ["count"], []),
  linear(5000, 30),
  logistic(800, 6),
  regression({
    name: "t errors, 150 rows by 3",
    rows: 150,
    predictors: 3,
    outcome: (line) => line + normal() / Math.sqrt(0.2 + uniform()),
    likelihood: (line) => `y ~ student_t(4, ${line}, s)`,
    stan: "y ~ student_t(4, a + X*b, s)",
    extra: ["s"],
    priors: ["s ~ exponential(1)"],
  }),
  regression({
    name: "negative binomial, 300 rows by 2",
    rows: 300,
    predictors: 2,
    outcome: (line) => poisson(Math.exp(1 + line + 0.5 * normal())),
    whole: ["y"],
    likelihood: (line) => `y ~ neg_binomial(m, r); log(m) = ${line}`,
    stan: "y ~ neg_binomial_2_log(a + X*b, r)",
    extra: ["r"],
    priors: ["r ~ exponential(0.2)"],
  }),
  pooledProportions(40),
  varyingSlopes(8, 12),
  multilevelLogistic(25, 16),
  itemResponse(50, 12),
];

function growthCurve(rows) {
  const x = column(rows, () => 30 * uniform());
  const priors = "a ~ normal(2.5, 1); b ~ normal(1, 1); c ~ exponential(2); s ~ exponential(2)";
  return model({
    name: `growth curve, ${rows} rows`,
    code: `y ~ normal(a - b*exp(-c*x), s); ${priors}`,
    columns: { x, y: column(rows, (row) => 2.65 - Math.exp(-0.14 * x[row]) + 0.1 * normal()) },
    checked: ["a", "c"],
    forms: [
      `parameters { real a; real b; real<lower=0> c; real<lower=0> s; }
      model { ${priors}; y ~ normal(a - b*exp(-c*x), s); }`,
    ],
  });
}

function pooledCounts(groups) {
  const t = column(groups, () => 2 + 20 * uniform());
  const priors = "mu ~ normal(0, 2.5); tau ~ normal(0, 1)";
  return model({
    name: `pooled counts, ${groups} groups`,
    code: `y ~ poisson(r*t); log(r) = e[g]; e[g] ~ normal(mu, tau); ${priors}`,
    columns: { g: numbers(groups), t, y: t.map((exposure) => poisson(exposure * Math.exp(0.6 * normal() - 0.5))) },
    whole: ["g", "y"],
    checked: ["tau", "e[1]"],
    forms: bothForms({
      sets: [["e", groups, "mu", "tau"]],
      parameters: "real mu; real<lower=0> tau;",
      statements: `${priors}; y ~ poisson_log(e + log(t));`,
    }),
  });
}

function crossedEffects(rows, firsts, seconds) {
  const [g, h] = [firsts, seconds].map((count) => column(rows, (row) => 1 + (Math.floor(row * 1.37) % count)));
  const [ofFirst, ofSecond] = [column(firsts, normal), column(seconds, normal)];
  const priors = "mu ~ normal(0, 5); ta ~ normal(0, 2); tb ~ normal(0, 2); s ~ exponential(1)";
  return model({
    name: `crossed effects, ${rows} rows in ${firsts} by ${seconds}`,
    code: `y ~ normal(a[g] + b[h], s); a[g] ~ normal(mu, ta); b[h] ~ normal(0, tb); ${priors}`,
    columns: { g, h, y: column(rows, (row) => ofFirst[g[row] - 1] + 0.5 * ofSecond[h[row] - 1] + normal()) },
    whole: ["g", "h"],
    checked: ["ta", "tb"],
    forms: bothForms({
      sets: [
        ["a", firsts, "mu", "ta"],
        ["b", seconds, "0", "tb"],
      ],
      parameters: "real mu; real<lower=0> ta; real<lower=0> tb; real<lower=0> s;",
      statements: `${priors}; y ~ normal(a[g] + b[h], s);`,
    }),
  });
}

/** These were written after the solvers, and nothing has been tuned to them. */
export const UNTUNED = [
  regression({
    name: "Poisson, 2000 rows by 4",
    rows: 2000,
    predictors: 4,
    outcome: (line) => poisson(Math.exp(line)),
    whole: ["y"],
    likelihood: (line) => `y ~ poisson(m); log(m) = ${line}`,
    stan: "y ~ poisson_log_glm(X, a, b)",
  }),
  regression({
    name: "lognormal, 400 rows by 5",
    rows: 400,
    predictors: 5,
    outcome: (line) => Math.exp(line + 0.4 * normal()),
    likelihood: (line) => `y ~ lognormal(${line}, s)`,
    stan: "y ~ lognormal(a + X*b, s)",
    extra: ["s"],
    priors: ["s ~ exponential(1)"],
  }),
  logistic(120, 12),
  growthCurve(60),
  pooledCounts(120),
  crossedEffects(300, 17, 7),
];

function mixture(rows) {
  const priors = "w ~ beta(2, 2); m ~ normal(0, 2); gap ~ lognormal(1.4, 0.3); s ~ exponential(1)";
  return model({
    name: `mixture of two normals, ${rows} rows`,
    code: `y ~ normal(m + gap*z[row], s); z[row] ~ bernoulli(w); ${priors}`,
    columns: { y: column(rows, () => 4 * coin(-0.5) + normal()) },
    checked: ["w", "gap"],
    forms: [
      `parameters { real<lower=0, upper=1> w; real m; real<lower=0> gap; real<lower=0> s; }
      model { ${priors}; for (i in 1:${rows}) target += log_mix(w, normal_lpdf(y[i] | m + gap, s), normal_lpdf(y[i] | m, s)); }`,
    ],
  });
}

function survival(rows) {
  const x = column(rows, normal);
  const lives = x.map((value) => Math.exp(1 + 0.4 * value) * gap() ** (1 / 1.5));
  const priors = "a ~ normal(0, 2.5); b ~ normal(0, 2.5); k ~ exponential(0.5)";
  return model({
    name: `censored Weibull, ${rows} rows`,
    code: `t ~ censored(weibull(k, exp(a + b*x)), alive); ${priors}`,
    columns: { x, t: column(rows, (row) => Math.min(lives[row], 4)), alive: lives.map((life) => Number(life > 4)) },
    checked: ["b", "k"],
    forms: [
      `parameters { real a; real b; real<lower=0> k; }
      model { ${priors}; vector[${rows}] h = k*(log(t) - a - b*x); target += dot_product(1 - alive, h + log(k)) - sum(exp(h)); }`,
    ],
  });
}

function ratings(rows) {
  const x = column(rows, normal);
  const rating = (latent) => 1 + [-1.5, -0.3, 0.6, 1.8].filter((cut) => latent > cut).length;
  return model({
    name: `five ordered categories, ${rows} rows`,
    code: "y ~ ordered_logistic(b*x, c); b ~ normal(0, 2.5); c ~ normal(0, 2.5)",
    columns: { x, y: x.map((value) => rating(0.8 * value + 1.7 * normal())) },
    whole: ["y"],
    checked: ["b", "c[1]"],
    forms: [
      "parameters { real b; ordered[4] c; } model { b ~ normal(0, 2.5); c ~ normal(0, 2.5); y ~ ordered_logistic(b*x, c); }",
    ],
  });
}

function changePoint(years) {
  const priors = "early ~ exponential(0.3); late ~ exponential(0.3)";
  return model({
    name: `change point, ${years} years`,
    code: `y ~ poisson(if(t <= last, early, late)); last ~ discrete_uniform(1, ${years}); ${priors}`,
    columns: { t: numbers(years), y: column(years, (row) => poisson(row < 0.4 * years ? 3 : 1)) },
    checked: ["early", "late"],
    forms: [
      `transformed data { vector[${years}] seen = cumulative_sum(y); real all = sum(y); }
      parameters { real<lower=0> early; real<lower=0> late; }
      model { ${priors}; target += log_sum_exp(seen*log(early) - t*early + (all - seen)*log(late) - (${years} - t)*late); }`,
    ],
  });
}

function correlation(rows) {
  const x = column(rows, normal);
  const priors = "mx ~ normal(0, 5); my ~ normal(0, 5); sx ~ exponential(1); sy ~ exponential(1); r ~ uniform(-1, 1)";
  return model({
    name: `correlation, ${rows} rows`,
    code: `[x, y] ~ binormal(mx, my, sx, sy, r); ${priors}`,
    columns: { x, y: column(rows, (row) => 0.6 * x[row] + normal()) },
    checked: ["r", "sx"],
    forms: [
      `parameters { real mx; real my; real<lower=0> sx; real<lower=0> sy; real<lower=-1, upper=1> r; }
      model { ${priors}; x ~ normal(mx, sx); y ~ normal(my + r*sy/sx*(x - mx), sy*sqrt(1 - r*r)); }`,
    ],
  });
}

/** The later chapters' models. Stan is given each in the quickest form that we know. */
export const LATER = [mixture(300), survival(200), ratings(400), changePoint(110), correlation(100)];
