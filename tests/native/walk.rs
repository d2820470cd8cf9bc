//! A walk over a lens's controls, steered by bytes, and what must hold wherever it ends.
//! The fuzz targets share this file.

use bayes_lens::app::Lens;
use bayes_lens::controls::Widget;
use bayes_lens::model::MODELS;
use bayes_lens::render::{Stroke, Surface, Theme};
use bayes_lens::scenario::{Scenario, keys};

pub const SEED: fn() -> u32 = || 42;

const NUMBERS: &[&str] = &[
    "0", "1", "2", "3", "0.5", "-1", "0.001", "0.999999", "1e-6", "1e-15", "37", "1000", "1e5", "1e7", "1e10", "1e15",
    "-1e15", "inf", "-inf", "1e-300", "x", "",
];
const TEXTS: &[&str] = &[
    "1 0 1 1",
    "0 0 0",
    "5 5",
    "1e15 -1e15 0",
    "1e-15 2e-15",
    "1/x",
    "exp(-x^2)",
    "x^1000",
    "abs(x-0.3)^-0.9",
    "sin(1/x)^2",
    "0.1, 0.9",
    "x,successes,trials\n-1,0,5\n1,5,5",
    "estimate,se\n0,1e-9\n1e9,1",
    "group,y\na,1\nb,0\nb,1",
    "<é>",
    "",
];

/// Four bytes a step, after two that choose the model and the view.
pub fn walk(bytes: &[u8], seen: &mut dyn FnMut(&str)) {
    let [model, view, steps @ ..] = bytes else { return };
    let (model, view) = (MODELS[*model as usize % MODELS.len()].name, keys::VIEW.options()[*view as usize % 6].0);
    let mut lens = Lens::new(&format!("model={model}&view={view}"), SEED);
    for step in steps.chunks_exact(4).take(24) {
        let [which, how, x, y] = [0, 1, 2, 3].map(|index| step[index] as usize);
        if which >= 245 {
            lens.lay_out(&Surface::still(940.0, 540.0, Theme::Light));
            let place = |x: usize, y: usize| (3.7 * x as f64, 2.1 * y as f64);
            assert!(!has_nan(&lens.readout(place(x, y))));
            lens.grab(place(x, y), false);
            lens.drag(place(y, how));
        } else {
            use_control(&mut lens, which, how, x);
        }
        seen(&lens.written(Scenario::text));
        if y % 4 == 0 {
            lens.hold()
        } else {
            lens.release()
        }
        lens.advance(16.0 * (y % 32) as f64);
        // Input does not wait for slow figures, so only some steps do.
        if y % 3 == 0 {
            lens.finish();
        }
    }
    if lens.is_playing() {
        lens.input("player", "play");
    }
    lens.release();
    lens.advance(1000.0);
    lens.settle();
    assert_sound(&mut lens);
}

fn use_control(lens: &mut Lens, which: usize, how: usize, position: usize) {
    let controls: Vec<_> =
        lens.controls().into_iter().filter(|it| !["model", "file", "sheet.open"].contains(&it.id.as_str())).collect();
    let control = &controls[which % controls.len()];
    let id = control.id.clone();
    let text = match &control.widget {
        Widget::Number { slider, .. } if how >= 170 => {
            let steps = (slider.positions.width() * position as f64 / 255.0 / slider.step).round();
            return lens.slide(&id, slider.positions.low + steps * slider.step);
        }
        Widget::Number { .. } => NUMBERS[how % NUMBERS.len()].to_owned(),
        Widget::Choice { options, .. } | Widget::Pictures { options, .. } | Widget::Buttons { options, .. } => {
            options[how % options.len()].0.clone()
        }
        Widget::Switch { on } => if *on { "no" } else { "yes" }.to_owned(),
        _ => TEXTS[how % TEXTS.len()].to_owned(),
    };
    lens.input(&id, &text);
}

/// In any number or any text. RON, unlike JSON, writes NaN as it is.
pub fn has_nan(value: &impl serde::Serialize) -> bool {
    ron::to_string(value).unwrap().contains("NaN")
}

/// There is a sentence, no NaN, only finite marks, and a link that opens.
pub fn assert_sound(lens: &mut Lens) {
    lens.set_sharing(true);
    lens.finish();
    let link = lens.written(Scenario::link);

    assert!(!lens.is_pending(), "{link}");
    for control in lens.controls() {
        if let Widget::Number { slider, .. } = control.widget {
            assert!(
                slider.positions.is_finite() && slider.step > 0.0 && !slider.position.is_nan(),
                "{link}: {}",
                control.id
            );
        }
    }
    let has_own_words = link.contains("NaN");
    let outputs = (
        lens.page(true),
        lens.words(),
        lens.figure(),
        lens.exports(),
        lens.share("#", "", false, bayes_lens::render::Theme::Light),
    );
    assert!(has_own_words || !has_nan(&outputs), "{link}");
    assert!(!lens.figure().sentence.is_empty(), "{link}");
    for mark in lens.figure().panels.iter().flat_map(|panel| &panel.marks) {
        assert!(mark.points().iter().all(|(x, y)| x.is_finite() && y.is_finite()), "{link}: {:?}", mark.role);
    }
    for stroke in &lens.lay_out(&Surface::still(371.0, 310.0, Theme::Dark)).strokes {
        assert!(has_own_words || !matches!(stroke, Stroke::Text(text) if text.text.contains("NaN")), "{link}");
    }
    lens.set_sharing(false);
    assert_eq!(Lens::new(&link, SEED).scenario().map(Scenario::link), Some(link));
}
