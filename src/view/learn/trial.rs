//! One adaptive trial patient by patient, and how its design does over many runs.

use crate::analysis::steps;
use crate::figure::{Axis, Figure, Mark, Panel, Place, Point, Role, Scale, Shape, Side, Table};
use crate::infer::trial::{Operating, RUNS, TrialRuns};
use crate::math::Interval;
use crate::text::write;
use crate::view::Context;

const ARMS: [Role; 2] = [Role::Second, Role::Third];
const WAYS: [&str; 2] = ["Equal", "Thompson"];

fn share(value: f64) -> String {
    format!("{:.0}%", 100.0 * value)
}

/// With equal arms, any conclusion is wrong.
fn wrong(it: &Operating, better: Option<usize>) -> f64 {
    better.map_or(it.verdicts[0] + it.verdicts[1], |arm| it.verdicts[1 - arm])
}

/// For each measure, its share under each way of assigning, on a track from 0 to 100%.
fn bars(measures: &[(&str, [f64; 2], Role)]) -> Panel {
    let mut panel = Panel::bare(Interval::UNIT, Interval::new(-9.0, 0.0)).placed(Place::Aside);
    panel.least_height = 9.0;
    for (&(heading, values, role), top) in measures.iter().zip([-0.5, -3.5, -6.5]) {
        panel.add(Mark::caption(Role::Ink, (0.0, top), Side::Right, 1.0, heading));
        for ((way, value), left) in WAYS.into_iter().zip(values).zip([0.0, 0.52]) {
            let (track, thickness) = (Interval::new(left, left + 0.48), Interval::around(top - 1.95, 0.17));
            panel.add(Mark::caption(
                role,
                (left, top - 1.25),
                Side::Right,
                0.48,
                format!("{way}: {:.1}%", 100.0 * value),
            ));
            panel.add(Mark::block(Role::Muted, track, thickness).faded(0.08));
            panel.add(Mark::block(role, Interval::new(left, track.at(value)), thickness).faded(0.75));
        }
    }
    panel
}

pub fn figure(context: &Context, TrialRuns { design, shown, operating }: &TrialRuns) -> Figure {
    let names = [0, 1].map(|arm| context.inference.parameters()[arm].name.clone());
    let (seen, start) = (&shown[..steps(context.scenario, shown.len())], design.start());
    let x =
        Axis::new("Patients", Interval::new(0.0, design.patients as f64 + 1.0)).scaled(Scale::Whole).with_symbol("n");
    let mut main =
        Panel::new(Axis { label: String::new(), ..x.clone() }, Axis::new("Probability", Interval::new(-0.04, 1.04)))
            .headed(format!("Is {} the better?", names[1]));
    let path: Vec<Point> = [start]
        .into_iter()
        .chain(seen.iter().map(|it| it.probability))
        .zip(0..)
        .map(|(p, n)| (f64::from(n), p))
        .collect();
    let now = path[path.len() - 1];
    main.marks.extend([design.threshold, 1.0 - design.threshold].map(|y| main.level(Role::Contrast, y)));
    main.marks.extend([Mark::line(Role::Posterior, path).bold(), Mark::dot(Role::Posterior, now)]);
    let mut arms = Panel::new(x, Axis::hidden(Interval::new(-0.35, 2.0))).placed(Place::Main(0.8));
    for (arm, role) in ARMS.into_iter().enumerate() {
        let y = 1.1 * arm as f64;
        let at = |is_good: bool| -> Vec<Point> {
            seen.iter()
                .zip(1..)
                .filter(|it| (it.0.arm, it.0.is_good) == (arm, is_good))
                .map(|it| (f64::from(it.1), y))
                .collect()
        };
        let (good, bad) = (at(true), at(false));
        let text = format!("{}: ● {} did well, ○ {} did not", write::capitalised(&names[arm]), good.len(), bad.len());
        arms.marks.extend([
            Mark::new(role, Shape::Rings(bad)).thin(),
            Mark::new(role, Shape::Dots(good)).thin(),
            Mark::caption(role, (0.0, y + 0.5), Side::Right, arms.x.range.high, text),
        ]);
    }

    let better = (design.truth[0] != design.truth[1]).then_some(usize::from(design.truth[1] > design.truth[0]));
    let (own, wrongs) = (&operating[usize::from(design.is_adaptive)], operating.each_ref().map(|it| wrong(it, better)));
    let here = match design.verdict(now.1) {
        Some(arm) => format!(
            "This trial stops at patient {} and picks {}{}.",
            seen.len(),
            names[arm],
            if better == Some(arm) { "" } else { ", wrongly" }
        ),
        None if seen.len() == design.patients => {
            format!("This trial ends at patient {} with no conclusion.", seen.len())
        }
        None => format!(
            "After {}, {} is better with probability {}.",
            write::count_of(now.0, "patient", "patients"),
            names[1],
            write::percent(now.1)
        ),
    };
    let mistaken = format!("{:.1}%", 100.0 * wrong(own, better));
    let over_runs = match better.map(|arm| [own.shares[arm], own.verdicts[arm]].map(share)) {
        Some([got, found]) => format!(
            "Over {RUNS} runs, {got} of patients got the better treatment, {found} of runs found it, and {mistaken} picked wrongly."
        ),
        None => format!("The two are equally good, yet {mistaken} of {RUNS} runs picked one."),
    };
    let mut figure = Figure::saying(format!("{here} {over_runs}"));
    let caption = format!("Over {RUNS} simulated runs (Monte Carlo error up to {:.1}%)", 50.0 / (RUNS as f64).sqrt());
    let mut table = Table::plain(&caption, &["", WAYS[0], WAYS[1]]);
    let mut row = |name: &str, value: &dyn Fn(&Operating) -> f64, write: fn(f64) -> String| {
        table.row(name, &operating.each_ref().map(|it| write(value(it))));
        WAYS.iter().zip(operating).for_each(|(way, it)| figure.record(way, name, value(it)));
    };
    row("Patients in a run", &|it| it.patients, |it| format!("{it:.0}"));
    for arm in [0, 1] {
        row(&format!("Given {}", names[arm]), &|it| it.shares[arm], share);
        row(&format!("Picked {}", names[arm]), &|it| it.verdicts[arm], |it| format!("{:.1}%", 100.0 * it));
    }
    row("No conclusion", &|it| (1.0 - it.verdicts[0] - it.verdicts[1]).max(0.0), |it| format!("{:.1}%", 100.0 * it));
    let gains = better.into_iter().flat_map(|arm| {
        let got = ("Patients on the better one", operating.each_ref().map(|it| it.shares[arm]), Role::Likelihood);
        [got, ("Runs that found it", operating.each_ref().map(|it| it.verdicts[arm]), Role::Posterior)]
    });
    let measures: Vec<_> = gains.chain([("Runs that picked wrongly", wrongs, Role::Fault)]).collect();
    figure.guide.most_steps = Some(shown.len());
    figure.with_panels(vec![main, arms, bars(&measures)]).with_tables(vec![table])
}
