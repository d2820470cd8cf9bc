//! A made-up class, so that the class view can be seen before anyone has answered.

use super::{Answer, Asked, Kind, Lesson, Record, Solution, Solutions, Variant};
use crate::math::random::Random;
use crate::prior::Prior;
use crate::text::write;

const STUDENTS: u32 = 48;
/// The share who choose a right option outright. The rest choose at random.
const KNOWING: f64 = 0.4;

fn curve(lesson: &Lesson, asked: Asked, solution: &Solution, random: &mut Random) -> Option<Prior> {
    let range = lesson.pages[asked.page].scenario().ok()??.quantity().range;
    let (centre, spread) = match solution {
        Solution::Posterior(posterior, _) => (posterior.centre(), posterior.spread()),
        _ if range.is_finite() => (range.middle(), range.width() / 9.0),
        _ => (1.0, 0.5),
    };
    let inside = if range.is_finite() { range.padded(-0.12) } else { range };
    let own_centre = inside.clamp(centre + 1.2 * spread * random.normal());
    Some(Prior::near(Prior::usual_family(range), own_centre, spread * (0.3 * random.normal()).exp()))
}

fn answer(lesson: &Lesson, asked: Asked, solution: &Solution, random: &mut Random) -> Option<Answer> {
    let question = asked.question;
    match (question.kind, solution) {
        (Kind::Choice, _) => {
            let any = question.options.get((random.uniform() * question.options.len() as f64) as usize);
            let right = question.options.iter().find(|option| option.is_right);
            let chosen = if random.uniform() < KNOWING { right.or(any) } else { any };
            Some(Answer::Choice(chosen?.id.clone()))
        }
        (Kind::Number, &Solution::Number { value, tolerance, .. }) => {
            let number = write::round_to(value + 1.3 * tolerance * random.normal(), tolerance / 5.0);
            Some(Answer::Number(write::exact(if question.target.is_probability() {
                number.clamp(0.0, 1.0)
            } else {
                number
            })))
        }
        (Kind::Number | Kind::Text, _) => None,
        (Kind::Guess | Kind::Prior, _) => Some(Answer::Curve(curve(lesson, asked, solution, random)?.text())),
    }
}

/// Their codes, one on each line.
pub fn made_up_codes(lesson: &Lesson, solutions: &Solutions) -> String {
    let mut random = Random::new(1, 0);
    let mut codes = String::new();
    for student in 0..STUDENTS {
        let mut record = Record::new(lesson, student);
        if lesson.edition.is_homework() {
            record.set_name(&format!("made-up-{student}"));
        }
        let lesson = &lesson.variant(Variant::Student(&record.variant(lesson)));
        for asked in lesson.questions() {
            if let Some(answer) = answer(lesson, asked, &solutions.of(lesson, asked.page), &mut random) {
                record.add(asked, answer);
            }
        }
        codes += &record.code();
        codes.push('\n');
    }
    codes
}
