//! Up to four priors on the same data.

use crate::analysis::Contender;
use crate::dist::DistRef;
use crate::figure::{Axes, Figure, Panel, Place, Role, Table};
use crate::math::Interval;
use crate::model::{Marginal, Method};
use crate::text::write;
use crate::view::parameter::{at_size, data_heading, parameter_panel, quantity_axis};
use crate::view::speech::Speech;
use crate::view::{Context, handles, plot, window};

/// Evidences closer than this, in logs, are a tie.
const TIE: f64 = 0.005;

/// A contender's posterior, in brief.
struct Summary<'a> {
    contender: &'a Contender,
    dist: &'a DistRef,
    role: Role,
    centre: f64,
    interval: Interval,
    ln_evidence: Option<f64>,
}

impl<'a> Summary<'a> {
    fn of(contender: &'a Contender, level: f64) -> Self {
        let inference = &contender.inference;
        let dist = &inference.posterior.dist;
        Self {
            contender,
            dist,
            role: Role::SERIES[contender.index],
            centre: inference.centre(),
            interval: dist.equal_tailed(level),
            ln_evidence: inference.joint.ln_evidence(),
        }
    }

    /// Draws give no evidence.
    fn is_drawn(&self) -> bool {
        self.contender.inference.method() == Method::Mcmc
    }
}

/// Each failure has the name of a prior, and why it has no posterior.
pub fn figure(context: &Context, contenders: &[Contender], failures: &[(String, String)]) -> Figure {
    let quantity = context.inference.quantity();
    let summaries: Vec<Summary> =
        contenders.iter().map(|contender| Summary::of(contender, context.scenario.level())).collect();
    let posteriors: Vec<DistRef> = summaries.iter().map(|summary| summary.dist.clone()).collect();
    let mut main = overlay(context, &posteriors, quantity.range).headed(data_heading(context.analysis));
    let mut rows = Vec::new();
    let mut labels = Vec::new();
    for &Summary { contender, dist, role, centre, interval, .. } in &summaries {
        plot::named_curve(&mut main, dist, role, &contender.name);
        rows.push((role, contender.name.clone(), interval, centre));
        labels.push(dist.shown_interval(interval));
    }
    let intervals = plot::stacked_intervals(&mut main, &rows, &labels);
    let mut panels = vec![main, intervals];
    if context.inference.model.has_data() {
        panels.extend(priors(context, contenders));
    }

    let mut sentences = vec![estimates_in_words(context, &summaries)];
    sentences.extend(contest_in_words(context, &summaries));
    if let Some((_, why)) = failures.first() {
        let names: Vec<String> = failures.iter().map(|(name, _)| format!("“{name}”")).collect();
        sentences.push(format!("This leaves out {}. {why}", write::listing(&names, "and")));
    }
    let mut figure = Figure::saying(sentences.join(" ")).with_tables(vec![table(context, &summaries)]);
    for summary in &summaries {
        let name = &summary.contender.name;
        figure.record(name, "mean", summary.dist.mean());
        figure.record(name, "median", quantity.is_ratio().then_some(summary.centre));
        figure.record_interval(name, summary.interval);
        figure.record(name, "log evidence", summary.ln_evidence);
    }
    figure.with_panels(panels)
}

fn estimates_in_words(context: &Context, summaries: &[Summary]) -> String {
    let centres = Interval::spanning(summaries.iter().map(|summary| summary.centre));
    let speech = Speech::about(context.inference.quantity(), summaries[0].interval.union(centres));
    let speech = speech.telling(centres.low, centres.high);
    let [low, high] = [centres.low, centres.high].map(|centre| speech.value(centre));
    let it = speech.noun();
    let at_size = at_size(context.analysis, write::tidy(context.inference.model.data().size()));
    if low != high {
        format!("{at_size}, these priors put {it} anywhere from {low} to {high}.")
    } else if summaries.len() == 1 {
        format!("{at_size}, this prior puts {it} at {low}.")
    } else {
        format!("{at_size}, these priors all put {it} at {low}.")
    }
}

/// A prior that was set from the data cannot be said to have foreseen them, nor can rivals that were set from it.
fn is_contest(context: &Context) -> bool {
    !context.scenario.varies_prior_only_for_estimation()
}

fn best_ln_evidence(summaries: &[Summary]) -> Option<f64> {
    summaries.iter().filter_map(|summary| summary.ln_evidence).reduce(f64::max)
}

/// Which prior has the greatest evidence.
fn contest_in_words(context: &Context, summaries: &[Summary]) -> Option<String> {
    let entrants = summaries.iter().filter(|summary| summary.ln_evidence.is_some()).count();
    if entrants < 2 || !context.inference.model.has_data() || !is_contest(context) {
        return None;
    }
    let best = best_ln_evidence(summaries)?;
    let leaders: Vec<String> = summaries
        .iter()
        .filter(|summary| summary.ln_evidence.is_some_and(|ln| ln + TIE >= best))
        .map(|summary| format!("“{}”", summary.contender.name))
        .collect();
    let among = if entrants < summaries.len() { "Of the proper priors, " } else { "" };
    Some(match &leaders[..] {
        [leader] => format!("{among}{leader} foresaw the data best."),
        all if all.len() == entrants => format!("{} foresaw the data equally well.", write::listing(all, "and")),
        some => format!("{among}{} tie for foreseeing the data best.", write::listing(some, "and")),
    })
}

fn table(context: &Context, summaries: &[Summary]) -> Table {
    let is_ratio = context.inference.quantity().is_ratio();
    let has_evidence = is_contest(context) && !summaries.iter().all(Summary::is_drawn);
    let interval = format!("{} interval", write::given_percent(context.scenario.level()));
    let mut columns = vec!["", "Prior", if is_ratio { "Median" } else { "Mean" }, &interval];
    if has_evidence {
        columns.extend(["Evidence", "Beside the best"]);
    }
    let mut table = Table::plain("Posterior under each prior", &columns);
    let best = best_ln_evidence(summaries).unwrap_or(0.0);
    for summary in summaries {
        let Summary { contender, dist, .. } = summary;
        let centre = if is_ratio { dist.shown_median() } else { dist.shown(dist.mean()) };
        let mut cells = vec![contender.prior.title(), centre, dist.shown_interval(summary.interval)];
        if has_evidence {
            cells.extend(match summary.ln_evidence {
                Some(ln) => [ln, ln - best].map(write::from_ln),
                None if summary.is_drawn() => ["–"; 2].map(String::from),
                None => ["does not exist"; 2].map(String::from),
            });
        }
        table.row(&contender.name, &cells);
    }
    table
}

/// Axes that show all of `dists`, whole.
fn overlay(context: &Context, dists: &[DistRef], range: Interval) -> Panel {
    let all = dists.iter().map(|dist| window::bulk(&**dist)).reduce(Interval::union).unwrap_or(Interval::UNIT);
    let axes = Axes::default();
    // The amount of data changes the scale a hundredfold, so the axes follow it at once.
    let fit = window::around(all.padded(0.1).within(range), &[], range);
    // The heights are fitted to whichever comes first. Bars and curves have no common scale to be compared on.
    let mut dists = dists.to_vec();
    if dists.iter().all(|dist| dist.is_discrete() == dists[0].is_discrete()) {
        dists.sort_by(|a, b| window::peak(&**b, fit).total_cmp(&window::peak(&**a, fit)));
    }
    parameter_panel(&context.with_own_axes(&axes), fit, &dists)
}

/// Of the parameter whose prior is varied.
fn priors(context: &Context, contenders: &[Contender]) -> Option<Panel> {
    let varied = context.scenario.varied()?.quantity();
    let parameter = &context.scenario.quantities[varied];
    let prior_of = |contender: &Contender| contender.inference.question.prior_on(varied);
    let proper: Vec<(&Contender, Marginal)> =
        contenders.iter().filter_map(|contender| Some((contender, prior_of(contender)?))).collect();
    if proper.is_empty() {
        return None;
    }
    let dists: Vec<DistRef> = proper.iter().map(|(_, prior)| prior.dist.clone()).collect();
    let mut panel = overlay(context, &dists, parameter.range);
    panel.x = quantity_axis(parameter, context.axes.steady("priors", panel.x.range));
    panel.y.range = context.axes.steady("prior density", panel.y.range);
    for (contender, prior) in &proper {
        let role = Role::SERIES[contender.index];
        let curve = plot::curve(&mut panel, &prior.dist, role, &contender.name);
        panel.add(curve.dashed_like(Role::Prior).labelled(contender.name.clone()));
        if prior.form.as_ref().is_some_and(|form| form.family().is_some()) {
            handles::attach(&mut panel, &contender.place.id, prior, role);
        }
    }
    Some(panel.headed("The priors").placed(Place::Aside))
}
