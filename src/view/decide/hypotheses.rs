//! Weighing hypotheses: prior odds × Bayes factor = posterior odds.

use super::prior_in_words::under_the_prior;
use crate::dist::DistRef;
use crate::figure::{Axis, Effect, Figure, Handle, Mark, Panel, Place, Point, Role, Scale, Shape, Side, Step, Table};
use crate::infer::Inference;
use crate::key::Key;
use crate::language::fit::LogEstimate;
use crate::math::Interval;
use crate::math::special::ln_add;
use crate::scenario::keys;
use crate::text::quote;
use crate::text::{spoken, write};
use crate::view::parameter::{data_heading, parameter_panel, range_in_words};
use crate::view::speech::Speech;
use crate::view::working::shown;
use crate::view::{Context, plot, window};

/// Odds of about 100 to 1. Beyond them, too few draws fall on the unlikely side to give a Bayes factor.
const LARGEST_LN_ODDS_FROM_DRAWS: f64 = 4.6;

/// A distribution as it was drawn.
pub(super) struct Curve {
    dist: DistRef,
    role: Role,
    points: Vec<Point>,
}

/// The posterior and then the prior, if it is proper, on axes that take in `place`.
pub(super) fn prior_and_posterior(context: &Context, place: Option<f64>) -> (Panel, Vec<Curve>) {
    let inference = context.inference;
    let mut fit = window::of_parameter(context.scenario, inference);
    if let Some(x) = place
        && !fit.contains(x)
    {
        fit = window::framed(fit.including(x), inference.quantity().range);
    }
    let mut dists = vec![inference.posterior.dist.clone()];
    dists.extend(inference.prior().map(|prior| prior.dist.clone()));
    let mut panel = parameter_panel(context, fit, &dists).headed(data_heading(context.analysis));
    let mut curves = Vec::new();
    for (dist, (role, name)) in dists.into_iter().zip([(Role::Posterior, "Posterior"), (Role::Prior, "Prior")]) {
        let points = plot::named_curve(&mut panel, &dist, role, name);
        curves.push(Curve { dist, role, points });
    }
    (panel, curves)
}

/// Bayes' rule for the odds of `claim` against `rival`.
struct Odds<'a> {
    claim: &'a str,
    rival: &'a str,
    /// The two as clauses, in the author's words.
    said: [String; 2],
    ln_prior: f64,
    ln_factor: f64,
}

/// The probability odds / (1 + odds), in words.
fn chance(ln_odds: f64) -> String {
    write::chance(-ln_add(0.0, -ln_odds), -ln_add(0.0, ln_odds))
}

impl Odds<'_> {
    fn ln_posterior(&self) -> f64 {
        self.ln_prior + self.ln_factor
    }

    /// The same evidence, told for the rival.
    fn reversed(&self) -> Self {
        let [claim, rival] = self.said.clone();
        Self {
            claim: self.rival,
            rival: self.claim,
            said: [rival, claim],
            ln_prior: -self.ln_prior,
            ln_factor: -self.ln_factor,
        }
    }

    fn add_to(&self, figure: &mut Figure, context: &Context) {
        figure.sentence =
            if self.ln_factor >= 0.0 { self.sentence(context) } else { self.reversed().sentence(context) };
        figure.panels.push(self.strip());
        figure.tables.push(self.table());
        let series = format!("{} against {}", self.claim, self.rival);
        figure.record(&series, "log prior odds", self.ln_prior);
        figure.record(&series, "log Bayes factor", self.ln_factor);
        figure.record(&series, "log posterior odds", self.ln_posterior());
        figure.working.push(self.working());
    }

    /// For a claim that the data do not count against.
    fn sentence(&self, context: &Context) -> String {
        let [claim, _] = &self.said;
        let prior = write::capitalised(&under_the_prior(context.scenario, context.inference));
        let spoken_chance = |ln_odds: f64| spoken::chance(-ln_add(0.0, -ln_odds), -ln_add(0.0, ln_odds));
        let [before, after] = [self.ln_prior, self.ln_posterior()].map(spoken_chance);
        match self.ln_factor.abs() {
            ..1e-9 => format!("{prior}, the data say nothing of whether {claim}. Its probability stays at {after}."),
            f64::INFINITY => {
                format!(
                    "{prior}, the data are possible only if {claim}. So the probability of that goes from {before} to {after}."
                )
            }
            ln_size => {
                let factor = if ln_size < 0.1 { write::from_ln(ln_size) } else { spoken::from_ln(ln_size) };
                format!(
                    "{prior}, the data are {factor} times as likely if {claim} as otherwise. So the probability that {claim} goes from {before} to {after}."
                )
            }
        }
    }

    /// Odds on a log scale, with evens in the middle and the Bayes factor as the arrow from prior to posterior.
    fn strip(&self) -> Panel {
        const LINE: f64 = 0.5;
        const TICK: f64 = 0.08;
        const LABELS: f64 = 0.77;
        // Infinite odds must still have a place.
        let [before, after] = [self.ln_prior, self.ln_posterior()].map(|ln| ln.clamp(-1e200, 1e200));
        let reach = 1.6 * before.abs().max(after.abs()).max(1.0);
        let [from, to] = [before, after].map(|ln| 0.5 + ln / (2.0 * reach));

        let mut panel = Panel { is_essential: true, ..Panel::inset() };
        let axis = [(0.0, LINE), (1.0, LINE)];
        let evens = [(0.5, LINE - TICK), (0.5, LINE + TICK)];
        panel.add(Mark::new(Role::Muted, Shape::Segments(vec![axis, evens])).thin());
        panel.add(Mark::line(Role::Likelihood, vec![(from, LINE), (to, LINE)]).solid().bold());
        let (behind, ahead) = if from <= to { (Side::Left, Side::Right) } else { (Side::Right, Side::Left) };
        let prior = format!("Prior {}", write::odds(self.ln_prior));
        let posterior = format!("Posterior {}", write::odds(self.ln_posterior()));
        let factor = format!("× Bayes factor {} for {}", write::from_ln(self.ln_factor), self.claim);
        panel.marks.extend([
            Mark::dot(Role::Prior, (from, LINE)),
            Mark::dot(Role::Posterior, (to, LINE)).bold(),
            Mark::text(Role::Prior, (from, LABELS), behind, prior).or_just("Prior"),
            Mark::text(Role::Posterior, (to, LABELS), ahead, posterior).or_just("Posterior"),
            Mark::text(Role::Likelihood, (from.midpoint(to), LINE - TICK), Side::Below, factor),
        ]);
        panel
    }

    fn table(&self) -> Table {
        let ln_odds = [self.ln_prior, self.ln_posterior()];
        let mut table =
            Table::new("Hypotheses", &[("", Role::Ink), ("Prior", Role::Prior), ("Posterior", Role::Posterior)]);
        table.row(self.claim, &ln_odds.map(chance));
        table.row(self.rival, &ln_odds.map(|ln| chance(-ln)));
        table.row("Odds", &ln_odds.map(write::odds));
        table.row("Bayes factor", &[String::new(), write::from_ln(self.ln_factor)]);
        table
    }

    fn working(&self) -> Step {
        let [before, factor, after] =
            [self.ln_prior, self.ln_factor, self.ln_posterior()].map(|ln| shown(write::from_ln(ln)));
        let names = format!("H_1: {} \\text{{; }} H_0: {}", quote("text", self.claim), quote("text", self.rival));
        let rule = "\\prior{\\frac{P(H_1)}{P(H_0)}} × \\likelihood{\\frac{p(y | H_1)}{p(y | H_0)}} = \\posterior{\\frac{P(H_1 | y)}{P(H_0 | y)}}";
        let numbers = format!("\\prior{{{before}}} × \\likelihood{{{factor}}} = \\posterior{{{after}}}");
        Step::new("Bayes’ rule in odds", vec![names, rule.into(), numbers])
    }
}

fn add_handle(panel: &mut Panel, x: f64, key: &Key, effect: Effect) {
    panel.add(panel.upright(Role::Ink, panel.x.range.padded(1.0).clamp(x)));
    panel.handles.push(Handle { at: (x, 0.9 * panel.y.range.high), role: Role::Ink, key: key.name.into(), effect });
}

fn figure_around(panel: Panel) -> Figure {
    let mut figure = Figure::default();
    figure.guide.window = Some(panel.x.range);
    figure.with_panels(vec![panel])
}

pub fn range(context: &Context) -> Figure {
    let Context { scenario, inference, .. } = context;
    let parameter = inference.quantity();
    let range = scenario.range(&keys::RANGE).unwrap_or(Interval::REAL);
    let claim = range_in_words(&parameter.symbol, range, parameter.range);
    let said = Speech::about(parameter, range).claims(range);
    let mut figure = figure_around(range_panel(context, range));
    let after = inference.posterior.dist.probability(range);
    let mut table = Table::plain("Probability", &["", "Posterior"]);
    table.row(&claim, &[after.to_string()]);
    figure.tables.push(table);
    let probability_and = |remark: &str| format!("The probability that {} is {}. {remark}", said[0], after.spoken());
    if scenario.has_prior_only_for_estimation() {
        return figure.with_sentence(probability_and(
            "For a Bayes factor, choose a prior: this one was only set from the data.",
        ));
    }
    let Some(prior) = inference.prior() else {
        return figure.with_sentence(probability_and("An improper prior has no odds, so there is no Bayes factor."));
    };
    let ln_prior = prior.dist.probability(range).ln_odds();
    let ln_factor = after.ln_odds() - ln_prior;
    match after.draws {
        None if ln_prior.is_finite() => {
            figure.tables.clear();
            Odds { claim: &claim, rival: "the rest", said: said.clone(), ln_prior, ln_factor }
                .add_to(&mut figure, context);
        }
        None if ln_prior.is_infinite() => {
            figure.sentence = format!("The prior has already settled whether {}, so no data can weigh in.", said[0]);
        }
        Some(draws) if ln_prior.is_finite() && after.ln_odds().abs() < LARGEST_LN_ODDS_FROM_DRAWS => {
            // From n draws, the log odds have variance 1 / (n p (1 − p)) = (2 + 2 cosh(log odds)) / n.
            let factor = ln_factor.exp();
            let error = factor * (2.0 + 2.0 * after.ln_odds().cosh()).sqrt() / draws.sqrt();
            figure.tables[0].row("Bayes factor", &[write::with_error(factor, error)]);
            let factor = spoken::number(factor);
            figure.sentence = probability_and(&format!(
                "The data multiply its odds by about {factor} {}.",
                under_the_prior(context.scenario, inference)
            ));
        }
        _ => figure.sentence = probability_and("Too few draws fall on one side to give a Bayes factor."),
    }
    figure
}

fn range_panel(context: &Context, range: Interval) -> Panel {
    let posterior = &*context.inference.posterior.dist;
    let (mut panel, curves) = prior_and_posterior(context, None);
    for curve in &curves {
        plot::shade(&mut panel, &*curve.dist, &curve.points, range, curve.role);
    }
    plot::name_area(&mut panel, posterior, range, Role::Posterior, posterior.probability(range).spoken());
    add_handle(&mut panel, range.low, &keys::RANGE, Effect::Element(0));
    add_handle(&mut panel, range.high, &keys::RANGE, Effect::Element(1));
    panel
}

/// Why a point null has no Bayes factor.
pub fn no_factor(inference: &Inference) -> &'static str {
    let mut marginals = inference.prior().into_iter().chain([&inference.posterior]);
    if marginals.any(|marginal| marginal.dist.effective_draws().is_some()) {
        "This quantity is known from draws, and they do not give the Bayes factor of this one exact value. Ask about an unknown with a proper prior, or decide on a range, such as the values too small to matter."
    } else if inference.joint.ln_evidence().is_none() {
        "An improper prior has no evidence, so the Bayes factor does not exist. Choose a proper prior."
    } else {
        "The prior’s density at this null is infinite or zero, so the Bayes factor does not exist."
    }
}

/// `bridged` is the Bayes factor against the null, where it is from draws.
pub fn point(context: &Context, bridged: Option<LogEstimate>) -> Figure {
    let Context { scenario, inference, .. } = context;
    let null = scenario.number(&keys::NULL);
    let symbol = &inference.quantity().symbol;
    // A prior with mass on the null itself sets the prior odds.
    let own_odds = inference.question.ln_odds_against(null);
    let Some(ln_factor) = inference.ln_factor_against(null).or(bridged.map(|factor| factor.value)) else {
        let mut figure = Figure::saying(match own_odds {
            Some(_) => "The prior is certain of the null, so there is nothing to weigh it against.",
            None => no_factor(inference),
        });
        figure.guide.has_own_odds = own_odds.is_some();
        return figure;
    };
    let (mut panel, curves) = prior_and_posterior(context, Some(null));
    add_handle(&mut panel, null, &keys::NULL, Effect::Value);
    let mut savage_dickey = None;
    let mut evidence = None;
    if own_odds.is_none() && bridged.is_none() {
        savage_dickey = SavageDickey::new(&curves, null);
        evidence = evidence_panel(context, &panel, null);
    }
    if let Some(ratio) = &savage_dickey {
        ratio.add_dots(&mut panel, null);
    }
    let mut figure = figure_around(panel);
    figure.guide.has_own_odds = own_odds.is_some();
    figure.panels.extend(evidence);

    let only = Interval::new(null, null);
    let [is_null, is_not_null] = Speech::about(inference.quantity(), only).claims(only);
    let odds = Odds {
        said: [is_not_null, is_null],
        claim: &format!("{symbol} ≠ {}", write::given(null)),
        rival: &format!("{symbol} = {}", write::given(null)),
        ln_prior: own_odds.unwrap_or(scenario.number(&keys::ODDS).ln()),
        ln_factor,
    };
    odds.add_to(&mut figure, context);
    if let Some(LogEstimate { error, .. }) = bridged.filter(|factor| factor.error > 0.0) {
        let share = write::given_percent(write::round_significant(error, 1));
        figure.tables[0].row("Its Monte Carlo error", &[String::new(), format!("{share}, by bridge sampling")]);
        figure.record("Bridge sampling", "error of the log Bayes factor", error);
    }
    figure.working.extend(savage_dickey.map(|ratio| ratio.working(symbol, ln_factor)));
    figure
}

/// The Savage–Dickey ratio: the Bayes factor is the prior's density at the null over the posterior's.
struct SavageDickey {
    ln_prior: f64,
    ln_posterior: f64,
}

impl SavageDickey {
    fn new(curves: &[Curve], null: f64) -> Option<Self> {
        let [posterior, prior] = curves else { return None };
        let ln_posterior = posterior.dist.ln_density_in_full(null);
        let ln_prior = prior.dist.ln_density_in_full(null);
        if ln_prior.is_finite() && ln_posterior.is_finite() { Some(Self { ln_prior, ln_posterior }) } else { None }
    }

    fn add_dots(&self, panel: &mut Panel, null: f64) {
        for (role, ln) in [(Role::Posterior, self.ln_posterior), (Role::Prior, self.ln_prior)] {
            panel.add(Mark::dot(role, (null, ln.exp())).bold().labelled_on(Side::Left, write::from_ln(ln)));
        }
    }

    fn working(&self, symbol: &str, ln_factor: f64) -> Step {
        let [before, after, factor] = [self.ln_prior, self.ln_posterior, ln_factor].map(|ln| shown(write::from_ln(ln)));
        let symbol = quote("name", symbol);
        let line = format!(
            "\\frac{{\\prior{{p({symbol}_0)}}}}{{\\posterior{{p({symbol}_0 | y)}}}} = \\frac{{\\prior{{{before}}}}}{{\\posterior{{{after}}}}} = \\likelihood{{{factor}}}"
        );
        Step::new("The Savage–Dickey ratio", vec![line])
    }
}

/// Prior × likelihood has the posterior's shape, and the evidence for its area.
fn evidence_panel(context: &Context, main: &Panel, null: f64) -> Option<Panel> {
    let inference = context.inference;
    let posterior = &inference.posterior.dist;
    let ln_evidence = inference.joint.ln_evidence()?;
    let ln_null_evidence = inference.ln_likelihood(null)?;
    let heights = window::heights(1.15 * window::peak(&**posterior, main.x.range), []);
    let x = Axis::new(inference.quantity().symbol.clone(), main.x.range);
    let mut panel = Panel::new(x, Axis::new("Prior × likelihood", heights).scaled(Scale::Hidden));
    let curve = plot::curve(&mut panel, posterior, Role::Ink, "");
    panel.readings.clear();
    panel.add(plot::area(&panel, curve.points(), &|x| posterior.density(x), Interval::REAL, Role::Likelihood));
    panel.add(curve.labelled(format!("Area {}", write::from_ln(ln_evidence))));
    Some(panel.headed(format!("Evidence; the null’s is {}", write::from_ln(ln_null_evidence))).placed(Place::Aside))
}
