//! Short R and Python scripts that work out the posterior's numbers again, from the prior and the data.
//!
//! Both languages get the same arithmetic: a closed form, a fine grid, or a sampler.

mod closed;
mod grid;
mod helpers;
mod language;
mod priors;
mod probability;
mod sampled;
mod summaries;

pub use language::{Language, quoted};
pub use priors::{Notation, ln_prior};

use crate::infer::Inference;
use crate::scenario::{Scenario, keys};
use probability::Source;

/// Lines that work out the posterior, print its summaries and define `inverse_cdf`. The error says why there are none.
fn posterior(scenario: &Scenario, inference: &Inference, language: Language) -> Result<(String, Source), String> {
    let level = scenario.level();
    if let Some(shares) = closed::of_categories(scenario, inference, language) {
        return Ok(shares);
    }
    if let Some(lines) = closed::conjugate(inference, level, language) {
        return Ok((lines, Source::Tails));
    }
    let marginal = |quantity: usize| inference.joint.marginal(quantity).map_err(|error| error.message);
    let (values, source) = if let Some(fit) = inference.joint.fit() {
        (sampled::lines(inference, fit, language)?, Source::Draws)
    } else if inference.model.parameters().len() > 1 {
        (grid::plane(inference, &*marginal(0)?.dist, &*marginal(1)?.dist, language), Source::Plane)
    } else {
        (grid::line(inference, scenario.range(&keys::RANGE), language), Source::Line)
    };
    let body = values + &summaries::of_weighted_values(&*inference.posterior.dist, level, language);
    Ok((helpers::before(&body, language), source))
}

pub fn script(scenario: &Scenario, inference: &Inference, language: Language) -> String {
    if let Some(hypotheses) = inference.model.hypotheses() {
        return closed::bayes_table(&hypotheses, language);
    }
    let (lines, source) = match posterior(scenario, inference, language) {
        Ok(found) => found,
        Err(why) => return format!("# {why}\n"),
    };
    // Python takes "coding:" in a comment on the first two lines for an order, so the author's words come after those.
    let subject = format!("The posterior of {}, after {}.", inference.quantity().label(), inference.data_in_words());
    let mut script = format!("# From Bayes Lens.\n#\n# {}\n{lines}", subject.replace(char::is_control, " "));
    let dist = &inference.posterior.dist;
    let level = scenario.level();
    if scenario.is(&keys::INTERVAL, "highest-density") {
        script += &if dist.is_discrete() {
            summaries::heaviest_points(level, language)
        } else {
            summaries::highest_density(dist.highest_density(level).len(), level, source.equal_cells(), language)
        };
    }
    if let Some(range) = scenario.range(&keys::RANGE) {
        script += &probability::lines(range, source, language);
    }
    script
}
