//! Events at a steady rate λ over some exposure. The gamma family is conjugate.

use super::*;
use crate::dist::{Dist, Tail, closed};
use crate::key::Settings;
use crate::key::{Edit, Key, Kind};
use crate::math::special::{ln_negative_binomial, ln_poisson};
use crate::math::sum;
use crate::model::solver::one_parameter::*;
use crate::prior::{FLAT, GAMMA};
use crate::text::num;
use crate::text::rule::Rule;
use crate::text::values::Observation;
use crate::text::write::{brief, round_significant, round_to};

static COUNT: Key = Key::new("count", "Events", Kind::Number(Rule::COUNT), "11");
static EXPOSURE: Key = Key::new("exposure", "Exposure", Kind::Number(Rule::AMOUNT), "4");
static PRIOR: Key = Key::new("prior", "Prior", Kind::Prior, "gamma(10,2)");

pub static DEFINITION: ModelDefinition = ModelDefinition {
    name: "poisson",
    label: "Rate of events",
    priors: &[PriorSlot { key: &PRIOR, range: Interval::POSITIVE, usual: &GAMMA }],
    summaries: &[&COUNT, &EXPOSURE],
    fitted: &[&PRIOR],
    values: Some(Values {
        key: &Key::new(
            "data",
            "Counts, one for each unit of exposure",
            Kind::Observations(Observation::Number(Rule::COUNT)),
            "",
        ),
        summarise: |values| vec![sum(values), values.len() as f64],
    }),
    nouns: &[
        NounSlot::new(
            &Key::new("observation", "Exposure is counted in", Kind::Text, ""),
            "unit of exposure, units of exposure",
            Some(&EXPOSURE),
        ),
        NounSlot::new(&Key::new("event", "An event is called", Kind::Text, ""), "event", Some(&COUNT)),
    ],
    future: &[&Key::new("future", "Future exposure", Kind::Number(Rule::SCALE), "1")],
    columns: &[
        Column::value("Events", &["count", "counts", "events", "cases"], Rule::COUNT),
        Column::optional(
            Part::Size,
            "Exposure",
            &["exposure", "person years", "patient years", "person time", "population"],
            Rule::AMOUNT,
        ),
        Column::FREQUENCY,
    ],
    gather: |rows| {
        vec![COUNT.set(total(rows, Part::Value, &|_| true)), EXPOSURE.set(total(rows, Part::Size, &|_| true))]
    },
    build: |settings| {
        let count = settings.number(&COUNT);
        let exposure = settings.number(&EXPOSURE);
        if count > 0.0 || exposure > 0.0 {
            Rule::SCALE.check("With any events, the exposure", exposure).map_err(|message| EXPOSURE.error(message))?;
        }
        Univariate::of(Poisson { count, exposure })
    },
    ..ModelDefinition::BARE
};

struct Poisson {
    count: f64,
    exposure: f64,
}

/// As (shape, rate). A flat prior is the improper Gamma(1, 0).
pub(super) fn as_gamma(prior: &Prior) -> Option<[f64; 2]> {
    prior.as_gamma().or(prior.of(&FLAT).map(|[]| [1.0, 0.0]))
}

/// All but flat up to the rate that was seen: its mean is about thirty times that.
pub(super) fn weak_gamma(events: f64, time: f64) -> Prior {
    Prior::named(&GAMMA, &[1.0, Rule::SCALE.allowed.clamp(round_significant(time / events / 30.0, 1))])
}

/// Both rate models add their events to the shape, and their time to the rate.
pub(super) fn gamma_formulas(prior: &Prior, events: f64, time: f64) -> Vec<String> {
    let Some([shape, rate]) = as_gamma(prior) else { return Vec::new() };
    vec![sum_formula("α", shape, events), sum_formula("β", rate, time)]
}

impl Described for Poisson {
    fn size_in_words(&self, exposure: f64, words: &Words) -> String {
        match words.observation.is_given {
            true => words.observation.count(round_significant(exposure, 7)),
            false => format!("an exposure of {}", brief(exposure, 7)),
        }
    }

    fn data_in_words(&self, words: &Words) -> String {
        format!("{} in {}", words.event.count(round_to(self.count, 0.01)), self.size_in_words(self.exposure, words))
    }

    fn outcome_in_words(&self, exposure: f64, words: &Words) -> String {
        let new = match words.observation.is_given {
            true => words.observation.count_new(exposure),
            false => format!("a new exposure of {}", brief(exposure, 6)),
        };
        format!("number of {} in {new}", words.event.many)
    }

    fn observation_in_words(&self, count: f64, words: &Words) -> String {
        words.event.count(count)
    }

    fn name_in_words(&self, _: usize, words: &Words) -> Option<String> {
        (words.event.is_given || words.observation.is_given)
            .then(|| format!("{} per {}", words.event.many, words.observation.one))
    }

    fn board(&self, words: &Words) -> Vec<String> {
        let exposure = if words.observation.is_given { &words.observation.many } else { "exposure" };
        vec![format!("{} ∼ Poisson({} × {exposure})", words.event.many, words.symbol_or("λ"))]
    }

    fn formulas(&self) -> [String; 2] {
        let [count, exposure] = [self.count, self.exposure].map(num);
        [
            format!("y | λ ∼ Poisson({exposure} λ) \\text{{, with }} y = {count}"),
            format!("λ^{{{count}}} exp(−{exposure} λ)"),
        ]
    }

    fn statements(&self, settings: &Settings) -> Option<Statements> {
        Some(match values_as_y(&DEFINITION, settings) {
            Some(y) => Statements::new("y ~ poisson(lambda)", vec![y], &["lambda"]),
            None => {
                let columns =
                    vec![single("y", settings.number(&COUNT)), single("exposure", settings.number(&EXPOSURE))];
                Statements::new("y ~ poisson(lambda * exposure)", columns, &["lambda"])
            }
        })
    }

    fn code(&self) -> String {
        format!("{} * log(x) - {} * x", literal(self.count), literal(self.exposure))
    }
}

impl OneParameter for Poisson {
    fn parameter(&self) -> Quantity {
        Quantity::new("lambda", "λ", "events per unit of exposure", Interval::POSITIVE)
    }

    fn data(&self) -> SufficientStats {
        SufficientStats::new(self.exposure, self.count)
    }

    fn with_data(&self, data: SufficientStats) -> Rc<dyn OneParameter> {
        Rc::new(Self { count: data.total, exposure: data.size })
    }

    fn edits(&self) -> Vec<Edit> {
        vec![COUNT.set(self.count), EXPOSURE.set(self.exposure)]
    }

    fn ln_likelihood(&self, rate: f64) -> f64 {
        ln_poisson(self.count, rate * self.exposure)
    }

    fn scaled_likelihood(&self) -> Option<DistRef> {
        (self.exposure > 0.0).then(|| closed::gamma(self.count + 1.0, self.exposure))
    }

    fn estimate(&self) -> Option<Estimate> {
        (self.exposure > 0.0)
            .then(|| Estimate { value: self.count / self.exposure, standard_error: self.count.sqrt() / self.exposure })
    }

    fn confidence(&self, level: f64) -> Vec<Confidence> {
        let Some(estimate) = self.estimate() else { return Vec::new() };
        // Garwood's interval holds every λ under which the count is in neither tail.
        let end = |shape: f64, tail| {
            if shape > 0.0 { closed::gamma(shape, self.exposure).quantile(tail, (1.0 - level) / 2.0) } else { 0.0 }
        };
        vec![
            ("wald", estimate.wald(level)),
            ("exact", Interval::new(end(self.count, Tail::Lower), end(self.count + 1.0, Tail::Upper))),
        ]
    }

    fn sampling(&self, rate: f64, exposure: f64) -> DistRef {
        closed::poisson(rate * exposure)
    }

    fn outcome_mean(&self, marginal: &dyn Dist, exposure: f64) -> Option<f64> {
        Some(exposure * marginal.mean()?)
    }

    fn variance_split(&self, marginal: &dyn Dist, exposure: f64) -> Option<VarianceSplit> {
        Some(VarianceSplit {
            sampling: exposure * marginal.mean()?,
            parameter: exposure * exposure * marginal.variance()?,
        })
    }

    fn conjugate(&self, prior: &Prior) -> Option<Conjugate> {
        let [shape, rate] =
            as_gamma(prior).filter(|[shape, rate]| shape + self.count > 0.0 && rate + self.exposure > 0.0)?;
        Some(Conjugate {
            posterior: Prior::named(&GAMMA, &[shape + self.count, rate + self.exposure]),
            ln_evidence: (shape > 0.0 && rate > 0.0)
                .then(|| ln_negative_binomial(self.count, self.exposure, shape, rate)),
            weights: Weights::of(rate, self.exposure),
        })
    }

    fn conjugate_prior(&self, centre: f64, is_mode: bool, prior_sample_size: f64) -> Prior {
        Prior::named(&GAMMA, &[centre * prior_sample_size + f64::from(is_mode), prior_sample_size])
    }

    fn conjugate_predictive(&self, marginal: &Prior, exposure: f64) -> Option<DistRef> {
        marginal.of(&GAMMA).map(|[shape, rate]| closed::negative_binomial(exposure, shape, rate))
    }

    fn suited_to_data(&self, _: &dyn Fn(&Key) -> bool, _: Option<&[f64]>) -> Vec<Edit> {
        vec![PRIOR.set(weak_gamma(self.count + 1.0, self.exposure))]
    }

    fn conjugate_formulas(&self, prior: &Prior) -> Vec<String> {
        gamma_formulas(prior, self.count, self.exposure)
    }
}
