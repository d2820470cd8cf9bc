//! The priors of a ready-made text: those that the user states in `assume`, and the page's own for the rest.

use super::Text;
use crate::error::Result;
use crate::key::{Edit, Key, Kind, Settings, Value};
use crate::language::{Distribution, Role, Variable, notation};
use crate::math::Interval;
use crate::model::{CountArgument, Estimate, NamedPrior, PriorPlace};
use crate::prior::{FLAT, GAMMA, Prior};
use crate::text::rule::{Rule, Travel};
use crate::text::write::{exact, listing, quoted};
use std::rc::Rc;

/// A line for each prior, as in a model's text. Those that it lacks are set to suit the data.
pub static ASSUME: Key = Key::new("assume", "Priors", Kind::Lines(10_000), "");

/// The keys and the priors that the page chose, and so may choose again for other data.
pub static AUTO: Key = Key::new("auto", "Set from the data", Kind::Labels, "");

/// The edit that lists just these names in `auto`.
pub fn automatic(names: Vec<String>) -> Edit {
    if names.is_empty() { AUTO.unset() } else { AUTO.set(Value::Labels(names.into())) }
}

/// `name ~ prior`.
#[derive(Clone, Debug, PartialEq)]
pub struct PriorLine {
    pub name: String,
    pub prior: Prior,
}

impl PriorLine {
    pub fn parse(line: &str) -> Result<Self> {
        let Some((name, prior)) = line.split_once('~') else {
            return Err(ASSUME.error(format!("{} is not a prior. Write one as name ~ normal(0, 1).", quoted(line))));
        };
        let prior = Prior::parse(prior).map_err(|message| ASSUME.error(message))?;
        Ok(Self { name: name.trim().to_owned(), prior })
    }

    pub fn parse_all(text: &str) -> Result<Vec<Self>> {
        let statements = text.lines().flat_map(|line| line.split('#').take(1)).flat_map(|line| line.split(';'));
        statements.map(str::trim).filter(|line| !line.is_empty()).map(Self::parse).collect()
    }

    pub fn text(&self) -> String {
        let written = self.prior.text();
        let is_spaced = self.prior.family().is_some();
        format!("{} ~ {}", self.name, if is_spaced { written.replace(',', ", ") } else { written })
    }

    pub fn text_of_all(lines: &[Self]) -> String {
        lines.iter().map(Self::text).collect::<Vec<_>>().join("\n")
    }
}

/// What the data alone say of an unknown, which the page's prior for it must leave room for.
#[derive(Clone)]
pub struct Finding {
    pub name: String,
    pub estimate: Estimate,
}

impl Finding {
    pub fn new(name: &str, estimate: Estimate) -> Self {
        Self { name: name.to_owned(), estimate }
    }

    /// An sd has only to lie within its prior's reach.
    pub fn of_spread(name: &str, sd: f64) -> Self {
        Self::new(name, Estimate { value: sd, standard_error: 0.0 })
    }
}

/// The page's own priors for a model.
#[derive(Clone, Default)]
pub struct WeakPriors {
    /// One for every unknown, on the data's scale, before any is widened or replaced.
    pub scaled: Vec<PriorLine>,
    /// Works out what the data say of the unknowns. That can take long, so it is called only at need.
    pub findings: Option<Rc<dyn Fn() -> Vec<Finding>>>,
}

impl WeakPriors {
    fn findings(&self) -> Vec<Finding> {
        self.findings.as_ref().map_or(Vec::new(), |find| find())
    }

    /// `lines`, with those that are `automatic` widened where the data have moved out of their reach.
    pub fn with_room_for_data(&self, lines: &[PriorLine], automatic: &[String]) -> Vec<PriorLine> {
        let findings = self.findings();
        let roomy = |line: &PriorLine| {
            if automatic.contains(&line.name) { widened(line, &findings, lines.len()) } else { line.clone() }
        };
        lines.iter().map(roomy).collect()
    }
}

/// The priors in effect, in the order of the model's unknowns.
pub(super) struct Settled {
    pub lines: Vec<PriorLine>,
    /// The names of those that are the page's own.
    pub automatic: Vec<String>,
}

pub(super) fn settle(settings: &Settings, weak: &WeakPriors) -> Result<Settled> {
    let scaled = &weak.scaled;
    let stated = PriorLine::parse_all(&settings.text_of(&ASSUME))?;
    check_names(&stated, scaled)?;
    let findings = if stated.len() < scaled.len() { weak.findings() } else { Vec::new() };
    let was_automatic = settings.labels(&AUTO).unwrap_or_default();
    let mut settled = Settled { lines: Vec::new(), automatic: Vec::new() };
    for line in scaled {
        let own = stated.iter().find(|own| own.name == line.name);
        if own.is_none() || was_automatic.contains(&line.name) {
            settled.automatic.push(line.name.clone());
        }
        settled.lines.push(own.cloned().unwrap_or_else(|| widened(line, &findings, scaled.len())));
    }
    Ok(settled)
}

/// The priors of a text that are plain and can be changed, in its order.
pub(super) fn named(text: Rc<Text>) -> Vec<NamedPrior> {
    let variables = &text.program().variables;
    let symbols: Vec<String> = variables.iter().map(|variable| notation::symbol(variable.name())).collect();
    let stems: Vec<&str> = symbols.iter().map(|symbol| symbol.split('[').next().unwrap_or_default()).collect();
    let mut all = Vec::new();
    for index in text.stated() {
        let unknown = &variables[index];
        let Some(prior) = unknown.prior() else { continue };
        let quantities = text.elements(index);
        // β needs its brackets only beside another β.
        let has_namesake = stems.iter().filter(|&&stem| stem == stems[index]).count() > 1;
        let owner = text.clone();
        let place = PriorPlace {
            id: format!("prior.{}", unknown.name()),
            range: unknown.allowed,
            usual: Prior::usual_family(unknown.allowed),
            quantity: quantities.first().copied(),
            symbol: Some(if has_namesake { symbols[index].clone() } else { stems[index].to_owned() }),
            is_part: false,
            store: Rc::new(move |prior| owner.giving_prior(index, &prior)),
        };
        all.push(NamedPrior {
            name: unknown.name().into(),
            label: symbols[index].clone(),
            prior,
            quantities,
            rival_range: unknown.range,
            rival_family: Prior::usual_family(unknown.range),
            place,
        });
    }
    all
}

impl Text {
    pub(super) fn arguments_of(&self, count: &Variable) -> Vec<CountArgument> {
        let Some((distribution, values)) = count.distribution().zip(count.literals()) else { return Vec::new() };
        let spread = distribution.dist(&values).map_or(1.0, |dist| dist.spread());
        let mut arguments = Vec::new();
        for (index, &value) in values.iter().enumerate().filter(|(_, value)| value.is_finite()) {
            let Some((name, range)) = distribution.argument(index) else { continue };
            let name = if distribution.is_of_categories() { format!("weight{}", index + 1) } else { name.to_owned() };
            let is_whole = distribution.takes_count(index);
            let rule = if is_whole {
                Rule::whole(range.low.max(-1e10), 1e10).travelling(Travel::Place)
            } else {
                Rule::within(range.within(Rule::PLACE.allowed))
            };
            let owner = self.clone();
            let span = count.statement.arguments[index].span.clone();
            arguments.push(CountArgument {
                id: format!("prior.{}.{name}", count.name()),
                label: format!("{}, {} {name}", notation::symbol(count.name()), distribution.name()),
                rule,
                value,
                spread: if is_whole { spread } else { spread.min(value.max(0.1)) },
                store: Box::new(move |value| owner.rewriting(span.clone(), &exact(value))),
            });
        }
        arguments
    }

    /// The edit that gives an unknown another prior. Any argument that stays the same stays as it was typed.
    fn giving_prior(&self, variable: usize, prior: &Prior) -> Edit {
        let unknown = &self.program().variables[variable];
        let statement = &unknown.statement;
        let is_same_family =
            prior.family().is_some() && unknown.distribution().and_then(Distribution::family) == prior.family();
        let mut line = PriorLine { name: statement.left_side.clone(), prior: prior.clone() }.text();
        if is_same_family {
            line = self.program().text[statement.span.clone()].to_owned();
            let start = statement.span.start;
            // From the end, so that the earlier ones stay in their places.
            for (argument, &value) in statement.arguments.iter().zip(prior.arguments()).rev() {
                if argument.literal() != Some(value) {
                    line.replace_range(argument.span.start - start..argument.span.end - start, &exact(value));
                }
            }
        }
        self.rewriting(statement.span.clone(), &line)
    }

    /// The edit that makes every location flat and every sd 1/σ, which gives least squares and its t intervals.
    /// `None` where that is so already, or the model is not a ready-made one of measurements with no groups' spread.
    pub(super) fn giving_reference_prior(&self) -> Option<Edit> {
        let variables = &self.program().variables;
        let is_plain = |variable: &Variable| match variable.role {
            Role::Observed => !variable.is_discrete(),
            Role::Unknown => variable.prior().is_some(),
            Role::Generated | Role::Defined => true,
        };
        if self.wording.weak_priors.scaled.is_empty() || !variables.iter().all(is_plain) {
            return None;
        }
        let mut lines = Vec::new();
        let mut is_new = false;
        for variable in self.stated().into_iter().map(|place| &variables[place]) {
            let is_scale = variable.allowed == Interval::POSITIVE;
            let prior = if is_scale { Prior::named(&GAMMA, &[0.0, 0.0]) } else { Prior::named(&FLAT, &[]) };
            is_new |= variable.prior().as_ref() != Some(&prior);
            lines.push(PriorLine { name: variable.statement.left_side.clone(), prior });
        }
        is_new.then(|| ASSUME.set(&*PriorLine::text_of_all(&lines)))
    }
}

fn widened(line: &PriorLine, findings: &[Finding], unknowns: usize) -> PriorLine {
    let mut prior = line.prior.clone();
    for finding in findings.iter().filter(|finding| finding.name == line.name) {
        prior = finding.estimate.given_room_in(&prior, unknowns);
    }
    PriorLine { name: line.name.clone(), prior }
}

fn check_names(stated: &[PriorLine], scaled: &[PriorLine]) -> Result<()> {
    let known: Vec<&str> = scaled.iter().map(|line| line.name.as_str()).collect();
    for (place, line) in stated.iter().enumerate() {
        let name = quoted(&line.name);
        if !known.contains(&line.name.as_str()) {
            let others = listing(&known, "and");
            return Err(
                ASSUME.error(format!("{name} has a prior in “assume”, but this model’s unknowns are {others}."))
            );
        }
        if stated[..place].iter().any(|earlier| earlier.name == line.name) {
            return Err(ASSUME.error(format!("{name} has two priors in “assume”.")));
        }
    }
    Ok(())
}
