//! An estimate dragged across the posterior, and the loss to expect from it.

use crate::dist::DistRef;
use crate::figure::{Axis, Effect, Figure, Handle, Mark, Panel, Place, Point, Role, Side, Table};
use crate::infer::{ExpectedLoss, Loss};
use crate::math::{Interval, sorted_distinct};
use crate::scenario::{Scenario, keys};
use crate::text::{spoken, write};
use crate::view::parameter::{data_heading, parameter_panel};
use crate::view::{Context, plot, window};

/// The loss, and a name for the estimate that it should choose.
fn chosen_loss(scenario: &Scenario) -> (Loss, String) {
    match scenario.option(&keys::LOSS) {
        "absolute" => (Loss::Linear(1.0), "the median".into()),
        "lopsided" => {
            let cost = scenario.number(&keys::COST);
            (Loss::Linear(cost), format!("the {}% quantile", write::brief(100.0 * cost / (1.0 + cost), 3)))
        }
        "zero-one" => (Loss::ZeroOne(scenario.number(&keys::TOLERANCE)), "the middle of the likeliest stretch".into()),
        _ => (Loss::Squared, "the mean".into()),
    }
}

/// An estimate, and the loss to expect from it.
#[derive(Clone, Copy)]
struct Estimate {
    value: f64,
    expected_loss: f64,
}

/// The user's estimate beside the best one.
struct Decision<'a> {
    posterior: &'a DistRef,
    loss: Loss,
    expected_loss: ExpectedLoss,
    yours: Estimate,
    best: Estimate,
}

pub fn figure(context: &Context) -> Figure {
    let posterior = &context.inference.posterior.dist;
    let (loss, name_of_best) = chosen_loss(context.scenario);
    let Some(expected_loss) = ExpectedLoss::new(posterior.clone(), loss) else {
        return Figure::saying(
            "The posterior’s tails may be so heavy that every estimate has an infinite expected loss.",
        );
    };
    let estimate_at = |value| Estimate { value, expected_loss: expected_loss.at(value) };
    let yours = estimate_at(context.scenario.number(&keys::ESTIMATE));
    let best = estimate_at(expected_loss.best());
    let decision = Decision { posterior, loss, expected_loss, yours, best };

    let mut above = decision.posterior_panel(context);
    let window = above.x.range;
    let below = decision.expected_loss_panel(context, above.x.clone());
    above.x.label.clear();
    let mut figure = Figure::saying(decision.sentence(&name_of_best))
        .with_panels(vec![above, below])
        .with_tables(vec![decision.table()]);
    for (name, estimate) in [("Your estimate", yours), ("Best estimate", best)] {
        figure.record(name, "value", estimate.value);
        figure.record(name, "expected loss", estimate.expected_loss);
    }
    figure.guide.window = Some(window);
    figure
}

fn estimate_handle(at: Point) -> Handle {
    Handle { at, role: Role::Ink, key: keys::ESTIMATE.name.into(), effect: Effect::Value }
}

impl Decision<'_> {
    /// The posterior, under the loss that your estimate would bring at each true value.
    fn posterior_panel(&self, context: &Context) -> Panel {
        let Self { posterior, loss, .. } = *self;
        let estimate = self.yours.value;
        let wanted = window::bulk(&**posterior).including(estimate).including(self.best.value);
        let fit = window::framed(wanted, context.inference.quantity().range);
        let mut panel =
            parameter_panel(context, fit, std::slice::from_ref(posterior)).headed(data_heading(context.analysis));
        let window = panel.x.range;
        let points = plot::named_curve(&mut panel, posterior, Role::Posterior, "Posterior");
        let shaded = match loss {
            Loss::ZeroOne(tolerance) => Interval::around(estimate, tolerance),
            _ => Interval::REAL,
        };
        panel.add(plot::area(&panel, &points, &|x| posterior.density(x), shaded, Role::Posterior));

        // The loss is scaled for an estimate in the middle, so that its curve keeps its shape when dragged.
        let worst = loss.of(window.middle(), window.low).max(loss.of(window.middle(), window.high)).max(1e-300);
        let height = 0.8 * panel.y.range.high;
        let curve = plot::trace(&panel, &|truth| loss.of(estimate, truth) / worst * height, &[estimate]);
        panel.add(Mark::line(Role::Contrast, curve).labelled("Loss"));

        panel.add(panel.upright(Role::Ink, estimate));
        let grip = (estimate, height / 2.0);
        panel.handles.push(estimate_handle(grip));
        panel.add(Mark::text(Role::Ink, grip, Side::Right, format!(" Estimate {}", write::given(estimate))));
        panel
    }

    fn expected_loss_panel(&self, context: &Context, x: Axis) -> Panel {
        let Self { yours, best, .. } = *self;
        let grid = x.range.grid(context.analysis.resolution().max(24));
        let knots = sorted_distinct(grid.chain([best.value, yours.value]).chain(self.posterior.modes()).collect());
        let curve: Vec<Point> = knots.into_iter().map(|x| (x, self.expected_loss.at(x))).collect();
        let heights = context.axes.steady("risk", self.heights(&curve));
        let mut panel = Panel::new(x, Axis::new("Expected loss", heights)).placed(Place::Main(0.95));
        panel.add(Mark::line(Role::Second, curve).bold());
        panel.add(panel.upright(Role::Ink, yours.value));
        let label = format!("Least at {}", self.posterior.shown(Some(best.value)));
        panel.add(Mark::dot(Role::Second, (best.value, best.expected_loss)).labelled_on(Side::Above, label));
        panel.read("Expected loss", Role::Second, |x| self.expected_loss.at(x));
        panel.handles.push(estimate_handle((yours.value, yours.expected_loss)));
        panel
    }

    /// The axis stops at your loss or a few times the least, so that the dip is not flattened by the curve's far ends.
    fn heights(&self, curve: &[Point]) -> Interval {
        const TIMES: f64 = 7.0;
        let yours = self.yours.expected_loss;
        let least = self.best.expected_loss;
        let losses = Interval::spanning(curve.iter().map(|&(_, loss)| loss));
        // With a small tolerance, every estimate has a zero-one loss near 1.
        let floor = match self.loss {
            Loss::ZeroOne(_) => (least - 0.4 * losses.width()).max(0.0),
            _ => 0.0,
        };
        let top = losses.high.min(yours.max(TIMES * least));
        let headroom = 0.15 * (losses.high.min(TIMES * yours) - floor);
        Interval::new(floor, top + headroom)
    }

    /// To its Monte Carlo error if it comes from draws, and otherwise finely enough to show a difference of `gap`.
    fn shown_loss(&self, loss: f64, gap: f64) -> String {
        match self.posterior.effective_draws() {
            Some(draws) => write::to_error(loss, loss / draws.sqrt()),
            None => write::resolved(loss, gap),
        }
    }

    fn table(&self) -> Table {
        let posterior = self.posterior;
        let loss_cell = |value: Option<f64>| match value {
            Some(value) => self.shown_loss(self.expected_loss.at(value), self.best.expected_loss / 100.0),
            None => "–".into(),
        };
        let mut table = Table::plain("Estimates under this loss", &["", "Value", "Expected loss"]);
        // Your estimate was chosen, and has no Monte Carlo error.
        let yours = match posterior.effective_draws() {
            Some(_) => write::brief(self.yours.value, 6),
            None => posterior.shown(Some(self.yours.value)),
        };
        table.row("Yours", &[yours, loss_cell(Some(self.yours.value))]);
        for (name, value) in [
            ("Best", Some(self.best.value)),
            ("Mean", posterior.mean()),
            ("Median", Some(posterior.median())),
            ("Mode", posterior.highest_mode()),
        ] {
            table.row(name, &[posterior.shown(value), loss_cell(value)]);
        }
        table
    }

    fn sentence(&self, name_of_best: &str) -> String {
        let Self { yours, best, .. } = *self;
        let gap = yours.expected_loss - best.expected_loss;
        if gap <= 1e-3 * best.expected_loss {
            let (guess, cost) = (write::given(yours.value), spoken::number(yours.expected_loss));
            return format!(
                "Guessing {guess} costs {cost} on average, which is as low as it goes. Best is {name_of_best}."
            );
        }
        let [cost, least] = [yours, best].map(|estimate| spoken::apart(estimate.expected_loss, gap));
        let value = spoken::apart(best.value, self.posterior.spread() / 2.0);
        let guess = write::given(yours.value);
        format!("Guessing {guess} costs {cost} on average. Best is {name_of_best}, {value}, which costs {least}.")
    }
}
