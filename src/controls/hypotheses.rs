//! The table of named hypotheses, and the buttons that observe evidence.

use super::{Context, Control, Group};
use crate::figure::Role;
use crate::key::Edit;
use crate::math::{Interval, replaced};
use crate::model::Hypotheses;
use crate::model::hypotheses::{ASKED, MOST_HYPOTHESES, MOST_KINDS};
use crate::scenario::Action;
use crate::text::rule::{Rule, Travel};
use crate::text::{read, write};

pub const OBSERVE: &str = "observe";

fn changed(model: &Hypotheses, change: impl FnOnce(&mut Hypotheses)) -> Vec<Edit> {
    let mut model = model.clone();
    change(&mut model);
    model.table_edits()
}

/// What a probability leaves of 1, without the rounding error of subtraction.
fn rest(probability: f64) -> f64 {
    ((1.0 - probability) * 1e15).round() / 1e15
}

fn name(
    model: &Hypotheses,
    name: (&str, &str),
    text: &str,
    rename: impl Fn(&mut Hypotheses, String) + 'static,
) -> Control {
    let model = model.clone();
    Control::text(name, text, move |text| Ok(changed(&model, |it| rename(it, text.trim().to_owned()))))
}

/// The last kind has what the others leave.
fn with_chance(chances: &[f64], kind: usize, chance: f64) -> Result<Vec<f64>, String> {
    let (mut row, last) = (replaced(chances, kind, &[chance]), chances.len() - 1);
    if !Interval::UNIT.contains(chance) {
        return Err("A chance lies from 0 to 1. Give a percentage its % sign.".into());
    } else if (kind, last) == (1, 1) {
        row[0] = rest(chance);
    } else if kind == last && (chance - chances[last]).abs() > 1e-9 {
        let [total, left] = [row.iter().sum(), chances[last]].map(|it| write::brief(it, 6));
        return Err(format!(
            "This row would add up to {total}, and must add up to 1. The others leave {left} for the last."
        ));
    }
    let total = row[..last].iter().sum::<f64>();
    if total > 1.0 + 1e-9 {
        return Err(format!(
            "This row would add up to {} or more. Lower this chance, or another in it.",
            write::brief(total, 6)
        ));
    }
    Ok(row)
}

fn row(model: &Hypotheses, index: usize) -> Vec<Control> {
    let (id, own) = (|part: &str| format!("hypothesis{}.{part}", index + 1), &model.names[index]);
    let owner = model.clone();
    let mut cells = vec![
        name(model, (&id("name"), &format!("Hypothesis {}", index + 1)), own, move |it, name| {
            it.names = replaced(&it.names, index, &[name]).into()
        }),
        Control::cell((&id("prior"), &format!("Prior of {own}")), Rule::AMOUNT, model.weights[index], move |weight| {
            changed(&owner, |it| {
                it.weights[index] = weight;
                if it.weights.len() == 2 && weight < 1.0 {
                    it.weights[1 - index] = rest(weight);
                }
            })
        })
        .coloured(Role::Prior),
    ];
    for (kind, &chance) in model.chances[index].iter().enumerate() {
        let (id, label) = (id(&format!("chance{}", kind + 1)), format!("Chance of {} if {own}", model.kinds[kind]));
        let model = model.clone();
        let cell = Control::text((&id, &label), &write::as_typed(chance), move |text| {
            let chances = with_chance(&model.chances[index], kind, read::typed(text, false)?)?;
            Ok(changed(&model, |it| it.chances[index] = chances))
        });
        cells.push(cell.coloured(Role::Likelihood));
    }
    cells
}

/// With one more hypothesis or kind of evidence, or one fewer.
fn resized(model: &Hypotheses, input: &str) -> Action {
    let (count, kinds) = (model.names.len(), model.kinds.len());
    Action::Edit(changed(model, |it| match input {
        "hypothesis" => {
            it.names = [&it.names[..], &[format!("hypothesis {}", count + 1)]].concat().into();
            it.weights.push(write::round_significant(it.weights.iter().sum::<f64>() / count as f64, 1));
            it.chances.push(it.chances[count - 1].clone());
        }
        "kind" => {
            it.kinds = [&it.kinds[..], &[format!("kind {}", kinds + 1)]].concat().into();
            it.chances.iter_mut().for_each(|chances| chances.push(0.0));
        }
        "fewer-hypotheses" => {
            (it.names, it.asked) = (it.names[..count - 1].into(), it.asked.min(count - 2));
            it.weights.pop();
            it.chances.pop();
        }
        _ => {
            it.kinds = it.kinds[..kinds - 1].into();
            it.chances.iter_mut().for_each(|chances| chances.truncate(kinds - 1));
            it.observed.retain(|&kind| kind < kinds - 1);
        }
    }))
}

fn table(model: &Hypotheses) -> Vec<Control> {
    let (count, kinds) = (model.names.len(), model.kinds.len());
    let mut cells =
        vec![Control::note("table.names", "Hypothesis"), Control::note("table.priors", "Prior").coloured(Role::Prior)];
    cells.extend(model.kinds.iter().enumerate().map(|(kind, text)| {
        let (id, label) = (format!("kind{}", kind + 1), format!("Kind of evidence {}", kind + 1));
        name(model, (&id, &label), text, move |it, name| it.kinds = replaced(&it.kinds, kind, &[name]).into())
            .coloured(Role::Likelihood)
    }));
    cells.extend((0..count).flat_map(|index| row(model, index)));
    let buttons = [
        (count < MOST_HYPOTHESES, ("hypothesis", "Add a hypothesis")),
        (kinds < MOST_KINDS, ("kind", "Add a kind of evidence")),
        (count > 2, ("fewer-hypotheses", "Remove last row")),
        (kinds > 2, ("fewer-kinds", "Remove last column")),
    ];
    let (owner, total) = (model.clone(), model.weights.iter().sum::<f64>());
    let mut sizes = Control::buttons(
        "table.size",
        &buttons.iter().filter(|it| it.0).map(|it| it.1).collect::<Vec<_>>(),
        move |input| resized(&owner, input),
    );
    sizes.report = "Each row has a prior, then the chance of each kind of evidence.".into();
    if (total - 1.0).abs() > 1e-9 {
        sizes.report = format!("The priors add up to {}, so each is divided by that.", write::brief(total, 6));
    }
    cells.into_iter().map(|cell| cell.in_table(2 + kinds)).chain([sizes]).collect()
}

/// A button for each kind of evidence.
pub fn observing(model: &Hypotheses) -> Control {
    let labels: Vec<(String, String)> = model
        .kinds
        .iter()
        .enumerate()
        .map(|(kind, name)| (kind.to_string(), format!("+ {}", write::capitalised(name))))
        .collect();
    let (options, owner): (Vec<_>, _) = (labels.iter().map(|it| (&*it.0, &*it.1)).collect(), model.clone());
    Control::buttons(OBSERVE, &options, move |kind| {
        Action::Edit(changed(&owner, |it| it.observed.extend(kind.parse::<usize>())))
    })
}

pub fn controls(context: &Context, model: &Hypotheses) -> Vec<Control> {
    let numbers: Vec<String> = (1..=model.names.len()).map(|number| number.to_string()).collect();
    let options: Vec<(&str, &str)> =
        numbers.iter().zip(&*model.names).map(|(number, name)| (&**number, &**name)).collect();
    let about = Control::choice(&ASKED, &options, &numbers[model.asked], Vec::new());
    let (owner, asked, priors) = (model.clone(), model.asked, model.priors());
    let (label, own) = (format!("Prior of {}", model.names[asked]), priors[asked]);
    // Under strong evidence, it is the small priors that matter.
    let is_strong = (0..model.kinds.len())
        .any(|kind| model.chances.iter().any(|it| it[kind] > 0.0 && 20.0 * it[kind] < model.chances[asked][kind]));
    let travel = if is_strong { Travel::Ladder(Interval::new(0.001, 1.0)) } else { Travel::Even(Interval::UNIT, 0.01) };
    let rule = Rule::within(Interval::UNIT).travelling(travel);
    // The others keep their proportions.
    let slider = Control::number(("prior.asked", &label), rule, write::round_significant(own, 6), None, move |prior| {
        let other = |share: f64| if own < 1.0 { share / (1.0 - own) } else { 1.0 / (priors.len() - 1) as f64 };
        let weight = |(index, &share): (usize, &f64)| {
            if index == asked { prior } else { write::round_significant(rest(prior) * other(share), 10) }
        };
        changed(&owner, |it| it.weights = priors.iter().enumerate().map(weight).collect())
    });
    let owner = model.clone();
    let forget = Control::buttons("forget", &[("last", "Take back one"), ("all", "Clear")], move |input| {
        Action::Edit(changed(&owner, |it| {
            it.observed.truncate(if input == "all" { 0 } else { it.observed.len().saturating_sub(1) })
        }))
    });
    let data = [observing(model), forget].into_iter().filter(|_| !context.scenario.is_withholding("prior"));
    let mut controls: Vec<Control> =
        table(model).into_iter().chain([about]).map(|it| it.within(Group::Model)).collect();
    controls.push(slider.within(Group::Prior).coloured(Role::Prior));
    controls.extend(data.map(|it| it.within(Group::Data).coloured(Role::Likelihood)));
    controls
}
