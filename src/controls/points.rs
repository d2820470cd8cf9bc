//! The controls for priors that are made of points: discrete ones, and drawn ones.

use super::{Context, Control, Widget};
use crate::figure::round_up;
use crate::math::{Interval, replaced};
use crate::model::PriorPlace;
use crate::prior::{Points, Prior};
use crate::scenario::{Action, keys};
use crate::text::rule::{Rule, Travel};
use crate::text::{read, write};

/// More rows than this are edited as text.
const MOST_ROWS: usize = 12;
const MOST_IN_GRID: f64 = 2000.0;

/// A comma that a space follows parts two numbers, as does any comma in a text with no other separator.
fn numbers(text: &str) -> Result<Vec<f64>, String> {
    let spaced = text.trim().replace(", ", " ");
    let is_tight = !spaced.contains([' ', '\t', ';']);
    spaced
        .split(|character| " \t;".contains(character) || (is_tight && character == ','))
        .filter(|word| !word.is_empty())
        .map(|word| read::typed(word, false))
        .collect()
}

/// One point on each line.
fn points_box(place: &PriorPlace, points: &Points, label: &str, make: fn(Vec<(f64, f64)>) -> Prior) -> Control {
    let lines: Vec<String> = points.iter().map(|&(x, y)| write::exact_list(&[x, y], ", ")).collect();
    let widget = Widget::Text { text: lines.join("\n"), multiline: true };
    let owner = place.clone();
    Control::new(&format!("{}.points", place.id), label, widget, move |text| {
        let point = |line: &str| match numbers(line)?[..] {
            [x, y] => Ok((x, y)),
            _ => Err(format!("Give two numbers on each line, not {}.", write::quoted(line))),
        };
        let points = text.lines().filter(|line| !line.trim().is_empty()).map(point).collect::<Result<_, String>>()?;
        Ok(Action::Edit(owner.edits(make(points))))
    })
}

pub fn drawn(place: &PriorPlace, points: &Points) -> Vec<Control> {
    let span = Interval::spanning(points.iter().map(|point| point.0));
    let level = Prior::drawn(span.grid(1).map(|x| (x, 1.0)).collect());
    let is_on_plot = place.is_own();
    let hint = is_on_plot.then(|| Control::note(&format!("{}.hint", place.id), "Drag across the plot to draw it."));
    let clear = Control::button(&format!("{}.clear", place.id), "Clear", Action::Edit(place.edits(level)));
    hint.into_iter().chain([clear, points_box(place, points, "Or type its points: x, height", Prior::drawn)]).collect()
}

fn even_grid(place: &PriorPlace, span: Interval) -> Control {
    let range = place.range;
    let owner = place.clone();
    let span = if range.is_finite() { range } else { span };
    let example = write::exact_list(&[span.low, span.high, round_up(span.width().max(1e-9) / 10.0)], ", ");
    Control::new(
        &format!("{}.grid", place.id),
        "Even grid: from, to, step; then Enter",
        Widget::Entry { example },
        move |text| {
            let [from, to, step] = numbers(text)?[..] else {
                return Err("Give three numbers: from, to and step.".into());
            };
            let gaps = ((to - from) / step + 1e-9).floor();
            if !(step > 0.0 && (1.0..MOST_IN_GRID).contains(&gaps)) {
                return Err("That must make from 2 to 2000 values, going up.".into());
            }
            let value = |index: u32| write::round_to(from + f64::from(index) * step, step * 1e-9);
            let values =
                (0..=gaps as u32).map(|index| Ok((Rule::within(range).check("Each value", value(index))?, 1.0)));
            Ok(Action::Edit(owner.edits(Prior::Discrete(values.collect::<Result<_, String>>()?))))
        },
    )
}

fn table(place: &PriorPlace, points: &Points, symbol: &str) -> Vec<Control> {
    let id = |name: &str| format!("{}.{name}", place.id);
    let mut cells = vec![
        Control::note(&id("values"), symbol),
        Control::note(&id("weights"), "Weight"),
        Control::note(&id("removals"), ""),
    ];
    cells.extend((0..points.len()).flat_map(|index| row(place, points, index)));
    cells.into_iter().map(|cell| cell.in_table(3)).collect()
}

fn row(place: &PriorPlace, points: &Points, index: usize) -> [Control; 3] {
    let (value, weight) = points[index];
    let number = index + 1;
    let id = |name: &str| format!("{}.{name}{number}", place.id);
    let points = points.clone();
    let owner = place.clone();
    let replace = move |new: &[(f64, f64)]| owner.edits(Prior::Discrete(replaced(&points, index, new).into()));
    let remove = Action::Edit(replace(&[]));
    let set_value = {
        let replace = replace.clone();
        move |value| replace(&[(value, weight)])
    };
    let set_weight = move |weight| replace(&[(value, weight)]);
    [
        Control::cell((&id("value"), &format!("Value {number}")), Rule::within(place.range), value, set_value),
        Control::cell((&id("weight"), &format!("Weight {number}")), Rule::AMOUNT, weight, set_weight),
        Control::button(&id("remove"), "×", remove).named(&format!("Remove value {number}")),
    ]
}

pub fn discrete(context: &Context, place: &PriorPlace, points: &Points) -> Vec<Control> {
    let scenario = context.scenario;
    let span = Interval::spanning(points.iter().map(|&(value, _)| value));
    let mut controls = match points.len() {
        ..=MOST_ROWS => table(place, points, &scenario.quantity().symbol),
        _ => vec![points_box(place, points, "Its points: value, weight", |points| Prior::Discrete(points.into()))],
    };
    // A link can ask for one weight to have a slider, which an embed then shows.
    if scenario.has(&keys::POINT) {
        let number = (scenario.number(&keys::POINT) as usize).min(points.len());
        controls.push(weight_slider(place, points.clone(), number - 1));
    }
    controls.extend([add_value(place, points, span), even_grid(place, span)]);
    controls
}

fn weight_slider(place: &PriorPlace, points: Points, index: usize) -> Control {
    let (value, weight) = points[index];
    let heaviest = points.iter().map(|&(_, weight)| weight).fold(0.0, f64::max);
    let label = format!("Weight of {}", write::given(value));
    let view = Interval::new(0.0, 1.5 * heaviest);
    let reweigh = Box::new(move |weight| Prior::Discrete(replaced(&points, index, &[(value, weight)]).into()));
    place.number(("height", &label), Rule::AMOUNT.travelling(Travel::Place), weight, Some(view), reweigh)
}

/// The new value goes above the others if there is room, or else below them, or else among them.
fn add_value(place: &PriorPlace, points: &Points, span: Interval) -> Control {
    let gap = if span.width() > 0.0 { span.width() / (points.len() - 1) as f64 } else { span.low.abs().max(0.2) / 2.0 };
    let candidates = [span.high + gap, span.low - gap, span.at(0.5 / (points.len() as f64 - 1.0).max(1.0))];
    let value = candidates.into_iter().find(|&value| place.range.contains(value)).unwrap_or(span.low);
    let (_, last_weight) = points[points.len() - 1];
    let added = (write::round_to(value, gap / 20.0), last_weight);
    let longer = Prior::Discrete([&points[..], &[added]].concat().into());
    let mut button = Control::button(&format!("{}.add", place.id), "Add a value", Action::Edit(place.edits(longer)));
    // Whole weights are shares on purpose. Others may be probabilities with a slip.
    let total: f64 = points.iter().map(|&(_, weight)| weight).sum();
    if (total - 1.0).abs() > 1e-9 && points.iter().all(|&(_, weight)| weight < 1.0) {
        button.report = format!("The weights add up to {}, so each is divided by that.", write::brief(total, 6));
    }
    button
}
