//! Any posterior, set up as a problem for a sampler.

use super::Inference;
use crate::dist::{DistRef, Kernel, Tail};
use crate::math::random::Random;
use crate::math::{Interval, sort};
use crate::mcmc::UnconstrainedTarget;
use crate::model::{Parameter, Plane, Single, Target, Unknowns};
use std::rc::Rc;

/// Prior × likelihood for one unknown.
struct Product {
    prior: Kernel,
    model: Rc<dyn Single>,
    closed_form: Option<DistRef>,
}

impl Target for Product {
    fn ranges(&self) -> Vec<Interval> {
        vec![self.prior.support]
    }

    fn ln_density(&self, x: &[f64]) -> f64 {
        (self.prior.ln_f)(x[0]) + self.model.ln_likelihood(x[0])
    }

    fn conditional(&self, _: usize, _: &[f64]) -> Option<DistRef> {
        self.closed_form.clone()
    }
}

/// Two unknowns, and perhaps a contrast of them as a third quantity.
struct Joint(Plane, Option<crate::dist::Contrast>);

impl Target for Joint {
    fn ranges(&self) -> Vec<Interval> {
        self.0.marginals.iter().map(|marginal| marginal.support()).collect()
    }

    fn ln_density(&self, x: &[f64]) -> f64 {
        (self.0.ln_density)(x[0], x[1])
    }

    fn conditional(&self, index: usize, x: &[f64]) -> Option<DistRef> {
        (self.0.conditional)(index, x[1 - index])
    }

    fn report(&self, x: &[f64], quantities: &mut Vec<f64>) {
        quantities.extend(x.iter().copied().chain(self.1.map(|contrast| contrast.between(x[0], x[1]))));
    }
}

#[derive(Clone)]
pub struct Problem {
    /// With the posterior's own spread as its scales, so that a step size means the same in every model.
    pub space: UnconstrainedTarget,
    /// The middle of the posterior, in free coordinates.
    pub centre: Vec<f64>,
    pub quantities: Vec<Parameter>,
    pub focus: usize,
    /// Some draws of all the quantities, for judging where they lie.
    pub examples: Vec<Vec<f64>>,
}

impl Inference {
    /// Prior × likelihood, for a model with one unknown.
    pub fn product(&self) -> Option<Rc<dyn Target>> {
        let model = self.single()?;
        let prior = self
            .prior
            .as_ref()
            .map_or_else(|| self.stated.kernel(model.parameter().range), |it| Kernel::of(it.dist.clone()));
        Some(Rc::new(Product { prior, model, closed_form: self.weights.map(|_| self.posterior.dist.clone()) }))
    }

    /// `None` where the posterior has point masses.
    pub fn problem(&self, centred: bool) -> Option<Problem> {
        let parameter = self.model.parameter();
        let spaced = |marginals: &[DistRef]| {
            (0..25)
                .map(|step| {
                    marginals.iter().map(|it| it.quantile(Tail::Lower, (f64::from(step) + 0.5) / 25.0)).collect()
                })
                .collect()
        };
        let (target, quantities, focus, examples): (Rc<dyn Target>, _, _, Vec<Vec<f64>>) =
            match (self.model.clone().unknowns(), self.plane.clone()) {
                _ if !self.posterior.dist.atoms().is_empty() => return None,
                (Unknowns::Many(model), _) => {
                    let run = self.run.as_ref()?.borrow();
                    let every = (run.draws.len() / run.width() / 400).max(1);
                    let examples = if self.pending {
                        vec![run.start(&mut Random::new(0, 0))]
                    } else {
                        run.draws.chunks(run.width()).step_by(every).map(<[f64]>::to_vec).collect()
                    };
                    (
                        model.clone().target(run.kernels.clone(), centred),
                        model.quantities().into_iter().map(|it| it.1).collect(),
                        model.focus(),
                        examples,
                    )
                }
                (Unknowns::Pair(model), Some(plane)) => {
                    (Rc::new(Joint(plane.clone(), None)), plane.axes.to_vec(), model.focus(), spaced(&plane.marginals))
                }
                (Unknowns::Groups(_, contrast, _), Some(plane)) => (
                    Rc::new(Joint(plane.clone(), Some(contrast))),
                    [&plane.axes[..], &[parameter]].concat(),
                    2,
                    spaced(&plane.marginals),
                ),
                _ => (self.product()?, vec![parameter], 0, spaced(std::slice::from_ref(&self.posterior.dist))),
            };
        let mut space = UnconstrainedTarget::new(target);
        let (free, mut centre): (Vec<Vec<f64>>, _) =
            (examples.iter().map(|example| space.freed(example)).collect(), Vec::new());
        for index in 0..space.dimension() {
            let mut values: Vec<f64> = free.iter().map(|point| point[index]).collect();
            sort(&mut values);
            let [low, middle, high] = [0.16, 0.5, 0.84].map(|share| values[(share * values.len() as f64) as usize]);
            space.scales[index] = ((high - low) / 2.0).max(1e-15 * middle.abs()).max(1e-100);
            centre.push(middle);
        }
        Some(Problem { space, centre, quantities, focus, examples })
    }
}
