//! One adaptive trial patient by patient, and how its design does over many runs.

use crate::analysis::steps;
use crate::figure::{Axis, Figure, Mark, Panel, Place, Point, Role, Scale, Shape, Side, Table};
use crate::infer::trial::{Operating, RUNS, TrialRuns};
use crate::math::Interval;
use crate::text::write;
use crate::view::Context;

const ARMS: [Role; 2] = [Role::Second, Role::Third];
const WAYS: [&str; 2] = ["Equal", "Thompson"];

fn whole_percent(share: f64) -> String {
    format!("{:.0}%", 100.0 * share)
}

fn fine_percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

/// The share of runs that picked wrongly. With equal arms, any conclusion is wrong.
fn wrong(operating: &Operating, better: Option<usize>) -> f64 {
    match better {
        Some(arm) => operating.verdicts[1 - arm],
        None => operating.verdicts[0] + operating.verdicts[1],
    }
}

/// One thing by which a design is judged.
struct Measure {
    heading: &'static str,
    /// Under each way of assigning.
    shares: [f64; 2],
    role: Role,
}

/// Each share on a track from 0 to 100%.
fn bars(measures: &[Measure]) -> Panel {
    let mut panel = Panel::bare(Interval::UNIT, Interval::new(-9.0, 0.0)).placed(Place::Aside);
    panel.least_height = 9.0;
    for (&Measure { heading, shares, role }, top) in measures.iter().zip([-0.5, -3.5, -6.5]) {
        panel.add(Mark::caption(Role::Ink, (0.0, top), Side::Right, 1.0, heading));
        for ((way, share), left) in WAYS.into_iter().zip(shares).zip([0.0, 0.52]) {
            let track = Interval::new(left, left + 0.48);
            let thickness = Interval::around(top - 1.95, 0.17);
            let text = format!("{way}: {}", fine_percent(share));
            panel.add(Mark::caption(role, (left, top - 1.25), Side::Right, 0.48, text));
            panel.add(Mark::block(Role::Muted, track, thickness).faded(0.08));
            panel.add(Mark::block(role, Interval::new(left, track.at(share)), thickness).faded(0.75));
        }
    }
    panel
}

struct Trial<'a> {
    runs: &'a TrialRuns,
    /// Of the two arms.
    names: [String; 2],
    /// How many patients have been seen.
    seen: usize,
    /// That the second arm is the better: before any patient, and after each that has been seen.
    probabilities: Vec<f64>,
    /// The arm that is truly the better, unless they are equal.
    better: Option<usize>,
}

pub fn figure(context: &Context, runs: &TrialRuns) -> Figure {
    let TrialRuns { design, shown, .. } = runs;
    let seen = steps(context.scenario, shown.len());
    let [first, second] = design.truth;
    let trial = Trial {
        runs,
        names: [0, 1].map(|arm| context.inference.parameters()[arm].name.clone()),
        seen,
        probabilities: [design.start()]
            .into_iter()
            .chain(shown[..seen].iter().map(|patient| patient.probability))
            .collect(),
        better: if first == second { None } else { Some(usize::from(second > first)) },
    };
    let mut figure = Figure::saying(format!("{} {}", trial.this_run_in_words(), trial.all_runs_in_words()));
    let table = trial.table(&mut figure);
    figure.guide.most_steps = Some(shown.len());
    let x =
        Axis::new("Patients", Interval::new(0.0, design.patients as f64 + 1.0)).scaled(Scale::Whole).with_symbol("n");
    let panels = vec![trial.probability_panel(x.clone()), trial.outcomes_panel(x), bars(&trial.measures())];
    figure.with_panels(panels).with_tables(vec![table])
}

impl Trial<'_> {
    fn probability_panel(&self, x: Axis) -> Panel {
        let y = Axis::new("Probability", Interval::new(-0.04, 1.04));
        let mut panel =
            Panel::new(Axis { label: String::new(), ..x }, y).headed(format!("Is {} the better?", self.names[1]));
        let path: Vec<Point> = self.probabilities.iter().enumerate().map(|(n, &p)| (n as f64, p)).collect();
        let now = path[self.seen];
        let threshold = self.runs.design.threshold;
        panel.add(panel.level(Role::Contrast, threshold));
        panel.add(panel.level(Role::Contrast, 1.0 - threshold));
        panel.add(Mark::line(Role::Posterior, path).bold());
        panel.add(Mark::dot(Role::Posterior, now));
        panel
    }

    /// A row of patients for each arm.
    fn outcomes_panel(&self, x: Axis) -> Panel {
        let mut panel = Panel::new(x, Axis::hidden(Interval::new(-0.35, 2.0))).placed(Place::Main(0.8));
        for (arm, role) in ARMS.into_iter().enumerate() {
            let y = 1.1 * arm as f64;
            let mut good = Vec::new();
            let mut bad = Vec::new();
            for (index, patient) in self.runs.shown[..self.seen].iter().enumerate() {
                if patient.arm == arm {
                    let points = if patient.is_good { &mut good } else { &mut bad };
                    points.push(((index + 1) as f64, y));
                }
            }
            let name = write::capitalised(&self.names[arm]);
            let text = format!("{name}: ● {} did well, ○ {} did not", good.len(), bad.len());
            panel.add(Mark::new(role, Shape::Rings(bad)).thin());
            panel.add(Mark::new(role, Shape::Dots(good)).thin());
            panel.add(Mark::caption(role, (0.0, y + 0.5), Side::Right, panel.x.range.high, text));
        }
        panel
    }

    fn this_run_in_words(&self) -> String {
        let Self { runs, names, seen, .. } = self;
        let probability = self.probabilities[*seen];
        match runs.design.verdict(probability) {
            Some(arm) if self.better == Some(arm) => {
                format!("This trial stops at patient {seen} and picks {}.", names[arm])
            }
            Some(arm) => format!("This trial stops at patient {seen} and picks {}, wrongly.", names[arm]),
            None if *seen == runs.design.patients => format!("This trial ends at patient {seen} with no conclusion."),
            None => format!(
                "After {}, {} is better with probability {}.",
                write::count_of(*seen as f64, "patient", "patients"),
                names[1],
                write::percent(probability)
            ),
        }
    }

    fn all_runs_in_words(&self) -> String {
        let own = &self.runs.operating[usize::from(self.runs.design.is_adaptive)];
        let mistaken = fine_percent(wrong(own, self.better));
        let Some(arm) = self.better else {
            return format!("The two are equally good, yet {mistaken} of {RUNS} runs picked one.");
        };
        let got = whole_percent(own.shares[arm]);
        let found = whole_percent(own.verdicts[arm]);
        format!(
            "Over {RUNS} runs, {got} of patients got the better treatment, {found} of runs found it, and {mistaken} picked wrongly."
        )
    }

    /// It also records its numbers in `figure`.
    fn table(&self, figure: &mut Figure) -> Table {
        // The standard error of a share is largest at one half: 0.5 / √runs.
        let error = 50.0 / (RUNS as f64).sqrt();
        let caption = format!("Over {RUNS} simulated runs (Monte Carlo error up to {error:.1}%)");
        let mut table = Table::plain(&caption, &["", WAYS[0], WAYS[1]]);
        let mut row = |name: &str, values: [f64; 2], shown: fn(f64) -> String| {
            table.row(name, &values.map(shown));
            for (way, value) in WAYS.into_iter().zip(values) {
                figure.record(way, name, value);
            }
        };
        let ways = self.runs.operating.each_ref();
        row("Patients in a run", ways.map(|way| way.patients), |patients| format!("{patients:.0}"));
        for (arm, name) in self.names.iter().enumerate() {
            row(&format!("Given {name}"), ways.map(|way| way.shares[arm]), whole_percent);
            row(&format!("Picked {name}"), ways.map(|way| way.verdicts[arm]), fine_percent);
        }
        row("No conclusion", ways.map(|way| (1.0 - way.verdicts[0] - way.verdicts[1]).max(0.0)), fine_percent);
        table
    }

    fn measures(&self) -> Vec<Measure> {
        let ways = self.runs.operating.each_ref();
        let mut measures = Vec::new();
        if let Some(arm) = self.better {
            let shares = ways.map(|way| way.shares[arm]);
            measures.push(Measure { heading: "Patients on the better one", shares, role: Role::Likelihood });
            let shares = ways.map(|way| way.verdicts[arm]);
            measures.push(Measure { heading: "Runs that found it", shares, role: Role::Posterior });
        }
        let shares = ways.map(|way| wrong(way, self.better));
        measures.push(Measure { heading: "Runs that picked wrongly", shares, role: Role::Fault });
        measures
    }
}
