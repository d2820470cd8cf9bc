//! The pictures that any text has.

use super::*;
use crate::text::expression::Item;

/// The quantities that are one number each and are no simulation of new data.
fn singles(text: &Text) -> Vec<usize> {
    let is_single = |&it: &usize| {
        let variable = &text.program().variables[text.whole.outputs[it].variable];
        variable.levels.is_empty() && variable.role != Role::Observed
    };
    (0..text.whole.outputs.len()).filter(is_single).collect()
}

fn incomplete(text: &Text) -> Option<usize> {
    text.whole.outputs.iter().map(|it| it.variable).find(|&it| text.program().variables[it].role == Role::Observed)
}

pub(super) fn names(text: &Text) -> Vec<&'static str> {
    let (is_many, has_curve) = (text.whole.outputs.len() > 1, curve::plan(text).is_some());
    let usual = [
        ("posterior", true),
        ("lines", has_curve),
        (
            "values",
            text.wording.pictures.is_empty() && text.program().rows() > 1 && !has_curve && !text.wording.has_exposure,
        ),
        ("data", incomplete(text).is_some()),
        ("intervals", is_many),
        ("marginals", is_many),
        ("pairs", is_many),
        ("diagram", true),
    ];
    let rest = usual.into_iter().filter(|it| it.1 && !text.wording.pictures.contains(&it.0)).map(|it| it.0);
    text.wording.pictures.iter().copied().chain(rest).collect()
}

fn intervals(text: &Text) -> Picture {
    let (outputs, quantities, variables) = (&text.whole.outputs, text.quantities(), &text.program().variables);
    let indexed = outputs.iter().map(|it| it.variable).find(|&it| !variables[it].levels.is_empty());
    // Several short vectors share the picture.
    let elements: Vec<usize> =
        (0..outputs.len()).filter(|&it| !variables[outputs[it].variable].levels.is_empty()).collect();
    let is_shared = elements.len() <= 22 && elements.iter().any(|&it| Some(outputs[it].variable) != indexed);
    let places = indexed.map_or_else(
        || Some(singles(text)).filter(|it| it.len() > 1).unwrap_or((0..outputs.len()).collect()),
        |it| if is_shared { elements } else { text.elements(it) },
    );
    let row = |place: usize| (place, ForestRow::new(quantities[place].symbol.clone(), None));
    let mut names: Vec<String> =
        places.iter().map(|&it| notation::symbol(variables[outputs[it].variable].name())).collect();
    names.dedup();
    let axis = if indexed.is_some() { listing(&names, "and") } else { String::new() };
    Picture::Intervals(Intervals { axis, rows: places.into_iter().map(row).collect(), pooled: None })
}

fn diagram(text: &Text) -> Picture {
    let program = text.program();
    let given: Vec<&String> = program.columns.keys().filter(|name| program.place(name).is_none()).collect();
    let column =
        |name: &&String| Vertex { name: (*name).clone(), role: Role::Observed, is_random: false, parents: Vec::new() };
    let variable = |it: &language::Variable| {
        let items = it.statement.arguments.iter().flat_map(|argument| &argument.expression);
        let names = items.flat_map(|item| match &item.0 {
            Item::Name(name, index) => [Some(name), index.as_ref()],
            _ => [None, None],
        });
        let columns = names.flatten().filter_map(|name| given.iter().position(|it| *it == name));
        let index = it.statement.index.as_ref().map_or(String::new(), |index| format!("[{index}]"));
        let parents = columns.chain(it.parents.iter().map(|parent| given.len() + parent)).collect();
        Vertex { name: notation::symbol(it.name()) + &index, role: it.role, is_random: it.law().is_some(), parents }
    };
    Picture::Diagram(given.iter().map(column).chain(program.variables.iter().map(variable)).collect())
}

/// A column with missing values, against another that a line pairs it with, or else against the row.
fn imputed(text: &Text) -> Option<Picture> {
    let (program, place) = (text.program(), incomplete(text)?);
    let own = program.variables[place].name();
    let is_numbers = |name: &&String| {
        program.columns[*name].labels.is_empty() && program.columns[*name].values.len() > 1 && !program.is_index(name)
    };
    let paired =
        program.variables.iter().filter(|it| it.role == Role::Observed && it.columns.contains(own)).find_map(|it| {
            let other = it.columns.iter().filter(is_numbers).find(|name| *name != it.name())?;
            Some([if it.name() == own { other } else { own }, it.name()])
        });
    let rows: Rc<[f64]> = program.numbers[own].iter().map(|&it| it as f64).collect();
    let [xs, ys] = match paired {
        Some(names) => [program.columns[names[0]].numbers().ok()?, program.columns[names[1]].numbers().ok()?],
        None => [rows, program.columns[own].numbers().ok()?],
    };
    let names = paired.unwrap_or(["Row", own]);
    let known = |value: f64| Some(value).filter(|it| !it.is_nan());
    let gap = |(quantity, output): (usize, &language::Output)| {
        names.contains(&program.variables[output.variable].name()).then_some(())?;
        let at = [known(*xs.get(output.element)?), known(*ys.get(output.element)?)];
        (at[0].is_some() != at[1].is_some()).then_some((quantity, at))
    };
    let points = xs.iter().zip(ys.iter()).filter_map(|(&x, &y)| known(x).zip(known(y))).collect();
    Some(Picture::Imputed {
        axes: names.map(str::to_owned),
        points,
        gaps: text.whole.outputs.iter().enumerate().filter_map(gap).take(200).collect(),
    })
}

pub(super) fn of(text: &Text, name: &str) -> Option<Picture> {
    let (all, singles) = (0..text.whole.outputs.len(), singles(text));
    let first = |places: Vec<usize>, most: usize| {
        if places.len() > 1 { places.into_iter().take(most).collect() } else { all.clone().take(most).collect() }
    };
    match name {
        "intervals" => Some(intervals(text)),
        "marginals" => Some(Picture::Marginals(first(singles, 9))),
        "pairs" => Some(Picture::Pairs(first((0..text.parameters().len()).collect(), 4))),
        "lines" => curve::scatter(text).map(Picture::Scatter),
        "values" => Some(Picture::Values(text.samples())),
        "diagram" => Some(diagram(text)),
        "data" => imputed(text),
        _ => None,
    }
}
