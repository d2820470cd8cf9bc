//! A text's data in words.

use super::*;
use crate::language::{Statement, Unreached};
use crate::text::quote;

/// Bayes' rule names no more unknowns than this.
const MOST_NAMED: usize = 8;

impl Described for Text {
    fn data_in_words(&self, words: &Words) -> String {
        let program = self.program();
        let is_own = self.simulated.is_none();
        let samples = self.samples();
        let rows = self.size_in_words(self.rows as f64, words);
        let cell = |(name, column): (&String, &Column)| format!("{name} = {}", column.cell(column.values[0]));
        let counted = |(name, values): &(String, Vec<f64>)| {
            format!("{} of {name}", count_of(values.len() as f64, "value", "values"))
        };
        let used = match (&*self.wording.subject, &samples[..]) {
            _ if !self.wording.summary.is_empty() && is_own && self.rows == program.rows() => {
                self.wording.summary.clone()
            }
            ("", _) if program.rows() == 1 => {
                listing(&program.columns.iter().take(5).map(cell).collect::<Vec<_>>(), "and")
            }
            ("", [_, _, ..]) => listing(&samples.iter().map(counted).collect::<Vec<_>>(), "and"),
            ("", [sample]) if sample.1.len() < self.rows => {
                format!("{} ({} missing)", counted(sample), given((self.rows - sample.1.len()) as f64))
            }
            ("", [(name, _)]) if !words.observation.is_given => format!("{rows} of {name}"),
            (subject, _) if subject.is_empty() || words.observation.is_given => rows,
            (subject, _) => format!("{rows} of {subject}"),
        };
        if program.weight != 1.0 {
            format!("{used}, counted as {}", self.size_in_words(self.data().size(), words))
        } else if self.dropped() == 0 || !is_own {
            used
        } else {
            format!("{used} ({} incomplete left out)", given(self.dropped() as f64))
        }
    }

    fn size_in_words(&self, size: f64, words: &Words) -> String {
        words.observation.count(size)
    }

    /// Its rows may be totals, or of several lengths, so a count of them would say little.
    fn at_size(&self, _: f64, words: &Words) -> String {
        format!("After {}", self.data_in_words(words))
    }

    /// The user's own text is its own board.
    fn board(&self, _: &Words) -> Vec<String> {
        if !self.wording.board.is_empty() || !self.source.is_built_in() {
            return self.wording.board.clone();
        }
        let program = self.program();
        let is_behind_data = |variable: &&Variable| variable.role == Role::Observed || variable.is_needed;
        let mut variables: Vec<&Variable> = program.variables.iter().filter(is_behind_data).collect();
        variables.retain(|variable| variable.statement.span.start < self.source.start);
        variables.sort_by_key(|variable| variable.statement.span.start);
        let line = |variable: &Variable| notation::plain_line(&program.text[variable.statement.span.clone()]);
        variables.into_iter().map(line).collect()
    }

    fn unreached_in_words(&self, quantity: usize, symbol: &str) -> Option<String> {
        if self.rows == 0 {
            return None;
        }
        match self.program().unreached(self.whole.outputs[quantity].variable) {
            Unreached::Nothing => None,
            Unreached::All => Some(format!("The data never reach {symbol}, so this is only its prior.")),
            Unreached::Some(names) => {
                let symbols: Vec<String> = names.into_iter().take(6).map(notation::symbol).collect();
                Some(format!("The data never reach {}, on which {symbol} depends.", listing(&symbols, "or")))
            }
        }
    }

    fn working(&self) -> Option<Vec<WorkingStep>> {
        let program = self.program();
        let is_prior = |statement: &&Statement| {
            let own = program.variables.iter().find(|variable| variable.statement.span == statement.span);
            own.is_some_and(|variable| variable.role == Role::Unknown)
        };
        let (priors, others): (Vec<&Statement>, Vec<&Statement>) = program.written.iter().partition(is_prior);
        let lines = |statements: &[&Statement], colour: &str| {
            statements.iter().map(|statement| notation::line(statement, &program.text, colour)).collect()
        };
        let mut unknowns: Vec<&Variable> = program.variables.iter().filter(|it| it.role == Role::Unknown).collect();
        unknowns.sort_by_key(|variable| variable.statement.span.start);
        let symbols: Vec<String> =
            unknowns.iter().take(MOST_NAMED).map(|unknown| quote("name", &notation::symbol(unknown.name()))).collect();
        let all = symbols.join(", ");
        let rule = format!("\\posterior{{p({all} | y)}} ∝ \\prior{{p({all})}} × \\likelihood{{p(y | {all})}}");
        Some(vec![
            WorkingStep { heading: "Prior", lines: lines(&priors, "prior") },
            WorkingStep { heading: "Model", lines: lines(&others, "likelihood") },
            WorkingStep { heading: "Bayes’ rule", lines: vec![rule] },
        ])
    }

    fn statements(&self, _: &Settings) -> Option<Statements> {
        Some(self.statements_over(self.wording.table.as_ref().unwrap_or(&self.frame)))
    }

    fn observation_in_words(&self, _: f64, _: &Words) -> String {
        String::new()
    }

    fn outcome_in_words(&self, _: f64, _: &Words) -> String {
        self.predicted_in_words()
    }

    fn categories(&self) -> Vec<String> {
        if !self.wording.categories.is_empty() {
            return self.wording.categories.clone();
        }
        let Some(outcome) = self.predicted_variable() else { return Vec::new() };
        let mut labels = self.program().categories.get(outcome.name()).cloned().unwrap_or_default();
        // Those that are numbered may go past the highest in the data.
        if !labels.is_empty() {
            labels.extend((labels.len() + 1..=outcome.statement.arguments.len()).map(|number| number.to_string()));
        }
        labels
    }

    fn outcome_labels(&self, _: &Words) -> Option<[String; 2]> {
        let own = || self.program().columns[self.predicted_variable()?.name()].binary_labels();
        self.wording.outcome_labels.clone().or_else(own)
    }
}
