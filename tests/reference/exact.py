"""Distributions in high precision, sharing no code or library with the product."""

from mpmath import mp, mpf


def solve(f, low, high):
    """The root of an increasing f, to 1e-25 of the bracket."""
    low, high = mpf(low), mpf(high)
    for _ in range(14):
        middle = (low + high) / 2
        low, high = (middle, high) if f(middle) < 0 else (low, middle)
    f_low, f_high = f(low), f(high)
    for step in range(200):
        if f_low >= 0 or f_high <= 0 or high - low < mpf(10) ** -25:
            break
        secant = low + (high - low) * f_low / (f_low - f_high)
        x = secant if step % 2 == 0 and low < secant < high else (low + high) / 2
        value = f(x)
        if abs(value) < mpf(10) ** -28:
            return x
        low, f_low, high, f_high = (x, value, high, f_high) if value < 0 else (low, f_low, x, value)
    return low if abs(f_low) < abs(f_high) else high


class Continuous:
    def equal_tailed(self, level):
        tail = (1 - mpf(level)) / 2
        return [self.quantile(tail), self.quantile(1 - tail)]

    def probability(self, low, high):
        low, high = mpf(low), mpf(high)
        if low > self.mean:
            return self.upper(low) - self.upper(high)
        return self.lower(high) - self.lower(low)


class Normal(Continuous):
    def __init__(self, mean, sd):
        self.mean, self.sd = mpf(mean), mpf(sd)

    def clamp(self, x):
        return x

    def ln_density(self, x):
        return -(((x - self.mean) / self.sd) ** 2) / 2 - mp.log(self.sd * mp.sqrt(2 * mp.pi))

    def lower(self, x):
        return mp.ncdf((x - self.mean) / self.sd)

    def upper(self, x):
        return mp.ncdf((self.mean - x) / self.sd)

    def quantile(self, p):
        return self.mean + self.sd * mp.sqrt(2) * mp.erfinv(2 * p - 1)

    def highest_density(self, level):
        return [self.equal_tailed(level)]


def ln_beta(a, b):
    return mp.loggamma(a) + mp.loggamma(b) - mp.loggamma(a + b)


class Beta(Continuous):
    """Works on t = logit(x), which resolves both edges."""

    def __init__(self, a, b):
        self.a, self.b = mpf(a), mpf(b)
        total = self.a + self.b
        self.mean = self.a / total
        self.sd = mp.sqrt(self.a * self.b / (total + 1)) / total
        self.ln_scale = ln_beta(self.a, self.b)
        self.centre = mp.log(self.a / self.b)
        self.width = mp.sqrt(mp.psi(1, self.a) + mp.psi(1, self.b))

    def clamp(self, x):
        return min(max(x, 0), 1)

    def ln_density(self, x):
        return self.ln_density_at(mp.log(x) - mp.log1p(-x))

    def ln_density_at(self, t):
        return -(self.a - 1) * mp.log1p(mp.exp(-t)) - (self.b - 1) * mp.log1p(mp.exp(t)) - self.ln_scale

    def small_tail(self, a, b, t):
        """I(x; a, b) for x below the centre."""

        def ln_integrand(u):
            return -a * mp.log1p(mp.exp(-u)) - b * mp.log1p(mp.exp(u)) - self.ln_scale

        x = 1 / (1 + mp.exp(-t))
        if min(a, b) > 2000:
            top = ln_integrand(t)
            step = min(self.width, 1 / max(a - (a + b) * x, mpf(10) ** -30))
            with mp.workdps(40):
                cuts = [t - step * k for k in (90, 30, 12, 4, 0)]
                return mp.exp(top) * mp.quad(lambda u: mp.exp(ln_integrand(u) - top), cuts, method="gauss-legendre", maxdegree=3)
        # The continued fraction of DLMF 8.17.22, by Lentz's method.
        value, c, d = mpf(1), mpf(1), mpf(0)
        for k in range(1, 200000):
            m = k // 2
            term = x * (-(a + m) * (a + b + m) if k % 2 else m * (b - m)) / ((a + k - 1) * (a + k))
            d, c = 1 / (1 + term * d), 1 + term / c
            value *= c * d
            if k % 2 and abs(c * d - 1) < mpf(10) ** -35:
                return mp.exp(ln_integrand(t)) / (a * value)
        raise ArithmeticError("no convergence")

    def tails_at(self, t):
        if mp.isinf(t):
            return (mpf(0), mpf(1)) if t < 0 else (mpf(1), mpf(0))
        if t < mp.log((self.a + 1) / (self.b + 1)):
            lower = self.small_tail(self.a, self.b, t)
            return lower, 1 - lower
        upper = self.small_tail(self.b, self.a, -t)
        return 1 - upper, upper

    def lower(self, x):
        return self.tails_at(mp.log(x) - mp.log1p(-x))[0]

    def upper(self, x):
        return self.tails_at(mp.log(x) - mp.log1p(-x))[1]

    def reach(self):
        return self.centre - 40 * self.width, self.centre + 40 * self.width

    def quantile(self, p):
        return 1 / (1 + mp.exp(-solve(lambda t: self.tails_at(t)[0] - p, *self.reach())))

    def highest_density(self, level):
        level = mpf(level)
        a, b = self.a, self.b
        if a == 1 and b == 1:
            return [self.equal_tailed(level)]
        if (a - 1) * (b - 1) <= 0:
            return [[0, self.quantile(level)]] if a < b else [[self.quantile(1 - level), 1]]
        # Both ends have the same density, on either side of the mode or of the bottom of a U.
        sign, turn = (1 if a > 1 else -1), mp.log((a - 1) / (b - 1))
        far = 40 * self.width / min(1, abs(a - 1), abs(b - 1))

        def partner(t):
            height = self.ln_density_at(t)
            return solve(lambda u: sign * (height - self.ln_density_at(u)), turn, turn + far)

        outside = 1 - level if a > 1 else level
        left = solve(lambda t: self.tails_at(t)[0] + self.tails_at(partner(t))[1] - outside, turn - far, turn)
        low, high = (1 / (1 + mp.exp(-t)) for t in (left, partner(left)))
        return [[low, high]] if a > 1 else [[0, low], [high, 1]]


class Gamma(Continuous):
    def __init__(self, shape, rate):
        self.shape, self.rate = mpf(shape), mpf(rate)
        self.mean, self.sd = self.shape / self.rate, mp.sqrt(self.shape) / self.rate

    def clamp(self, x):
        return max(x, 0)

    def ln_density(self, x):
        return self.shape * mp.log(self.rate * x) - self.rate * x - mp.log(x) - mp.loggamma(self.shape)

    def small_tail(self, x):
        """The tail on the far side of x from the mean."""
        y, is_low = self.rate * x, x < self.mean
        if self.shape < 2000:
            return mp.gammainc(self.shape, *((0, y) if is_low else (y, mp.inf)), regularized=True)
        step = min(self.sd, x / max(abs(self.shape - y), 1)) * (-1 if is_low else 1)
        cuts = sorted(max(x + step * k, x / 1000) for k in (0, 4, 12, 30, 90))
        top = self.ln_density(x)
        with mp.workdps(40):
            return mp.exp(top) * mp.quad(lambda u: mp.exp(self.ln_density(u) - top), cuts, method="gauss-legendre", maxdegree=3)

    def lower(self, x):
        return self.small_tail(x) if x < self.mean else 1 - self.small_tail(x)

    def upper(self, x):
        return 1 - self.small_tail(x) if x < self.mean else self.small_tail(x)


class BetaBinomial:
    def __init__(self, n, a, b):
        self.n, self.a, self.b = n, mpf(a), mpf(b)
        total = self.a + self.b
        self.mean = n * self.a / total
        self.sd = mp.sqrt(n * self.a * self.b * (total + n) / (total + 1)) / total
        self.table = None

    def ln_mass(self, k):
        choose = -mp.log(self.n + 1) - ln_beta(k + 1, self.n - k + 1)
        return choose + ln_beta(self.a + k, self.b + self.n - k) - ln_beta(self.a, self.b)

    def masses(self):
        self.table = self.table or [mp.exp(self.ln_mass(k)) for k in range(self.n + 1)]
        return self.table

    def probability(self, low, high):
        return mp.fsum(self.masses()[low : high + 1])

    def equal_tailed(self, level):
        tail, total, ends = (1 - mpf(str(level))) / 2, 0, []
        for k, mass in enumerate(self.masses()):
            total += mass
            while len(ends) < 2 and total >= (tail, 1 - tail)[len(ends)] - mpf(10) ** -40:
                ends.append(k)
        return ends
