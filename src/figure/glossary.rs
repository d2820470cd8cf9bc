//! The terms of art, each in two plain sentences: what it is, and what it comes to in the figure at hand.

use crate::text::write;
use serde::{Deserialize, Serialize};

/// What may be said of a figure. Nothing in here gives away a posterior that is yet to be revealed.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Facts {
    /// The symbol and the name of the quantity in question, and then of any other parameters.
    pub unknowns: Vec<(String, String)>,
    pub data: Option<String>,
    pub level: f64,
    pub prior_centre: Option<String>,
    pub mle: Option<String>,
    pub centre: Option<String>,
    pub interval: Option<String>,
}

pub struct Term {
    pub name: &'static str,
    /// In lower case.
    pub spellings: &'static [&'static str],
    meaning: &'static str,
    /// The first whose blanks can all be filled is used.
    here: &'static [&'static str],
}

const fn term(
    name: &'static str,
    spellings: &'static [&'static str],
    meaning: &'static str,
    here: &'static [&'static str],
) -> Term {
    Term { name, spellings, meaning, here }
}

/// Where two spellings start at the same place, the earlier term is meant.
pub static TERMS: &[Term] = &[
    term(
        "Predictive",
        &["posterior predictive", "prior predictive", "predictive"],
        "The predictive gives the chance of each result that new data could have.",
        &["It averages over every value that {x} might have, so it is wider than if {x} were known."],
    ),
    term(
        "Prior",
        &["prior", "priors"],
        "The prior is what you believe before you see the data.",
        &[
            "Here it puts {x} at about {prior}, and is higher where a value is more believable.",
            "It says how believable each possibility is at the start.",
        ],
    ),
    term(
        "Likelihood",
        &["likelihood"],
        "The likelihood says how well each possibility explains the data.",
        &[
            "Here the data, {data}, are explained best where {x} is {mle}.",
            "It is the chance of seeing these very data, were that possibility true.",
        ],
    ),
    term(
        "Posterior",
        &["posterior"],
        "The posterior is what you believe after the data: the prior times the likelihood, rescaled to add up to 1.",
        &["Here it puts {x} at about {centre}.", "It is high only where both of those are."],
    ),
    term(
        "Highest-density interval",
        &["highest density"],
        "It takes in the most believable values first, until it holds {level} of the probability.",
        &["No narrower set of values of {x} holds as much."],
    ),
    term(
        "Credible interval",
        &["credible", "equal-tailed", "interval", "sure that it lies", "likely to lie"],
        "A credible interval is a range that holds the unknown with a stated probability, given the prior and the data.",
        &[
            "With equal tails left out, {x} is in {interval} with probability {level}.",
            "This one is set to hold {level}.",
        ],
    ),
    term(
        "Tail",
        &["in each tail"],
        "A tail is the thin end of a curve, past the shaded interval.",
        &["Here {x} is below the interval with probability {tail}, and above it with the same (books write α/2)."],
    ),
    term(
        "Density",
        &["density"],
        "Density is the height of a curve whose area is probability.",
        &["The area over any range is the probability that {x} lies there, so a height can be above 1."],
    ),
    term(
        "MLE",
        &["mle"],
        "The maximum likelihood estimate is the value that explains the data best, with no prior.",
        &["For {data}, it is {mle}.", "It lies under the peak of the likelihood."],
    ),
    term(
        "Bayes factor",
        &["bayes factor", "times as likely"],
        "A Bayes factor says how many times better one claim foresaw the data than another did.",
        &["Multiply the odds that you held before by it to get the odds after."],
    ),
    term(
        "Evidence",
        &["evidence"],
        "Evidence is what was observed, and also the name for its chance, averaged over all that the prior allows.",
        &["That chance is the total of prior × likelihood, and dividing by it gives the posterior."],
    ),
    term(
        "Standard deviation",
        &["standard deviation", "sd", "σ"],
        "A standard deviation (sd) is a typical distance from the mean.",
        &["A posterior with a smaller one is surer of {x}, and data with a smaller one scatter less."],
    ),
    term(
        "Mean",
        &["posterior mean", "prior mean"],
        "The mean of a curve is the place where it would balance.",
        &["The posterior’s lies between the prior’s and the data’s estimate of {x}, nearer to whichever weighs more."],
    ),
    term(
        "Median",
        &["median"],
        "The median has half of the probability on each side.",
        &["So {x} is as likely to be above it as below."],
    ),
    term(
        "Mode",
        &["mode"],
        "The mode is the place where a curve is highest.",
        &["It is the single most believable value of {x}."],
    ),
    term(
        "Beta",
        &["beta"],
        "Beta(α, β) is a curve for an unknown between 0 and 1, with its mean at α / (α + β).",
        &["Larger α and β make it narrower, as if more data had been seen."],
    ),
    term(
        "Gamma",
        &["gamma"],
        "Gamma(shape, rate) is a curve for an unknown above 0, with its mean at shape / rate.",
        &["A larger shape makes it narrower beside that mean."],
    ),
    term(
        "Improper",
        &["improper"],
        "An improper prior has an infinite area, so it gives no probabilities by itself.",
        &["With enough data it still gives a posterior for {x}."],
    ),
    term(
        "Plug-in",
        &["plug-in"],
        "A plug-in prediction pretends that the best guess is the truth.",
        &["It leaves out the doubt about {x}, so it is too sure of itself."],
    ),
    term(
        "Expected loss",
        &["loss", "costs"],
        "A loss is the price of reporting a wrong value.",
        &["The expected loss averages that price over the posterior of {x}, and the best estimate makes it least."],
    ),
    term(
        "Null",
        &["null"],
        "A null is the claim that the unknown has one exact value.",
        &["It is weighed against the prior, which spreads its bets over other values of {x}."],
    ),
    term(
        "Confidence interval",
        &["confidence intervals", "confidence interval", "wald", "wilson", "frequentist"],
        "A confidence interval comes from a recipe that is meant to catch the truth in {level} of repeated experiments.",
        &["It uses no prior, and gives no probability that this one interval holds {x}."],
    ),
    term(
        "Coverage",
        &["coverage"],
        "Coverage is the share of repeated experiments whose interval catches the truth.",
        &["These intervals promise {level}."],
    ),
    term(
        "Quadrature",
        &["quadrature"],
        "Quadrature finds an area by adding up heights at well-chosen places.",
        &["It gives the posterior of {x} with no formula and no chance involved."],
    ),
    term(
        "Monte Carlo",
        &["monte carlo", "mcmc", "nuts"],
        "A Monte Carlo method makes many random draws from the posterior, and reads the answer off those.",
        &["Its error is how far the answer for {x} would move if it drew them again."],
    ),
    term(
        "R-hat",
        &["r-hat"],
        "R-hat compares chains that started in different places.",
        &["Above 1.01 they still disagree about {x}, and cannot be trusted."],
    ),
    term(
        "Effective sample size",
        &["ess"],
        "Each step of a chain is like the last, so its draws are worth fewer independent ones: that number is the ESS.",
        &["About 400 are needed to trust a summary of {x}."],
    ),
    term(
        "Divergence",
        &["divergences", "diverged", "diverges"],
        "A divergence is a step that flew off, because the posterior bends too sharply for its size.",
        &["The chain then misses that part, so its answer for {x} is biased."],
    ),
    term(
        "Pooling",
        &["pooled", "pooling", "shrinkage"],
        "Pooling lets each estimate borrow from the others.",
        &["The less certain one is by itself, the further it moves towards the common mean."],
    ),
];

impl Term {
    /// The first that `text` has as whole words.
    pub fn first_in(text: &str) -> Option<&'static Self> {
        let text = text.to_lowercase();
        let found = TERMS.iter().filter_map(|term| Some((term.place_in(&text)?, term)));
        let (_, first) = found.min_by_key(|&(place, _)| place)?;
        Some(first)
    }

    /// `text` is in lower case.
    pub fn place_in(&self, text: &str) -> Option<usize> {
        let is_whole = |&(at, word): &(usize, &str)| {
            !text[..at].ends_with(char::is_alphanumeric) && !text[at + word.len()..].starts_with(char::is_alphanumeric)
        };
        self.spellings.iter().filter_map(|word| text.match_indices(word).find(is_whole)).map(|(place, _)| place).min()
    }

    pub fn explained(&self, facts: &Facts) -> String {
        let here = self.here.iter().find_map(|template| facts.filled(template));
        format!("{} {}", facts.filled(self.meaning).unwrap_or_default(), here.unwrap_or_default())
    }
}

impl Facts {
    fn blank(&self, name: &str) -> Option<String> {
        match name {
            "x" => Some(self.unknowns.first().map_or("the unknown".into(), |(symbol, _)| symbol.clone())),
            "data" => self.data.clone(),
            "level" => Some(write::given_percent(self.level)),
            "tail" => Some(write::given_percent((1.0 - self.level) / 2.0)),
            "prior" => self.prior_centre.clone(),
            "mle" => self.mle.clone(),
            "centre" => self.centre.clone(),
            _ => self.interval.clone(),
        }
    }

    /// `None` if any of the template's `{blanks}` is not known.
    fn filled(&self, template: &str) -> Option<String> {
        crate::text::filled(template, &|name| self.blank(name))
    }

    /// What a symbol stands for.
    pub fn introduction(&self, symbol: &str) -> Option<String> {
        let (_, name) = self.unknowns.iter().find(|(unknown, _)| unknown == symbol)?;
        let named = if name.is_empty() { String::new() } else { format!(": {name}") };
        Some(format!(
            "{symbol} stands for a number that we do not know{named}. The curves show how believable each of its values is."
        ))
    }
}
