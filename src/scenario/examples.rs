//! The ready-made scenarios, read from `examples.txt`.

use super::{Scenario, keys};
use crate::error::Result;

pub struct Example {
    pub name: &'static str,
    pub topic: &'static str,
    pub title: &'static str,
    pub story: &'static str,
    pub question: &'static str,
    scenario: &'static str,
}

/// A line "# Topic" opens a topic. An example is five lines, in the order of `Example` less its topic.
pub fn all() -> Vec<Example> {
    let mut topic = "";
    let read = |block: &'static str| {
        let mut lines = block.lines();
        let mut next = || lines.next().unwrap_or("");
        let name = next();
        topic = name.strip_prefix("# ").unwrap_or(topic);
        let example = Example { name, topic, title: next(), story: next(), question: next(), scenario: next() };
        (!example.title.is_empty()).then_some(example)
    };
    include_str!("examples.txt").split("\n\n").filter_map(read).collect()
}

impl Example {
    pub fn scenario(&self) -> Result<Scenario> {
        Scenario::parse(self.scenario)?.edited(vec![keys::EXAMPLE.set(self.name), keys::TITLE.set(self.title)])
    }
}
