//! The built-in models as texts, for "Edit as text".

use super::*;
use crate::key::{Column, Frame, Settings, identifier};
use crate::language::Law;
use crate::text::write::exact;

/// The statements about the data, their columns, and the name that each quantity has in them.
fn likelihood(
    definition: &ModelDefinition,
    settings: &Settings,
    model: &dyn Model,
) -> Option<(String, Vec<Column>, Vec<String>)> {
    let key = |name: &str| definition.constants.iter().chain(definition.summaries).find(|key| key.name == name);
    let list = |name: &str| {
        key(name).map_or(Vec::new(), |key| settings.numbers(key).map_or(vec![settings.number(key)], |it| it.to_vec()))
    };
    let column = |name: &str, from: &str| Column::of_numbers(name, list(from));
    let values = definition
        .values_key()
        .and_then(|key| settings.numbers(key))
        .map(|it| vec![Column::of_numbers("y", it.to_vec())]);
    let (text, columns, names) = match (definition.name, values) {
        ("binomial", Some(y)) => ("y ~ bernoulli(theta)".into(), y, "theta"),
        ("binomial", None) => ("y ~ binomial(n, theta)".into(), vec![column("y", "successes"), column("n", "trials")], "theta"),
        ("normal", Some(y)) => (format!("y ~ normal(mu, {})", exact(list("sigma")[0])), y, "mu"),
        ("normal", None) => (format!("average ~ normal(mu, {} / sqrt(n))", exact(list("sigma")[0])), vec![column("average", "mean"), column("n", "n")], "mu"),
        ("poisson", Some(y)) => ("y ~ poisson(lambda)".into(), y, "lambda"),
        ("poisson", None) => ("y ~ poisson(lambda * exposure)".into(), vec![column("y", "count"), column("exposure", "exposure")], "lambda"),
        ("exponential", Some(y)) => ("y ~ exponential(lambda)".into(), y, "lambda"),
        ("exponential", None) => ("total ~ gamma(n, lambda)".into(), vec![column("total", "total"), column("n", "n")], "lambda"),
        ("normal-unknown", Some(y)) => ("y ~ normal(mu, sigma)".into(), y, "mu sigma"),
        ("normal-unknown", None) => (
            "average ~ normal(mu, sigma / sqrt(n))\nvariance ~ gamma((n - 1) / 2, (n - 1) / (2 * sigma^2))".into(),
            vec![column("average", "mean"), Column::of_numbers("variance", list("sd").into_iter().map(|sd| sd * sd)), column("n", "n")],
            "mu sigma",
        ),
        ("two-binomials", _) => (
            "y1 ~ binomial(n1, theta1)\ny2 ~ binomial(n2, theta2)\ndelta = theta2 - theta1\nrho = theta2 / theta1\nlog(psi) = logit(theta2) - logit(theta1)".into(),
            [("y", "successes"), ("n", "trials")].into_iter().flat_map(|(name, from)| [0, 1].map(|row| Column::of_numbers(&format!("{name}{}", row + 1), [list(from)[row]]))).collect(),
            "theta1 theta2 delta rho psi",
        ),
        ("logistic", _) => {
            let (x, origin) = if model.origin() == 0.0 { ("x".into(), String::new()) } else { (format!("(x - {})", exact(model.origin())), exact(model.origin()) + " ") };
            let text = format!("y ~ binomial(n, p)\nlogit(p) = alpha + beta * {x}\nLD50 = {origin}- alpha / beta");
            (text, vec![column("x", "x"), column("y", "successes"), column("n", "trials")], "alpha beta LD50")
        }
        ("hierarchical", _) => {
            let groups = Column::of_numbers("group", (1..=list("data").len()).map(|it| it as f64));
            ("y ~ normal(theta[group], se)\ntheta[group] ~ normal(mu, tau)".into(), vec![groups, column("y", "data"), column("se", "se")], "mu tau")
        }
        _ => return None,
    };
    let effects = (1..model.quantities().len()).map(|group| format!("theta[{group}]"));
    Some((text, columns, names.split(' ').map(String::from).chain(effects).collect()))
}

/// The text, its data and the name of the quantity in question. `None` where the language cannot say it.
pub fn as_text(
    definition: &ModelDefinition,
    settings: &Settings,
    model: &dyn Model,
    priors: &[Prior],
    focus: usize,
) -> Option<(String, Frame, String)> {
    if let Some(text) = model.as_text() {
        // The rows and columns that it does not use come along, to be written into it.
        let (whole, kept) = (settings.frame(definition.frame_key()?), &text.wording.kept);
        let with_gaps = |own: &Column| {
            if text.wording.dropped == 0 || own.values.len() != kept.len() {
                return own.clone();
            }
            let original = whole.column(&own.name).map(|it| Column { name: own.name.clone(), ..it.clone() });
            let value = |row: usize| kept.binary_search(&row).map_or(f64::NAN, |place| own.values[place]);
            original.unwrap_or_else(|| own.with_values((0..whole.rows()).map(value)))
        };
        let is_new = |it: &&Column| {
            text.frame.column(&identifier(&it.name)).is_none() && text.program().place(&identifier(&it.name)).is_none()
        };
        let columns = text.frame.columns.iter().map(with_gaps).chain(whole.columns.iter().filter(is_new).cloned());
        return Some((
            text.program().text.clone(),
            Frame { is_private: whole.is_private, columns: columns.collect() },
            text.whole.outputs[focus].key.clone(),
        ))
        .filter(|_| definition.name != custom::DEFINITION.name);
    }
    let (mut text, columns, names) = likelihood(definition, settings, model).filter(|_| !model.data().is_empty())?;
    for ((prior, slot), name) in priors.iter().zip(definition.priors).zip(&names) {
        text += &match (prior.kind(), prior.arguments()) {
            ("reference", _) => "\nmu ~ flat\nsigma ~ gamma(0, 0)".into(),
            ("normal_inv_chi2", &[mean, kappa, df, sd]) => {
                let [mean, kappa, shape, rate] = [mean, kappa, df / 2.0, df * sd * sd / 2.0].map(exact);
                format!(
                    "\nmu ~ normal({mean}, sigma / sqrt({kappa}))\nsigma = 1 / sqrt(precision)\nprecision ~ gamma({shape}, {rate})"
                )
            }
            ("flat", _) if slot.range == Interval::POSITIVE => format!("\n{name} ~ gamma(1, 0)"),
            (kind, _) => format!(
                "\n{name} ~ {}",
                Law::ALL.iter().find(|law| law.name() == kind).map(|_| prior.text().replace(',', ", "))?
            ),
        };
    }
    Some((text, Frame::of(columns), names[focus].clone()))
}
