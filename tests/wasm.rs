//! The exports, called in a real browser.
#![cfg(target_arch = "wasm32")]

use bayes_lens::wasm::{Lens, predictive, summary, update};
use js_sys::{Array, Reflect};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_test::{wasm_bindgen_test, wasm_bindgen_test_configure};
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement};

wasm_bindgen_test_configure!(run_in_browser);

fn field(object: &JsValue, name: &str) -> JsValue {
    Reflect::get(object, &name.into()).unwrap()
}

#[wasm_bindgen_test]
fn update_gives_the_posterior_and_the_evidence() {
    let answer = update("prior=beta(1,1)&successes=7&trials=10").unwrap();
    assert_eq!(field(&answer, "posterior"), "beta(8,4)");
    // Under a flat prior each of the 11 outcomes is as likely as any other.
    assert!((field(&answer, "logEvidence").as_f64().unwrap() + 11_f64.ln()).abs() < 1e-12);
    assert!(field(&answer, "logBayesFactor").is_null());
}

#[wasm_bindgen_test]
fn summary_lists_modes_at_the_edges() {
    let answer = summary("prior=beta(0.5,0.5)&of=prior").unwrap();
    assert_eq!(Array::from(&field(&answer, "modes")).to_vec(), [0.0, 1.0].map(JsValue::from));
}

#[wasm_bindgen_test]
fn predictive_gives_the_rule_of_succession() {
    let answer = predictive("prior=beta(1,1)&successes=8&trials=8&future=1&outcome=1,1").unwrap();
    assert!((field(&answer, "probability").as_f64().unwrap() - 0.9).abs() < 1e-12);
}

#[wasm_bindgen_test]
fn bad_input_throws_an_error_with_its_key() {
    let error = summary("trials=-1").unwrap_err();
    assert!(error.is_instance_of::<js_sys::Error>());
    assert_eq!(field(&error, "key"), "trials");
    assert!(summary("").is_ok());
}

#[wasm_bindgen_test]
fn a_lens_draws_the_posterior_in_its_colour() {
    let canvas: HtmlCanvasElement =
        web_sys::window().unwrap().document().unwrap().create_element("canvas").unwrap().unchecked_into();
    canvas.set_width(800);
    canvas.set_height(400);
    let mut lens = Lens::new("");
    lens.refresh();
    lens.attach(canvas.clone());
    lens.lay_out(800.0, 400.0, false, false, 0.0);
    assert!(!lens.paint(0.0), "the first figure has nothing to move from");
    let context: CanvasRenderingContext2d = canvas.get_context("2d").unwrap().unwrap().unchecked_into();
    let pixels = context.get_image_data(0.0, 0.0, 800.0, 400.0).unwrap().data();
    assert!(pixels.chunks(4).filter(|pixel| pixel[..3] == [0xbd, 0x4b, 0x00]).count() > 1000);
}

#[wasm_bindgen_test]
fn a_fresh_seed_goes_into_the_link() {
    let mut lens = Lens::new("view=predict&draws=5&seed=1e12");
    lens.input("reseed", "");
    assert!(!lens.link().contains("seed=1000000000000"));
}
