//! The pictures that any text has.

use super::*;
use crate::text::expression::Item;

/// Several vectors share a picture of intervals if they have no more elements than this in all.
const MOST_SHARED_ROWS: usize = 22;
const MOST_MARGINALS: usize = 9;
const MOST_PAIRED: usize = 4;
const MOST_GAPS: usize = 200;

/// The quantities that are one number each and are no simulation of new data.
fn singles(text: &Text) -> Vec<usize> {
    let is_single = |&quantity: &usize| {
        let variable = text.variable_of_quantity(quantity);
        variable.levels.is_empty() && variable.role != Role::Observed
    };
    (0..text.whole.outputs.len()).filter(is_single).collect()
}

/// The first of these quantities, or of all where these are too few to compare.
fn several(text: &Text, quantities: Vec<usize>, most: usize) -> Vec<usize> {
    if quantities.len() > 1 {
        quantities.into_iter().take(most).collect()
    } else {
        (0..text.whole.outputs.len()).take(most).collect()
    }
}

/// The first observed variable that has a missing value.
fn incomplete(text: &Text) -> Option<&Variable> {
    let mut variables = (0..text.whole.outputs.len()).map(|quantity| text.variable_of_quantity(quantity));
    variables.find(|variable| variable.role == Role::Observed)
}

/// The place of the first unknown that puts each row or group in a class.
fn classifier(text: &Text) -> Option<usize> {
    text.program().variables.iter().position(|variable| {
        let has_few_values = variable.is_discrete() && variable.range.width() < Scatter::MOST_NAMED as f64;
        variable.role == Role::Unknown && variable.is_needed && variable.levels.len() > 1 && has_few_values
    })
}

fn belonging(text: &Text) -> Option<Picture> {
    let place = classifier(text)?;
    let variable = &text.program().variables[place];
    let index = variable.statement.index.as_ref()?;
    let rows =
        text.program().first_rows(variable).filter(|rows| rows.len() == text.program().columns[index].values.len());
    let outcomes = text.seen().map(|(values, _)| values).filter(|values| !values.iter().any(|value| value.is_nan()));
    let values: Option<Vec<f64>> = rows
        .zip(outcomes)
        .filter(|(rows, all)| rows.len() == all.len())
        .map(|(rows, all)| rows.iter().map(|&row| all[row]).collect());
    Some(Picture::Belonging(Belonging {
        symbol: notation::symbol(variable.name()),
        members: text.elements(place).into_iter().zip(variable.levels.clone()).collect(),
        axis: if values.is_some() { text.predicted_variable()?.name().into() } else { index.clone() },
        values,
    }))
}

/// A recipe's own pictures, and then those of the usual ones that apply.
pub(super) fn names(text: &Text) -> Vec<&'static str> {
    let own = &text.wording.pictures;
    let has_several = text.whole.outputs.len() > 1;
    let has_curve = curve::plan(text).is_some();
    let has_plain_values = own.is_empty() && text.program().rows() > 1 && !has_curve && !text.wording.has_exposure;
    let usual = [
        ("posterior", true),
        ("lines", has_curve),
        ("bands", has_curve),
        ("values", has_plain_values),
        ("data", incomplete(text).is_some()),
        ("belonging", classifier(text).is_some()),
        ("intervals", has_several),
        ("marginals", has_several),
        ("pairs", has_several),
        ("diagram", true),
    ];
    let mut names = own.clone();
    for (name, applies) in usual {
        if applies && !own.contains(&name) {
            names.push(name);
        }
    }
    names
}

/// The elements of every vector where they are few, and else those of the first.
fn vector_elements(text: &Text) -> Vec<usize> {
    let outputs = &text.whole.outputs;
    let classifier = classifier(text);
    let is_element = |&quantity: &usize| {
        !text.variable_of_quantity(quantity).levels.is_empty() && Some(outputs[quantity].variable) != classifier
    };
    let elements: Vec<usize> = (0..outputs.len()).filter(is_element).collect();
    if elements.len() <= MOST_SHARED_ROWS { elements } else { text.elements(outputs[elements[0]].variable) }
}

fn intervals(text: &Text) -> Picture {
    let mut places = vector_elements(text);
    let mut axis = String::new();
    if places.is_empty() {
        places = several(text, singles(text), usize::MAX);
    } else {
        let mut symbols: Vec<String> =
            places.iter().map(|&place| notation::symbol(text.variable_of_quantity(place).name())).collect();
        symbols.dedup();
        axis = listing(&symbols, "and");
    }
    let quantities = text.quantities();
    let row = |place: usize| (place, ForestRow::new(quantities[place].symbol.clone(), None));
    Picture::Intervals(Intervals { axis, rows: places.into_iter().map(row).collect(), pooled: None })
}

/// Those on the right side of a variable's statement, indices among them.
fn names_used(variable: &Variable) -> Vec<&String> {
    let mut names = Vec::new();
    for argument in &variable.statement.arguments {
        for item in &argument.expression {
            if let Item::Name(name, index) = &item.0 {
                names.push(name);
                names.extend(index);
            }
        }
    }
    names
}

/// The columns that no statement defines come first, and then the variables.
fn diagram(text: &Text) -> Picture {
    let program = text.program();
    let is_used = |name: &&String| program.variables.iter().any(|variable| names_used(variable).contains(name));
    let given: Vec<&String> =
        program.columns.keys().filter(|name| program.place(name).is_none()).filter(is_used).collect();
    let mut vertices = Vec::new();
    for &name in &given {
        vertices.push(Vertex { name: name.clone(), role: Role::Observed, is_random: false, parents: Vec::new() });
    }
    for variable in &program.variables {
        let columns =
            names_used(variable).into_iter().filter_map(|name| given.iter().position(|&column| column == name));
        let index =
            variable.statement.index.as_ref().filter(|_| variable.statement.origin != language::Origin::CutPoints);
        let index = index.map_or(String::new(), |index| format!("[{index}]"));
        vertices.push(Vertex {
            name: notation::symbol(variable.name()) + &index,
            role: variable.role,
            is_random: variable.distribution().is_some(),
            parents: columns.chain(variable.parents.iter().map(|parent| given.len() + parent)).collect(),
        });
    }
    Picture::Diagram(vertices)
}

/// A predictor and an outcome that one statement relates, of which one is the column `own`.
fn related_pair<'a>(program: &'a Program, own: &'a str) -> Option<[&'a str; 2]> {
    let is_numbers = |name: &&String| {
        let column = &program.columns[*name];
        column.labels.is_empty() && column.values.len() > 1 && !program.is_index(name)
    };
    for outcome in &program.variables {
        if outcome.role == Role::Observed
            && outcome.columns.contains(own)
            && let Some(other) = outcome.columns.iter().filter(is_numbers).find(|name| *name != outcome.name())
        {
            let predictor = if outcome.name() == own { other } else { own };
            return Some([predictor, outcome.name()]);
        }
    }
    None
}

/// A column with missing values, against another that a statement relates it to, or else against the row.
fn imputed(text: &Text) -> Option<Picture> {
    let program = text.program();
    let own = incomplete(text)?.name();
    let pair = related_pair(program, own);
    let names = pair.unwrap_or(["Row", own]);
    let xs: Rc<[f64]> = match pair {
        Some([predictor, _]) => program.columns[predictor].numbers().ok()?,
        None => program.numbers[own].iter().map(|&number| number as f64).collect(),
    };
    let ys = program.columns[names[1]].numbers().ok()?;
    let known = |value: f64| (!value.is_nan()).then_some(value);
    let gap = |(quantity, output): (usize, &language::Output)| {
        if !names.contains(&program.variables[output.variable].name()) {
            return None;
        }
        let x = known(*xs.get(output.element)?);
        let y = known(*ys.get(output.element)?);
        (x.is_some() != y.is_some()).then_some((quantity, [x, y]))
    };
    Some(Picture::Imputed {
        axes: names.map(str::to_owned),
        points: xs.iter().zip(ys.iter()).filter_map(|(&x, &y)| known(x).zip(known(y))).collect(),
        gaps: text.whole.outputs.iter().enumerate().filter_map(gap).take(MOST_GAPS).collect(),
    })
}

pub(super) fn of(text: &Text, name: &str) -> Option<Picture> {
    match name {
        "intervals" => Some(intervals(text)),
        "marginals" => Some(Picture::Marginals(several(text, singles(text), MOST_MARGINALS))),
        "pairs" => Some(Picture::Pairs(several(text, (0..text.parameters().len()).collect(), MOST_PAIRED))),
        "lines" | "bands" => curve::scatter(text).map(Picture::Scatter),
        "values" => Some(Picture::Values(text.samples())),
        "belonging" => belonging(text),
        "diagram" => Some(diagram(text)),
        "data" => imputed(text),
        _ => None,
    }
}
