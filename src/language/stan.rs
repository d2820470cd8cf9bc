//! A program as a Stan program, with its data as JSON.

use super::notation::{Written, within};
use super::program::constant;
use super::{Argument, Graph, Law, Program, Relation, Role, Variable};
use crate::math::{Interval, mean, sum_of_squares};
use crate::text::expression::{self, Function, Item, Operator};
use crate::text::write;
use std::collections::BTreeMap;

const RESERVED: &str = "for in while repeat until if then else true false target functions model data parameters quantities transformed generated profile return break continue int real complex vector simplex unit_vector ordered positive_ordered row_vector matrix array tuple lower upper offset multiplier print reject void var struct typedef export auto extern static jacobian";

pub struct Stan {
    pub program: String,
    pub data: String,
}

struct Writer<'a> {
    graph: &'a Graph,
    program: &'a Program,
    /// The declaration and the JSON of each, by its name.
    data: BTreeMap<String, [String; 2]>,
    parameters: Vec<String>,
    transformed: Vec<String>,
    model: Vec<String>,
    generated: Vec<String>,
}

/// Stan's names are ASCII, and may not be its own words.
pub fn name(name: &str) -> String {
    let plain: String = name
        .chars()
        .map(|it| if it.is_ascii_alphanumeric() || it == '_' { it.into() } else { format!("u{:x}", it as u32) })
        .collect();
    let is_taken = RESERVED.split(' ').any(|word| word == plain) || plain.ends_with("__");
    if is_taken { plain + "_v" } else { plain }
}

fn bounds(Interval { low, high }: Interval) -> String {
    let ends = [("lower", low), ("upper", high)]
        .into_iter()
        .filter(|end| end.1.is_finite())
        .map(|(word, end)| format!("{word}={end:?}"));
    Some(ends.collect::<Vec<_>>().join(", ")).filter(|it| !it.is_empty()).map_or(String::new(), |it| format!("<{it}>"))
}

/// `length` is `None` for one number.
fn declared(length: Option<usize>, range: Interval, name: &str) -> String {
    length.map_or(format!("real{} {name}", bounds(range)), |length| format!("vector{}[{length}] {name}", bounds(range)))
}

/// Code, and whether it is a vector.
type Code = (Written, bool);

impl Writer<'_> {
    fn datum(&mut self, name: String, values: &[f64], is_whole: bool, is_list: bool) -> String {
        let (listed, length) = (write::exact_list(values, ", "), values.len());
        let declaration = match (is_whole, is_list) {
            (true, true) => format!("array[{length}] int {name};"),
            (true, false) => format!("int {name};"),
            (false, _) => declared(is_list.then_some(length), Interval::REAL, &name) + ";",
        };
        self.data.insert(name.clone(), [declaration, if is_list { format!("[{listed}]") } else { listed }]);
        name
    }

    fn rows(&mut self, name: String, rows: &[usize]) -> String {
        self.datum(name, &rows.iter().map(|&row| row as f64 + 1.0).collect::<Vec<_>>(), true, true)
    }

    fn numbers(&self, column: &str) -> Vec<f64> {
        self.program.columns[column].numbers().map_or(Vec::new(), |it| it.to_vec())
    }

    fn named(&mut self, own: &str, index: Option<&str>) -> Code {
        let (program, place) = (self.program, self.program.place(own));
        let variable = place.map(|it| &program.variables[it]);
        let (whole, is_list) = match (variable, program.columns.get(own)) {
            (Some(it), Some(column)) if !program.missing(it).is_empty() => (name(own), !column.values.is_empty()),
            (_, Some(column)) => {
                (self.datum(name(own), &self.numbers(own), false, column.values.len() > 1), column.values.len() > 1)
            }
            (Some(it), None) => (name(own), !it.levels.is_empty() || place.is_some_and(|it| !self.graph.is_single(it))),
            (None, None) => (format!("{:?}", constant(own).unwrap_or(0.0)), false),
        };
        let Some(index) = index.filter(|_| is_list) else { return ((whole, 3), is_list) };
        let element = match variable.filter(|it| !it.levels.is_empty()) {
            Some(it) if program.columns.get(index).is_some_and(|it| it.values.len() > 1) => {
                let rows = self.rows(format!("{}_of_{}", name(index), name(own)), &program.elements(it, index));
                return ((format!("{whole}[{rows}]"), 3), true);
            }
            Some(it) if program.columns.contains_key(index) => program.elements(it, index).first().copied(),
            Some(it) => it.levels.iter().position(|level| level == index),
            None => program.numbers[own].iter().position(|number| number.to_string() == index),
        };
        ((format!("{whole}[{}]", element.unwrap_or(0) + 1), 3), false)
    }

    fn code(&mut self, argument: &Argument) -> Code {
        let mut last_column: Option<String> = None;
        let step = |item: &Item, _, it: Vec<Code>| {
            let (is_list, is_both) = (it.iter().any(|it| it.1), it.len() == 2 && it[1].1);
            let join = |sign: &str, binding: u8| {
                (format!("{} {sign} {}", within(&it[0].0, binding), within(&it[1].0, binding + 1)), binding)
            };
            let column = last_column.take();
            let written = match item {
                Item::Number(number) => (format!("{number:?}"), 3),
                Item::Name(name, index) => {
                    last_column =
                        Some(name.clone()).filter(|name| index.is_none() && self.program.columns.contains_key(name));
                    return Ok::<_, ()>(self.named(name, index.as_deref()));
                }
                Item::Mean | Item::Sd => {
                    let known = column.map(|it| self.numbers(&it)).filter(|all| all.iter().any(|it| it.is_nan()));
                    let known: Option<Vec<f64>> = known.map(|all| all.into_iter().filter(|it| !it.is_nan()).collect());
                    let text = match (known, item) {
                        (Some(known), Item::Mean) => format!("({:?})", mean(&known)),
                        (Some(known), _) => {
                            format!("{:?}", (sum_of_squares(&known) / (known.len() as f64 - 1.0)).sqrt())
                        }
                        _ if is_list => format!("{}({})", item.function_name().unwrap_or(""), it[0].0.0),
                        _ => within(&it[0].0, 3),
                    };
                    return Ok(((text, 3), false));
                }
                Item::One(Function::Negative) => (format!("-{}", within(&it[0].0, 3)), 0),
                Item::Two(Operator::Plus) => join("+", 0),
                Item::Two(Operator::Minus) => join("-", 0),
                Item::Two(Operator::Times) => join(if it[0].1 && is_both { ".*" } else { "*" }, 1),
                Item::Two(Operator::Over) => join(if is_both { "./" } else { "/" }, 1),
                _ => {
                    let function = match item {
                        Item::Two(Operator::Power) => "pow".into(),
                        Item::Two(_) => format!("f{}", item.function_name().unwrap_or("")),
                        _ => item.function_name().unwrap_or("").into(),
                    };
                    (format!("{function}({})", it.iter().map(|it| &*it.0.0).collect::<Vec<_>>().join(", ")), 3)
                }
            };
            Ok((written, is_list))
        };
        expression::fold(&argument.expression, step).unwrap_or_default()
    }

    /// Each for these rows only, which the data call `rows_name`.
    fn arguments(&mut self, variable: &Variable, rows: Option<(String, Vec<usize>)>) -> Vec<Code> {
        let one = |(index, argument): (usize, &Argument)| {
            let (mut written, is_list) = self.code(argument);
            // A number of trials must be declared whole.
            if (variable.law(), index) == (Some(Law::Binomial), 0) {
                let (place, length) = (
                    self.program.place(variable.name()).unwrap_or(0),
                    self.program.columns.get(variable.name()).map_or(1, |it| it.values.len()),
                );
                let all = self.graph.arguments_at(place, &self.graph.start(None), 0..if is_list { length } else { 1 });
                written = (
                    self.datum(
                        format!("{}_trials", name(variable.name())),
                        &all.iter().map(|it| it[0]).collect::<Vec<_>>(),
                        true,
                        is_list,
                    ),
                    3,
                );
            }
            match rows.clone().filter(|_| is_list) {
                Some((name, rows)) => ((format!("{}[{}]", within(&written, 3), self.rows(name, &rows)), 3), true),
                None => (written, is_list),
            }
        };
        variable.statement.arguments.iter().enumerate().map(one).collect()
    }

    fn state(&mut self, left: &str, law: Law, arguments: &[Code], variable: &Variable) {
        let listed = arguments.iter().map(|it| &*it.0.0).collect::<Vec<_>>().join(", ");
        let total = |code: String| if variable.levels.is_empty() { code } else { format!("sum({code})") };
        self.model.extend(match (law, variable.literals().filter(|it| law.is_improper_limit(it)).as_deref()) {
            (Law::Flat, _) => None,
            (Law::Gamma, Some(&[shape, rate])) => {
                Some(format!("target += {};", total(format!("({shape:?} - 1) * log({left}) - {rate:?} * {left}"))))
            }
            (_, Some(&[alpha, beta])) => Some(format!(
                "target += {};",
                total(format!("({alpha:?} - 1) * log({left}) + ({beta:?} - 1) * log1m({left})"))
            )),
            (Law::NegativeBinomial, _) => Some(format!("{left} ~ neg_binomial_2({listed});")),
            _ => Some(format!("{left} ~ {}({listed});", law.name())),
        });
    }

    fn observed(&mut self, variable: &Variable, law: Law) {
        let (own, values, missing) =
            (name(variable.name()), self.numbers(variable.name()), self.program.missing(variable));
        if variable.is_needed && !missing.is_empty() {
            let filled: Vec<f64> = values.iter().map(|it| if it.is_nan() { 0.0 } else { *it }).collect();
            let (given, rows) = (
                self.datum(format!("{own}_given"), &filled, false, true),
                self.rows(format!("{own}_missing"), &missing),
            );
            self.parameters.push(declared(Some(missing.len()), law.support(), &format!("{own}_imputed;")));
            self.transformed.extend([
                declared(Some(values.len()), Interval::REAL, &format!("{own} = {given};")),
                format!("{own}[{rows}] = {own}_imputed;"),
            ]);
            let arguments = self.arguments(variable, None);
            return self.state(&own, law, &arguments, variable);
        }
        let seen: Vec<usize> = (0..values.len()).filter(|&row| !values[row].is_nan()).collect();
        let label = if missing.is_empty() && !law.is_whole() { own.clone() } else { format!("{own}_seen") };
        let left = self.datum(
            label,
            &seen.iter().map(|&row| values[row]).collect::<Vec<_>>(),
            law.is_whole(),
            values.len() > 1,
        );
        let arguments = self.arguments(variable, (!missing.is_empty()).then(|| (format!("{own}_rows"), seen)));
        self.state(&left, law, &arguments, variable);
    }

    fn unknown(&mut self, place: usize, law: Law, arguments: &[Code], is_standardised: bool) {
        let variable = &self.program.variables[place];
        let (own, length) = (name(variable.name()), Some(variable.levels.len()).filter(|&it| it > 0));
        if let (true, [first, second]) = (is_standardised, arguments) {
            let (range, stretch) = match law {
                Law::Uniform => (Interval::UNIT, format!("({} - {})", second.0.0, within(&first.0, 1))),
                _ => (Interval::REAL, within(&second.0, 3)),
            };
            let value = format!(
                "{} + {stretch} {} {own}_z",
                first.0.0,
                if second.1 || (first.1 && law == Law::Uniform) { ".*" } else { "*" }
            );
            let value = if law == Law::LogNormal { format!("exp({value})") } else { value };
            self.parameters.push(declared(length, range, &format!("{own}_z;")));
            self.transformed.push(declared(length, Interval::REAL, &format!("{own} = {value};")));
            return self.model.extend((law != Law::Uniform).then(|| format!("{own}_z ~ std_normal();")));
        }
        let possible = (0..self.graph.dimension())
            .find(|&it| self.graph.variable_of(it) == place)
            .map_or(variable.range, |it| self.graph.ranges()[it]);
        self.parameters.push(declared(length, possible, &format!("{own};")));
        self.state(&own, law, arguments, variable);
        // The share that a cut leaves matters where it depends on other unknowns.
        if variable.range != law.support() && self.graph.is_dependent(place) {
            let each: Vec<String> = arguments
                .iter()
                .map(|it| if it.1 { format!("{}[j_]", within(&it.0, 3)) } else { it.0.0.clone() })
                .collect();
            let tail = |kind: &str, end: f64| format!("{}_{kind}({end:?} | {})", law.name(), each.join(", "));
            let Interval { low, high } = variable.range;
            let mass = match (high.is_finite(), low > law.support().low) {
                (true, true) => format!("log_diff_exp({}, {})", tail("lcdf", high), tail("lcdf", low)),
                (true, false) => tail("lcdf", high),
                _ => tail("lccdf", low),
            };
            self.model.push(format!("for (j_ in 1:{}) target += -{mass};", length.unwrap_or(1)));
        }
    }
}

/// `graph` is in its plain form, and `standardised` are the variables to non-centre. The error says why Stan cannot.
pub fn write(graph: &Graph, standardised: &[usize], rows: usize) -> Result<Stan, String> {
    if rows < graph.form.rows {
        return Err("Only some of the rows have been seen. Open Update to export the model with all of them.".into());
    }
    let program = &*graph.program;
    let mut writer = Writer {
        graph,
        program,
        data: BTreeMap::new(),
        parameters: Vec::new(),
        transformed: Vec::new(),
        model: Vec::new(),
        generated: Vec::new(),
    };
    for (place, variable) in program.variables.iter().enumerate() {
        let (own, levels) = (name(variable.name()), variable.levels.len());
        if let (Some(law), Role::Observed) = (variable.law(), variable.role) {
            writer.observed(variable, law);
            continue;
        }
        let arguments =
            writer.arguments(variable, program.first_rows(variable).map(|rows| (format!("{own}_first_rows"), rows)));
        match &variable.statement.relation {
            Relation::Defined(inverse) => {
                let ((mut value, _), is_list) = arguments[0].clone();
                value = inverse
                    .as_ref()
                    .and_then(Item::function_name)
                    .map_or(value.clone(), |function| format!("{function}({value})"));
                let rows = variable.columns.iter().map(|it| program.columns[it].values.len()).max().filter(|_| is_list);
                value = if levels > 0 && !is_list { format!("rep_vector({value}, {levels})") } else { value };
                let line = declared(
                    if levels > 0 { Some(levels) } else { rows },
                    Interval::REAL,
                    &format!("{own} = {value};"),
                );
                if variable.is_needed { writer.transformed.push(line) } else { writer.generated.push(line) }
            }
            Relation::Drawn(law) if variable.role == Role::Generated => {
                let each: Vec<String> = arguments
                    .iter()
                    .map(|it| if it.1 { format!("{}[j_]", within(&it.0, 3)) } else { it.0.0.clone() })
                    .collect();
                let draw = format!(
                    "{}{}_rng({})",
                    law.name(),
                    if *law == Law::NegativeBinomial { "_2" } else { "" },
                    each.join(", ")
                );
                writer.generated.push(match levels {
                    0 => format!("real {own} = {draw};"),
                    _ => format!("vector[{levels}] {own}; for (j_ in 1:{levels}) {own}[j_] = {draw};"),
                });
            }
            Relation::Drawn(law) if law.is_whole() => {
                return Err(format!("Stan has no unknowns that are whole numbers, as {} is.", variable.name()));
            }
            Relation::Drawn(law) => writer.unknown(place, *law, &arguments, standardised.contains(&place)),
        }
    }
    let Writer { data, parameters, transformed, model, generated, .. } = writer;
    let declarations = data.values().map(|it| it[0].clone()).collect();
    let blocks = [
        ("data", declarations),
        ("parameters", parameters),
        ("transformed parameters", transformed),
        ("model", model),
        ("generated quantities", generated),
    ];
    let block = |(name, lines): (&str, Vec<String>)| {
        (!lines.is_empty()).then(|| format!("{name} {{\n  {}\n}}\n", lines.join("\n  ")))
    };
    let entries: Vec<String> = data.iter().map(|(name, it)| format!("  \"{name}\": {}", it[1])).collect();
    Ok(Stan {
        program: blocks.into_iter().filter_map(block).collect(),
        data: format!("{{\n{}\n}}\n", entries.join(",\n")),
    })
}
