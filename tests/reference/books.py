"""Writes books-jags.json: models in the forms of four books, with their posteriors from JAGS, which must be on the PATH.

A model that is in JAGS's own form is run as it stands. Any other has a JAGS model beside it. The data are made up.
"""

import json
import math
import random
import statistics
import subprocess
import tempfile
from pathlib import Path

random.seed(28)
normal = random.gauss


def column(count, value):
    return [round(value(row), 2) for row in range(count)]


def trials(count, chance):
    return sum(random.random() < chance for _ in range(count))


def poisson(rate):
    count, waited = 0, random.expovariate(1)
    while waited < rate:
        count, waited = count + 1, waited + random.expovariate(1)
    return count


def by_jags(model, data, watched, starts):
    def dump(values):
        cells = lambda value: ", ".join("NA" if cell is None else repr(cell) for cell in value)
        return "".join(f'"{name}" <- {f"c({cells(value)})" if isinstance(value, list) else value}\n' for name, value in values.items())

    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "model").write_text(model.replace("};", "}\n"))
        Path(folder, "data").write_text(dump(data))
        Path(folder, "starts").write_text(dump(starts) + '".RNG.name" <- "base::Mersenne-Twister"\n".RNG.seed" <- 1\n')
        monitors = "".join(f"monitor {name}, thin(5)\n" for name in watched)
        Path(folder, "run").write_text(
            f'model in "model"\ndata in "data"\ncompile\nparameters in "starts"\ninitialize\nupdate 10000\n{monitors}update 300000\ncoda *\n'
        )
        run = subprocess.run(["jags", "run"], cwd=folder, capture_output=True, text=True)
        assert run.returncode == 0, run.stdout + run.stderr
        draws = [float(line.split()[1]) for line in Path(folder, "CODAchain1.txt").read_text().splitlines()]
        spans = [line.split() for line in Path(folder, "CODAindex.txt").read_text().splitlines()]
    return {name: draws[int(first) - 1 : int(last)] for name, first, last in spans}


MODELS = []


def add(source, code, columns, watched, jags=None, data=None, starts=None):
    """`watched` lists our names, or maps each to its name in JAGS."""
    names = watched if isinstance(watched, dict) else {name: name for name in watched}
    rows = max(map(len, columns.values()))
    given = {name: values if len(values) > 1 else values[0] for name, values in columns.items()}
    draws = by_jags(jags or code, {"N": rows, **given, **(data or {})}, names.values(), starts or {})
    moments = lambda values: {"mean": float(f"{statistics.fmean(values):.5g}"), "sd": float(f"{statistics.stdev(values):.5g}")}
    MODELS.append({"source": source, "code": code, "columns": columns, "expected": {ours: moments(draws[theirs]) for ours, theirs in names.items()}})


age = column(40, lambda _: normal(26, 1.3))
add(
    "Rethinking: standardised columns, with the R that prepares them",
    """d$D <- standardize(d$Divorce)
d$A <- standardize(d$Age)
m <- quap(
  alist(
    D ~ dnorm(mu, sigma),
    mu <- a + bA * A,
    a ~ dnorm(0, 0.2),
    bA ~ dnorm(0, 0.5),
    sigma ~ dexp(1)
  ), data = d)""",
    {"Age": age, "Divorce": column(40, lambda row: 30 - 0.8 * age[row] + normal(0, 1.4))},
    ["bA", "sigma"],
    """data { D <- (Divorce - mean(Divorce)) / sd(Divorce); A <- (Age - mean(Age)) / sd(Age) }
    model { for (i in 1:N) { D[i] ~ dnorm(a + bA * A[i], 1 / sigma^2) }; a ~ dnorm(0, 25); bA ~ dnorm(0, 4); sigma ~ dexp(1) }""",
)
add(
    "Rethinking: zero-inflated counts",
    "alist(y ~ dzipois(p, lambda), logit(p) <- ap, log(lambda) <- al, ap ~ dnorm(-1.5, 1), al ~ dnorm(1, 0.5))",
    {"y": column(80, lambda _: (random.random() > 0.3) * poisson(2.5))},
    ["ap", "al"],
    """model { for (i in 1:N) { on[i] ~ dbern(1 - ilogit(ap)); y[i] ~ dpois(on[i] * exp(al) + 1e-12) }
    ap ~ dnorm(-1.5, 1); al ~ dnorm(1, 4) }""",
    starts={"on": [1] * 80},
)
action = column(90, lambda row: row % 2)
add(
    "Rethinking: ordered categories",
    "alist(R ~ dordlogit(phi, cutpoints), phi <- bA * A, bA ~ dnorm(0, 0.5), cutpoints ~ dnorm(0, 1.5))",
    {"A": action, "R": column(90, lambda row: 1 + sum(normal(-action[row], 1.7) > cut for cut in (-1.5, -0.2, 1)))},
    {"bA": "bA", "cutpoints[1]": "c[1]", "cutpoints[3]": "c[3]"},
    """model { for (i in 1:N) { for (k in 1:3) { q[i, k] <- ilogit(c[k] - bA * A[i]) }
      R[i] ~ dcat(c(q[i, 1], q[i, 2] - q[i, 1], q[i, 3] - q[i, 2], 1 - q[i, 3])) }
    for (k in 1:3) { u[k] ~ dnorm(0, 1 / 2.25) }; c <- sort(u); bA ~ dnorm(0, 4) }""",
    starts={"u": [-1, 0, 1]},
)
cafes = [(normal(3.5, 1), normal(0, 0.4)) for _ in range(12)]
afternoon = column(120, lambda row: row % 2)
add(
    "Rethinking: varying intercepts and slopes",
    """alist(
  wait ~ normal(mu, sigma),
  mu <- a_cafe[cafe] + b_cafe[cafe] * afternoon,
  c(a_cafe, b_cafe)[cafe] ~ multi_normal(c(a, b), Rho, sigma_cafe),
  a ~ normal(5, 2), b ~ normal(-1, 0.5),
  sigma_cafe ~ exponential(1), sigma ~ exponential(1), Rho ~ lkj_corr(2)
)""",
    {
        "cafe": column(120, lambda row: row // 10 + 1),
        "afternoon": afternoon,
        "wait": column(120, lambda row: normal(cafes[row // 10][0] + (0.5 - 0.4 * cafes[row // 10][0] + cafes[row // 10][1]) * afternoon[row], 0.5)),
    },
    {"b": "m[2]", "Rho": "r", "sigma_cafe2": "s[2]", "sigma": "sigma"},
    """model { for (i in 1:N) { wait[i] ~ dnorm(v[cafe[i], 1] + v[cafe[i], 2] * afternoon[i], 1 / sigma^2) }
    for (j in 1:12) { v[j, 1:2] ~ dmnorm.vcov(m, S) }
    S[1, 1] <- s[1]^2; S[2, 2] <- s[2]^2; S[1, 2] <- r * s[1] * s[2]; S[2, 1] <- S[1, 2]
    m[1] ~ dnorm(5, 0.25); m[2] ~ dnorm(-1, 4); s[1] ~ dexp(1); s[2] ~ dexp(1); sigma ~ dexp(1); u ~ dbeta(2, 2); r <- 2 * u - 1 }""",
)
add(
    "Rethinking: overdispersed admissions",
    "A ~ dbetabinom(size, pbar, theta),\nlogit(pbar) <- a[gid],\na[gid] ~ dnorm(0, 1.5),\ntranspars> theta <- phi + 2.0,\nphi ~ dexp(1)",
    {"gid": [1, 2] * 6, "size": [60, 20, 45, 25, 30, 55, 40, 35, 19, 39, 37, 34], "A": [37, 16, 28, 17, 11, 19, 13, 12, 5, 9, 2, 3]},
    ["a[1]", "theta"],
    """model { for (i in 1:N) { p[i] ~ dbeta(ilogit(a[gid[i]]) * theta, (1 - ilogit(a[gid[i]])) * theta); A[i] ~ dbin(p[i], size[i]) }
    a[1] ~ dnorm(0, 1 / 2.25); a[2] ~ dnorm(0, 1 / 2.25); theta <- phi + 2; phi ~ dexp(1) }""",
)
skills = [0.3, 0.45, 0.5, 0.55, 0.4, 0.7]
add(
    "Doing Bayesian Data Analysis: coins from one mint",
    """model {
  for (i in 1:N) { y[i] ~ dbern(theta[s[i]]) }
  for (j in 1:Nsubj) { theta[j] ~ dbeta(omega * (kappa - 2) + 1, (1 - omega) * (kappa - 2) + 1) }
  omega ~ dbeta(1, 1)
  kappa <- kappaMinusTwo + 2
  kappaMinusTwo ~ dgamma(2, 0.1)
}""",
    {"s": column(60, lambda row: row // 10 + 1), "y": column(60, lambda row: trials(1, skills[row // 10]))},
    ["omega", "theta[1]", "kappa"],
    data={"Nsubj": 6},
)
height = column(30, lambda _: normal(66, 4))
add(
    "Doing Bayesian Data Analysis: robust regression, with a data block",
    """data {
  xm <- mean(x); ym <- mean(y); xsd <- sd(x); ysd <- sd(y)
  for (i in 1:length(y)) { zx[i] <- (x[i] - xm) / xsd; zy[i] <- (y[i] - ym) / ysd }
}
model {
  for (i in 1:N) { zy[i] ~ dt(zbeta0 + zbeta1 * zx[i], 1 / zsigma^2, nu) }
  zbeta0 ~ dnorm(0, 1 / (10)^2)
  zbeta1 ~ dnorm(0, 1 / (10)^2)
  zsigma ~ dunif(1.0E-3, 1.0E+3)
  nu ~ dexp(1 / 30.0)
  beta1 <- zbeta1 * ysd / xsd
}""",
    {"x": height, "y": column(30, lambda row: 4 * height[row] - 110 + normal(0, 20) + 90 * (row == 3))},
    ["beta1", "zsigma"],
)
add(
    "Doing Bayesian Data Analysis: two models of a coin",
    """model {
  for (i in 1:N) { y[i] ~ dbern(theta) }
  theta ~ dbeta(omega[m] * (kappa - 2) + 1, (1 - omega[m]) * (kappa - 2) + 1)
  omega[1] <- .25
  omega[2] <- .75
  kappa <- 12
  m ~ dcat(mPriorProb[])
  mPriorProb[1] <- .5
  mPriorProb[2] <- .5
}""",
    {"y": [1, 1, 0, 1, 0, 1, 1, 0, 1]},
    ["m", "theta"],
)
add(
    "Bayesian Cognitive Modeling: exam scores, each with a skill of its own",
    """model {
  for (i in 1:N) {
    z[i] ~ dbern(0.5)
    phi[i] ~ dnorm(mu, lambda)T(0, 1)
    theta[i] <- equals(z[i], 0) * psi + equals(z[i], 1) * phi[i]
    k[i] ~ dbin(theta[i], n)
  }
  psi <- 0.5
  mu ~ dunif(0.5, 1)
  sigma ~ dunif(0.05, 0.3)
  lambda <- 1 / pow(sigma, 2)
}""",
    {"n": [40], "k": [20, 18, 22, 19, 25, 33, 30, 36, 32, 29, 35, 34]},
    ["mu", "z[5]", "sigma"],
)
add(
    "Bayesian Cognitive Modeling: a change in a mean",
    """model {
  for (i in 1:N) {
    z[i] <- step(t[i] - tau) + 1
    c[i] ~ dnorm(mu[z[i]], lambda)
  }
  mu[1] ~ dnorm(0, .001)
  mu[2] ~ dnorm(0, .001)
  lambda ~ dgamma(.001, .001)
  tau ~ dcat(p[])
  for (k in 1:12) { p[k] <- step(k - 2) }
}""",
    {"t": list(range(1, 13)), "c": column(12, lambda row: normal(38 if row < 6 else 31, 2.5))},
    {"tau": "tau", "mu1": "mu[1]"},
    starts={"tau": 6, "mu": [35, 35], "lambda": 0.1},
)
add(
    "Bayesian Cognitive Modeling: surveys sent and returned",
    "k ~ binomial(n, theta); n ~ discrete_uniform(1, 120); theta ~ beta(1, 1)",
    {"k": [15, 19, 23, 24, 28]},
    ["n", "theta"],
    "model { for (i in 1:N) { k[i] ~ dbin(theta, n) }; n ~ dcat(rep(1, 120)); theta ~ dbeta(1, 1) }",
    starts={"n": 60},
)
lives = column(30, lambda _: random.weibullvariate(3, 1.5))
watched = column(30, lambda _: random.uniform(1, 6))
alive = [int(life > end) for life, end in zip(lives, watched)]
add(
    "Think Bayes: light bulbs, some still burning",
    "t ~ censored(weibull(k, lam), burning); k ~ uniform(0.1, 5); lam ~ uniform(0.1, 10)",
    {"t": list(map(min, lives, watched)), "burning": alive},
    ["k", "lam"],
    """model { for (i in 1:N) { life[i] ~ dweib(k, lam^-k); burning[i] ~ dinterval(life[i], limit[i]) }
    k ~ dunif(0.1, 5); lam ~ dunif(0.1, 10) }""",
    data={"life": [None if is_alive else life for life, is_alive in zip(lives, alive)], "limit": watched},
    starts={"life": [end + 1 if is_alive else None for end, is_alive in zip(watched, alive)]},
)
add(
    "Think Bayes: counts whose number of trials is a Poisson",
    "seen ~ binomial(emitted, f); emitted ~ poisson(r); r ~ gamma(6, 0.1); f ~ beta(20, 60)",
    {"seen": [15]},
    ["r", "emitted"],
    "model { seen ~ dbin(f, emitted); emitted ~ dpois(r); r ~ dgamma(6, 0.1); f ~ dbeta(20, 60) }",
    starts={"emitted": 60},
)
occupied = [random.random() < 0.6 for _ in range(20)]
add(
    "Occupancy, with three visits to each site",
    """model {
  for (j in 1:sites) { z[j] ~ dbern(psi) }
  for (i in 1:N) { y[i] ~ dbern(z[site[i]] * p) }
  psi ~ dunif(0, 1); p ~ dunif(0, 1)
}""",
    {"site": column(60, lambda row: row // 3 + 1), "y": column(60, lambda row: trials(1, 0.45 * occupied[row // 3]))},
    ["psi", "p"],
    data={"sites": 20},
    starts={"z": [1] * 20},
)
add(
    "Two normals, with four unknowns beside the labels",
    "y ~ normal(m + gap * z[row], s); z[row] ~ bernoulli(w); w ~ beta(2, 2); m ~ normal(0, 3); gap ~ truncated(normal(4, 2), 1, inf); s ~ half_normal(2)",
    {"y": column(60, lambda _: normal(4 * (random.random() < 0.35), 0.9))},
    ["w", "gap", "s"],
    """model { for (i in 1:N) { z[i] ~ dbern(w); y[i] ~ dnorm(m + gap * z[i], 1 / s^2) }
    w ~ dbeta(2, 2); m ~ dnorm(0, 1 / 9); gap ~ dnorm(4, 0.25)T(1, ); s ~ dnorm(0, 0.25)T(0, ) }""",
)
income = column(70, lambda _: normal(0, 1))
add(
    "Unordered categories, with a Laplace prior",
    "y ~ categorical_logit(0, a + b * x, c - b * x); a ~ normal(0, 2); c ~ normal(0, 2); b ~ double_exponential(0, 1)",
    {"x": income, "y": column(70, lambda row: random.choices([1, 2, 3], [1, math.exp(income[row]), math.exp(-income[row])])[0])},
    ["a", "b"],
    """model { for (i in 1:N) { y[i] ~ dcat(c(1, exp(a + b * x[i]), exp(d - b * x[i]))) }
    a ~ dnorm(0, 0.25); d ~ dnorm(0, 0.25); b ~ ddexp(0, 1) }""",
)
add(
    "Counts that are never 0",
    "model { for (i in 1:N) { y[i] ~ dpois(rate)T(1, ) }; rate ~ dgamma(1, 0.2) }",
    {"y": [1, 1, 2, 1, 3, 1, 2, 4, 1, 2]},
    ["rate"],
)

lines = ",\n".join(json.dumps(model, ensure_ascii=False) for model in MODELS)
Path(__file__).with_name("books-jags.json").write_text(f"[\n{lines}\n]\n")
