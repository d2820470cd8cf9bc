//! Update: how do the data turn the prior into the posterior?

mod balance;
mod densities;
pub mod elimination;
mod fit;
mod joint;
mod observations;
mod ratio;
mod reveal;
pub mod rule;
pub mod sentence;
mod tables;

pub(super) use densities::drawing_boards;

use super::{Context, things, working};
use crate::analysis::Histogram;
use crate::analysis::defaults::suggested_range;
use crate::dist::Dist;
use crate::figure::{Figure, Role};
use crate::math::Interval;
use crate::model::{BESIDE, Picture};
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
    let mut figure = Figure::saying(sentence::of_posterior(context, &pieces));
    let (x, top) = (main.x.range, write::round_significant(main.y.range.high, 4));
    let [left, right] = [x.low, x.high].map(|end| write::round_to(end, x.width() / 1000.0));
    (figure.guide.window, figure.guide.axes) = (Some(x), Some([left, right, top]));
    if scenario.is(&keys::STAGE, "posterior") && !scenario.is_simulated() {
        figure.guide.conflict = inference.conflict().map(|unknown| unknown.symbol.clone());
    }
    figure.guide.range = Some(suggested_range(posterior));
    let mut under = things::panels(context, &main);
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
