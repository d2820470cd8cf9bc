//! Weighing hypotheses: prior odds × Bayes factor = posterior odds.

use super::prior_in_words::under_the_prior;
use crate::dist::DistRef;
use crate::figure::{Axis, Effect, Figure, Handle, Mark, Panel, Place, Point, Role, Shape, Side, Step, Table};
use crate::infer::Inference;
use crate::key::Key;
use crate::math::Interval;
use crate::math::special::ln_add;
use crate::scenario::keys;
use crate::text::quote;
use crate::text::write;
use crate::view::parameter::{data_heading, parameter_panel, range_in_words};
use crate::view::working::shown;
use crate::view::{Context, plot, window};

/// The prior and the posterior, on axes that take in `place`. Also returns their points.
pub(super) fn prior_and_posterior(context: &Context, place: Option<f64>) -> (Panel, Vec<(DistRef, Role, Vec<Point>)>) {
    let inference = context.inference;
    let fit = window::of_parameter(context.scenario, inference);
    let fit = place
        .filter(|&x| !fit.contains(x))
        .map_or(fit, |x| window::framed(fit.including(x), inference.quantity().range));
    let dists: Vec<DistRef> =
        [&inference.posterior].into_iter().chain(inference.prior()).map(|marginal| marginal.dist.clone()).collect();
    let mut panel = parameter_panel(context, fit, &dists).headed(data_heading(context.analysis));
    let named = dists.into_iter().zip([(Role::Posterior, "Posterior"), (Role::Prior, "Prior")]);
    let drawn = named
        .map(|(dist, (role, name))| (dist.clone(), role, plot::named_curve(&mut panel, &dist, role, name)))
        .collect();
    (panel, drawn)
}

/// Odds on a log scale, with the Bayes factor as the arrow from prior to posterior.
fn odds_strip(claim: &str, ln_prior: f64, ln_factor: f64) -> Panel {
    let mut panel = Panel { is_essential: true, ..Panel::inset() };
    let ends = [ln_prior, ln_prior + ln_factor].map(|ln| ln.clamp(-1e200, 1e200));
    let reach = 1.6 * ends[0].abs().max(ends[1].abs()).max(1.0);
    let ([from, to], y) = (ends.map(|ln| 0.5 + ln / (2.0 * reach)), 0.5);
    panel.add(
        Mark::new(Role::Muted, Shape::Segments(vec![[(0.0, y), (1.0, y)], [(0.5, y - 0.08), (0.5, y + 0.08)]])).thin(),
    );
    panel.add(Mark::line(Role::Likelihood, vec![(from, y), (to, y)]).solid().bold());
    let (back, on) = if from <= to { (Side::Left, Side::Right) } else { (Side::Right, Side::Left) };
    panel.marks.extend([
        Mark::dot(Role::Prior, (from, y)),
        Mark::dot(Role::Posterior, (to, y)).bold(),
        Mark::text(Role::Prior, (from, 0.77), back, format!("Prior {}", write::odds(ln_prior))).or_just("Prior"),
        Mark::text(Role::Posterior, (to, 0.77), on, format!("Posterior {}", write::odds(ln_prior + ln_factor)))
            .or_just("Posterior"),
        Mark::text(
            Role::Likelihood,
            (from.midpoint(to), y - 0.08),
            Side::Below,
            format!("× Bayes factor {} for {claim}", write::from_ln(ln_factor)),
        ),
    ]);
    panel
}

/// The strip, the table and the sentence that weigh the first of two `claims` against the second.
fn weigh(figure: &mut Figure, inference: &Inference, claims: [&str; 2], ln_prior: f64, ln_factor: f64) {
    let ln_posterior = ln_prior + ln_factor;
    let chance = |ln_odds: f64| write::chance(-ln_add(0.0, -ln_odds), -ln_add(0.0, ln_odds));
    let (winner, loser) = if ln_factor >= 0.0 { (claims[0], claims[1]) } else { (claims[1], claims[0]) };
    let verdict = match ln_factor.abs() {
        ..1e-9 => "The data favour neither side".into(),
        f64::INFINITY => format!("The data rule out {loser}"),
        size => format!("The data favour {winner} over {loser} by a factor of {}", write::from_ln(size)),
    };
    let sign = if ln_factor >= 0.0 { 1.0 } else { -1.0 };
    figure.sentence = format!(
        "{verdict} {}, so the probability of {winner} goes from {} to {}.",
        under_the_prior(inference),
        chance(sign * ln_prior),
        chance(sign * ln_posterior)
    );
    figure.panels.push(odds_strip(claims[0], ln_prior, ln_factor));
    let mut table =
        Table::new("Hypotheses", &[("", Role::Ink), ("Prior", Role::Prior), ("Posterior", Role::Posterior)]);
    table.row(claims[0], &[chance(ln_prior), chance(ln_posterior)]);
    table.row(claims[1], &[chance(-ln_prior), chance(-ln_posterior)]);
    table.row("Odds", &[write::odds(ln_prior), write::odds(ln_posterior)]);
    figure.tables.push(table);
    let series = format!("{} against {}", claims[0], claims[1]);
    for (name, ln) in
        [("log prior odds", ln_prior), ("log Bayes factor", ln_factor), ("log posterior odds", ln_posterior)]
    {
        figure.record(&series, name, ln);
    }
    let [before, factor, after] = [ln_prior, ln_factor, ln_posterior].map(|ln| shown(write::from_ln(ln)));
    let rule = "\\prior{\\frac{P(H_1)}{P(H_0)}} × \\likelihood{\\frac{p(y | H_1)}{p(y | H_0)}} = \\posterior{\\frac{P(H_1 | y)}{P(H_0 | y)}}";
    let numbers = format!("\\prior{{{before}}} × \\likelihood{{{factor}}} = \\posterior{{{after}}}");
    let names = format!("H_1: {} \\text{{; }} H_0: {}", quote("text", claims[0]), quote("text", claims[1]));
    figure.working.push(Step::new("Bayes’ rule in odds", vec![names, rule.into(), numbers]));
}

fn add_handle(panel: &mut Panel, x: f64, key: &Key, effect: Effect) {
    panel.add(panel.upright(Role::Ink, panel.x.range.padded(1.0).clamp(x)));
    panel.handles.push(Handle { at: (x, 0.9 * panel.y.range.high), role: Role::Ink, key: key.name.into(), effect });
}

fn with_main(panel: Panel) -> Figure {
    let mut figure = Figure::default();
    figure.guide.window = Some(panel.x.range);
    figure.with_panels(vec![panel])
}

pub fn range(context: &Context) -> Figure {
    let Context { scenario, inference, .. } = context;
    let (parameter, posterior) = (inference.quantity(), &inference.posterior.dist);
    let range = scenario.range(&keys::RANGE).unwrap_or(Interval::REAL);
    let claim = range_in_words(&parameter.symbol, range, parameter.range);
    let (mut panel, drawn) = prior_and_posterior(context, None);
    for (dist, role, points) in &drawn {
        plot::shade(&mut panel, &**dist, points, range, *role);
    }
    plot::name_area(&mut panel, &**posterior, range, Role::Posterior, posterior.probability(range).to_string());
    add_handle(&mut panel, range.low, &keys::RANGE, Effect::Element(0));
    add_handle(&mut panel, range.high, &keys::RANGE, Effect::Element(1));
    let (mut figure, after) = (with_main(panel), posterior.probability(range));
    match inference.prior().map(|prior| prior.dist.probability(range).ln_odds()) {
        _ if scenario.has_prior_only_for_estimation() => {
            figure.sentence = format!(
                "The probability that {claim} is {after}. For a Bayes factor, choose a prior: this one was only set from the data."
            );
        }
        Some(before) if before.is_finite() && after.draws.is_none() => {
            weigh(&mut figure, inference, [&claim, "the rest"], before, after.ln_odds() - before)
        }
        Some(before) if before.is_finite() && after.ln_odds().abs() < 4.6 => {
            let factor = (after.ln_odds() - before).exp();
            let error = factor * (2.0 + 2.0 * after.ln_odds().cosh()).sqrt() / after.draws.unwrap_or(1.0).sqrt();
            figure.sentence = format!(
                "The probability that {claim} is {after}. The data multiply its odds by {} {}.",
                write::with_error(factor, error),
                under_the_prior(inference)
            );
        }
        Some(before) if before.is_infinite() && after.draws.is_none() => {
            figure.sentence = format!("The prior has already settled whether {claim}, so no data can weigh in.");
        }
        Some(_) => {
            figure.sentence = format!(
                "The probability that {claim} is {after}. Too few draws fall on one side to give a Bayes factor."
            )
        }
        None => {
            figure.sentence = format!(
                "The probability that {claim} is {after}. An improper prior has no odds, so there is no Bayes factor."
            )
        }
    }
    figure
}

/// Why a point null has no Bayes factor.
pub fn no_factor(inference: &Inference) -> &'static str {
    match inference.joint.ln_evidence() {
        _ if inference.posterior.dist.effective_draws().is_some() => {
            "Draws cannot give the Bayes factor of one exact value. Decide on a range instead, such as the values too small to matter."
        }
        None => "An improper prior has no evidence, so the Bayes factor does not exist. Choose a proper prior.",
        Some(_) => "The prior’s density at this null is infinite or zero, so the Bayes factor does not exist.",
    }
}

pub fn point(context: &Context) -> Figure {
    let Context { scenario, inference, .. } = context;
    let (null, symbol) = (scenario.number(&keys::NULL), inference.quantity().symbol.clone());
    let own_odds = inference.question.ln_odds_against(null);
    let Some(ln_factor) = inference.ln_factor_against(null) else {
        let mut figure = Figure::saying(match own_odds {
            Some(_) => "The prior is certain of the null, so there is nothing to weigh it against.",
            None => no_factor(inference),
        });
        figure.guide.has_own_odds = own_odds.is_some();
        return figure;
    };
    let (mut panel, drawn) = prior_and_posterior(context, Some(null));
    add_handle(&mut panel, null, &keys::NULL, Effect::Value);
    // The Savage–Dickey ratio: the factor is the prior's height at the null over the posterior's.
    let heights = drawn.iter().map(|it| it.0.ln_density_in_full(null));
    let heights: Vec<f64> = heights.filter(|ln| ln.is_finite() && own_odds.is_none()).collect();
    for ((_, role, _), ln) in drawn.iter().zip(&heights).filter(|_| heights.len() == 2) {
        panel.add(Mark::dot(*role, (null, ln.exp())).bold().labelled_on(Side::Left, write::from_ln(*ln)));
    }
    let evidence = evidence(context, &panel, null).filter(|_| own_odds.is_none());
    let mut figure = with_main(panel);
    figure.guide.has_own_odds = own_odds.is_some();
    figure.panels.extend(evidence);
    let [alternative, claim] = ["≠", "="].map(|relation| format!("{symbol} {relation} {}", write::given(null)));
    weigh(
        &mut figure,
        inference,
        [&alternative, &claim],
        own_odds.unwrap_or(scenario.number(&keys::ODDS).ln()),
        ln_factor,
    );
    if let [after, before] = heights[..] {
        let [before, after, factor] = [before, after, ln_factor].map(|ln| shown(write::from_ln(ln)));
        let symbol = quote("name", &symbol);
        let line = format!(
            "\\frac{{\\prior{{p({symbol}_0)}}}}{{\\posterior{{p({symbol}_0 | y)}}}} = \\frac{{\\prior{{{before}}}}}{{\\posterior{{{after}}}}} = \\likelihood{{{factor}}}"
        );
        figure.working.push(Step::new("The Savage–Dickey ratio", vec![line]));
    }
    figure
}

/// Prior × likelihood has the posterior's shape, and the evidence for its area.
fn evidence(context: &Context, main: &Panel, null: f64) -> Option<Panel> {
    let inference = context.inference;
    let (ln_evidence, ln_null) =
        (inference.joint.ln_evidence()?, inference.model.as_one_parameter()?.ln_likelihood(null));
    let heights = window::heights(1.15 * window::peak(&*inference.posterior.dist, main.x.range), []);
    let x = Axis::new(inference.quantity().symbol.clone(), main.x.range);
    let mut panel = Panel::new(x, Axis::new("Prior × likelihood", heights).scaled(crate::figure::Scale::Hidden));
    let curve = plot::curve(&mut panel, &inference.posterior.dist, Role::Ink, "");
    panel.readings.clear();
    panel.add(plot::area(
        &panel,
        curve.points(),
        &|x| inference.posterior.dist.density(x),
        Interval::REAL,
        Role::Likelihood,
    ));
    panel.add(curve.labelled(format!("Area {}", write::from_ln(ln_evidence))));
    Some(panel.headed(format!("Evidence; the null’s is {}", write::from_ln(ln_null))).placed(Place::Aside))
}
