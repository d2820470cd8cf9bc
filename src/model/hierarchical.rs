//! Groups whose true effects θ are drawn from Normal(μ, τ), each measured with a known standard error.

use super::*;
use crate::dist::{Kernel, Normal};
use crate::error::Result;
use crate::key::{Key, Kind, Settings};
use crate::math::adaptive::Hints;
use crate::math::mean;
use crate::prior::{CAUCHY, NORMAL};
use crate::text::rule::Rule;
use crate::text::write::{count_of, quoted};

const MOST_GROUPS: usize = 100;

static ESTIMATES: Key = Key::new("data", "estimate", Kind::List(Rule::PLACE, 2, MOST_GROUPS), "28,8,-3,7,-1,1,18,12");
static ERRORS: Key = Key::new("se", "se", Kind::List(Rule::SCALE, 2, MOST_GROUPS), "15,10,16,11,9,11,10,18");
static PARAMETER: Key = Key::new("parameter", "About", Kind::Text, "mu");

pub static DEFINITION: ModelDefinition = ModelDefinition {
    name: "hierarchical",
    label: "Many groups",
    priors: &[
        PriorSlot {
            key: &Key::new("prior", "μ, mean", Kind::Prior, "normal(0,5)"),
            range: Interval::REAL,
            usual: &NORMAL,
        },
        PriorSlot {
            key: &Key::new("prior2", "τ, spread", Kind::Prior, "cauchy(0,5)"),
            range: Interval::POSITIVE,
            usual: &CAUCHY,
        },
    ],
    parameter: Some(&PARAMETER),
    constants: &[],
    summaries: &[&ESTIMATES, &ERRORS],
    part_of_whole: None,
    values: None,
    future: &[&Key::new("future", "New groups", Kind::Number(Rule::whole(1.0, 1e10)), "1")],
    columns: &[
        Column::value(&["estimate"], Rule::PLACE),
        Column { required: true, ..Column::optional(Part::Other, "Standard error", &["se"], Rule::SCALE) },
    ],
    gather: |rows| {
        let column = |part: Part| rows.iter().map(|row| row[part as usize]).collect::<Vec<_>>();
        vec![ESTIMATES.set(column(Part::Value)), ERRORS.set(column(Part::Other)), PARAMETER.unset()]
    },
    build,
};

fn build(settings: &Settings) -> Result<Rc<dyn Model>> {
    let [estimates, errors] = settings.equally_long([&ESTIMATES, &ERRORS])?;
    let (model, name) = (Hierarchical { estimates, errors, focus: 0 }, settings.text_of(&PARAMETER));
    let focus = model.quantities().iter().position(|quantity| quantity.0.eq_ignore_ascii_case(&name));
    let unknown = || {
        PARAMETER.error(format!(
            "{} is not mu, tau, or one of theta1 to theta{}.",
            quoted(&name),
            model.estimates.len()
        ))
    };
    Ok(Rc::new(Hierarchical { focus: focus.ok_or_else(unknown)?, ..model }))
}

struct Hierarchical {
    estimates: Rc<[f64]>,
    errors: Rc<[f64]>,
    focus: usize,
}

fn quantity(index: usize) -> (String, Parameter) {
    match index {
        0 => ("mu".into(), Parameter::new("μ", "mean effect", Interval::REAL)),
        1 => ("tau".into(), Parameter::new("τ", "sd between groups", Interval::POSITIVE)),
        _ => {
            let number = (index - 1).to_string();
            let symbol = number
                .bytes()
                .filter_map(|digit| char::from_u32(0x2050 + u32::from(digit)))
                .fold("θ".to_owned(), |text, low| format!("{text}{low}"));
            (
                format!("theta{number}"),
                Parameter { symbol: symbol.into(), name: "one group’s effect", range: Interval::REAL },
            )
        }
    }
}

impl Model for Hierarchical {
    fn parameter(&self) -> Parameter {
        quantity(self.focus).1
    }

    fn has_data(&self) -> bool {
        true
    }

    fn data_in_words(&self) -> String {
        format!("estimates from {}", count_of(self.estimates.len() as f64, "group", "groups"))
    }

    fn outcome_in_words(&self, size: f64) -> String {
        if size == 1.0 {
            "true effect in a new group".into()
        } else {
            format!("mean effect in {}", count_of(size, "", "new groups"))
        }
    }

    fn formulas(&self) -> [String; 2] {
        [
            "y_j ∼ Normal(effect_j, se_j) \\text{, with } effect_j ∼ Normal(θ_1, θ_2)".into(),
            "∏_j Normal(y_j | θ_1, \\sqrt{se_j^2 + θ_2^2})".into(),
        ]
    }

    /// With the groups' own effects integrated out.
    fn code(&self) -> String {
        let term = |(&estimate, &error): (&f64, &f64)| {
            let (estimate, variance) = (literal(estimate), format!("({}**2 + y**2)", literal(error)));
            format!("log{variance} + (x - {estimate})**2 / {variance}")
        };
        format!(
            "-0.5 * ({})",
            self.estimates.iter().zip(self.errors.iter()).map(term).collect::<Vec<_>>().join(" +\n  ")
        )
    }

    fn unknowns(self: Rc<Self>) -> Unknowns {
        Unknowns::Many(self)
    }
}

impl Sampled for Hierarchical {
    fn quantities(&self) -> Vec<(String, Parameter)> {
        (0..self.estimates.len() + 2).map(quantity).collect()
    }

    fn focus(&self) -> usize {
        self.focus
    }

    fn focus_code(&self) -> String {
        let Some(group) = self.focus.checked_sub(2) else { return ["x", "y"][self.focus].into() };
        let [estimate, error] = [self.estimates[group], self.errors[group]].map(literal);
        format!(
            "(x * {error}**2 + {estimate} * y**2 + rnorm(x) * y * {error} * sqrt({error}**2 + y**2)) / ({error}**2 + y**2)"
        )
    }

    fn has_forms(&self) -> bool {
        true
    }

    fn target(self: Rc<Self>, priors: [Kernel; 2], centred: bool) -> Rc<dyn Target> {
        Rc::new(Posterior { width: self.guess()[0].1, model: self, priors, centred })
    }

    fn guess(&self) -> [(f64, f64); 2] {
        let width = (Interval::spanning(self.estimates.iter().copied()).width() / 4.0).max(mean(&self.errors) / 2.0);
        [(mean(&self.estimates), width), (width, width / 2.0)]
    }

    fn complete(&self, mean: f64, sd: f64, random: &mut Random) -> Vec<f64> {
        [mean, sd].into_iter().chain(self.estimates.iter().map(|_| mean + sd * random.normal())).collect()
    }

    /// Each group takes a power of τ from the tail, and an improper prior on the other gives one back.
    fn envelope(&self, index: usize, other_is_proper: bool) -> Kernel {
        let ((centre, width), groups) = (self.guess()[0], self.estimates.len() as f64);
        let power = groups + if other_is_proper { f64::from(index == 0) } else { -1.0 };
        let centre = if index == 0 { centre } else { 0.0 };
        Kernel {
            ln_f: Rc::new(move |x| -power * (x - centre).hypot(width).ln()),
            support: Interval::REAL,
            hints: Hints::hump(centre, width),
        }
    }

    fn moments_of_rest(&self, _: &Kernel) -> usize {
        2
    }

    fn sampling(&self, quantities: &[f64], size: f64) -> DistRef {
        Rc::new(Normal { mean: quantities[0], sd: quantities[1].max(1e-100) / size.sqrt() })
    }

    fn observed(&self) -> Observed {
        let points =
            (0..self.estimates.len()).map(|group| (group as f64 + 1.0, self.estimates[group], self.errors[group]));
        Observed { axes: ["Group", "Effect"], points: points.collect(), is_curve: false }
    }

    fn expected(&self, quantities: &[f64], group: f64) -> f64 {
        quantities[group as usize + 1]
    }
}

/// The coordinates are μ, τ, and then each θ if `centred`, or else each (θ − μ) / τ.
struct Posterior {
    model: Rc<Hierarchical>,
    priors: [Kernel; 2],
    centred: bool,
    width: f64,
}

impl Posterior {
    /// A group's effect, and how many τ it lies from μ.
    fn effect(&self, at: &[f64], group: usize) -> (f64, f64) {
        let own = at[group + 2];
        if self.centred { (own, (own - at[0]) / at[1]) } else { (at[0] + at[1] * own, own) }
    }
}

impl Target for Posterior {
    fn ranges(&self) -> Vec<Interval> {
        [vec![self.priors[0].support, self.priors[1].support], vec![Interval::REAL; self.model.estimates.len()]]
            .concat()
    }

    fn ln_density(&self, at: &[f64]) -> f64 {
        let (estimates, errors, mut squares) = (&*self.model.estimates, &*self.model.errors, 0.0);
        for group in 0..estimates.len() {
            let (effect, z) = self.effect(at, group);
            let miss = (estimates[group] - effect) / errors[group];
            squares += z * z + miss * miss;
        }
        let ln_scale = if self.centred { estimates.len() as f64 * at[1].ln() } else { 0.0 };
        (self.priors[0].ln_f)(at[0]) + (self.priors[1].ln_f)(at[1]) - squares / 2.0 - ln_scale
    }

    fn gradient(&self, at: &[f64], gradient: &mut [f64]) -> bool {
        (0..2).for_each(|index| gradient[index] = prior_slope(&self.priors[index], at[index], self.width));
        for group in 0..self.model.estimates.len() {
            let ((effect, z), sd) = (self.effect(at, group), at[1]);
            let pull = (self.model.estimates[group] - effect) / (self.model.errors[group] * self.model.errors[group]);
            let (on_mean, on_sd, on_own) = if self.centred {
                (z / sd, (z * z - 1.0) / sd, pull - z / sd)
            } else {
                (pull, pull * z, pull * sd - z)
            };
            gradient[0] += on_mean;
            gradient[1] += on_sd;
            gradient[group + 2] = on_own;
        }
        true
    }

    fn conditional(&self, index: usize, at: &[f64]) -> Option<DistRef> {
        let (estimate, error) = (self.model.estimates[index.checked_sub(2)?], self.model.errors[index - 2]);
        let both = at[1].hypot(error);
        let (mean, sd) = ((estimate - at[0]) * at[1] / (both * both), error / both);
        Some(Rc::new(if self.centred {
            Normal { mean: at[0] + at[1] * mean, sd: at[1] * sd }
        } else {
            Normal { mean, sd }
        }))
    }

    fn report(&self, at: &[f64], quantities: &mut Vec<f64>) {
        quantities.extend_from_slice(&at[..2]);
        (0..at.len() - 2).for_each(|group| quantities.push(self.effect(at, group).0));
    }

    fn locate(&self, quantities: &[f64]) -> Vec<f64> {
        let own = |index: usize| {
            if index < 2 || self.centred {
                quantities[index]
            } else {
                (quantities[index] - quantities[0]) / quantities[1]
            }
        };
        (0..quantities.len()).map(own).collect()
    }
}
