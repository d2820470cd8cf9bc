//! Fitting a model in which unknowns that take separate values stand beside others, or beside each other.

use super::{Fit, IMPOSSIBLE, Method, Points};
use crate::dist::{DistRef, Mixture};
use crate::language::summed::{MOST_CHOICES, Swap};
use crate::language::{Form, Graph};
use crate::text::expression::Fault;
use std::rc::Rc;

/// How many values are tried in turn of an unknown that has no highest.
const COUNTS: [usize; 4] = [40, 160, 600, MOST_CHOICES];
const POINTS_CHECKED: usize = 50;

fn needs_summing(graph: &Graph) -> bool {
    let is_whole = |coordinate: usize| graph.program.variables[graph.variable_of(coordinate)].is_discrete();
    graph.form.rows > 0 && graph.dimension() > 1 && (0..graph.dimension()).any(is_whole)
}

/// Where no other unknown is left, the sum is the whole answer.
fn of_sum_alone(graph: &Rc<Graph>) -> Result<Rc<Fit>, String> {
    let ln_area = graph.ln_density(&[]);
    if !ln_area.is_finite() {
        return Err(IMPOSSIBLE.into());
    }
    Ok(Rc::new(Fit::new(graph, Method::ClosedForm, Points::ByQuantile(Box::new(|_| Vec::new()))).with_area(ln_area)))
}

/// Of such a sum.
pub fn marginal(graph: &Graph, output: usize) -> Option<DistRef> {
    Some(Rc::new(Mixture::new(Vec::new(), graph.summed_atoms(output, &[])?)))
}

/// What `solve` makes of a graph, once any such unknowns are summed out of it.
pub async fn fit(
    graph: &Rc<Graph>,
    solve: impl AsyncFn(&Rc<Graph>) -> Result<Rc<Fit>, String>,
) -> Result<Rc<Fit>, String> {
    if !needs_summing(graph) {
        return solve(graph).await;
    }
    let mut refusal = String::new();
    for count in COUNTS {
        let form = Form { summed: Some(count), ..graph.form.clone() };
        let summed = Rc::new(Graph::new(&graph.program, form).map_err(|Fault(cause, _)| cause + ".")?);
        let fit = if summed.dimension() == 0 { of_sum_alone(&summed) } else { solve(&summed).await };
        refusal = match fit {
            _ if !summed.stops_short(None) => return fit,
            Ok(fit) if !summed.stops_short(Some(&fit.points(POINTS_CHECKED))) => return Ok(fit),
            Ok(_) => format!(
                "A whole number can be higher than the {MOST_CHOICES} values that are summed out. Give it a prior with two ends, such as discrete_uniform."
            ),
            // The data may need higher values than these.
            Err(cause) if cause == IMPOSSIBLE => cause,
            Err(cause) => return Err(cause),
        };
    }
    Err(refusal)
}

impl Fit {
    /// That the components of a mixture can change places, where they can.
    pub fn swap_in_words(&self) -> Option<&str> {
        self.swap.get_or_init(|| Swap::of(&self.graph).map(|swap| swap.in_words(&self.graph))).as_deref()
    }
}
