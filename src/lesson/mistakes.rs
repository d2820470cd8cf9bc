//! Wrong numbers that have a name: those that the author expects, and the slips that any class makes.

use super::{Answer, Question, Solution, Target, one_line, one_paragraph};

const MOST_MISTAKES: usize = 12;

#[derive(Clone, Debug, PartialEq)]
pub struct Mistake {
    /// What gives the wrong number. The class view calls the mistake by it.
    pub formula: String,
    pub feedback: String,
}

impl Mistake {
    pub fn text(&self) -> String {
        format!("{}: {}", self.formula, self.feedback).trim_end_matches([':', ' ']).to_owned()
    }
}

impl Question {
    /// From "formula: feedback".
    pub fn add_mistake(&mut self, line: &str) -> Result<(), String> {
        let (formula, feedback) = line.split_once(':').unwrap_or((line, ""));
        if formula.trim().is_empty() {
            return Err("Write a formula, a colon, and what to tell the student.".into());
        } else if self.mistakes.len() == MOST_MISTAKES {
            return Err(format!("A question has at most {MOST_MISTAKES} known mistakes."));
        }
        let feedback = one_paragraph(feedback.trim_end_matches([':', ' ']))?;
        self.mistakes.push(Mistake { formula: one_line(formula)?, feedback });
        Ok(())
    }
}

impl Solution {
    /// `None` for a right answer, or one that is wrong in no known way.
    pub fn mistake(&self, question: &Question, answer: &Answer) -> Option<Mistake> {
        let (Self::Number { value, tolerance, wrong }, Some(given)) = (self, answer.number()) else { return None };
        let is_near = |number: f64, other: f64| (number - other).abs() <= *tolerance;
        if self.is_right(question, answer)? {
            return None;
        }
        let expected = question.mistakes.iter().zip(wrong.iter()).filter(|&(_, &number)| is_near(given, number));
        if let Some((mistake, _)) = expected.min_by(|a, b| (a.1 - given).abs().total_cmp(&(b.1 - given).abs())) {
            return Some(mistake.clone());
        }
        // Each is what the student would have given without that slip.
        let slips = [
            ("a percentage without its % sign", given / 100.0, value.abs() < 1.0),
            ("1 minus the answer", 1.0 - given, (0.0..1.0).contains(value)),
            ("the wrong sign", -given, true),
            ("the variance", given.sqrt(), question.target == Target::Sd),
            ("1 over the answer", given.recip(), question.target == Target::Formula),
        ];
        let (name, ..) = slips.into_iter().find(|&(_, mended, applies)| applies && is_near(mended, *value))?;
        Some(Mistake { formula: name.into(), feedback: String::new() })
    }
}
