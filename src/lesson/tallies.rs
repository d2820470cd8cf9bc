//! A class's answers, counted under names: options, mistakes, or how near the guesses came.

use super::charts::share_in_words;
use super::{Answer, Answers, Question, Verdict, prose};
use crate::figure::{Figure, Mark, Panel, Role, Side, Table};
use crate::math::Interval;
use std::collections::BTreeMap;

const MOST_NAMED: usize = 4;

struct Bar {
    name: String,
    count: usize,
    is_right: bool,
}

fn figure(sentence: String, heading: &str, bars: &[Bar]) -> Figure {
    let most = bars.iter().map(|bar| bar.count).fold(1, usize::max) as f64;
    // Each has a strip of height 1, from the top down: its name, and under that its bar and count.
    let mut panel = Panel::bare(Interval::UNIT, Interval::new(-(bars.len().max(3) as f64), 0.0));
    panel.least_height = 2.4 * bars.len() as f64;
    let mut table = Table::plain("Tally", &[heading, "Students"]);
    for (index, Bar { name, count, is_right }) in bars.iter().enumerate() {
        let role = if *is_right { Role::Likelihood } else { Role::Muted };
        let top = -(index as f64);
        let length = 0.84 * *count as f64 / most;
        let bar = Mark::block(role, Interval::new(0.0, length.max(0.003)), Interval::new(top - 0.82, top - 0.44));
        panel.add(bar.faded(0.8));
        panel.add(Mark::caption(Role::Ink, (0.0, top - 0.26), Side::Right, 1.0, name));
        panel.add(Mark::caption(role, (length + 0.015, top - 0.63), Side::Right, 0.14, count.to_string()));
        table.row(name, &[count.to_string()]);
    }
    Figure::saying(sentence).with_panels(vec![panel]).with_tables(vec![table])
}

pub(super) fn of_options(question: &Question, answers: &[&Answer]) -> Figure {
    let mut bars = Vec::new();
    for option in &question.options {
        let name = prose::bare(&option.text) + if option.is_right { " (right)" } else { "" };
        bars.push(Bar {
            name,
            count: answers.iter().filter(|answer| answer.chooses(option)).count(),
            is_right: option.is_right,
        });
    }
    let right = bars.iter().filter(|bar| bar.is_right).map(|bar| bar.count).sum();
    let sentence = if bars.iter().any(|bar| bar.is_right) {
        format!("{} chose rightly.", share_in_words(right, answers.len()))
    } else {
        format!("{} answered.", answers.len())
    };
    figure(sentence, "Option", &bars)
}

/// `in_words` names a wrong number, where the whole class had the same one to find.
pub(super) fn of_mistakes(question: &Question, answers: &Answers, in_words: impl Fn(f64) -> Option<String>) -> Figure {
    // By the mistake's name or else the number: one student's number, and how many there are.
    let mut groups: BTreeMap<String, (Option<String>, usize)> = BTreeMap::new();
    for (answer, verdict) in answers.marked.iter().zip(&answers.verdicts) {
        let Verdict::Wrong(mistake) = verdict else { continue };
        let number = answer.number().and_then(&in_words);
        if let Some(name) = mistake.clone().or(number.clone()) {
            groups.entry(name).or_insert((number.filter(|_| mistake.is_some()), 0)).1 += 1;
        }
    }
    let mut groups = Vec::from_iter(groups);
    groups.sort_by_key(|(_, (_, count))| std::cmp::Reverse(*count));
    groups.truncate(MOST_NAMED);
    let mut commonest = String::new();
    let mut bars = Vec::new();
    for (name, (number, count)) in groups {
        let known = question.mistakes.iter().find(|mistake| mistake.formula == name && !mistake.feedback.is_empty());
        let feedback = known.map_or(String::new(), |mistake| format!(": “{}”", prose::bare(&mistake.feedback)));
        let given = number.map_or(name.clone(), |number| format!("{number}, which is {name}"));
        if bars.is_empty() && count > 1 {
            commonest = format!(" The commonest mistake, which {count} students made, was to give {given}.");
        }
        bars.push(Bar { name: given + &feedback, count, is_right: false });
    }

    let count =
        |is_counted: fn(&Verdict) -> bool| answers.verdicts.iter().filter(|verdict| is_counted(verdict)).count();
    let right = count(|verdict| *verdict == Verdict::Right);
    let sentence = format!("{} were close enough.{commonest}", share_in_words(right, answers.marked.len()));
    let named: usize = bars.iter().map(|bar| bar.count).sum();
    let others = [
        ("Other wrong answers", count(|verdict| matches!(verdict, Verdict::Wrong(_))) - named),
        ("Yours to mark", count(|verdict| verdict.hand_key().is_some())),
    ];
    bars.extend(others.into_iter().filter(|&(_, count)| count > 0).map(|(name, count)| Bar {
        name: name.into(),
        count,
        is_right: false,
    }));
    bars.insert(0, Bar { name: "Right".into(), count: right, is_right: true });
    figure(sentence, "Answer", &bars)
}

pub(super) fn of_overlaps(answers: &Answers) -> Figure {
    let names = ["Three quarters or more", "A half to three quarters", "A quarter to a half", "Under a quarter"];
    let mut bars = names.map(|name| Bar { name: name.into(), count: 0, is_right: name == names[0] });
    for verdict in &answers.verdicts {
        if let Verdict::Overlap(share) = verdict {
            bars[3 - ((4.0 * share) as usize).min(3)].count += 1;
        }
    }
    figure(
        "This is how much of its area each guess shares with that student’s own posterior.".into(),
        "Shared area",
        &bars,
    )
}
