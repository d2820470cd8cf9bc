//! Update: how do the data turn the prior into the posterior?

mod balance;
mod densities;
mod fit;
mod joint;
mod observations;
mod reveal;
mod tables;

use super::parameter::range_in_words;
use super::{Context, working};
use crate::analysis::Histogram;
use crate::analysis::defaults::suggested_range;
use crate::dist::Dist;
use crate::figure::Figure;
use crate::math::Interval;
use crate::model::Display;
use crate::scenario::keys;
use crate::text::write;

pub fn figure(context: &Context, histogram: Option<&Histogram>) -> Figure {
    let Context { scenario, inference, .. } = context;
    let posterior = &*inference.posterior.dist;
    let pieces = match scenario.is(&keys::INTERVAL, "highest-density") {
        true => posterior.highest_density(scenario.level()),
        false => vec![posterior.equal_tailed(scenario.level())],
    };
    let main = densities::panel(context, &pieces);
    let mut figure = Figure::saying(sentence(context, &pieces));
    let (x, top) = (main.x.range, write::round_significant(main.y.range.high, 4));
    let [left, right] = [x.low, x.high].map(|end| write::round_to(end, x.width() / 1000.0));
    (figure.guide.window, figure.guide.axes) = (Some(x), Some([left, right, top]));
    figure.guide.is_in_conflict =
        scenario.is(&keys::STAGE, "posterior") && !scenario.is_simulated() && inference.is_in_conflict();
    figure.guide.range = Some(suggested_range(posterior));
    figure.panels = [main]
        .into_iter()
        .chain(histogram.and_then(|it| observations::panel(context, it)))
        .chain(balance::panel(inference))
        .collect();
    figure.tables = [tables::summaries(context)].into_iter().chain(tables::components(inference)).collect();
    figure.working = working::of_update(context, posterior.equal_tailed(scenario.level()));
    for display in inference.model.displays() {
        match display {
            Display::Contours { common_axis } => {
                figure.panels.extend(joint::panels(context, common_axis).into_iter().flatten())
            }
            Display::Curve { axes, points, crossing } => {
                figure.panels.extend(fit::curve(context, &axes, points, crossing));
                if inference.model.has_data() && inference.estimate().is_none() {
                    figure.sentence += "  These data have no best-fitting curve, so the prior sets how far it can go.";
                }
            }
            Display::Forest { axes, rows } => {
                if let Some((panel, table)) = fit::forest(context, &axes, &rows) {
                    figure.panels.push(panel);
                    figure.tables.push(table);
                }
            }
        }
    }
    reveal::apply(context, &mut figure);
    figure
}

fn pieces_in_words(dist: &dyn Dist, pieces: &[Interval]) -> String {
    if let [first, _, _, _, .., last] = pieces {
        return format!("{} pieces of {}", pieces.len(), write::interval(first.union(*last)));
    }
    write::listing(&pieces.iter().map(|&piece| dist.shown_interval(piece)).collect::<Vec<_>>(), "or")
}

fn sentence(context: &Context, pieces: &[Interval]) -> String {
    let Context { scenario, inference, .. } = context;
    let (model, posterior) = (&inference.model, &inference.posterior.dist);
    let parameter = inference.quantity();
    let opening = match scenario.text_of(&keys::MEASURE) {
        _ if !model.has_data() => "With no data yet".into(),
        measure if measure.is_empty() => format!("After {}", model.data_in_words()),
        measure => format!("For “{measure}”, after {}", model.data_in_words()),
    };
    if let Some(range) = scenario.range(&keys::RANGE) {
        let claim = range_in_words(&parameter.symbol, range, parameter.range);
        return format!("{opening}, the probability that {claim} is {}.", posterior.probability(range));
    }
    if let Some(value) = posterior
        .highest_mode()
        .filter(|_| !posterior.atoms().is_empty())
        .or(posterior.atoms().first().map(|atom| atom.at))
    {
        let (claim, only) = (format!("{} = {}", parameter.symbol, write::given(value)), Interval::new(value, value));
        let before = inference
            .prior()
            .map_or(String::new(), |prior| format!(", against {} before", prior.dist.probability(only)));
        return format!("{opening}, the probability that {claim} is {}{before}.", posterior.probability(only));
    }
    let centre = posterior.shown_in_words(inference.centre());
    let level = write::given_percent(scenario.level());
    let verdict = parameter.neutral.as_ref().map(|(neutral, claim)| {
        format!(" {claim} with probability {}.", posterior.probability(Interval::new(*neutral, f64::INFINITY)))
    });
    format!(
        "{opening}, {} is about {centre}, and lies in {} with probability {level}.{}",
        parameter.symbol,
        pieces_in_words(&**posterior, pieces),
        verdict.unwrap_or_default()
    )
}
