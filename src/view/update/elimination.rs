//! Bayes by elimination, in five rounds. The dots keep their order throughout, so that each moves to its next place.

use super::tables;
use crate::analysis::{Elimination, WORLDS, World};
use crate::figure::{Axis, Figure, Glyph, Mark, Panel, Point, Role, Scale, Shape, Side};
use crate::math::{GOLDEN_FRACTION, Interval};
use crate::scenario::keys;
use crate::text::{spoken, write};
use crate::view::parameter::{data_heading, quantity_axis};
use crate::view::{Context, plot, speech, window};

/// The plot's width over its height, about, which decides how many columns keep the dots round and close.
const ASPECT: f64 = 2.2;
const MISSED: f64 = 0.3;
/// Fewer survivors than this show no shape.
const FEWEST_FOR_A_SHAPE: usize = 30;

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Round {
    Draw,
    Simulate,
    Eliminate,
    Count,
    Stack,
}

impl Round {
    fn of(context: &Context) -> Self {
        [Self::Draw, Self::Simulate, Self::Eliminate, Self::Count, Self::Stack]
            [context.scenario.number(&keys::ROUND) as usize]
    }
}

/// Dots that stand on each other in columns.
struct Stacks {
    window: Interval,
    heights: Vec<f64>,
}

impl Stacks {
    /// For this many dots, whose density has this peak.
    fn new(window: Interval, count: usize, peak: f64) -> Self {
        let columns = (ASPECT * count as f64 * peak * window.width()).sqrt().clamp(20.0, 110.0);
        Self { window, heights: vec![0.0; columns as usize] }
    }

    fn width(&self) -> f64 {
        self.window.width() / self.heights.len() as f64
    }

    fn place(&mut self, worlds: &[&World]) -> Vec<Point> {
        let width = self.width();
        let place = |world: &&World| {
            let column = (((world.value - self.window.low) / width) as usize).min(self.heights.len() - 1);
            self.heights[column] += 1.0;
            (self.window.low + (column as f64 + 0.5) * width, self.heights[column] - 0.5)
        };
        worlds.iter().map(place).collect()
    }

    fn panel(&self, context: &Context, least_top: f64) -> Panel {
        let top = 1.12 * self.heights.iter().copied().fold(least_top.max(8.0), f64::max);
        let y = Axis::new("Values drawn", Interval::new(0.0, top)).scaled(Scale::Whole);
        Panel::new(quantity_axis(context.inference.quantity(), self.window), y)
    }

    fn dots(&self, role: Role, points: Vec<Point>) -> Mark {
        Mark::new(role, Shape::Lattice(points, (self.width(), 1.0), Glyph::Disc))
    }
}

/// The worlds that are in sight.
struct Sorted<'a> {
    window: Interval,
    hits: Vec<&'a World>,
    misses: Vec<&'a World>,
}

impl Sorted<'_> {
    /// The misses and the hits, as they look before or after the misses are out.
    fn marks(round: Round, draw: impl Fn(Role, Vec<Point>) -> Mark, misses: Vec<Point>, hits: Vec<Point>) -> [Mark; 2] {
        if round < Round::Eliminate {
            [draw(Role::Prior, misses).faded(0.8), draw(Role::Prior, hits).faded(0.8)]
        } else {
            [draw(Role::Prior, misses).faded(MISSED), draw(Role::Posterior, hits)]
        }
    }

    fn all_stacked(&self, context: &Context, round: Round) -> Panel {
        let peak = context.inference.prior().map_or(0.0, |prior| window::peak(&*prior.dist, self.window));
        let mut stacks = Stacks::new(self.window, WORLDS, peak);
        let hits = stacks.place(&self.hits);
        let misses = stacks.place(&self.misses);
        let mut panel = stacks.panel(context, 0.0);
        panel.marks.extend(Self::marks(round, |role, points| stacks.dots(role, points), misses, hits));
        panel
    }

    fn against_outcomes(&self, context: &Context, target: Interval, round: Round) -> Panel {
        let Context { inference, scenario, .. } = context;
        let is_counts = target.width() == 0.0;
        // Counts are spread a little, or they would hide each other.
        let place = |(index, world): (usize, &&World)| {
            let shift = if is_counts { 0.56 * ((GOLDEN_FRACTION * index as f64).fract() - 0.5) } else { 0.0 };
            (world.value, world.outcome + shift)
        };
        let [misses, hits] =
            [&self.misses, &self.hits].map(|worlds| worlds.iter().enumerate().map(place).collect::<Vec<_>>());
        let band = if is_counts { Interval::around(target.low, 0.42) } else { target };
        let heights = Interval::spanning(misses.iter().chain(&hits).map(|&(_, y)| y)).union(band).padded(0.03);
        let name = inference.model.outcome_in_words(inference.model.data().size(), &scenario.words);
        let y =
            Axis::new(write::capitalised(&name), heights).scaled(if is_counts { Scale::Whole } else { Scale::Linear });
        let mut panel = Panel::new(quantity_axis(inference.quantity(), self.window), y);
        panel.add(Mark::block(Role::Likelihood, self.window, band).faded(0.16));
        panel.marks.extend(Self::marks(
            round,
            |role, points| Mark::new(role, Shape::Dots(points)).thin(),
            misses,
            hits,
        ));
        let side = if inference.centre() > self.window.middle() { Side::Right } else { Side::Left };
        let end = if side == Side::Right { self.window.low } else { self.window.high };
        panel.add(
            Mark::caption(Role::Likelihood, (end, band.middle()), side, self.window.width() / 2.0, "  What we saw  ")
                .bold(),
        );
        panel
    }

    fn survivors_stacked(&self, context: &Context) -> Panel {
        let posterior = &context.inference.posterior.dist;
        let values = Interval::spanning(self.hits.iter().map(|world| world.value));
        let window = window::around(window::bulk(&**posterior).union(values), &[], context.inference.quantity().range);
        let peak = window::peak(&**posterior, window);
        let mut stacks = Stacks::new(window, self.hits.len(), peak);
        let hits = stacks.place(&self.hits);
        // The expected height of a column is its width times the density, for each survivor.
        let scale = self.hits.len() as f64 * stacks.width();
        let mut panel = stacks.panel(context, scale * peak);
        panel.add(stacks.dots(Role::Posterior, hits).faded(0.75));
        if posterior.atoms().is_empty() {
            let curve = plot::trace(&panel, &|x| scale * posterior.density(x), &plot::landmarks(&**posterior));
            panel.add(Mark::line(Role::Posterior, curve).bold().labelled("Posterior"));
        }
        panel
    }
}

fn sentence(context: &Context, elimination: &Elimination, survivors: usize, round: Round) -> String {
    let Context { inference, scenario, .. } = context;
    let target = elimination.target;
    let share = spoken::share(survivors as f64 / WORLDS as f64);
    let expected = elimination.expected_share.map(spoken::share);
    let is_exact = target.width() == 0.0;
    let did =
        if is_exact { "got just that".into() } else { format!("came within {}", spoken::number(target.width() / 2.0)) };
    match (round, expected) {
        (Round::Draw, _) => {
            format!(
                "Draw {WORLDS} values of {} from the prior. Any of them might be the truth.",
                speech::noun(inference.quantity())
            )
        }
        (Round::Simulate, _) => {
            let size = inference.model.size_in_words(inference.model.data().size(), &scenario.words);
            format!("Each value simulates {size} of its own, and moves to the height of its result.")
        }
        (Round::Eliminate, _) => {
            format!(
                "We saw {}. Of the {WORLDS} values, {survivors} {did}. The rest are out.",
                inference.data_in_words()
            )
        }
        (_, Some(expected)) if survivors == 0 => {
            format!(
                "None survives, since the prior gives such data a chance of only {expected}. Try fewer data, or another prior."
            )
        }
        (Round::Count, Some(expected)) if is_exact => {
            format!(
                "{survivors} of {WORLDS} survive, or {share}. Their share estimates the evidence, which is {expected}."
            )
        }
        (Round::Count, _) => {
            format!("{survivors} of {WORLDS} survive, or {share}. The better the prior foresaw the data, the more do.")
        }
        (Round::Stack, _) if survivors < FEWEST_FOR_A_SHAPE => {
            format!(
                "The survivors come from the posterior, but {survivors} of them cannot show its shape. Try fewer data."
            )
        }
        (Round::Stack, _) => {
            format!("The {survivors} survivors stack up into the posterior. That is all that Bayes’ rule does.")
        }
    }
}

pub fn figure(context: &Context, elimination: &Elimination) -> Figure {
    let Context { inference, analysis, .. } = context;
    let round = Round::of(context);
    let prior = inference.prior().map_or(Interval::UNIT, |prior| window::bulk(&*prior.dist));
    let window = window::around(prior, &[], inference.quantity().range);
    let is_hit = |world: &&World| elimination.target.contains(world.outcome);
    let survivors = elimination.worlds.iter().filter(is_hit).count();
    let in_sight = elimination.worlds.iter().filter(|world| window.contains(world.value) && world.outcome.is_finite());
    let (hits, misses) = in_sight.partition(is_hit);
    let sorted = Sorted { window, hits, misses };
    let panel = match round {
        Round::Simulate | Round::Eliminate => sorted.against_outcomes(context, elimination.target, round),
        // With no survivor, what is worth seeing is how far the data lie from all that the prior gave.
        Round::Count | Round::Stack if sorted.hits.is_empty() => {
            sorted.against_outcomes(context, elimination.target, Round::Simulate)
        }
        Round::Stack => sorted.survivors_stacked(context),
        _ => sorted.all_stacked(context, round),
    };
    let mut figure = Figure::saying(sentence(context, elimination, survivors, round));
    figure.record("Elimination", "survivors", survivors as f64);
    figure.record("Elimination", "expected share", elimination.expected_share);
    figure.with_panels(vec![panel.headed(data_heading(analysis))]).with_tables(vec![tables::summaries(context)])
}
