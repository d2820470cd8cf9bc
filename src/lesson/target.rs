//! The number that a question asks for, and numbers as people type them.

use crate::text::{read, write};

/// Which of the core's numbers a question asks for.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Target {
    #[default]
    Mean,
    Median,
    Mode,
    Low,
    High,
    Sd,
    Probability,
    PredictedMean,
    PredictedProbability,
    /// The question's own.
    Formula,
    /// All that the students' copy of a homework knows.
    Withheld(Measure),
}

/// What kind of number is typed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Measure {
    /// In the figure's unit.
    Quantity,
    Probability,
    Plain,
}

impl Target {
    /// As (target, name in a lesson's text, label).
    pub const ALL: [(Self, &str, &str); 10] = [
        (Self::Mean, "mean", "The mean"),
        (Self::Median, "median", "The median"),
        (Self::Mode, "mode", "The mode"),
        (Self::Low, "low", "The interval’s low end"),
        (Self::High, "high", "The interval’s high end"),
        (Self::Sd, "sd", "The sd"),
        (Self::Probability, "probability", "The probability of the range or hypothesis"),
        (Self::PredictedMean, "predicted-mean", "The predictive mean"),
        (Self::PredictedProbability, "predicted-probability", "The predictive probability of the range"),
        (Self::Formula, "formula", "A formula"),
    ];
    const WITHHELD: [(Self, &str, &str); 3] = [
        (Self::Withheld(Measure::Quantity), "withheld", ""),
        (Self::Withheld(Measure::Probability), "withheld-probability", ""),
        (Self::Withheld(Measure::Plain), "withheld-number", ""),
    ];

    pub fn name(self) -> &'static str {
        Self::ALL.iter().chain(&Self::WITHHELD).find(|(target, ..)| *target == self).map_or("", |(_, name, _)| name)
    }

    pub fn named(name: &str) -> Result<Self, String> {
        let found = Self::ALL.iter().chain(&Self::WITHHELD).find(|(_, own, _)| *own == name);
        found.map(|&(target, ..)| target).ok_or_else(|| {
            format!(
                "{} is not one of {}.",
                write::quoted(name),
                write::listing(&Self::ALL.map(|(_, name, _)| name), "or")
            )
        })
    }

    pub fn measure(self) -> Measure {
        match self {
            Self::Probability | Self::PredictedProbability => Measure::Probability,
            Self::Formula => Measure::Plain,
            Self::Withheld(measure) => measure,
            _ => Measure::Quantity,
        }
    }

    /// Whether it is a value of the quantity in question.
    pub fn is_place(self) -> bool {
        matches!(self, Self::Mean | Self::Median | Self::Mode | Self::Low | Self::High)
    }

    pub fn is_probability(self) -> bool {
        self.measure() == Measure::Probability
    }
}

/// A number, a fraction or a percentage, as it was typed. What its % sign means depends on the figure's unit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Amount {
    pub(super) number: f64,
    has_percent_sign: bool,
}

impl Amount {
    pub(super) fn parse(text: &str) -> Result<Self, String> {
        let before_sign = text.trim().strip_suffix('%');
        let number = read::typed(before_sign.unwrap_or(text).trim(), false)?;
        if number.abs() <= 1e300 {
            Ok(Self { number, has_percent_sign: before_sign.is_some() })
        } else {
            Err("Give a finite number.".into())
        }
    }

    pub fn text(self) -> String {
        write::exact(self.number) + if self.has_percent_sign { "%" } else { "" }
    }

    /// 20% is 20 of a quantity that is measured in per cent, and 0.2 of any other.
    pub(super) fn value_in(self, unit: &str) -> f64 {
        let unit = unit.to_lowercase().replace(' ', "");
        let is_in_percent = unit.contains('%') || unit.starts_with("percent") || unit == "pp";
        if self.has_percent_sign && !is_in_percent { write::tidy(self.number / 100.0) } else { self.number }
    }
}
