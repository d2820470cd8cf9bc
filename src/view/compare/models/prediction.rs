//! Models by leave-one-out cross-validation.

use super::{height, rows};
use crate::analysis::Entrant;
use crate::figure::{Axis, Figure, Mark, Panel, Place, Role, Scale, Shape, Table};
use crate::language::fit::{RowSum, Score, Totals};
use crate::math::Interval;
use crate::text::write::{self, quoted};
use crate::view::Context;
use std::rc::Rc;

/// A difference within this many standard errors is none.
const ERRORS: f64 = 2.0;
const MOST_ROWS_NAMED: usize = 3;
const MOST_ROWS_LISTED: usize = 5;
const MOST_DOTS: usize = 800;

type Scored = Entrant<Rc<[Score]>>;

/// A model beside the best.
struct Standing<'a> {
    entrant: &'a Scored,
    totals: Totals,
    difference: RowSum,
}

impl Standing<'_> {
    fn is_behind(&self) -> bool {
        -self.difference.value > ERRORS * self.difference.standard_error
    }

    fn gap_in_words(&self) -> String {
        with_error(RowSum { value: -self.difference.value, ..self.difference })
    }
}

/// How much better `first` predicts each row than `second` does.
fn gains(first: &Scored, second: &Scored) -> Vec<f64> {
    first.merit.iter().zip(second.merit.iter()).map(|(a, b)| a.ln_left_out - b.ln_left_out).collect()
}

fn tenths(x: f64) -> String {
    write::on_grid(write::round_to(x, 0.1), 0.1)
}

fn with_error(sum: RowSum) -> String {
    format!("{} ± {}", tenths(sum.value), tenths(sum.standard_error))
}

fn main_panel(context: &Context, entrants: &[Scored], standings: &[Standing], best: f64) -> Panel {
    let reach =
        |standing: &Standing| Interval::around(standing.difference.value, ERRORS * standing.difference.standard_error);
    let seen = |standing: &Standing| standing.totals.fitted - best;
    let span = Interval::spanning(
        standings.iter().flat_map(|standing| [reach(standing).low, reach(standing).high, seen(standing)]),
    );
    let x = Axis::new("elpd beside the best: ● unseen rows ± 2 se, ○ rows seen", Axis::drawable(span).padded(0.08));
    let mut panel = rows(context, entrants, x);
    panel.marks.insert(0, panel.upright(Role::Muted, 0.0).faded(0.3));
    for (row, standing) in standings.iter().enumerate() {
        let y = height(row);
        let role = standing.entrant.role();
        let name = &standing.entrant.name;
        let Interval { low, high } = reach(standing);
        panel.add(Mark::new(role, Shape::Segments(vec![[(low, y), (high, y)]])).solid().bold().faded(0.6));
        panel.add(Mark::new(role, Shape::Rings(vec![(seen(standing), y)])).exported_as(format!("{name}: rows seen")));
        panel.add(Mark::dot(role, (standing.difference.value, y)).bold().exported_as(format!("{name}: unseen rows")));
    }
    panel
}

/// A number for each row, and the rows in the order of how much they matter.
struct ByRow {
    values: Vec<f64>,
    numbers: Vec<usize>,
    weightiest: Vec<usize>,
}

impl ByRow {
    fn new(values: Vec<f64>, numbers: Option<&[usize]>, weight: fn(f64) -> f64) -> Self {
        let own = numbers.filter(|numbers| numbers.len() == values.len());
        let numbers = own.map_or_else(|| (1..=values.len()).collect(), <[usize]>::to_vec);
        let mut weightiest: Vec<usize> = (0..values.len()).collect();
        weightiest.sort_by(|&a, &b| weight(values[b]).total_cmp(&weight(values[a])));
        weightiest.truncate(MOST_ROWS_LISTED);
        Self { values, numbers, weightiest }
    }

    fn panel(&self, label: &str, role_of: impl Fn(f64) -> Role) -> Panel {
        let point = |row: usize| (self.numbers[row] as f64, self.values[row]);
        let across = Interval::spanning(self.numbers.iter().map(|&number| number as f64)).padded(0.08);
        let up = Axis::drawable(Interval::spanning(self.values.iter().copied())).padded(0.15);
        let mut panel = Panel::new(Axis::new("Row", across).scaled(Scale::Whole), Axis::new(label, up));
        panel.add(panel.level(Role::Muted, 0.0).faded(0.3));
        let drawn = || (0..self.values.len()).step_by(self.values.len().div_ceil(MOST_DOTS)).map(point);
        for role in Role::SERIES {
            let dots = Mark::new(role, Shape::Dots(drawn().filter(|&(_, value)| role_of(value) == role).collect()));
            if !dots.points().is_empty() {
                panel.add(dots.thin().faded(0.7).exported_as(label));
            }
        }
        for &row in self.weightiest.iter().take(MOST_ROWS_NAMED) {
            panel.add(Mark::dot(role_of(self.values[row]), point(row)).labelled(self.numbers[row].to_string()));
        }
        panel
    }

    fn table(&self, caption: &str, column: &str) -> Table {
        let mut table = Table::plain(caption, &["", column]);
        for &row in &self.weightiest {
            table.row(&format!("Row {}", self.numbers[row]), &[tenths(self.values[row])]);
        }
        table
    }
}

fn table(standings: &[Standing]) -> Table {
    let columns = ["", "elpd", "Beside the best", "Effective parameters", "elpd by WAIC", "Highest Pareto k", "Refits"];
    let mut table = Table::plain("Leave-one-out cross-validation", &columns);
    for Standing { entrant, totals, difference } in standings {
        let shapes = || entrant.merit.iter().filter_map(|score| score.pareto_k);
        let cells = [
            with_error(totals.elpd),
            if difference.standard_error == 0.0 { "0".into() } else { with_error(*difference) },
            tenths(totals.fitted - totals.elpd.value),
            tenths(totals.waic),
            shapes().reduce(f64::max).map_or("–".into(), |k| write::on_grid(write::round_to(k, 0.01), 0.01)),
            (entrant.merit.len() - shapes().count()).to_string(),
        ];
        table.row(&entrant.name, &cells);
    }
    table
}

/// `others` are the rest, the best first.
fn verdict(best: &Standing, others: &[&Standing]) -> String {
    let leader = quoted(&best.entrant.name);
    let (behind, level): (Vec<&Standing>, Vec<&Standing>) = others.iter().partition(|standing| standing.is_behind());
    let names = |some: &[&Standing]| some.iter().map(|standing| quoted(&standing.entrant.name)).collect::<Vec<_>>();
    let Some(nearest) = level.first() else {
        let next = behind[0];
        let second = quoted(&next.entrant.name);
        return format!(
            "{leader} predicts unseen rows best. Its score is {} above that of {second}.",
            next.gap_in_words()
        );
    };
    let tied = write::listing(&[vec![leader], names(&level)].concat(), "and");
    let which = if level.len() > 1 { "the two best" } else { "their" };
    let tie = format!(
        "These data show no difference in how well {tied} predict unseen rows: {which} scores are {} apart.",
        nearest.gap_in_words()
    );
    match &names(&behind)[..] {
        [] => tie,
        [only] => format!("{tie} {only} is {} behind, which is beyond its error.", behind[0].gap_in_words()),
        several => format!("{tie} {} are behind by more than their errors.", write::listing(several, "and")),
    }
}

fn of_one(context: &Context, only: &Standing, numbers: Option<&[usize]>) -> Figure {
    let scores = only.entrant.merit.iter().map(|score| score.ln_left_out).collect();
    let by_row = ByRow::new(scores, numbers, |score| -score);
    let panel = by_row.panel("Log score when left out", |_| only.entrant.role());
    let sentence = format!(
        "Predicting each row from the others, this model scores {}. That means something only beside another model.",
        with_error(only.totals.elpd)
    );
    let heading = crate::view::parameter::data_heading(context.analysis);
    let table = by_row.table("The rows that it predicts worst", "Log score");
    Figure::saying(sentence).with_panels(vec![panel.headed(heading)]).with_tables(vec![table])
}

fn of_several(context: &Context, entrants: &[Scored], standings: &[Standing], numbers: Option<&[usize]>) -> Figure {
    let mut ranked: Vec<&Standing> = standings.iter().collect();
    ranked.sort_by(|a, b| b.difference.value.total_cmp(&a.difference.value));
    let best = ranked.remove(0);
    let rival = ranked.iter().find(|standing| standing.entrant.is_on_show).unwrap_or(&ranked[0]).entrant;
    let by_row = ByRow::new(gains(best.entrant, rival), numbers, f64::abs);
    let favoured = |gain: f64| if gain >= 0.0 { best.entrant.role() } else { rival.role() };
    let aside = by_row.panel("Gain of the best", favoured).headed("Row by row").placed(Place::Aside);
    let column = format!("{} over {}", quoted(&best.entrant.name), quoted(&rival.name));
    Figure::saying(verdict(best, &ranked))
        .with_panels(vec![main_panel(context, entrants, standings, best.totals.elpd.value), aside])
        .with_tables(vec![by_row.table("The rows that make the most difference", &column)])
}

pub(super) fn figure(context: &Context, entrants: &[Scored], numbers: Option<&[usize]>) -> Figure {
    let totals: Vec<Totals> = entrants.iter().map(|entrant| Totals::of(&entrant.merit)).collect();
    let best = (0..entrants.len()).rev().max_by(|&a, &b| totals[a].elpd.value.total_cmp(&totals[b].elpd.value));
    let best = &entrants[best.unwrap_or(0)];
    let standing = |(entrant, totals)| Standing { entrant, totals, difference: RowSum::of(&gains(entrant, best)) };
    let standings: Vec<Standing> = entrants.iter().zip(totals).map(standing).collect();
    let mut figure = match &standings[..] {
        [only] => of_one(context, only, numbers),
        _ => of_several(context, entrants, &standings, numbers),
    };
    figure.tables.insert(0, table(&standings));
    for Standing { entrant, totals, difference } in &standings {
        figure.record(&entrant.name, "elpd", totals.elpd.value);
        figure.record(&entrant.name, "se of elpd", totals.elpd.standard_error);
        figure.record(&entrant.name, "elpd by WAIC", totals.waic);
        figure.record(&entrant.name, "difference in elpd", difference.value);
        figure.record(&entrant.name, "se of the difference", difference.standard_error);
    }
    figure
}
