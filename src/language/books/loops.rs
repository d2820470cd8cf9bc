//! A model of JAGS or BUGS without its loops.
//!
//! A loop goes over the rows where it indexes a column, and over the groups of a column where its unknowns are picked by
//! one. Any other loop is written out in full, and each of its elements becomes an unknown of its own.

use super::formula::Formula;
use super::syntax::Statement;
use super::{Line, Sign};
use crate::key::Frame;
use crate::text::expression::Fault;
use crate::text::write::{given, quoted};

const ROW: &str = "row";
const MOST_WRITTEN_OUT: usize = 200;
/// An index that picks among several unknowns is repeated for each.
const MOST_PARTS_OF_AN_INDEX: usize = 8;

struct Loop<'a> {
    counter: &'a str,
    range: &'a Formula,
    at: usize,
    /// The column that it goes over the values of, or `ROW`.
    over: Option<String>,
}

/// A line, with the places of the loops around it.
#[derive(Clone)]
struct Looped {
    line: Line,
    loops: Vec<usize>,
}

struct Model<'a> {
    frame: &'a Frame,
    loops: Vec<Loop<'a>>,
    lines: Vec<Looped>,
}

impl Line {
    /// The name and the indices on its left side, inside any link function.
    fn subject(&self) -> Option<(&str, &[Formula])> {
        self.left
            .parts()
            .into_iter()
            .find_map(|part| if let Formula::Name(name, indices) = part { Some((&**name, &indices[..])) } else { None })
    }

    /// Each name on either side that has an index.
    fn indexed(&self) -> impl Iterator<Item = (&str, &[Formula])> {
        let parts = [&self.left, &self.right].into_iter().chain(&self.cut).flat_map(Formula::parts);
        parts.filter_map(|part| match part {
            Formula::Name(name, indices) if !indices.is_empty() => Some((&**name, &indices[..])),
            _ => None,
        })
    }

    fn map<E>(&self, change: &dyn Fn(&Formula) -> Result<Formula, E>) -> Result<Self, E> {
        let cut = self.cut.as_ref().map(change).transpose()?;
        Ok(Self { left: change(&self.left)?, right: change(&self.right)?, cut, ..*self })
    }
}

/// The name that an element has as an unknown of its own. `None` unless each index is a number.
fn own_name(name: &str, indices: &[Formula]) -> Option<String> {
    let numbers: Vec<String> = indices.iter().map(|index| index.value().map(given)).collect::<Option<_>>()?;
    let joint = if name.ends_with(|last: char| last.is_ascii_digit()) { "_" } else { "" };
    (!numbers.is_empty()).then(|| format!("{name}{joint}{}", numbers.join("_")))
}

impl<'a> Model<'a> {
    fn add(&mut self, statements: &'a [Statement], around: &[usize]) -> Result<(), Fault> {
        for statement in statements {
            match statement {
                Statement::Line(line) => self.lines.push(Looped { line: line.clone(), loops: around.into() }),
                Statement::Loop { counter, range, body, at } => {
                    self.loops.push(Loop { counter, range, at: *at, over: None });
                    self.add(body, &[around, &[self.loops.len() - 1]].concat())?;
                }
                Statement::Command(_, at) => {
                    return Err(Fault("This cannot be translated. Is a “~” or a “<-” missing?".into(), *at));
                }
            }
        }
        Ok(())
    }

    fn is_column(&self, name: &str) -> bool {
        self.frame.column(name).is_some()
    }

    /// The loop whose counter an index is.
    fn loop_of(&self, index: &Formula, loops: &[usize]) -> Option<usize> {
        loops.iter().copied().rfind(|&place| index.bare_name() == Some(self.loops[place].counter))
    }

    /// The column that an index stands for, as the `g[i]` of `a[g[i]]` does.
    fn column_of(&self, index: &Formula, loops: &[usize]) -> Option<String> {
        match index {
            Formula::Name(name, inner) if inner.len() == 1 && self.is_column(name) => {
                self.loop_of(&inner[0], loops).map(|_| name.clone())
            }
            _ => self.loops[self.loop_of(index, loops)?].over.clone(),
        }
    }

    /// What a loop goes over, by what is known of the others so far.
    fn find_over(&self, place: usize) -> Option<String> {
        let mut found = None;
        for own in self.lines.iter().filter(|own| own.loops.contains(&place)) {
            for (name, indices) in own.line.indexed() {
                let Some(position) = indices.iter().position(|index| self.loop_of(index, &own.loops) == Some(place))
                else {
                    continue;
                };
                if self.is_column(name) {
                    return Some(ROW.into());
                }
                let elsewhere = |other: &Looped| {
                    let mut uses = other.line.indexed().filter(|&(used, _)| used == name);
                    uses.find_map(|(_, indices)| self.column_of(indices.get(position)?, &other.loops))
                };
                found = found.or_else(|| self.lines.iter().find_map(elsewhere));
            }
        }
        found
    }

    /// A number, or a column that holds just one.
    fn bound(&self, formula: &Formula) -> Option<f64> {
        let of_column = || {
            Some(self.frame.column(formula.bare_name()?)?)
                .filter(|column| column.values.len() == 1)?
                .values
                .first()
                .copied()
        };
        formula.value().or_else(of_column)
    }

    /// A loop over rows or groups must take them all.
    fn check_range(&self, place: usize, over: &str) -> Result<(), String> {
        let Some([first, last]) = self.loops[place].range.around(":").filter(|[first, _]| first.value() == Some(1.0))
        else {
            return Err("A loop over rows or groups can be translated only where it takes them all, from 1 on".into());
        };
        let is_whole = matches!(last, Formula::Number(_) | Formula::Name(..)) || last.arguments_of("length").is_some();
        if !is_whole {
            return Err(format!(
                "A loop from {first} to {last} cannot be translated. It must take all the rows or groups"
            ));
        }
        let inside = self.lines.iter().filter(|own| own.loops.contains(&place) && over == ROW);
        let counted = inside.flat_map(|own| {
            own.line.indexed().filter(|(_, indices)| self.loop_of(&indices[0], &own.loops) == Some(place))
        });
        let mut columns = counted.filter_map(|(name, _)| self.frame.column(name));
        match self.bound(last).and_then(|last| Some((last, columns.find(|column| column.values.len() as f64 != last)?)))
        {
            Some((last, column)) => Err(format!(
                "This loop goes to {}, and {} has {} rows",
                given(last),
                quoted(&column.name),
                column.values.len()
            )),
            None => Ok(()),
        }
    }

    /// Repeats each line in a loop for each value of its counter.
    fn write_out(&mut self, place: usize) -> Result<(), String> {
        let Loop { counter, range, .. } = self.loops[place];
        let Some([Some(first), Some(last)]) = range.around(":").map(|ends| ends.each_ref().map(|end| self.bound(end)))
        else {
            return Err(format!(
                "No column tells what {counter} goes over. Give this loop numbers, as in 1:3, or check the names of the columns"
            ));
        };
        let mut lines = Vec::new();
        for own in &self.lines {
            if !own.loops.contains(&place) {
                lines.push(own.clone());
                continue;
            }
            for step in 0..((last - first + 1.0) as usize).min(MOST_WRITTEN_OUT + 1) {
                let value = Formula::number(first + step as f64);
                let Ok(line) =
                    own.line.map::<std::convert::Infallible>(&|formula| Ok(formula.replacing(counter, &value)));
                lines.push(Looped { line, loops: own.loops.iter().copied().filter(|&other| other != place).collect() });
            }
            if lines.len() > MOST_WRITTEN_OUT {
                return Err(format!("Written out, this loop would make more than {MOST_WRITTEN_OUT} lines"));
            }
        }
        self.lines = lines;
        Ok(())
    }

    /// The lines that define a name, or elements of it.
    fn lines_of(&self, name: &str) -> impl Iterator<Item = &Looped> {
        self.lines.iter().filter(move |own| own.line.subject().is_some_and(|(subject, _)| subject == name))
    }

    /// The number and the name of each element of a vector whose elements have lines of their own.
    fn elements(&self, name: &str) -> Vec<(f64, Formula)> {
        let element = |own: &Looped| {
            let (_, indices) = own.line.subject()?;
            Some((indices.first()?.value()?, Formula::name(&own_name(name, indices)?)))
        };
        let mut elements: Vec<(f64, Formula)> = self.lines_of(name).filter_map(element).collect();
        elements.sort_by(|(a, _), (b, _)| a.total_cmp(b));
        elements
    }

    /// Whether a name is a column or a formula for each row, and is only ever taken row by row.
    fn needs_no_index(&self, name: &str) -> bool {
        let is_by_row = |own: &Looped| {
            let mut uses = own.line.indexed().filter(|&(used, _)| used == name);
            uses.all(|(_, indices)| {
                indices == [Formula::Blank]
                    || (indices.len() == 1 && self.column_of(&indices[0], &own.loops).as_deref() == Some(ROW))
            })
        };
        self.lines_of(name).any(|own| own.line.sign == Sign::Defined) && self.lines.iter().all(is_by_row)
    }

    /// `if(index == 1, a1, if(index == 2, a2, a3))`.
    fn picked(&self, name: &str, index: Formula) -> Result<Formula, String> {
        let mut elements = self.elements(name);
        let values = index.bare_name().and_then(|index| self.frame.column(index)).map(|column| column.numbers());
        let has_element = |value: &f64| value.is_nan() || elements.iter().any(|(number, _)| number == value);
        let is_sound = values.is_none_or(|values| values.is_ok_and(|values| values.iter().all(has_element)));
        match elements.pop() {
            Some((_, last)) if is_sound && index.parts().len() <= MOST_PARTS_OF_AN_INDEX && elements.len() < 20 => {
                let choose = |otherwise, (number, element)| {
                    Formula::call("if", [index.with("==", &Formula::number(number)), element, otherwise])
                };
                Ok(elements.into_iter().rev().fold(last, choose))
            }
            _ => Err(format!(
                "{name}[{index}] cannot be translated: each value of the index must have a line of its own, and at most 20 can"
            )),
        }
    }

    fn indexed(&self, name: &str, indices: &[Formula], loops: &[usize]) -> Result<Formula, String> {
        let untranslated =
            |advice: &str| format!("{} cannot be translated. {advice}", Formula::Name(name.into(), indices.into()));
        let elements = self.elements(name);
        let is_all = |index: &Formula| {
            *index == Formula::Blank
                || index.around(":").is_some_and(|[first, last]| {
                    first.value() == Some(1.0) && self.bound(last).is_none_or(|last| last == elements.len() as f64)
                })
        };
        if !elements.is_empty() {
            if self.lines_of(name).count() > elements.len() {
                return Err(untranslated(&format!(
                    "Some elements of {name} have lines of their own, and others a loop"
                )));
            }
            return match (own_name(name, indices), indices) {
                (Some(own), _) => Ok(Formula::name(&own)),
                (None, [all]) if is_all(all) => {
                    Ok(Formula::call("c", Vec::from_iter(elements.into_iter().map(|(_, element)| element))))
                }
                (None, [index]) => self.picked(name, self.plain(index, loops)?),
                _ => Err(untranslated("Give it one index")),
            };
        }
        let is_this_row = indices.len() == 1 && self.column_of(&indices[0], loops).as_deref() == Some(ROW);
        if matches!(indices, [all] if is_all(all))
            || (is_this_row && (self.is_column(name) || self.needs_no_index(name)))
        {
            return Ok(Formula::name(name));
        }
        if self.is_column(name) && own_name(name, indices).is_none() {
            return Err(untranslated(
                "A column is taken row by row, so give the data one row for each value, and columns that name its groups. Two correlated columns are written [x, y] ~ binormal(…)",
            ));
        }
        let index = |index: &Formula| {
            index.value().map(Formula::number).or_else(|| Some(Formula::name(&self.column_of(index, loops)?)))
        };
        let indices = indices.iter().map(index).collect::<Option<_>>();
        indices
            .map(|indices| Formula::Name(name.into(), indices))
            .ok_or_else(|| untranslated("An index must be a number, a loop’s counter or a column"))
    }

    /// With no counter left in it.
    fn plain(&self, formula: &Formula, loops: &[usize]) -> Result<Formula, String> {
        match formula {
            Formula::Name(name, indices) if !indices.is_empty() => self.indexed(name, indices, loops),
            _ => match self.loop_of(formula, loops) {
                Some(_) => {
                    Err(format!("The counter {formula} can be translated only as an index. Put its values in a column"))
                }
                None => formula.map(&mut |part| self.plain(part, loops)),
            },
        }
    }
}

pub fn lines(statements: &[Statement], frame: &Frame) -> Result<Vec<Line>, Fault> {
    let mut model = Model { frame, loops: Vec::new(), lines: Vec::new() };
    model.add(statements, &[])?;
    if model.lines.len().max(model.loops.len()) > MOST_WRITTEN_OUT {
        return Err(Fault(format!("At most {MOST_WRITTEN_OUT} statements can be translated"), 0));
    }
    // What one loop goes over may tell what another does.
    let places = 0..model.loops.len();
    while let Some((place, over)) = places
        .clone()
        .filter(|&place| model.loops[place].over.is_none())
        .find_map(|place| Some((place, model.find_over(place)?)))
    {
        model.loops[place].over = Some(over);
    }
    for place in places {
        let done = match model.loops[place].over.clone() {
            Some(over) => model.check_range(place, &over),
            None => model.write_out(place),
        };
        done.map_err(|cause| Fault(cause, model.loops[place].at))?;
    }
    let plain = |own: &Looped| {
        own.line.map(&|formula| model.plain(formula, &own.loops)).map_err(|cause| Fault(cause, own.line.at))
    };
    model.lines.iter().map(plain).collect()
}
