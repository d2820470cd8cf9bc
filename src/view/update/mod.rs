//! Update: how do the data turn the prior into the posterior?

mod balance;
mod densities;
mod fit;
mod joint;
mod observations;
mod ratio;
mod reveal;
pub mod rule;
mod tables;

pub(super) use densities::drawing_boards;

use super::parameter::range_in_words;
use super::{Context, working};
use crate::analysis::Histogram;
use crate::analysis::defaults::suggested_range;
use crate::dist::Dist;
use crate::figure::{Figure, Role};
use crate::infer::Inference;
use crate::math::Interval;
use crate::model::{BESIDE, Picture, in_unit};
use crate::parts;
use crate::scenario::keys;
use crate::text::write;

pub fn figure(context: &Context, histogram: Option<&Histogram>) -> Figure {
    let Context { scenario, inference, .. } = context;
    let posterior = &*inference.posterior.dist;
    let pieces = match scenario.is(&keys::INTERVAL, "highest-density") {
        true => posterior.highest_density(scenario.level()),
        false => vec![posterior.equal_tailed(scenario.level())],
    };
    let mut main = densities::panel(context, &pieces);
    let mut figure = Figure::saying(sentence(context, &pieces));
    let (x, top) = (main.x.range, write::round_significant(main.y.range.high, 4));
    let [left, right] = [x.low, x.high].map(|end| write::round_to(end, x.width() / 1000.0));
    (figure.guide.window, figure.guide.axes) = (Some(x), Some([left, right, top]));
    if scenario.is(&keys::STAGE, "posterior") && !scenario.is_simulated() {
        figure.guide.conflict = inference.conflict().map(|unknown| unknown.symbol.clone());
    }
    figure.guide.range = Some(suggested_range(posterior));
    let mut under = Vec::new();
    if densities::is_likelihood_apart(context) && scenario.shows("likelihood") {
        under.extend(rule::likelihood(context, &main.x).inspect(|_| main.x.label.clear()));
    }
    under.extend(
        balance::panel(inference, &main.x).filter(|_| ["balance", "posterior"].iter().all(|it| scenario.shows(it))),
    );
    under.extend(histogram.filter(|_| scenario.shows("data")).and_then(|it| observations::panel(context, it)));
    figure.panels = [ratio::panel(context, &pieces).unwrap_or(main)].into_iter().chain(under).collect();
    figure.tables = [tables::summaries(context)].into_iter().chain(tables::components(inference)).collect();
    tables::add_unknowns(context, &mut figure);
    figure.working = working::of_update(context, posterior.equal_tailed(scenario.level()));
    let boards = drawing_boards(context, Some(scenario.focus));
    if parts::HAS_REST
        && scenario.shows("side")
        && let Some(picture) = inference.model.picture(BESIDE, &scenario.words)
    {
        match picture {
            Picture::Contours { common_axis } => {
                figure.panels.extend(joint::panels(context, common_axis).into_iter().flatten())
            }
            Picture::Curve { axes, points, crossing } => {
                figure.panels.extend(fit::curve(context, &axes, points, crossing));
                if inference.model.has_data() && inference.estimate().is_none() {
                    figure.sentence += " These data have no best-fitting curve, so the prior sets how far it can go.";
                }
            }
            Picture::Forest { axes, rows } => {
                if let Some((panel, table)) = fit::forest(context, &axes, &rows) {
                    figure.panels.push(panel);
                    figure.tables.push(table);
                }
            }
            _ => {}
        }
    }
    reveal::apply(context, &mut figure);
    figure.panels.extend(boards);
    for (_, role) in
        [("prior", Role::Prior), ("posterior", Role::Posterior)].into_iter().filter(|it| !scenario.shows(it.0))
    {
        figure.panels[0].remove(role);
    }
    figure
}

fn pieces_in_words(dist: &dyn Dist, pieces: &[Interval]) -> String {
    if dist.is_discrete() {
        let inside = dist.atoms().iter().filter(|atom| pieces.iter().any(|piece| piece.contains(atom.at)));
        let mut values: Vec<String> = inside.map(|atom| dist.shown_atom(atom.at)).collect();
        let all = pieces.iter().copied().reduce(Interval::union);
        let spanned = dist.atoms().iter().filter(|atom| all.is_some_and(|all| all.contains(atom.at)));
        if values.len() > 6 && spanned.count() == values.len() {
            values.splice(2..values.len() - 1, ["…".to_owned()]);
        }
        if values.len() <= 12 {
            return format!("{{{}}}", values.join(", "));
        }
    }
    if let [first, _, _, _, .., last] = pieces {
        return format!("{} pieces of {}", pieces.len(), write::interval(first.union(*last)));
    }
    write::listing(&pieces.iter().map(|&piece| dist.shown_interval(piece)).collect::<Vec<_>>(), "or")
}

/// "is near −10 (45%) or 10 (55%)", where the centre lies in a valley and so is no value to name.
fn separate_peaks(inference: &Inference) -> Option<String> {
    /// A valley's density is below this share of the lower of its peaks.
    const DEPTH: f64 = 0.05;
    let posterior = &*inference.posterior.dist;
    let centre = inference.centre();
    let is_low = posterior.atoms().is_empty() && posterior.density(centre) * posterior.spread() < DEPTH;
    let peaks = if is_low { posterior.peaks() } else { return None };
    let troughs = posterior.troughs();
    let ends: Vec<f64> = [f64::NEG_INFINITY].into_iter().chain(troughs).chain([f64::INFINITY]).collect();
    let shares = ends.windows(2).map(|ends| posterior.probability(Interval::new(ends[0], ends[1])).value());
    let notable: Vec<(f64, f64)> = peaks.into_iter().zip(shares).filter(|&(_, share)| share >= 0.005).collect();
    let is_in_a_valley = notable.iter().all(|&(peak, _)| posterior.density(centre) < DEPTH * posterior.density(peak));
    let in_words = |&(peak, share): &(f64, f64)| {
        let place = in_unit(&posterior.shown(Some(peak)), &inference.quantity().unit);
        format!("{place} ({:.0}%)", 100.0 * share)
    };
    let listed = || write::listing(&notable.iter().map(in_words).collect::<Vec<_>>(), "or");
    (is_in_a_valley && (2..=5).contains(&notable.len())).then(|| format!("is near {}", listed()))
}

fn sentence(context: &Context, pieces: &[Interval]) -> String {
    let Context { scenario, inference, .. } = context;
    let (model, posterior) = (&inference.model, &inference.posterior.dist);
    let parameter = inference.quantity();
    let opening = match scenario.text_of(&keys::MEASURE) {
        _ if !model.has_data() => "With no data yet".into(),
        measure if measure.is_empty() => format!("After {}", inference.data_in_words()),
        measure => format!("For “{measure}”, after {}", inference.data_in_words()),
    };
    if let Some(range) = scenario.range(&keys::RANGE) {
        let claim = in_unit(&range_in_words(&parameter.introduced(), range, parameter.range), &parameter.unit);
        return format!("{opening}, the probability that {claim} is {}.", posterior.probability(range));
    }
    // Among many values, no one of them is the news.
    let is_few = !posterior.atoms().is_empty() && (posterior.atoms().len() <= 12 || !posterior.is_discrete());
    if let Some(value) = is_few.then(|| posterior.highest_mode().unwrap_or(posterior.atoms()[0].at)) {
        let (claim, only) = (
            format!("{} = {}", parameter.introduced(), in_unit(&posterior.shown_atom(value), &parameter.unit)),
            Interval::new(value, value),
        );
        let before = inference
            .prior()
            .map_or(String::new(), |prior| format!(", against {} before", prior.dist.probability(only)));
        return format!("{opening}, the probability that {claim} is {}{before}.", posterior.probability(only));
    }
    let with_unit = |number: &str| in_unit(number, &parameter.unit);
    // An exact answer may be drawn from in a drag, and a longer sentence would move the plot.
    let centre = if context.analysis.is_rough() && model.may_have_density(scenario.focus) {
        let (value, _) = posterior.shown_apart_from_error(inference.centre());
        with_unit(&value)
    } else {
        posterior.shown_in_words(inference.centre(), &with_unit)
    };
    let level = match pieces {
        [only] if posterior.is_discrete() || posterior.is_counts() => posterior.probability(*only).to_string(),
        _ => format!(
            "{}{}",
            if posterior.is_discrete() { "at least " } else { "" },
            write::given_percent(scenario.level())
        ),
    };
    let verdict = parameter.neutral.as_ref().map(|(neutral, claim)| {
        format!(" {claim} with probability {}.", posterior.probability(Interval::new(*neutral, f64::INFINITY)))
    });
    let is = if inference.central_mean().is_some() { "is about" } else { "has a median of" };
    format!(
        "{opening}, {} {}, and lies in {} with probability {level}.{}",
        parameter.introduced(),
        separate_peaks(inference).unwrap_or(format!("{is} {centre}")),
        in_unit(&pieces_in_words(&**posterior, pieces), &parameter.unit),
        verdict.unwrap_or_default()
    )
}
