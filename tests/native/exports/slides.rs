//! What a figure and its sentence must show, on a slide or a phone.

use crate::common::{assert_close, enter, infer, lens, text};
use bayes_lens::render::{Stroke, Surface, Theme};
use bayes_lens::scenario::Scenario;

#[test]
fn a_point_null_keeps_its_axis_and_its_bayes_factor_on_a_phone() {
    for (width, height) in [(371.0, 309.0), (386.0, 392.0)] {
        let mut lens = lens("view=decide&decide=point&null=0.5");
        let scene = lens.lay_out(&Surface::still(width, height, Theme::Light));
        let has = |wanted: &str| {
            scene.strokes.iter().any(|stroke| matches!(stroke, Stroke::Text(text) if text.text.contains(wanted)))
        };
        assert!(has("Prior × likelihood") && has("Bayes factor"), "at {width}");
    }
}

#[test]
fn compared_curves_and_their_handles_are_whole() {
    for data in ["successes=7&trials=10", "successes=0&trials=0"] {
        let lens = lens(&format!("view=compare&priors=3&prior=beta(1,1)&rival1=beta(50,50)&rival2=beta(18,2)&{data}"));
        for panel in &lens.figure().panels {
            let curves = panel.readings.iter().flat_map(|reading| &reading.points);
            for &(_, height) in curves.chain(panel.handles.iter().map(|handle| &handle.at)) {
                assert!(height < panel.y.range.high, "{}: {height}", panel.heading);
            }
        }
    }
}

#[test]
fn a_bayes_factor_names_its_prior() {
    let typed = "model=custom&code=y ~ normal(delta, 1); delta ~ normal(0, 2); twice = 2 * delta&column.y=1,2,0.5";
    for (scenario, prior) in [
        ("prior=beta(3,4)&view=decide&decide=point&null=0.5", "under the prior Beta(3, 4) on θ"),
        ("prior=beta(3,4)&view=decide&decide=range&range=0,0.5", "under the prior Beta(3, 4) on θ"),
        ("prior=beta(3,4)&view=learn&learn=factor&null=0.5", "under the prior Beta(3, 4) on θ"),
        ("prior=drawn(0:1,1:2)&view=decide&decide=point&null=0.5", "under the prior drawn for θ"),
        (
            "model=two-binomials&prior=beta(2,3)&prior2=beta(4,5)&view=decide&decide=point&null=0",
            "under the priors Beta(2, 3) on θ₁ and Beta(4, 5) on θ₂",
        ),
        (
            "model=multinomial&counts=5,4,3&parameter=difference&view=decide&decide=range&range=0,1",
            "under the prior Dirichlet(1, 1, 1) on the shares",
        ),
        (&format!("{typed}&view=decide&decide=point&null=0"), "under the prior Normal(0, 2) on δ"),
        (&format!("{typed}&parameter=twice&view=decide&decide=range&range=1,9"), "under the prior Normal(0, 2) on δ"),
    ] {
        let sentence = lens(scenario).figure().sentence.clone();
        assert!(sentence.replace("Under the", "under the").contains(prior), "{scenario}: {sentence}");
    }
}

const POLL: &str = "model=multinomial&counts=41,12,33&categories=Ash,Birch,Cedar&parameter=difference";

#[test]
fn the_lead_is_over_the_runner_up() {
    // P(θ₁ > θ₃) = P(Beta(42, 34) > 1/2) = 0.8222, by SciPy.
    let sentence = lens(POLL).figure().sentence.clone();
    assert!(sentence.contains("82% sure that Ash leads Cedar"), "{sentence}");
    let reordered = "model=multinomial&counts=12,33,41&categories=Birch,Cedar,Ash&parameter=difference";
    assert!(lens(reordered).figure().sentence.contains("82% sure that Ash leads Cedar"));
}

#[test]
fn the_pair_can_be_chosen() {
    let mut lens = lens(POLL);
    enter(&mut lens, "pair.second", "1");
    assert!(lens.figure().sentence.contains("Ash leads Birch"), "{}", lens.figure().sentence);
    assert_close(infer(&text(&lens)).centre(), (42.0 - 13.0) / 89.0, 0.01, "the lead in the link");
    enter(&mut lens, "pair.first", "1");
    assert!(text(&lens).contains("pair=2,1"));
    enter(&mut lens, "pair.second", "2");
    enter(&mut lens, "categories.size", "fewer");
    assert!(lens.figure().sentence.contains("Ash leads Birch"), "{}", lens.figure().sentence);
    for pair in ["1,1", "1,4", "0,1", "2"] {
        assert!(Scenario::parse(&format!("{POLL}&pair={pair}")).is_err(), "{pair}");
    }
}
