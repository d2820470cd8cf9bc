//! Random draws in Stan, for the quantities that no data depend on.
//!
//! Stan's own draws of counts are integers of 32 bits, and need a number of trials that is declared whole. These are reals.

use super::Writer;
use super::formula::{Code, number};
use crate::language::Distribution;
use crate::math::Interval;

const POISSON: &str = "\
real poisson_count_rng(real rate) {
  if (rate > 1e9) return round(normal_rng(rate, sqrt(rate)));
  if (rate == 0) return 0;
  return poisson_rng(rate);
}";

/// The median of n uniform numbers has a beta distribution, and settles half of the trials (Devroye 1986, X.4.3).
const BINOMIAL: &str = "\
real binomial_count_rng(real trials, real chance) {
  real n = round(trials);
  real p = chance;
  real count = 0;
  while (n > 0) {
    real rank = floor(n / 2) + 1;
    real middle = beta_rng(rank, n + 1 - rank);
    if (middle < p) {
      count += rank;
      n -= rank;
      p = (p - middle) / (1 - middle);
    } else {
      n = rank - 1;
      p /= middle;
    }
  }
  return count;
}";

const URN: &str = "\
real urn_count_rng(real draws, real successes, real failures) {
  real count = 0;
  real drawn = 0;
  while (drawn < draws) {
    count += bernoulli_rng((successes - count) / (successes + failures - drawn));
    drawn += 1;
  }
  return count;
}";

/// `{…}` are blanks. It draws until a value is in the range.
const CUT: &str = "\
real {name}(real from, real to, {declarations}) {
  real x = {draw};
  int attempts = 1;
  while ((x < from || x > to) && attempts < {most_attempts}) {
    x = {draw};
    attempts += 1;
  }
  if (x < from || x > to) {
    {last_resort}
  }
  return x;
}";

/// Each point's weight is its density times the gap that it stands for. Gumbel's trick picks one in proportion.
const FAR_IN_A_TAIL: &str = "\
// The range is far out in a tail, so choose among points near its end by their density.
    real end = x < from ? from : to;
    real inwards = x < from ? 1 : -1;
    real best = negative_infinity();
    for (place in -400:400) {
      real log_gap = (place + uniform_rng(0, 1)) / 10;
      real candidate = end + inwards * exp(log_gap);
      if (from <= candidate && candidate <= to) {
        real score = {density} + log_gap - log(exponential_rng(1));
        if (score > best) {
          best = score;
          x = candidate;
        }
      }
    }";

impl Writer<'_> {
    /// One draw from the part of `distribution` in `range`, with its arguments as they are in `row`.
    pub(super) fn draw(
        &mut self,
        distribution: Distribution,
        range: Interval,
        arguments: &[Code],
        row: &str,
    ) -> String {
        let arguments: Vec<String> = arguments.iter().map(|argument| argument.in_row(row)).collect();
        let ends = [range.low, range.high].map(number);
        match (distribution, &arguments[..]) {
            (Distribution::Truncated(&inner), [own @ .., low, high]) => {
                self.cut_draw(inner, own, [format!("fmax({low}, {})", ends[0]), format!("fmin({high}, {})", ends[1])])
            }
            // A new value is not censored.
            (Distribution::Censored(&inner), [own @ .., _]) => self.uncut_draw(inner, own),
            _ if range == distribution.support() || distribution.is_of_categories() => {
                self.uncut_draw(distribution, &arguments)
            }
            _ => self.cut_draw(distribution, &arguments, ends),
        }
    }

    fn cut_draw(&mut self, distribution: Distribution, arguments: &[String], [from, to]: [String; 2]) -> String {
        let name = format!("{}_between_rng", distribution.name());
        let blanks: Vec<String> = distribution.arguments().iter().map(|&(argument, _)| argument.to_owned()).collect();
        let declarations: Vec<String> = blanks.iter().map(|blank| format!("real {blank}")).collect();
        let (most_attempts, last_resort) =
            if distribution.is_whole() { ("1000000", "x = not_a_number();") } else { ("200", FAR_IN_A_TAIL) };
        let function = CUT
            .replace("{most_attempts}", most_attempts)
            .replace("{last_resort}", last_resort)
            .replace("{name}", &name)
            .replace("{declarations}", &declarations.join(", "))
            .replace("{draw}", &self.uncut_draw(distribution, &blanks))
            .replace("{density}", &self.ln_density(distribution, "candidate", &blanks));
        self.blocks.define(function);
        format!("{name}({from}, {to}, {})", arguments.join(", "))
    }

    fn uncut_draw(&mut self, distribution: Distribution, arguments: &[String]) -> String {
        match (distribution, arguments) {
            (Distribution::Poisson, [rate]) => {
                self.blocks.define(POISSON.into());
                format!("poisson_count_rng({rate})")
            }
            (Distribution::NegativeBinomial, [mean, size]) => {
                self.uncut_draw(Distribution::Poisson, &[format!("{mean} * gamma_rng({size}, {size})")])
            }
            (Distribution::Binomial, [trials, chance]) => {
                self.blocks.define(BINOMIAL.into());
                format!("binomial_count_rng({trials}, {chance})")
            }
            (Distribution::DiscreteUniform, [low, high]) => format!("floor(uniform_rng({low}, {high} + 1))"),
            (Distribution::Listed(listed), _) => {
                let draw = (listed.stan_draw)(arguments);
                for (name, function) in [("binomial_count_rng", BINOMIAL), ("urn_count_rng", URN)] {
                    if draw.starts_with(name) {
                        self.blocks.define(function.into());
                    }
                }
                draw
            }
            _ => format!("{}_rng({})", distribution.name(), arguments.join(", ")),
        }
    }
}
