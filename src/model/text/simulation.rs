//! A text with other data than the user's: simulated rows, or the same rows at another size.

use super::*;
use crate::dist::closed;
use crate::language::fit::Recent;
use crate::language::fit::likelihood::{self, Obstacle};

/// The most rows that are simulated, where the user's own are fewer.
const MOST_ROWS: usize = 100_000;

/// Where a text's rows were simulated.
#[derive(Clone)]
pub(super) struct Simulated {
    /// With the user's data, whose predictors the rows take in turn.
    own: Rc<Text>,
    /// How many were asked for. The program has more, to fill its last copy of the design.
    rows: usize,
}

impl Text {
    pub(super) fn with_graph(&self, whole: Rc<Graph>, rows: usize) -> Self {
        let graph = if rows == whole.form.rows { whole.clone().into() } else { OnceCell::new() };
        Self { whole, rows, graph, moved: OnceCell::new(), maximum: OnceCell::new(), ..self.clone() }
    }

    pub(super) fn simulated_rows(&self, truth: &[f64], rows: usize, random: &mut Random) -> Result<Self> {
        let own = match &self.simulated {
            Some(simulated) => simulated.own.clone(),
            None => Rc::new(self.weighted(1.0)?),
        };
        let design_rows = own.program().rows();
        if design_rows == 0 {
            return Err(Error::new("source", "This model has no column of data to simulate. Give it a row or more."));
        }
        if rows > MOST_ROWS.max(design_rows) {
            return Err(Error::new("amount", "At most 100 000 rows can be simulated. Choose less data."));
        }
        let point: Vec<f64> = own.whole.outputs_of_coordinates().into_iter().map(|output| truth[output]).collect();
        let copies = rows.div_ceil(design_rows).max(1);
        let failed = |cause| Error::new("source", format!("The data cannot be simulated. {cause}."));
        let whole = own.whole.simulated(&point, copies, random).map_err(failed)?;
        let frame = whole.program.frame();
        let text = own.with_graph(Rc::new(whole), rows);
        Ok(Self { frame, simulated: Some(Simulated { own, rows }), ..text })
    }

    /// With each row in effect counting this many times.
    pub(super) fn weighted(&self, weight: f64) -> Result<Self> {
        if weight == self.program().weight {
            return Ok(self.clone());
        }
        let program = Rc::new(Program { weight, ..self.program().clone() });
        let whole = Graph::new(&program, self.whole.form.clone()).map_err(|fault| Error::new("amount", fault.0))?;
        Ok(self.with_graph(Rc::new(whole), self.rows))
    }

    /// A picture that the recipe draws. Unless it counts up categories, it knows only the user's outcomes, so simulated
    /// ones are put in their place.
    pub(super) fn recipe_picture(&self, name: &str) -> Option<Picture> {
        let draw = self.wording.draw.as_ref()?;
        let Some(simulated) = self.simulated.as_ref().filter(|_| self.wording.categories.is_empty()) else {
            return draw(self, name);
        };
        let mut picture = draw(&simulated.own, name)?;
        match &mut picture {
            Picture::Scatter(scatter) => {
                let (outcomes, _) = self.seen()?;
                let sizes = self.sizes();
                let point = |(row, own): (usize, &Observation)| {
                    let size = sizes.as_ref().map_or(1.0, |sizes| sizes[row % sizes.len()].max(f64::MIN_POSITIVE));
                    Observation { at: (own.at.0, outcomes[row] / size), series: own.series, row }
                };
                scatter.points = scatter.points.iter().cycle().take(simulated.rows).enumerate().map(point).collect();
                scatter.seen = self.rows;
                scatter.columns = None;
            }
            Picture::Intervals(intervals) => {
                intervals.pooled = None;
                for (_, row) in &mut intervals.rows {
                    *row = ForestRow::new(row.name.clone(), None);
                }
            }
            _ => {}
        }
        Some(picture)
    }

    /// The trials or the exposure of each row of the predicted column, where it has them.
    fn sizes(&self) -> Option<Rc<[f64]>> {
        if self.wording.ends_in_size {
            return self.wording.design.last().map(|(column, _)| column.values.clone());
        }
        let (place, _) = self.predicted?;
        let variable = &self.program().variables[place];
        if variable.distribution() != Some(Distribution::Binomial) {
            return None;
        }
        Some(self.program().columns.get(variable.statement.arguments[0].bare_name()?)?.values.clone())
    }

    /// The interval of least squares, for a quantity in the mean of one normal outcome whose one sd is unknown.
    pub(super) fn t_interval(&self, quantity: usize, estimate: Estimate, level: f64) -> Option<Interval> {
        let program = self.program();
        let observed: Vec<_> = program.variables.iter().filter(|variable| variable.role == Role::Observed).collect();
        let [outcome] = observed[..] else { return None };
        if outcome.distribution() != Some(Distribution::Normal) || self.has_forms() {
            return None;
        }
        let place_of_sd = program.place(outcome.statement.arguments[1].bare_name()?)?;
        let sd = &program.variables[place_of_sd];
        let is_one_unknown = sd.role == Role::Unknown && sd.levels.is_empty();
        let rows = self.seen()?.1.len() as f64 * program.weight;
        let df = rows - (self.whole.dimension() - 1) as f64;
        if !is_one_unknown || df <= 0.0 || self.variables_behind(quantity).contains(&place_of_sd) {
            return None;
        }
        // The MLE of the variance divides by the rows, and least squares by the degrees of freedom.
        let standard_error = estimate.standard_error * (rows / df).sqrt();
        Some(closed::student(df, estimate.value, standard_error).equal_tailed(level))
    }

    pub(super) fn likeliest(&self, quantity: usize) -> Option<Estimate> {
        if self.rows == 0 || likelihood::obstacle(&self.whole, quantity).is_some() {
            return None;
        }
        let maximum = self.maximum.get_or_init(|| Maximum::of(self.graph()).map(Rc::new)).as_ref()?;
        let (value, standard_error) = maximum.estimate(quantity)?;
        Estimate::finite(value, standard_error)
    }
}

impl Solver for Text {
    fn solve<'a>(&'a self, accuracy: Accuracy, recent: &'a Recent, progress: &'a Progress) -> Solving<'a> {
        Box::pin(self.fit(accuracy, recent, progress))
    }

    fn solve_by_nuts<'a>(&'a self, accuracy: Accuracy, progress: &'a Progress) -> Solving<'a> {
        Box::pin(self.fit_by_nuts(accuracy, progress))
    }

    fn posterior_of(&self, fit: Rc<Fit>) -> PosteriorRef {
        TextPosterior::from_fit(self, fit)
    }

    fn graph(&self) -> &Rc<Graph> {
        self.graph()
    }

    fn follows_a_drag(&self) -> bool {
        self.is_light() && !self.wording.pictures.is_empty()
    }

    fn disputed(&self, fit: &Fit) -> Option<usize> {
        self.conflict(fit)
    }

    fn why_no_estimate(&self, quantity: usize, symbol: &str) -> Option<String> {
        Some(match likelihood::obstacle(&self.whole, quantity)? {
            Obstacle::Drawn => format!(
                "{symbol} is drawn by chance and is no fixed unknown, so it has no MLE. Ask about another quantity."
            ),
            Obstacle::Absent => format!(
                "The likelihood of the rows does not settle {symbol}, which rests on a prior, so no MLE is found for it. Ask about another quantity, such as one group."
            ),
            Obstacle::WholeNumber => {
                "An unknown is a whole number, so the likelihood has no curvature to give an MLE its standard error."
                    .into()
            }
            Obstacle::MissingPredictors => {
                "Each missing predictor is an unknown that only a prior can fill in, so no MLE is found.".into()
            }
            Obstacle::TooMany => {
                format!("The MLE is not looked for among more than {} unknowns.", likelihood::MOST_ESTIMATED)
            }
        })
    }
}
