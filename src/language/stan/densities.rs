//! The log density of one value as Stan code in which every number is a real, for what Stan's `~` cannot say.

use super::Writer;
use crate::language::Distribution;

/// Stan's own `lmultiply` has no derivative where b is 0, as it is for a site that is not occupied.
const TIMES_LOG: &str = "\
real times_log(real a, real b) {
  if (a == 0) return 0;
  if (b == 0) return negative_infinity();
  return a * log(b);
}";

/// `{…}` are blanks. Stan's distribution functions of counts take only integers.
const MASS_OF_COUNTS: &str = "\
real {name}(real from, real to, {declarations}) {
  // A range with no end is all that lies outside the counts below it.
  real count = is_inf(to) ? 0 : fmax(ceil(from), 0);
  real last = is_inf(to) ? ceil(from) - 1 : to;
  real total = 0;
  while (count <= last) {
    total += exp({density});
    count += 1;
  }
  return is_inf(to) ? log1m(total) : log(total);
}";

impl Distribution {
    /// Whether Stan has it under the same name, or nearly, for whole columns.
    pub(super) fn is_in_stan(self) -> bool {
        match self {
            Self::Listed(listed) => listed.has_stan_tails,
            _ => self.inner().is_none() && self != Self::DiscreteUniform,
        }
    }
}

impl Writer<'_> {
    /// ln of the probability from `low` to `high`. `None` is no end.
    pub(super) fn ln_mass(
        &mut self,
        distribution: Distribution,
        arguments: &[String],
        [low, high]: [Option<&str>; 2],
    ) -> String {
        let name = distribution.name();
        let listed = arguments.join(", ");
        if distribution.is_whole() {
            let blanks: Vec<String> = (1..=arguments.len()).map(|number| format!("argument{number}")).collect();
            let declarations: Vec<String> = blanks.iter().map(|blank| format!("real {blank}")).collect();
            let function = MASS_OF_COUNTS
                .replace("{name}", &format!("{name}_log_mass"))
                .replace("{declarations}", &declarations.join(", "))
                .replace("{density}", &self.ln_density(distribution, "count", &blanks));
            self.blocks.define(function);
            return format!(
                "{name}_log_mass({}, {}, {listed})",
                low.unwrap_or("0"),
                high.unwrap_or("positive_infinity()")
            );
        }
        if let Some(whole) = name.strip_prefix("half_").and_then(Distribution::named) {
            let low = format!("fmax({}, 0)", low.unwrap_or("0"));
            return format!("(log(2) + {})", self.ln_mass(*whole, &["0".into(), listed], [Some(&low), high]));
        }
        let tail = |kind: &str, end: &str| format!("{name}_{kind}({end} | {listed})");
        match (low, high) {
            (Some(low), Some(high)) => format!("log_diff_exp({}, {})", tail("lcdf", high), tail("lcdf", low)),
            (Some(low), None) => tail("lccdf", low),
            (None, Some(high)) => tail("lcdf", high),
            (None, None) => "0".into(),
        }
    }

    /// `y` and the `arguments` are fit to stand anywhere in a formula, and so is the result.
    pub(super) fn ln_density(&mut self, distribution: Distribution, y: &str, arguments: &[String]) -> String {
        let between = |low: &str, high: &str, inside: &str| {
            format!("({low} <= {y} && {y} <= {high} ? {inside} : negative_infinity())")
        };
        if matches!(distribution, Distribution::Poisson | Distribution::Bernoulli | Distribution::Binomial) {
            self.blocks.define(TIMES_LOG.into());
        }
        match (distribution, arguments) {
            (Distribution::Flat, _) => "0".into(),
            (Distribution::Poisson, [rate]) => format!("(times_log({y}, {rate}) - {rate} - lgamma({y} + 1))"),
            (Distribution::Bernoulli, [p]) => format!("(times_log({y}, {p}) + times_log(1 - {y}, 1 - {p}))"),
            (Distribution::Binomial, [n, p]) => {
                between("0", n, &format!("lchoose({n}, {y}) + times_log({y}, {p}) + times_log({n} - {y}, 1 - {p})"))
            }
            (Distribution::NegativeBinomial, [mean, size]) => format!(
                "(-lbeta({size}, {y} + 1) - log({y} + {size}) - {y} * log1p({size} / {mean}) - {size} * log1p({mean} / {size}))"
            ),
            (Distribution::DiscreteUniform, [low, high]) => between(low, high, &format!("-log({high} - {low} + 1)")),
            (Distribution::Listed(listed), _) => (listed.stan_density)(y, arguments),
            (Distribution::Truncated(&inner), [own @ .., low, high]) => {
                let ends = [low, high].map(|end| Some(end.as_str()).filter(|end| !end.ends_with("_infinity()")));
                let inside = format!("{} - {}", self.ln_density(inner, y, own), self.ln_mass(inner, own, ends));
                between(low, high, &inside)
            }
            (Distribution::Censored(&inner), [own @ .., is_censored]) => {
                let from = if inner.is_whole() { format!("({y} + 1)") } else { y.to_owned() };
                format!(
                    "({is_censored} == 1 ? {} : {})",
                    self.ln_mass(inner, own, [Some(&from), None]),
                    self.ln_density(inner, y, own)
                )
            }
            _ => format!("{}_lpdf({y} | {})", distribution.name(), arguments.join(", ")),
        }
    }
}
