//! A text as a `Model`.

use super::*;
use crate::language::fit;
use crate::progress;
use crate::text::write::tidy;

impl Model for Text {
    fn parameters(&self) -> Vec<Quantity> {
        let is_single_unknown = |&quantity: &usize| {
            let variable = self.variable_of_quantity(quantity);
            variable.role == Role::Unknown && variable.levels.is_empty()
        };
        let count = (0..self.whole.outputs.len()).take_while(is_single_unknown).count();
        self.quantities().into_iter().take(count.max(1)).collect()
    }

    fn quantities(&self) -> Vec<Quantity> {
        let quantity = |output: &language::Output| {
            let key = &output.key;
            let variable = &self.program().variables[output.variable];
            let name = self.given_name(key);
            let contrast = self.wording.contrasts.iter().find(|(own, _)| own == key);
            let index = &key[variable.name().len()..];
            let symbol = notation::symbol(variable.name()) + index;
            let stock_name = if variable.role == Role::Observed { "a missing value" } else { "" };
            Quantity {
                is_named: name.is_some(),
                sides: contrast.map(|(_, sides)| sides.clone()),
                ..Quantity::new(key, &symbol, name.unwrap_or(stock_name), variable.range)
            }
        };
        self.whole.outputs.iter().map(quantity).collect()
    }

    fn find(&self, name: &str) -> Option<usize> {
        if name.is_empty() {
            return Some(self.place(&self.wording.focus));
        }
        let key = name.replace("[ ", "[").replace(" ]", "]");
        let place_of = |key: &str| self.whole.outputs.iter().position(|output| output.key == key);
        place_of(&key).or_else(|| place_of(&key.replace(", ", ",")))
    }

    fn settled(&self) -> Vec<Edit> {
        self.wording.settled.clone()
    }

    fn data(&self) -> Dataset {
        SufficientStats::new(tidy(self.rows as f64 * self.program().weight), 0.0).into()
    }

    fn with_data(&self, data: &Dataset) -> ModelRef {
        let rows = (data.size() as usize).min(self.program().rows());
        Rc::new(if rows == self.rows { self.clone() } else { self.with_graph(self.whole.clone(), rows) })
    }

    fn resized(&self, size: f64) -> Result<ModelRef> {
        Ok(Rc::new(if self.rows == 0 { self.clone() } else { self.weighted(size / self.rows as f64)? }))
    }

    fn unknowns(&self) -> Vec<usize> {
        let outputs = self.whole.outputs_of_coordinates();
        let mut unknowns: Vec<usize> =
            self.whole.independent_coordinates().into_iter().map(|coordinate| outputs[coordinate]).collect();
        unknowns.sort_unstable();
        unknowns
    }

    fn complete(&self, values: &[f64], random: &mut Random) -> Vec<f64> {
        let mut known = vec![f64::NAN; self.whole.outputs.len()];
        for (quantity, &value) in self.unknowns().into_iter().zip(values) {
            known[quantity] = value;
        }
        let point = self.whole.outputs_of_coordinates().into_iter().map(|output| known[output]).collect();
        self.whole.completed(point, random)
    }

    fn simulate(&self, truth: &[f64], amount: Amount, random: &mut Random) -> Result<Simulation> {
        let rows = amount.count(&self.data());
        let model = Rc::new(self.simulated_rows(truth, rows, random)?);
        Ok(Simulation { model, arrivals: vec![Arrival::default(); rows] })
    }

    fn estimate(&self, quantity: usize) -> Option<Estimate> {
        self.likeliest(quantity)
    }

    fn confidence(&self, quantity: usize, level: f64) -> Vec<Confidence> {
        let Some(estimate) = self.likeliest(quantity) else { return Vec::new() };
        let least_squares = self.t_interval(quantity, estimate, level).map(|interval| ("t", interval));
        [("wald", estimate.wald(level))].into_iter().chain(least_squares).collect()
    }

    fn sampling(&self, truth: &[f64], _: usize, _: f64) -> DistRef {
        let dist = self.outcome(truth).and_then(|(distribution, arguments)| distribution.dist(&arguments));
        dist.unwrap_or_else(|| Rc::new(Mixture::new(Vec::new(), vec![Atom { at: 0.0, ln_mass: 0.0 }])))
    }

    fn observations(&self) -> Option<Rc<[f64]>> {
        self.seen().map(|(values, rows)| rows.into_iter().map(|row| values[row]).collect())
    }

    fn replicate(&self, truth: &[f64], random: &mut Random) -> Vec<f64> {
        let Some((values, rows)) = self.seen() else { return Vec::new() };
        let Some((distribution, by_row)) = self.distributions(&self.whole, truth, rows.iter().copied()) else {
            return Vec::new();
        };
        let mut draws: Vec<f64> =
            by_row.iter().map(|arguments| distribution.draw(Interval::REAL, arguments, random)).collect();
        if let Distribution::Censored(_) = distribution {
            language::censor(&mut draws, &rows.iter().map(|&row| values[row]).collect::<Vec<_>>(), &by_row, random);
        }
        draws
    }

    fn posterior(self: Rc<Self>, _: &[ResolvedPrior], accuracy: Accuracy) -> Result<PosteriorRef> {
        progress::finish(TextPosterior::of(self, accuracy, Progress::default()))
    }

    fn solver(&self) -> Option<&dyn Solver> {
        Some(self)
    }

    fn prior_of(&self, quantity: usize) -> Option<Marginal> {
        let variable = self.variable_of_quantity(quantity);
        match (variable.prior(), variable.distribution()?, variable.literals()?) {
            _ if variable.is_ordered() => None,
            (Some(prior), Distribution::Flat, _) if variable.range == Interval::UNIT => {
                Marginal::of(&prior, Interval::UNIT).ok()?
            }
            (Some(_), Distribution::Flat, _) if variable.range.is_finite() => None,
            (Some(prior), Distribution::Shaped, _) => Marginal::of(&prior, variable.allowed).ok()?,
            (Some(prior), ..) => Marginal::of(&prior, variable.range).ok()?,
            (None, distribution, arguments) if !distribution.is_whole() => {
                crate::dist::Cut::of(distribution.dist(&arguments)?, variable.range).map(Marginal::nameless)
            }
            (None, distribution, arguments) => {
                posterior::listed(&*distribution.dist(&arguments)?, variable.range).map(Marginal::nameless)
            }
        }
    }

    fn dimension(&self) -> usize {
        self.whole.dimension()
    }

    fn has_forms(&self) -> bool {
        !self.whole.dependents(&[Distribution::Normal, Distribution::LogNormal]).is_empty()
    }

    fn pictures(&self) -> Vec<&'static str> {
        pictures::names(self)
    }

    fn picture(&self, name: &str, _: &Words) -> Option<Picture> {
        self.recipe_picture(name).or_else(|| pictures::of(self, name))
    }

    fn only_unknown(&self) -> Option<usize> {
        let [quantity] = self.whole.outputs_of_coordinates()[..] else { return None };
        self.variable_of_quantity(quantity).prior().map(|_| quantity)
    }

    fn behind(&self, quantity: usize) -> Vec<usize> {
        let variables = self.variables_behind(quantity);
        let outputs = &self.whole.outputs;
        (0..outputs.len()).filter(|&other| variables.contains(&outputs[other].variable)).collect()
    }

    fn may_have_density(&self, quantity: usize) -> bool {
        *self.integrable.borrow_mut().entry(quantity).or_insert_with(|| fit::may_integrate(&self.whole, quantity))
    }

    fn ln_likelihood(&self, unknowns: &[f64]) -> f64 {
        self.graph().ln_likelihood(unknowns)
    }

    fn named_priors(&self) -> Vec<NamedPrior> {
        priors::named(Rc::new(self.clone()))
    }

    fn with_prior(&self, name: &str, prior: &Prior) -> Result<ModelRef> {
        let variables = Vec::from_iter(self.program().place(name));
        Ok(Rc::new(self.with_prior_on(&variables, prior)?))
    }

    fn count_arguments(&self) -> Vec<CountArgument> {
        let variables = self.stated().into_iter().map(|place| &self.program().variables[place]);
        variables.filter(|variable| variable.prior().is_none()).flat_map(|count| self.arguments_of(count)).collect()
    }

    fn weak_priors(&self) -> WeakPriors {
        self.wording.weak_priors.clone()
    }

    fn reference_prior(&self) -> Option<Edit> {
        self.giving_reference_prior()
    }

    fn kind_of_observations(&self) -> Option<Observations> {
        let is_one_trial_each = || self.observations().is_some_and(|counts| counts.iter().all(|&count| count <= 1.0));
        Some(match self.predicted_variable()?.distribution()? {
            Distribution::Bernoulli => Observations::YesOrNo,
            Distribution::Binomial if is_one_trial_each() => Observations::YesOrNo,
            distribution if distribution.is_whole() => Observations::Counts,
            _ => Observations::Measurements,
        })
    }

    fn row_distributions(&self, truth: &[f64]) -> Option<Vec<DistRef>> {
        let (_, rows) = self.seen()?;
        let (distribution, arguments) = self.distributions(&self.whole, truth, rows.into_iter())?;
        // A censored value is only a bound, and has no residual.
        let is_censored = matches!(distribution, Distribution::Censored(_));
        arguments.iter().map(|arguments| distribution.dist(arguments).filter(|_| !is_censored)).collect()
    }

    fn covariates(&self) -> Vec<Column> {
        self.covariates_seen().unwrap_or_default()
    }

    fn row_numbers(&self) -> Option<Vec<usize>> {
        let (values, rows) = self.seen().filter(|_| self.has_one_sample())?;
        let kept = &self.wording.kept;
        let own = &self.program().numbers[self.predicted_variable()?.name()];
        let number = |row: usize| if kept.len() == values.len() { kept[row] + 1 } else { own[row] };
        Some(rows.into_iter().map(number).collect())
    }

    fn has_one_sample(&self) -> bool {
        self.program().has_one_sample()
    }

    fn design(&self) -> Design {
        Design {
            predictors: self.predictors(),
            outcomes: self.outcomes(),
            row: self.like_row(),
            original: self.wording.original.clone(),
        }
    }

    fn predicting_for(&self, quantity: usize) -> Option<Edit> {
        Some(ROW.set(self.row_of(quantity)? as f64))
    }

    fn columns_read(&self) -> Vec<String> {
        self.program().columns.keys().cloned().collect()
    }
}
