//! A model's statements as a log density in R or Python, and draws from it. The lines set `value` and `log_weight`.
//!
//! The script's `model(point)` is the log of prior × likelihood, and `model(point, TRUE)` is the quantity in question.
//! One unknown is put on a grid, and several get a sampler.

mod distributions;
mod formula;
mod start;
mod statements;

use super::language::{numbers, vector};
use super::{Language, grid, helpers};
use crate::infer::Inference;
use crate::language::fit::Fit;
use crate::language::stan::Names;
use crate::language::{Distribution, Graph, Program, Role};
use crate::model::Marginal;
use std::collections::BTreeMap;

const CELLS: u32 = 4000;

/// The words of R and of Python, and the names that a script needs until its last call of `model`.
const RESERVED: &str = "FALSE False Inf NA NA_character_ NA_complex_ NA_integer_ NA_real_ NULL NaN None TRUE True and \
    as assert async await break class continue def del elif else except finally float for from function global if \
    import in is lambda len min next nonlocal not or pass pi print raise range repeat return try while with yield \
    bounds drawn settings give_quantity log_widths lp model point points start_at start_own start_shared times_log _ \
    pbeta pbinom pcauchy pexp pgamma plnorm pnbinom pnorm ppois punif \
    qbeta qbinom qcauchy qexp qgamma qlnorm qnbinom qnorm qpois qunif";

struct Writer<'a> {
    graph: &'a Graph,
    program: &'a Program,
    language: Language,
    /// The graph's coordinates that make up the script's `point`, in its order.
    coordinates: Vec<usize>,
    /// The variables that are non-centred.
    standardised: Vec<usize>,
    names: Names,
    /// Code for each vector of data, by its name.
    data: BTreeMap<String, String>,
    /// Those whose densities are called.
    distributions: Vec<Distribution>,
    /// Of the function `model`.
    lines: Vec<String>,
}

impl<'a> Writer<'a> {
    fn new(fit: &'a Fit, language: Language) -> Self {
        let graph = &*fit.graph;
        let program = &*graph.program;
        let reserved = RESERVED.split(' ').chain(helpers::names()).map(str::to_owned);
        let mut writer = Self {
            graph,
            program,
            language,
            coordinates: Vec::new(),
            standardised: fit.standardised(),
            names: Names::avoiding(
                reserved.chain(Distribution::ALL.iter().copied().map(distributions::density_name)).collect(),
                program,
            ),
            data: BTreeMap::new(),
            distributions: Vec::new(),
            lines: Vec::new(),
        };
        // Before any data, whatever has a named distribution can simply be drawn.
        let must_be_sampled = |&coordinate: &usize| {
            let prior = program.variables[graph.variable_of(coordinate)].prior();
            graph.form.rows > 0 || prior.is_some_and(|prior| prior.family().is_none())
        };
        let mut coordinates: Vec<usize> = (0..graph.dimension()).filter(must_be_sampled).collect();
        coordinates.sort_by_key(|&coordinate| !writer.is_single(coordinate));
        writer.coordinates = coordinates;
        writer
    }

    fn is_single(&self, coordinate: usize) -> bool {
        self.graph.is_single(self.graph.variable_of(coordinate))
    }

    fn is_in_point(&self, place: usize) -> bool {
        self.coordinates.iter().any(|&coordinate| self.graph.variable_of(coordinate) == place)
    }

    fn has_gaps(&self, place: usize) -> bool {
        !self.program.missing(&self.program.variables[place]).is_empty()
    }

    /// Puts a column in the data, with NA in any gaps, and gives its name there.
    fn column(&mut self, name: &str) -> String {
        let is_filled_in = self.program.place(name).is_some_and(|place| self.has_gaps(place));
        let own = self.names.further(name, if is_filled_in { "_given" } else { "" });
        let values = self.program.columns[name].numbers().unwrap_or_default();
        self.data.entry(own.clone()).or_insert_with(|| numbers(values.iter().copied()));
        own
    }

    /// The same for a list of rows.
    fn rows(&mut self, name: &str, suffix: &str, rows: &[usize]) -> String {
        let own = self.names.further(name, suffix);
        self.data.insert(own.clone(), vector(rows.iter().map(|&row| self.language.index(row).to_string())));
        own
    }

    /// The function `model`. What the density does not need is worked out only for the quantity.
    fn function(&mut self, quantity: usize) -> Result<String, String> {
        let output = &self.graph.outputs[quantity];
        let behind = self.program.ancestors([output.variable]);
        let mut later = Vec::new();
        for (place, variable) in self.program.variables.iter().enumerate() {
            if self.is_in_point(place) || (variable.is_needed && self.graph.form.rows > 0) {
                self.work_out(place)?;
            } else if behind.contains(&place) {
                later.push(place);
            }
            if let (Role::Observed, Some(distribution)) = (variable.role, variable.distribution()) {
                self.observe(place, distribution);
            }
        }
        let give_density =
            self.language.either("if (!give_quantity) return(lp)\n", "if not give_quantity: return lp\n");
        self.lines.push(give_density.into());
        for place in later {
            self.work_out(place)?;
        }
        let mut value = self.names.of(self.program.variables[output.variable].name());
        if !self.graph.is_single(output.variable) {
            value = format!("at({value}, {})", self.language.index(output.element));
        }
        Ok(match self.language {
            Language::R => format!(
                "model <- function(point, give_quantity = FALSE) {{\n  lp <- 0\n  {}  {value}\n}}\n",
                self.lines.join("  ")
            ),
            Language::Python => format!(
                "def model(point, give_quantity=False):\n    lp = 0\n    {}    return {value}\n",
                self.lines.join("    ")
            ),
        })
    }

    /// Lines that set `drawn` from cells over the posterior of the one unknown, and from its point masses.
    fn over_grid(&self, inference: &Inference, coordinate: usize) -> Result<String, String> {
        let output = self.graph.outputs_of_coordinates()[coordinate];
        let posterior = inference.joint.marginal(output).map_err(|error| error.message)?.dist;
        let variable = &self.program.variables[self.graph.variable_of(coordinate)];
        let prior = variable.prior().and_then(|prior| Marginal::of(&prior, variable.range).ok()?);
        let places: Vec<f64> = match prior {
            Some(prior) => prior.dist.atoms().iter().map(|atom| atom.at).collect(),
            None => posterior.atoms().iter().filter(|atom| atom.ln_mass > -40.0).map(|atom| atom.at).collect(),
        };
        let mut lines = String::new();
        let mut set = |name: &str, value: &str| lines += &self.language.assignment(name, value);
        set("points", &numbers(places));
        if posterior.is_discrete() {
            set("log_widths", "0 * points");
        } else {
            set("bounds", &grid::cells(&*posterior, CELLS));
            set("log_widths", "c(0 * points, log(diff(bounds)))");
            set("points", "c(points, middles(bounds))");
        }
        set("drawn", "over_grid(model, points, log_widths)");
        Ok(lines)
    }

    /// Lines that set `drawn` from a chain. More unknowns need more steps between its draws.
    fn by_metropolis(&self, fit: &Fit) -> String {
        let start = self.start(fit.table());
        let thin = (2 * self.coordinates.len() / 3).clamp(4, 20);
        let mut lines = String::from(
            "# The page's fit only helps the sampler to start and to mix. It does not change the model.\n",
        );
        let mut set = |name: &str, value: &str| lines += &self.language.assignment(name, value);
        set("start_at", &numbers(start.centre));
        set("start_own", &numbers(start.own));
        set("start_shared", &numbers(start.shared));
        set("drawn", &format!("metropolis(model, start_at, start_own, start_shared, thin = {thin})"));
        lines
    }
}

/// Equal draws become one value, with their number as its weight. 3 × 0.1 must be the 0.3 that a range names.
const R_TALLY: &str = "\
drawn <- signif(drawn, 14)
value <- unique(drawn)
log_weight <- log(tabulate(match(drawn, value)))
";

const PYTHON_TALLY: &str = "\
value, counts = np.unique([float(f\"{draw:.14g}\") for draw in drawn], return_counts=True)
log_weight = log(counts)
";

/// What a model has that the script's small sampler does not.
fn what_is_lacking(graph: &Graph) -> Option<String> {
    if graph.is_summed() {
        return Some("whole numbers beside other unknowns".into());
    }
    graph.program.variables.iter().enumerate().find_map(|(place, variable)| {
        let distribution = variable.distribution()?;
        let is_drawn =
            variable.role == Role::Generated || !graph.program.missing(variable).is_empty() || graph.form.rows == 0;
        let is_cut =
            variable.role == Role::Unknown && variable.range != distribution.support() && graph.is_dependent(place);
        let is_lacking = match distribution {
            Distribution::Listed(listed) => listed.script.is_empty() || is_drawn || is_cut,
            _ => distribution.inner().is_some(),
        };
        is_lacking.then(|| format!("{}(…) as it is used here", distribution.name()))
    })
}

/// The error says why the script cannot take the model.
pub fn lines(inference: &Inference, fit: &Fit, language: Language) -> Result<String, String> {
    if let Some(lacking) = what_is_lacking(&fit.graph) {
        return Err(format!("The script cannot take {lacking}. Use the Stan program, or save the draws."));
    }
    let mut writer = Writer::new(fit, language);
    let function = writer.function(inference.question.focus)?;
    let draws = match writer.coordinates[..] {
        [] => language.assignment(
            "drawn",
            language.either("replicate(20000, model(NULL, TRUE))", "c(*[model(None, True) for _ in range(20000)])"),
        ),
        [coordinate] => writer.over_grid(inference, coordinate)?,
        _ => writer.by_metropolis(fit),
    };
    let densities = distributions::definitions(&writer.distributions, language);
    let data: String = writer.data.iter().map(|(name, values)| language.assignment(name, values)).collect();
    // R warns of each value that is not a number, which here is just a point that is impossible.
    let (before, after) =
        language.either(("set.seed(1)\nsettings <- options(warn = -1)\n", "options(settings)\n"), ("", ""));
    let tally = language.either(R_TALLY, PYTHON_TALLY);
    Ok(format!(
        "{densities}\n{data}\n# The log of prior times likelihood at a point, or else the quantity in question.\n\
         {function}\n{before}{draws}{after}{tally}"
    ))
}
