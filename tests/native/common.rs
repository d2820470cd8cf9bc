pub use crate::walk::SEED;
use bayes_lens::analysis::{Analysis, Cache, Pace};
use bayes_lens::app::{Arrival, Lens};
use bayes_lens::infer::Inference;
use bayes_lens::math::random::Random;
use bayes_lens::render::{Surface, Theme};
use bayes_lens::scenario::Scenario;
use bayes_lens::table::Source;
use serde_json::Value;

pub fn lens(scenario: &str) -> Lens {
    let mut lens = Lens::new(scenario, SEED);
    lens.finish();
    assert!(lens.scenario().is_some(), "{scenario}: {}", page(&lens)["broken"]);
    lens
}

pub fn page(lens: &Lens) -> Value {
    serde_json::to_value(lens.page(true)).unwrap()
}

pub fn control(lens: &Lens, id: &str) -> Value {
    let page = page(lens);
    page["controls"].as_array().unwrap().iter().find(|it| it["id"] == id).unwrap_or_else(|| panic!("no {id}")).clone()
}

/// What a control's field holds.
pub fn shown(lens: &Lens, id: &str) -> String {
    control(lens, id)["widget"]["text"].as_str().unwrap().to_owned()
}

/// Gives a control its whole input, leaves it, and waits for the figure.
pub fn enter(lens: &mut Lens, id: &str, input: &str) {
    control(lens, id);
    lens.input(id, input);
    lens.leave();
    lens.finish();
}

pub fn text(lens: &Lens) -> String {
    lens.written(Scenario::text)
}

pub fn infer(text: &str) -> Inference {
    let analysis = Scenario::parse(text).and_then(|it| Analysis::of(&it, Pace::AtRest, &Cache::default()));
    analysis.and_then(|it| it.inference).unwrap_or_else(|error| panic!("{text}: {error}"))
}

pub fn laptop() -> Surface {
    Surface::still(940.0, 540.0, Theme::Light)
}

pub fn phone() -> Surface {
    Surface::still(371.0, 310.0, Theme::Dark)
}

/// Evenly spread in logs, with four digits.
pub fn between(random: &mut Random, low: f64, high: f64) -> f64 {
    format!("{:.3e}", low * (high / low).powf(random.uniform())).parse().unwrap()
}

#[track_caller]
pub fn assert_close(got: f64, expected: f64, tolerance: f64, what: &str) {
    assert!(got == expected || (got - expected).abs() <= tolerance * expected.abs(), "{what}: {got}, not {expected}");
}

/// As the shell gives a text file.
pub fn load(lens: &mut Lens, file: &str) {
    let separator = ['\t', ';', ','].into_iter().find(|&it| file.contains(it));
    lens.load(
        Arrival::Sources(vec![Source { name: String::new(), text: file.into(), separator, is_workbook: false }]),
        true,
    );
    lens.finish();
}

/// Those of the short menu, and those behind its "Other".
pub fn kinds_of_prior(scenario: &str, id: &str) -> Vec<String> {
    let mut lens = lens(scenario);
    let options = |lens: &Lens, id: &str| -> Vec<String> {
        let menu = control(lens, id);
        menu["widget"]["options"].as_array().unwrap().iter().map(|it| it[0].as_str().unwrap().into()).collect()
    };
    let mut kinds = options(&lens, id);
    if kinds.pop_if(|kind| kind == "other").is_some() {
        enter(&mut lens, id, "other");
        kinds.extend(options(&lens, &format!("{id}.other")));
    }
    kinds
}

pub fn example(name: &str) -> Lens {
    let example = bayes_lens::scenario::examples::all().into_iter().find(|it| it.name == name).unwrap();
    lens(&example.scenario().unwrap().text())
}
