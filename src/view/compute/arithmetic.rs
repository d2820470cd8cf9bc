//! The sums that a method does, written out: one step of Metropolis, and a small grid's table.

use crate::analysis::ChainRun;
use crate::dist::Dist;
use crate::figure::{Mark, Panel, Place, Role, Shape, Side, Table};
use crate::infer::Inference;
use crate::infer::methods::{Answer, ReferencePosterior};
use crate::math::Interval;
use crate::math::special::ln_add;
use crate::mcmc::{Decision, Outcome, Sampler};
use crate::text::{spoken, write};

/// A longer table would not fit beside the plot.
pub const MOST_GRID_ROWS: usize = 12;
/// How many of the chain's last places show along the axis.
const TRAIL: usize = 12;

/// The first chain's last step.
pub struct Proposal {
    from: f64,
    to: f64,
    is_accepted: bool,
    decision: Decision,
}

impl Proposal {
    pub fn last(run: &ChainRun) -> Option<Self> {
        let chains = &run.chains;
        if run.steps == 0 || chains.setup.sampler != Sampler::Metropolis {
            return None;
        }
        Some(Self {
            from: chains.value(0, run.steps - 1, chains.problem.watched[0]),
            to: chains.trail(run.steps).last()?.0,
            is_accepted: chains.outcome(0, run.steps) == Outcome::Accepted,
            decision: chains.decision(run.steps)?,
        })
    }

    pub fn span(&self) -> Interval {
        Interval::spanning([self.from, self.to].into_iter().filter(|x| x.is_finite()))
    }

    fn role(&self) -> Role {
        if self.is_accepted { Role::Likelihood } else { Role::Fault }
    }

    /// With the posterior's own heights, which differ from the sampler's only by a constant.
    pub fn on_scale_of(mut self, posterior: &dyn Dist) -> Self {
        self.decision.ln_here = posterior.ln_density(self.from);
        self.decision.ln_proposed = posterior.ln_density(self.to);
        self
    }

    fn ratio_in_words(&self) -> String {
        let Decision { ln_here, ln_proposed, .. } = self.decision;
        let [proposed, here, ratio] = [ln_proposed, ln_here, ln_proposed - ln_here].map(write::from_ln);
        format!("{proposed} ÷ {here} = {ratio}")
    }

    /// Both places, each as high as the density there.
    pub fn add_to(&self, panel: &mut Panel, run: &ChainRun) {
        let top = panel.y.range.high;
        let visited = (run.steps.saturating_sub(TRAIL)..run.steps)
            .map(|step| run.chains.value(0, step, run.chains.problem.focus));
        panel.add(Mark::new(Role::Muted, Shape::Dots(visited.map(|x| (x, 0.0)).collect())).thin().faded(0.3));
        let to = panel.x.range.clamp(self.to);
        let (behind, ahead) = if self.from <= to { (Side::Left, Side::Right) } else { (Side::Right, Side::Left) };
        let ends = [
            (Role::Ink, "Here", self.from, self.decision.ln_here, behind),
            (self.role(), "Proposal", to, self.decision.ln_proposed, ahead),
        ];
        for (role, name, x, ln_density, side) in ends {
            let on_curve = (x, ln_density.exp().min(top));
            panel.add(Mark::new(role, Shape::Segments(vec![[(x, 0.0), on_curve]])).solid());
            panel.add(
                Mark::dot(role, on_curve)
                    .bold()
                    .labelled_on(side, format!("{name}, height {}", write::from_ln(ln_density)))
                    .or_just(name),
            );
        }
        panel.add(Mark::new(self.role(), Shape::Arrow([(self.from, 0.06 * top), (to, 0.06 * top)])).solid().bold());
    }

    /// The stretch from 0 to 1, shaded as far as the ratio, and where the uniform draw fell.
    pub fn strip(&self) -> Panel {
        let across = Interval::new(0.03, 0.97);
        let bar = Interval::new(0.46, 0.62);
        let ratio = (self.decision.ln_proposed - self.decision.ln_here).exp().min(1.0);
        let cut = across.at(if ratio.is_nan() { 0.0 } else { ratio });
        let mut panel = Panel { is_essential: true, ..Panel::inset() };
        panel.add(Mark::block(Role::Likelihood, Interval::new(across.low, cut), bar).faded(0.55));
        panel.add(Mark::block(Role::Fault, Interval::new(cut, across.high), bar).faded(0.25));
        let ratio = format!("Proposal ÷ here: {}", self.ratio_in_words());
        panel.add(Mark::caption(Role::Ink, (across.low, 0.81), Side::Right, across.width(), ratio).bold());
        let verdict = match self.decision.uniform {
            Some(uniform) => {
                panel.add(Mark::new(Role::Ink, Shape::Pointer((across.at(uniform), bar.middle()))));
                let outcome = if self.is_accepted { "under the ratio, so move" } else { "over the ratio, so stay" };
                format!("The uniform draw, {}, is {outcome}", write::significant(uniform, 3))
            }
            None => "It is uphill, so move".into(),
        };
        panel.add(Mark::caption(self.role(), (across.low, 0.17), Side::Right, across.width(), verdict).bold());
        panel
    }

    pub fn in_words(&self, step: usize) -> String {
        let ratio = spoken::share((self.decision.ln_proposed - self.decision.ln_here).exp());
        match (self.decision.uniform, self.is_accepted) {
            (None, _) => format!("Step {step} proposes a place where the posterior is higher, so the chain moves."),
            _ if self.decision.ln_proposed == f64::NEG_INFINITY => {
                format!("Step {step} proposes a value that is impossible, so the chain stays.")
            }
            (_, true) => {
                format!("Step {step} proposes a place {ratio} as high, and so has that chance. It is lucky, and moves.")
            }
            (_, false) => {
                format!("Step {step} proposes a place {ratio} as high, and so has that chance. It fails, and stays.")
            }
        }
    }
}

/// Bayes' rule at each point of a grid, with the prior scaled to add up to 1 over those points.
pub fn grid_table(inference: &Inference, reference: &ReferencePosterior, answer: &Answer) -> Option<Table> {
    let mut table = Table::bayes();
    table.columns[0].0 = inference.quantity().symbol.clone();
    let mut rows = Vec::new();
    for &(x, weight) in &answer.points {
        let ln_likelihood = inference.ln_likelihood(x)?;
        let ln_prior = match inference.prior() {
            Some(prior) => prior.dist.ln_density(x),
            None => reference.target.ln_density(&[x]) - ln_likelihood,
        };
        rows.push((x, [ln_prior, ln_likelihood, ln_prior + ln_likelihood, weight.ln()]));
    }
    let ln_prior_total = rows.iter().map(|(_, cells)| cells[0]).fold(f64::NEG_INFINITY, ln_add);
    for (_, [ln_prior, _, ln_product, _]) in &mut rows {
        *ln_prior -= ln_prior_total;
        *ln_product -= ln_prior_total;
    }
    let column = |index: usize| rows.iter().map(move |(_, cells)| cells[index]);
    let largest = [0, 1, 2, 3].map(|index| column(index).fold(f64::NEG_INFINITY, f64::max));
    for (x, cells) in &rows {
        let cells = [0, 1, 2, 3].map(|index| in_column(cells[index], largest[index]));
        table.row(&write::resolved_brief(*x, reference.window.width() / rows.len() as f64), &cells);
    }
    let total = column(2).fold(f64::NEG_INFINITY, ln_add);
    table.row("Total", &["1".into(), String::new(), in_column(total, largest[2]), "1".into()]);
    Some(table)
}

/// With the decimals that give the column's largest entry three digits, so that the column adds up by eye.
fn in_column(ln: f64, ln_largest: f64) -> String {
    let decimals = 2.0 - (ln_largest / std::f64::consts::LN_10).floor();
    if (0.0..=5.0).contains(&decimals) { format!("{:.*}", decimals as usize, ln.exp()) } else { spoken::from_ln(ln) }
}

/// A table as part of the figure, so that it is on the slide too.
pub fn drawn(table: &Table) -> Panel {
    let lines = table.rows.len() as f64 + 1.0;
    let across = Interval::new(0.0, table.columns.len() as f64 - 0.3);
    let mut panel = Panel::bare(across, Interval::new(0.5 - lines.max(11.0), 0.5)).placed(Place::Aside);
    panel.least_height = 1.1 * lines.max(11.0);
    for (index, (heading, role)) in table.columns.iter().enumerate() {
        let cell = |line: f64, text: &str| Mark::caption(*role, (index as f64 + 0.7, -line), Side::Left, 0.97, text);
        panel.add(cell(0.0, heading));
        panel.marks.extend(table.rows.iter().zip(1..).map(|(row, line)| cell(f64::from(line), &row[index])));
    }
    panel.marks.extend([-0.5, 1.5 - lines].map(|y| panel.level(Role::Muted, y).faded(0.3)));
    panel
}
