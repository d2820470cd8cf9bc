//! The controls for priors that are made of points: discrete ones, and drawn ones.

use super::{Context, Control, Widget};
use crate::math::{Interval, replaced};
use crate::prior::{Points, Prior};
use crate::scenario::{Action, PriorPlace, keys};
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
        .split(|it| " \t;".contains(it) || (is_tight && it == ','))
        .filter(|it| !it.is_empty())
        .map(|it| read::typed(it, false))
        .collect()
}

/// One point on each line.
fn as_text(place: &PriorPlace, points: &Points, label: &str, make: fn(Vec<(f64, f64)>) -> Prior) -> Control {
    let lines: Vec<String> = points.iter().map(|&(x, y)| write::exact_list(&[x, y], ", ")).collect();
    let (widget, owner) = (Widget::Text { text: lines.join("\n"), multiline: true }, place.clone());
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
    hint.into_iter().chain([clear, as_text(place, points, "Or type its points: x, height", Prior::drawn)]).collect()
}

fn even_grid(place: &PriorPlace, span: Interval) -> Control {
    let (range, owner) = (place.range, place.clone());
    let span = if range.is_finite() { range } else { span };
    let example =
        write::exact_list(&[span.low, span.high, crate::figure::round_up(span.width().max(1e-9) / 10.0)], ", ");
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
    let mut cells: Vec<Control> = [("values", symbol), ("weights", "Weight"), ("removals", "")]
        .map(|(name, text)| Control::note(&id(name), text))
        .into();
    for (index, &(x, y)) in points.iter().enumerate() {
        let (all, owner, row) = (points.clone(), place.clone(), index + 1);
        let with = move |new: &[(f64, f64)]| owner.edits(Prior::Discrete(replaced(&all, index, new).into()));
        let (moved, weighed) = (with.clone(), with.clone());
        cells.extend([
            Control::cell(
                (&id(&format!("value{row}")), &format!("Value {row}")),
                Rule::within(place.range),
                x,
                move |x| moved(&[(x, y)]),
            ),
            Control::cell((&id(&format!("weight{row}")), &format!("Weight {row}")), Rule::AMOUNT, y, move |y| {
                weighed(&[(x, y)])
            }),
            Control::button(&id(&format!("remove{row}")), "×", Action::Edit(with(&[])))
                .named(&format!("Remove value {row}")),
        ]);
    }
    cells.into_iter().map(|cell| cell.in_table(3)).collect()
}

pub fn discrete(context: &Context, place: &PriorPlace, points: &Points) -> Vec<Control> {
    let (span, range) = (Interval::spanning(points.iter().map(|point| point.0)), place.range);
    let mut controls = match points.len() {
        ..=MOST_ROWS => table(place, points, &context.scenario.quantity().symbol),
        _ => vec![as_text(place, points, "Its points: value, weight", |points| Prior::Discrete(points.into()))],
    };
    // A link can ask for one weight to have a slider, which an embed then shows.
    if let Some(index) = context
        .scenario
        .has(&keys::POINT)
        .then(|| (context.scenario.number(&keys::POINT) as usize).min(points.len()) - 1)
    {
        let ((x, y), all, top) =
            (points[index], points.clone(), points.iter().fold(0.0, |top, point| point.1.max(top)));
        let reweigh = Box::new(move |y| Prior::Discrete(replaced(&all, index, &[(x, y)]).into()));
        let (label, view) = (format!("Weight of {}", write::given(x)), Interval::new(0.0, 1.5 * top));
        controls.push(place.number(("height", &label), Rule::AMOUNT.travelling(Travel::Place), y, Some(view), reweigh));
    }
    let gap = if span.width() > 0.0 { span.width() / (points.len() - 1) as f64 } else { span.low.abs().max(0.2) / 2.0 };
    let free = [span.high + gap, span.low - gap, span.at(0.5 / (points.len() as f64 - 1.0).max(1.0))]
        .into_iter()
        .find(|&x| range.contains(x));
    let added = (write::round_to(free.unwrap_or(span.low), gap / 20.0), points[points.len() - 1].1);
    let longer = Prior::Discrete([&points[..], &[added]].concat().into());
    let mut add = Control::button(&format!("{}.add", place.id), "Add a value", Action::Edit(place.edits(longer)));
    // Whole weights are shares on purpose. Others may be probabilities with a slip.
    let total = points.iter().map(|it| it.1).sum::<f64>();
    if (total - 1.0).abs() > 1e-9 && points.iter().all(|it| it.1 < 1.0) {
        add.report = format!("The weights add up to {}, so each is divided by that.", write::brief(total, 6));
    }
    controls.extend([add, even_grid(place, span)]);
    controls
}
