//! The table of named hypotheses, and the buttons that observe evidence.

use super::control::borrowed;
use super::data::{chance_buttons, unwrapping};
use super::{Context, Control, Group};
use crate::figure::{Glyph, Role};
use crate::key::Edit;
use crate::math::{Interval, replaced};
use crate::model::Hypotheses;
use crate::model::hypotheses::{ASKED, MOST_HYPOTHESES, MOST_KINDS};
use crate::scenario::{Action, keys};
use crate::text::rule::{Rule, Travel};
use crate::text::{read, write};

pub const OBSERVE: &str = "observe";

/// How far rounding may take a sum of probabilities from what was meant.
const TOLERANCE: f64 = 1e-9;
/// Evidence is strong if it is more than this many times as likely under one hypothesis as under another.
const STRONG_RATIO: f64 = 20.0;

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
    Control::text(name, text, move |text| Ok(changed(&model, |model| rename(model, text.trim().to_owned()))))
}

/// The last kind has what the others leave.
fn with_chance(chances: &[f64], kind: usize, chance: f64) -> Result<Vec<f64>, String> {
    let mut row = replaced(chances, kind, &[chance]);
    let last = chances.len() - 1;
    if !Interval::UNIT.contains(chance) {
        return Err("A chance lies from 0 to 1. Give a percentage its % sign.".into());
    } else if kind == 1 && last == 1 {
        row[0] = rest(chance);
    } else if kind == last && (chance - chances[last]).abs() > TOLERANCE {
        let total = write::brief(row.iter().sum(), 6);
        let left = write::brief(chances[last], 6);
        return Err(format!(
            "This row would add up to {total}, and must add up to 1. The others leave {left} for the last."
        ));
    }
    let total = row[..last].iter().sum::<f64>();
    if total > 1.0 + TOLERANCE {
        return Err(format!(
            "This row would add up to {} or more. Lower this chance, or another in it.",
            write::brief(total, 6)
        ));
    }
    Ok(row)
}

fn row(model: &Hypotheses, index: usize) -> Vec<Control> {
    let id = |part: &str| format!("hypothesis{}.{part}", index + 1);
    let hypothesis = &model.names[index];
    let rename = move |model: &mut Hypotheses, name| model.names = replaced(&model.names, index, &[name]).into();
    let owner = model.clone();
    let reweigh = move |weight| {
        changed(&owner, |model| {
            model.weights[index] = weight;
            if model.weights.len() == 2 && weight < 1.0 {
                model.weights[1 - index] = rest(weight);
            }
        })
    };
    let mut cells = vec![
        name(model, (&id("name"), &format!("Hypothesis {}", index + 1)), hypothesis, rename),
        Control::cell((&id("prior"), &format!("Prior of {hypothesis}")), Rule::AMOUNT, model.weights[index], reweigh)
            .showing(write::as_chance(model.weights[index]))
            .coloured(Role::Prior),
    ];
    for (kind, &chance) in model.chances[index].iter().enumerate() {
        let id = id(&format!("chance{}", kind + 1));
        let label = format!("Chance of {} if {hypothesis}", model.kinds[kind]);
        let model = model.clone();
        let cell = Control::text((&id, &label), &write::as_chance(chance), move |text| {
            let chances = with_chance(&model.chances[index], kind, read::typed(text, false)?)?;
            Ok(changed(&model, |model| model.chances[index] = chances))
        });
        cells.push(cell.coloured(Role::Likelihood));
    }
    cells
}

/// Adds or removes one hypothesis or kind of evidence, according to the button pressed.
fn resize(model: &mut Hypotheses, button: &str) {
    let count = model.names.len();
    let kinds = model.kinds.len();
    match button {
        "hypothesis" => {
            model.names = [&model.names[..], &[format!("hypothesis {}", count + 1)]].concat().into();
            let mean_weight = model.weights.iter().sum::<f64>() / count as f64;
            model.weights.push(write::round_significant(mean_weight, 1));
            model.chances.push(model.chances[count - 1].clone());
        }
        "kind" => {
            model.kinds = [&model.kinds[..], &[format!("kind {}", kinds + 1)]].concat().into();
            for chances in &mut model.chances {
                chances.push(0.0);
            }
        }
        "fewer-hypotheses" => {
            model.names = model.names[..count - 1].into();
            model.asked = model.asked.min(count - 2);
            model.weights.pop();
            model.chances.pop();
        }
        _ => {
            model.kinds = model.kinds[..kinds - 1].into();
            for chances in &mut model.chances {
                chances.truncate(kinds - 1);
            }
            model.observed.retain(|&kind| kind < kinds - 1);
        }
    }
}

fn size_buttons(model: &Hypotheses) -> Control {
    let mut buttons = Vec::new();
    if model.names.len() < MOST_HYPOTHESES {
        buttons.push(("hypothesis", "Add a hypothesis"));
    }
    if model.kinds.len() < MOST_KINDS {
        buttons.push(("kind", "Add a kind of evidence"));
    }
    if model.names.len() > 2 {
        buttons.push(("fewer-hypotheses", "Remove last row"));
    }
    if model.kinds.len() > 2 {
        buttons.push(("fewer-kinds", "Remove last column"));
    }
    let owner = model.clone();
    let mut control = Control::buttons("table.size", &buttons, move |button| {
        Action::Edit([changed(&owner, |model| resize(model, button)), vec![keys::TRUTH[0].unset()]].concat())
    });
    let total: f64 = model.weights.iter().sum();
    control.report = if (total - 1.0).abs() > TOLERANCE {
        format!("The priors add up to {}, so each is divided by that.", write::brief(total, 6))
    } else {
        "Each row has a prior, then the chance of each kind of evidence.".into()
    };
    control
}

fn table(model: &Hypotheses) -> Vec<Control> {
    let mut cells =
        vec![Control::note("table.names", "Hypothesis"), Control::note("table.priors", "Prior").coloured(Role::Prior)];
    for (kind, text) in model.kinds.iter().enumerate() {
        let id = format!("kind{}", kind + 1);
        let label = format!("Kind of evidence {}", kind + 1);
        let rename = move |model: &mut Hypotheses, name| model.kinds = replaced(&model.kinds, kind, &[name]).into();
        cells.push(name(model, (&id, &label), text, rename).coloured(Role::Likelihood));
    }
    cells.extend((0..model.names.len()).flat_map(|index| row(model, index)));
    cells.into_iter().map(|cell| cell.in_table(2 + model.kinds.len())).chain([size_buttons(model)]).collect()
}

/// A button for each kind of evidence.
pub fn observing(model: &Hypotheses) -> Control {
    let button = |(kind, name): (usize, &String)| (kind.to_string(), format!("+ {}", write::capitalised(name)));
    let buttons: Vec<(String, String)> = model.kinds.iter().enumerate().map(button).collect();
    let owner = model.clone();
    Control::buttons(OBSERVE, &borrowed(&buttons), move |kind| {
        Action::Edit(changed(&owner, |model| model.observed.extend(kind.parse::<usize>())))
    })
}

fn forgetting(model: &Hypotheses) -> Control {
    let owner = model.clone();
    Control::buttons("forget", &[("last", "Take back one"), ("all", "Clear")], move |button| {
        let kept = if button == "all" { 0 } else { owner.observed.len().saturating_sub(1) };
        let mut edits = changed(&owner, |model| model.observed.truncate(kept));
        // A fresh start has a new hidden truth.
        edits.extend((button == "all").then(|| keys::TRUTH[0].unset()));
        Action::Edit(edits)
    })
}

/// The choice of the hypothesis in question.
fn asked_choice(model: &Hypotheses) -> Control {
    let numbers: Vec<String> = (1..=model.names.len()).map(|number| number.to_string()).collect();
    let options: Vec<(&str, &str)> =
        numbers.iter().zip(&*model.names).map(|(number, name)| (&**number, &**name)).collect();
    Control::choice(&ASKED, &options, &numbers[model.asked], Vec::new())
}

/// The prior of the hypothesis in question. The others keep their proportions.
fn prior_slider(model: &Hypotheses) -> Control {
    let asked = model.asked;
    let priors = model.priors();
    let before = priors[asked];
    let label = format!("Prior of {}", model.names[asked]);
    // Under strong evidence, it is the small priors that matter.
    let is_strong = |kind: usize| {
        model.chances.iter().any(|rival| rival[kind] > 0.0 && STRONG_RATIO * rival[kind] < model.chances[asked][kind])
    };
    let travel = if (0..model.kinds.len()).any(is_strong) {
        Travel::Ladder(Interval::new(0.001, 1.0))
    } else {
        Travel::Even(Interval::UNIT, 0.01)
    };
    let rule = Rule::within(Interval::UNIT).travelling(travel);
    let owner = model.clone();
    Control::number(("prior.asked", &label), rule, write::round_significant(before, 6), None, move |prior| {
        let share_of_rest =
            |other: f64| if before < 1.0 { other / (1.0 - before) } else { 1.0 / (priors.len() - 1) as f64 };
        let weight = |(index, &other): (usize, &f64)| {
            if index == asked { prior } else { write::round_significant(rest(prior) * share_of_rest(other), 10) }
        };
        changed(&owner, |model| model.weights = priors.iter().enumerate().map(weight).collect())
    })
    .showing(write::as_chance(write::round_significant(before, 6)))
}

pub fn controls(context: &Context, model: &Hypotheses) -> Vec<Control> {
    let mut controls: Vec<Control> = table(model).into_iter().map(|control| control.within(Group::Model)).collect();
    controls.push(asked_choice(model).within(Group::Model));
    controls.push(prior_slider(model).within(Group::Prior).coloured(Role::Prior));
    if !context.scenario.is_withholding("prior") {
        let mut data = vec![observing(model), forgetting(model)];
        if context.scenario.is(&keys::PICTURE, "jars") {
            data.insert(1, chance_buttons(Glyph::Sweet, ""));
            let name = |number: f64| {
                model
                    .names
                    .get((number as usize).wrapping_sub(1))
                    .map_or("none of these".into(), |name| format!("“{name}”"))
            };
            data.extend(unwrapping(context.scenario, name));
        }
        controls.extend(data.into_iter().map(|control| control.within(Group::Data).coloured(Role::Likelihood)));
    }
    controls
}
