"""Writes programs.json: textbook models and the built-in texts, each from 200,000 draws of a Stan program.

The programs are written out here, not exported by Bayes Lens. Run with stanli installed.
"""

import json
from pathlib import Path

import numpy as np
import stanli

CASES = []


def case(source, settings, columns, stan, names, data=None, skip=()):
    """`names` maps our name for a quantity to Stan's. `data` stands in for columns that Stan cannot read."""
    given = {name: values for name, values in columns.items() if name not in skip} | (data or {})
    fit = stanli.Model(stan_code=stan, data=given).sample(seed=1, samples=50_000, delta=0.99, refresh=0)
    assert np.sum(fit.divergences) < 20, source
    moments = lambda draws: {"mean": float(f"{np.mean(draws):.6g}"), "sd": float(f"{np.std(draws):.4g}")}
    expected = {ours: moments(fit[theirs]) for ours, theirs in names.items()}
    CASES.append({"source": source, "settings": settings, "columns": columns, "expected": expected})


def same(*names):
    return {name: name for name in names}


PUMPS = {
    "pump": list(range(1, 11)),
    "hours": [94.3, 15.7, 62.9, 126, 5.24, 31.4, 1.05, 1.05, 2.1, 10.5],
    "y": [5, 1, 5, 14, 3, 19, 1, 1, 4, 22],
}
case(
    "Pump failures: Gaver and O'Muircheartaigh (1987)",
    "model=custom&code=y ~ poisson(theta[pump] * hours); theta[pump] ~ gamma(a, b); a ~ exponential(1); b ~ gamma(0.1, 1)",
    PUMPS,
    """data { array[10] int pump; vector[10] hours; array[10] int y; }
    parameters { real<lower=0> a; real<lower=0> b; vector<lower=0>[10] theta; }
    model { a ~ exponential(1); b ~ gamma(0.1, 1); theta ~ gamma(a, b); y ~ poisson(theta .* hours); }""",
    same("a", "b", "theta[7]"),
)
case(
    "The same pumps, pooled as counts",
    "model=pooling&family=counts&response=y&size=hours&by=pump&assume=mu ~ normal(0, 3); tau ~ normal(0, 2)",
    PUMPS,
    """data { array[10] int pump; vector[10] hours; array[10] int y; }
    parameters { real mu; real<lower=0> tau; vector[10] eta; } transformed parameters { vector[10] theta = exp(eta); }
    model { mu ~ normal(0, 3); tau ~ normal(0, 2); eta ~ normal(mu, tau); y ~ poisson(theta .* hours); }""",
    same("mu", "tau", "theta[1]"),
)
case(
    "Dugongs: Ratkowsky (1983)",
    "model=custom&code=y ~ normal(a - b * g^x, s); a ~ normal(0, 10); b ~ normal(0, 10); g ~ uniform(0.5, 1); s ~ exponential(1)",
    {
        "x": [1, 1.5, 1.5, 1.5, 2.5, 4, 5, 5, 7, 8, 8.5, 9, 9.5, 9.5, 10, 12, 12, 13, 13, 14.5, 15.5, 15.5, 16.5, 17, 22.5, 29, 31.5],
        "y": [1.8, 1.85, 1.87, 1.77, 2.02, 2.27, 2.15, 2.26, 2.47, 2.19, 2.26, 2.4, 2.39, 2.41, 2.5, 2.32, 2.32, 2.43, 2.47, 2.56, 2.65, 2.47, 2.64, 2.56, 2.7, 2.72, 2.57],
    },
    """data { vector[27] x; vector[27] y; } parameters { real a; real b; real<lower=0.5, upper=1> g; real<lower=0> s; }
    model { a ~ normal(0, 10); b ~ normal(0, 10); s ~ exponential(1); y ~ normal(a - b * exp(x * log(g)), s); }""",
    same("b", "g", "s"),
)
DIETS = {
    "diet": [1] * 4 + [2] * 6 + [3] * 6 + [4] * 8,
    "y": [62, 60, 63, 59, 63, 67, 71, 64, 65, 66, 68, 66, 71, 67, 68, 68, 56, 62, 60, 61, 63, 64, 63, 59],
}
case(
    "Coagulation times: Box, Hunter and Hunter (1978)",
    "model=pooling&family=measurements&response=y&by=diet&assume=mu ~ normal(64, 40); tau ~ normal(0, 8); sigma ~ exponential(0.3)",
    DIETS,
    """data { array[24] int diet; vector[24] y; }
    parameters { real mu; real<lower=0> tau; real<lower=0> sigma; vector[4] z; }
    transformed parameters { vector[4] theta = mu + tau * z; }
    model { mu ~ normal(64, 40); tau ~ normal(0, 8); sigma ~ exponential(0.3); z ~ std_normal(); y ~ normal(theta[diet], sigma); }
    generated quantities { real another = normal_rng(mu, tau); }""",
    same("tau", "sigma", "theta[1]") | {"theta_new": "another"},
)
case(
    "The same times, with the diet as a label",
    "model=linear-regression&response=y&predictors=diet&centre=no&assume=alpha ~ normal(60, 20); beta_diet_B ~ normal(0, 10); beta_diet_C ~ normal(0, 10); beta_diet_D ~ normal(0, 10); sigma ~ exponential(0.3)",
    DIETS | {"diet": ["ABCD"[it - 1] for it in DIETS["diet"]]},
    """data { array[24] int diet; vector[24] y; } parameters { real alpha; vector[3] b; real<lower=0> sigma; }
    model { vector[4] shift = append_row(0, b); alpha ~ normal(60, 20); b ~ normal(0, 10); sigma ~ exponential(0.3); y ~ normal(alpha + shift[diet], sigma); }""",
    same("alpha", "sigma") | {"beta_diet_C": "b[2]"},
    data={"diet": DIETS["diet"]},
)
case(
    "Deaths after surgery in 12 hospitals: Spiegelhalter and others (1996)",
    "model=pooling&family=proportions&response=y&size=n&assume=mu ~ normal(-2, 3); tau ~ normal(0, 2)",
    {"n": [47, 148, 119, 810, 211, 196, 148, 215, 207, 97, 256, 360], "y": [0, 18, 8, 46, 8, 13, 9, 31, 14, 8, 29, 24]},
    """data { array[12] int n; array[12] int y; } parameters { real mu; real<lower=0> tau; vector[12] z; }
    transformed parameters { vector[12] theta = inv_logit(mu + tau * z); }
    model { mu ~ normal(-2, 3); tau ~ normal(0, 2); z ~ std_normal(); y ~ binomial(n, theta); }""",
    same("mu", "tau", "theta[1]"),
)
STACK = {
    "air": [80, 80, 75, 62, 62, 62, 62, 62, 58, 58, 58, 58, 58, 58, 50, 50, 50, 50, 50, 56, 70],
    "heat": [27, 27, 25, 24, 22, 23, 24, 24, 23, 18, 18, 17, 18, 19, 18, 18, 19, 19, 20, 20, 20],
    "loss": [42, 37, 37, 28, 18, 18, 19, 20, 15, 14, 14, 13, 11, 12, 8, 7, 8, 8, 9, 15, 15],
}
for errors, law in [("normal", "normal("), ("t", "student_t(4, ")]:
    case(
        f"Stack loss, with {errors} errors: Brownlee (1965)",
        f"model=linear-regression&response=loss&predictors=air,heat&errors={errors}&assume=alpha ~ normal(18, 25); beta_air ~ normal(0, 3); beta_heat ~ normal(0, 8); sigma ~ exponential(0.1)",
        STACK,
        """data { vector[21] air; vector[21] heat; vector[21] loss; }
        parameters { real alpha; real beta_air; real beta_heat; real<lower=0> sigma; }
        transformed parameters { real intercept = alpha - beta_air * mean(air) - beta_heat * mean(heat); }
        model { alpha ~ normal(18, 25); beta_air ~ normal(0, 3); beta_heat ~ normal(0, 8); sigma ~ exponential(0.1);
        loss ~ %sintercept + beta_air * air + beta_heat * heat, sigma); }""" % law,
        same("intercept", "beta_air", "beta_heat", "sigma"),
    )
case(
    "Beetles: Bliss (1935)",
    "model=logistic-regression&response=dead&size=n&predictors=x&assume=alpha ~ normal(0, 3); beta_x ~ normal(0, 40)",
    {
        "x": [1.6907, 1.7242, 1.7552, 1.7842, 1.8113, 1.8369, 1.861, 1.8839],
        "n": [59, 60, 62, 56, 63, 59, 62, 60],
        "dead": [6, 13, 18, 28, 52, 53, 61, 60],
    },
    """data { vector[8] x; array[8] int n; array[8] int dead; } parameters { real alpha; real beta_x; }
    model { alpha ~ normal(0, 3); beta_x ~ normal(0, 40); dead ~ binomial_logit(n, alpha + beta_x * (x - mean(x))); }""",
    same("alpha", "beta_x"),
)
DOCTORS = {
    "age": [40, 50, 60, 70, 80] * 2,
    "smokes": [1] * 5 + [0] * 5,
    "deaths": [32, 104, 206, 186, 102, 2, 12, 28, 28, 31],
    "years": [52407, 43248, 28612, 12663, 5317, 18790, 10673, 5710, 2585, 1462],
}
DOCTORS_DATA = "data { vector[10] age; vector[10] smokes; array[10] int deaths; vector[10] years; }"
case(
    "British doctors: Doll and Hill (1966)",
    "model=poisson-regression&response=deaths&size=years&predictors=age,smokes&assume=alpha ~ normal(-5, 3); beta_age ~ normal(0, 0.2); beta_smokes ~ normal(0, 5)",
    DOCTORS,
    DOCTORS_DATA
    + """parameters { real alpha; real beta_age; real beta_smokes; }
    model { alpha ~ normal(-5, 3); beta_age ~ normal(0, 0.2); beta_smokes ~ normal(0, 5);
    deaths ~ poisson_log(log(years) + alpha + beta_age * (age - 60) + beta_smokes * (smokes - 0.5)); }""",
    same("alpha", "beta_age", "beta_smokes"),
)
case(
    "The same doctors, overdispersed",
    "model=custom&code=deaths ~ neg_binomial(years * rate, k); log(rate) = a + b * age + c * smokes; a ~ normal(0, 10); b ~ normal(0, 1); c ~ normal(0, 2); k ~ gamma(2, 0.1)",
    DOCTORS,
    DOCTORS_DATA
    + """parameters { real a; real b; real c; real<lower=0> k; }
    model { a ~ normal(0, 10); b ~ normal(0, 1); c ~ normal(0, 2); k ~ gamma(2, 0.1);
    deaths ~ neg_binomial_2_log(log(years) + a + b * age + c * smokes, k); }""",
    same("b", "c", "k"),
)
SLEEP = {"A": [0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0, 2], "B": [1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4]}
case(
    "Extra sleep, unpaired: Student (1908)",
    "model=two-means&layout=wide&by=A&response=B&assume=mu1 ~ normal(0, 20); mu2 ~ normal(0, 20); sigma1 ~ exponential(0.5); sigma2 ~ exponential(0.5)",
    SLEEP,
    """data { vector[10] A; vector[10] B; } parameters { real m; real n; real<lower=0> s; real<lower=0> t; }
    model { m ~ normal(0, 20); n ~ normal(0, 20); s ~ exponential(0.5); t ~ exponential(0.5); A ~ normal(m, s); B ~ normal(n, t); }
    generated quantities { real delta = n - m; real effect = delta / sqrt((s^2 + t^2) / 2); real ratio = t / s; }""",
    same("delta", "effect", "ratio"),
)
case(
    "The same, paired",
    "model=paired&first=A&second=B&assume=delta ~ normal(0, 20); sigma ~ exponential(0.8)",
    SLEEP,
    """data { vector[10] A; vector[10] B; } parameters { real delta; real<lower=0> sigma; }
    model { delta ~ normal(0, 20); sigma ~ exponential(0.8); B ~ normal(A + delta, sigma); }
    generated quantities { real effect = delta / sigma; }""",
    same("delta", "sigma", "effect"),
)

lines = [json.dumps(it, separators=(",", ":")) for it in CASES]
Path(__file__).with_suffix(".json").write_text("[\n" + ",\n".join(lines) + "\n]\n")
