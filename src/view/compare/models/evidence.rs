//! Models by their evidence: Bayes factors, and the probabilities that follow from even prior odds.

use super::{height, rows};
use crate::analysis::Entrant;
use crate::figure::{Axis, Figure, Mark, Side, Table};
use crate::language::fit::LogEstimate;
use crate::math::Interval;
use crate::math::special::ln_add;
use crate::text::spoken;
use crate::text::write::{self, quoted};
use crate::view::Context;

/// Evidences closer than this, in logs, are a tie even where both are exact.
const TIE: f64 = 0.005;

type Weighed = Entrant<LogEstimate>;

/// ln of the Bayes factor of one model against another.
fn ln_factor(own: &Weighed, other: &Weighed) -> LogEstimate {
    let error = if own.index == other.index { 0.0 } else { own.merit.error.hypot(other.merit.error) };
    LogEstimate { value: own.merit.value - other.merit.value, error }
}

fn verdict(ranked: &[&Weighed]) -> String {
    let [best, second, ..] = ranked else {
        return format!("The evidence for this model is {}.", write::from_ln(ranked[0].merit.value));
    };
    let factor = ln_factor(best, second);
    let [best, second] = [best, second].map(|entrant| quoted(&entrant.name));
    if factor.value <= TIE.max(2.0 * factor.error) {
        return format!("The data show no difference between {best} and {second}: they are as likely under both.");
    }
    let times = if factor.value < 0.1 { write::from_ln(factor.value) } else { spoken::from_ln(factor.value) };
    format!("The data are {times} times as likely under {best} as under {second}, given their priors.")
}

pub(super) fn figure(context: &Context, entrants: &[Weighed], with_other_priors: &[String]) -> Figure {
    let mut ranked: Vec<&Weighed> = entrants.iter().collect();
    ranked.sort_by(|a, b| b.merit.value.total_cmp(&a.merit.value));
    let mut figure = Figure::saying(verdict(&ranked));
    if !with_other_priors.is_empty() {
        figure.sentence +=
            &format!(" Those differ for {}, which counts too.", write::listing(with_other_priors, "and"));
    }
    let x = Axis::new("Probability, from even prior odds", Interval::new(0.0, 1.15));
    let mut panel = rows(context, entrants, Axis { domain: Interval::UNIT, ..x });
    let columns = ["", "Log evidence", "Bayes factor beside the best", "Monte Carlo error", "Probability"];
    let mut table = Table::plain("The evidence for each model", &columns);
    let ln_total_without = |left_out: Option<usize>| {
        let others = entrants.iter().filter(|entrant| Some(entrant.index) != left_out);
        others.map(|entrant| entrant.merit.value).fold(f64::NEG_INFINITY, ln_add)
    };
    let ln_total = ln_total_without(None);
    for (row, entrant) in entrants.iter().enumerate() {
        let ln_inside = entrant.merit.value - ln_total;
        let ln_outside = ln_total_without(Some(entrant.index)) - ln_total;
        let y = height(row);
        panel.add(
            Mark::block(entrant.role(), Interval::new(0.0, ln_inside.exp()), Interval::around(y, 0.16)).faded(0.8),
        );
        panel.add(Mark::text(entrant.role(), (ln_inside.exp(), y), Side::Right, spoken::chance(ln_inside, ln_outside)));
        let factor = ln_factor(entrant, ranked[0]);
        let error = write::given_percent(write::round_significant(factor.error, 1));
        let cells = [
            write::on_grid(write::round_to(entrant.merit.value, 0.01), 0.01),
            write::from_ln(factor.value),
            if factor.error > 0.0 { error } else { "–".into() },
            write::chance(ln_inside, ln_outside),
        ];
        table.row(&entrant.name, &cells);
        figure.record(&entrant.name, "log evidence", entrant.merit.value);
        figure.record(&entrant.name, "error of the log evidence", entrant.merit.error);
    }
    figure.with_panels(vec![panel]).with_tables(vec![table])
}
