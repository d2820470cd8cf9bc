//! Up to four priors on the same data.

use crate::analysis::Contender;
use crate::dist::DistRef;
use crate::figure::{Figure, Panel, Place, Role, Table};
use crate::key::Kind;
use crate::math::Interval;
use crate::model::Method;
use crate::text::write;
use crate::view::parameter::{at_size, data_heading, parameter_panel, quantity_axis};
use crate::view::{Context, handles, plot, window};

/// Evidences closer than this, in logs, are a tie.
const TIE: f64 = 0.005;

pub fn figure(context: &Context, contenders: &[Contender], failures: &[(String, String)]) -> Figure {
    let (scenario, model, quantity) = (context.scenario, &context.inference.model, context.inference.quantity());
    let posteriors: Vec<DistRef> = contenders.iter().map(|it| it.inference.posterior.dist.clone()).collect();
    let (level, range) = (scenario.level(), quantity.range);
    let mut main = overlay(context, &posteriors, range).headed(data_heading(context.analysis));
    let mut rows = Vec::new();
    for (it, dist) in contenders.iter().zip(&posteriors) {
        let role = Role::SERIES[it.index];
        plot::named_curve(&mut main, dist, role, &it.name);
        rows.push((role, it.name.clone(), dist.equal_tailed(level), it.inference.centre()));
    }
    let centres = Interval::spanning(rows.iter().map(|row| row.3));
    let [low, high] = [centres.low, centres.high]
        .map(|centre| posteriors[0].shown_centre(centre, centres.width().max(posteriors[0].spread() / 10.0)));
    let shown: Vec<String> = posteriors.iter().zip(&rows).map(|(dist, row)| dist.shown_interval(row.2)).collect();
    let symbol = &quantity.symbol;
    let span = match low == high {
        true if contenders.len() == 1 => format!("the estimate of {symbol} is {low}"),
        true => format!("the estimates of {symbol} are all {low}"),
        false => format!("the estimates of {symbol} run from {low} to {high}"),
    };
    let mut sentence = format!("{}, {span}.", at_size(context.analysis, write::tidy(model.data().size())));
    let evidences: Vec<(&str, f64)> =
        contenders.iter().filter_map(|it| Some((it.name.as_str(), it.inference.joint.ln_evidence()?))).collect();
    let best = evidences.iter().map(|it| it.1).reduce(f64::max);
    let leaders: Vec<String> =
        evidences.iter().filter(|it| Some(it.1 + TIE) >= best).map(|it| format!("“{}”", it.0)).collect();
    let among = if evidences.len() < contenders.len() { "Of the proper priors, " } else { "" };
    // A prior that was set from the data cannot be said to have foreseen them, nor can rivals that were set from it.
    let is_contest = !scenario.varies_prior_only_for_estimation();
    match &leaders[..] {
        _ if evidences.len() < 2 || !model.has_data() || !is_contest => {}
        [leader] => sentence += &format!(" {among}{leader} foresaw the data best."),
        _ if leaders.len() == evidences.len() => {
            sentence += &format!(" {} foresaw the data equally well.", write::listing(&leaders, "and"))
        }
        _ => sentence += &format!(" {among}{} tie for foreseeing the data best.", write::listing(&leaders, "and")),
    }
    if let Some((_, why)) = failures.first() {
        let names: Vec<String> = failures.iter().map(|it| format!("“{}”", it.0)).collect();
        sentence += &format!(" This leaves out {}. {why}", write::listing(&names, "and"));
    }
    // Draws give no evidence.
    let is_drawn = contenders.iter().all(|it| it.inference.method() == Method::Mcmc);
    let centre = if quantity.is_ratio() { "Median" } else { "Mean" };
    let columns =
        ["", "Prior", centre, &format!("{} interval", write::given_percent(level)), "Evidence", "Beside the best"];
    let mut table = Table::plain("Posterior under each prior", &columns[..if is_drawn || !is_contest { 4 } else { 6 }]);
    for ((it, dist), interval) in contenders.iter().zip(&posteriors).zip(&shown) {
        let evidence = |less: f64| {
            it.inference
                .joint
                .ln_evidence()
                .map_or(if it.inference.method() == Method::Mcmc { "–" } else { "does not exist" }.into(), |ln| {
                    write::from_ln(ln - less)
                })
        };
        let cells = [
            it.prior.title(),
            if quantity.is_ratio() { dist.shown_median() } else { dist.shown(dist.mean()) },
            interval.clone(),
            evidence(0.0),
            evidence(best.unwrap_or(0.0)),
        ];
        table.row(&it.name, &cells[..table.columns.len() - 1]);
    }
    let intervals = plot::stacked_intervals(&mut main, &rows, &shown);
    let before = model.has_data().then(|| priors(context, contenders)).flatten();
    let mut figure = Figure::saying(sentence).with_tables(vec![table]);
    for ((it, dist), row) in contenders.iter().zip(&posteriors).zip(&rows) {
        figure.record(&it.name, "mean", dist.mean());
        figure.record(&it.name, "median", quantity.is_ratio().then_some(row.3));
        figure.record_interval(&it.name, row.2);
        figure.record(&it.name, "log evidence", it.inference.joint.ln_evidence());
    }
    figure.with_panels([main, intervals].into_iter().chain(before).collect())
}

/// Axes that show all of `dists`, whole.
fn overlay(context: &Context, dists: &[DistRef], range: Interval) -> Panel {
    let all = dists.iter().map(|dist| window::bulk(&**dist)).reduce(Interval::union).unwrap_or(Interval::UNIT);
    let axes = Default::default();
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
    let varied = context.scenario.varied();
    let in_text = context
        .scenario
        .varied_in_text()
        .zip(context.inference.model.as_text())
        .map(|(it, text)| text.elements(it.0)[0]);
    let parameter = &context.scenario.quantities[in_text.unwrap_or(varied)];
    let marginal = |it: &Contender| {
        let question = &it.inference.question;
        match in_text {
            Some(quantity) => it.inference.model.prior_of(quantity),
            None => question.priors[varied]
                .marginal
                .clone()
                .or_else(|| question.joint_prior.as_ref()?.marginal(varied).ok()),
        }
    };
    let proper: Vec<_> = contenders.iter().filter_map(|it| Some((it, Role::SERIES[it.index], marginal(it)?))).collect();
    proper.first()?;
    let mut panel = overlay(context, &proper.iter().map(|it| it.2.dist.clone()).collect::<Vec<_>>(), parameter.range);
    panel.x = quantity_axis(parameter, context.axes.steady("priors", panel.x.range));
    panel.y.range = context.axes.steady("prior density", panel.y.range);
    for (it, role, prior) in &proper {
        let curve = plot::curve(&mut panel, &prior.dist, *role, &it.name);
        panel.add(curve.dashed_like(Role::Prior).labelled(it.name.clone()));
        if prior.form.as_ref().is_some_and(|form| form.family().is_some()) && it.slot.key.kind == Kind::Prior {
            handles::attach(&mut panel, it.slot.key.name, prior, *role);
        }
    }
    Some(panel.headed("The priors").placed(Place::Aside))
}
