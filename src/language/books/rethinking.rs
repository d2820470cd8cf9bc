//! A model of the rethinking package, and the lines of R that prepare its data, as plain lines.

use super::formula::Formula;
use super::syntax::Statement;
use super::{Line, Sign};
use crate::key::Frame;
use crate::text::expression::Fault;

/// They change neither the model nor its data.
const HARMLESS: [&str; 7] = ["alist", "library", "data", "precis", "set.seed", "plot", "summary"];
const FITTING: [&str; 4] = ["quap", "ulam", "map", "map2stan"];
/// Their other arguments only steer the fitting.
const CHANGING_THE_MODEL: [&str; 1] = ["constraints"];

fn defining(left: Formula, right: Formula, at: usize) -> Line {
    Line { left, sign: Sign::Defined, right, cut: None, at }
}

/// Each `name = formula` in a list of data.
fn of_data(list: &[Formula], at: usize) -> Vec<Line> {
    list.iter()
        .filter_map(|entry| entry.around("="))
        .map(|[name, value]| defining(name.clone(), value.clone(), at))
        .collect()
}

/// What a call at the top level adds to the model. `None` where it is no such call.
fn of_command(command: &Formula, at: usize) -> Option<Result<Vec<Line>, Fault>> {
    let Formula::Call(function, arguments) = command else { return None };
    if HARMLESS.contains(&&**function) {
        return Some(Ok(Vec::new()));
    } else if ["list", "data.frame"].contains(&&**function) {
        return Some(Ok(of_data(arguments, at)));
    } else if !FITTING.contains(&&**function) {
        return None;
    }
    let mut lines = Vec::new();
    for [name, value] in arguments.iter().filter_map(|argument| argument.around("=")) {
        match name.bare_name() {
            Some("data") if value.bare_name().is_none() => match value.arguments_of("list") {
                Some(list) => lines.extend(of_data(list, at)),
                None => return Some(Err(Fault(PICKS_ROWS.into(), at))),
            },
            Some(name) if CHANGING_THE_MODEL.contains(&name) => {
                return Some(Err(Fault(
                    format!("{name} cannot be translated. Write truncated(…) in the prior instead"),
                    at,
                )));
            }
            _ => {}
        }
    }
    Some(Ok(lines))
}

const PICKS_ROWS: &str = "Picking rows cannot be translated. Leave the other rows out of the data instead";

/// Takes out each line that only gives a column another name, or numbers the rows, and puts what it names in its place.
fn without_aliases(mut lines: Vec<Line>, frame: &Frame) -> Vec<Line> {
    let meaning = |line: &Line| -> Option<(String, Formula)> {
        let alias = line.left.bare_name().filter(|_| line.sign == Sign::Defined)?.to_owned();
        match (line.right.bare_name(), line.right.around(":")) {
            (Some(column), _) if frame.column(column).is_some() => Some((alias, line.right.clone())),
            (_, Some([first, _])) if first.value() == Some(1.0) && frame.column("row").is_none() => {
                Some((alias, Formula::name("row")))
            }
            _ => None,
        }
    };
    while let Some((place, (alias, name))) =
        lines.iter().enumerate().find_map(|(place, line)| Some((place, meaning(line)?)))
    {
        lines.remove(place);
        for line in &mut lines {
            line.left = line.left.replacing(&alias, &name);
            line.right = line.right.replacing(&alias, &name);
        }
    }
    // Such as `d <- Howell1`, which names the data that are here already.
    let has_line = |name: &str, lines: &[Line]| {
        lines.iter().any(|line| line.left.parts().iter().any(|part| part.bare_name() == Some(name)))
    };
    let is_used = |name: &str, lines: &[Line]| {
        lines.iter().any(|line| line.right.parts().iter().any(|part| part.bare_name() == Some(name)))
    };
    let all = lines.clone();
    lines.retain(|line| match (line.sign, line.left.bare_name(), line.right.bare_name()) {
        (Sign::Defined, Some(own), Some(other)) => is_used(own, &all) || has_line(other, &all),
        _ => true,
    });
    lines
}

/// The name of one of the two elements of a vector.
fn element(name: &str, number: usize) -> Formula {
    Formula::name(&format!("{name}{number}"))
}

/// `c(a, b) ~ multi_normal(…)` as a binormal, with a line for each of its sds.
fn pair_up(lines: &mut [Line], place: usize) -> Result<(), Fault> {
    let Line { left, right, at, .. } = lines[place].clone();
    let (means, sds, correlation) = match (right.arguments_of("multi_normal"), right.arguments_of("dmvnorm2")) {
        (Some([means, correlation, sds]), _) | (_, Some([means, sds, correlation])) => (means, sds, correlation),
        _ => return Ok(()),
    };
    let two = |formula: &Formula| match formula.arguments_of("c") {
        Some([first, second]) => Some([first.clone(), second.clone()]),
        _ => formula.value().map(|_| [formula.clone(), formula.clone()]),
    };
    let prior_of_sds = lines.iter().position(|line| line.left == *sds && line.sign == Sign::Drawn);
    let own_sds =
        sds.bare_name().filter(|_| prior_of_sds.is_some()).map(|name| [1, 2].map(|number| element(name, number)));
    let (Some(_), Some(means), Some(sds)) = (two(&left), two(means), own_sds.clone().or(two(sds))) else {
        return Err(Fault(
            "A multivariate normal can be translated only for two things, written as c(a, b)".into(),
            at,
        ));
    };
    lines[place].right = Formula::call("binormal", [&means[..], &sds[..], std::slice::from_ref(correlation)].concat());
    if let Some((prior, sds)) = prior_of_sds.zip(own_sds) {
        lines[prior].left = Formula::call("c", sds);
    }
    Ok(())
}

/// The lines that say in our own terms what one line does.
fn spelt_out(line: Line) -> Vec<Line> {
    let drawing = |left: Formula, right: Formula| Line { left, right, ..line.clone() };
    let one = Formula::number(1.0);
    let name = line.left.bare_name().unwrap_or("");
    let Formula::Call(distribution, arguments) = &line.right else { return vec![line] };
    match (&**distribution, &arguments[..], line.left.arguments_of("c")) {
        ("binormal", ..) => vec![line],
        (_, _, Some(names)) if line.sign == Sign::Drawn => {
            names.iter().map(|name| drawing(name.clone(), line.right.clone())).collect()
        }
        // Between two things, the LKJ prior is a beta stretched from −1 to 1.
        ("lkj_corr" | "dlkjcorr", [shape], _) => {
            let share = Formula::name(&format!("{name}_share"));
            let stretched = Formula::number(2.0).with("*", &share).with("-", &one);
            vec![
                defining(line.left.clone(), stretched, line.at),
                drawing(share, Formula::call("beta", [shape.clone(), shape.clone()])),
            ]
        }
        ("dzipois", [chance, rate], _) => {
            let is_zero = Formula::Name(format!("{name}_is_off"), vec![Formula::name("row")]);
            let counts = Formula::call("poisson", [rate.with("*", &one.with("-", &is_zero))]);
            vec![drawing(line.left.clone(), counts), drawing(is_zero, Formula::call("bernoulli", [chance.clone()]))]
        }
        _ => vec![line],
    }
}

pub fn lines(statements: Vec<Statement>, frame: &Frame) -> Result<Vec<Line>, Fault> {
    let mut lines = Vec::new();
    for statement in statements {
        match statement {
            Statement::Line(line) if line.right.parts().contains(&&Formula::Blank) => {
                return Err(Fault(PICKS_ROWS.into(), line.at));
            }
            Statement::Line(line) => match of_command(&line.right, line.at).filter(|_| line.sign == Sign::Defined) {
                Some(added) => lines.extend(added?),
                None => lines.push(line),
            },
            Statement::Command(command, at) => {
                let unknown = || Err(Fault("This cannot be translated. Is a “~” or a “<-” missing?".into(), at));
                lines.extend(of_command(&command, at).unwrap_or_else(unknown)?);
            }
            Statement::Loop { at, .. } => {
                return Err(Fault("A loop cannot be translated inside or beside alist( )".into(), at));
            }
        }
    }
    let mut lines = without_aliases(lines, frame);
    for place in 0..lines.len() {
        pair_up(&mut lines, place)?;
    }
    Ok(lines.into_iter().flat_map(spelt_out).collect())
}
