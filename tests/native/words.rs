//! The author's words, and named hypotheses.

use crate::common::{assert_close, enter, lens, page, text};
use bayes_lens::figure::Shape;
use bayes_lens::render::Theme;
use bayes_lens::summary;

fn probability(scenario: &str, hypothesis: usize) -> f64 {
    summary(&format!("{scenario}&range={hypothesis},{hypothesis}")).unwrap().probability.unwrap()
}

#[test]
fn hypotheses_with_equal_likelihoods_stay_apart() {
    let stated = "model=hypotheses&hypotheses=A,B,C&prior=discrete(1:0.4,2:0.1,3:0.5)&chances=2/7,2/7,1/2";
    for (hypothesis, expected) in [(1, 16.0 / 55.0), (2, 4.0 / 55.0), (3, 35.0 / 55.0)] {
        assert_close(probability(stated, hypothesis), expected, 1e-12, "posterior");
    }
}

#[test]
fn evidence_can_be_seen_again_and_the_sentence_names_the_event() {
    assert!(lens("model=hypotheses").figure().sentence.contains("Of those who test positive, 8.7% are ill."));
    let (ill, healthy) = (0.001 * 0.95 * 0.95 * 0.05, 0.999 * 0.01 * 0.01 * 0.99);
    assert_close(probability("model=hypotheses&observed=1,2,1", 1), ill / (ill + healthy), 1e-12, "posterior");
}

#[test]
fn words_reach_every_output_and_stay_text() {
    let mut lens =
        lens("label=<i>tram support&symbol=π&observation=voter&success=supporter&failure=opponent&note=<b>May");
    lens.set_sharing(true);
    lens.finish();
    let (page, svg) = (page(&lens), lens.svg(Theme::Light));
    assert!(lens.figure().sentence.contains("<i>tram support") && lens.words().description.contains("10 voters"));
    assert!(page["controls"].to_string().contains("Supporters") && page.to_string().contains("<b>May"));
    assert!(svg.contains("&lt;i&gt;tram support") && svg.contains('π') && !svg.contains(['θ']) && !svg.contains("<i>"));
    assert!(lens.exports().unwrap().csv.contains("<i>tram support"));
}

#[test]
fn a_row_of_chances_can_be_typed_from_left_to_right() {
    let mut lens = lens("model=hypotheses&evidence=cracked,sound,chipped&chances=0.02,0.98,0.05,0.95&observed=1");
    for (id, chance) in [("chance1", "0.1"), ("chance2", "0.7"), ("chance3", "0.2")] {
        enter(&mut lens, &format!("hypothesis1.{id}"), chance);
    }
    enter(&mut lens, "hypothesis1.chance3", "0.1");
    assert!(page(&lens).to_string().contains("would add up to 0.9"));
    assert!(text(&lens).contains("chances=0.1,0.7,0.05,0.95"), "{}", text(&lens));
}

#[test]
fn a_prediction_has_the_authors_outcome_and_unit() {
    let toss = lens("observation=toss&success=head&failure=tail&view=predict&future=1");
    assert_eq!(toss.figure().sentence, "The chance of “head” for the next toss is 64%.");
    let plant = lens("model=normal&observation=plant&unit=cm&view=predict&future=1");
    assert!(plant.figure().sentence.ends_with("\u{a0}cm.") && plant.figure().panels[0].x.label == "Next plant (cm)");
}

#[test]
fn bars_are_described_at_their_own_values() {
    let words = lens("prior=discrete(0.3:1,0.5:3,0.7:2,0.9:1)&successes=7&trials=10").words().description;
    assert!(words.contains("Posterior peaks at 0.7,") && words.contains("Prior peaks at 0.5,"), "{words}");
}

#[test]
fn bars_stand_on_their_values_until_the_posterior_joins_them() {
    let lens = lens("prior=discrete(0.5:4,0.6:3,0.7:2)&stage=data");
    let panel = &lens.figure().panels[0];
    let bars = panel.marks.iter().find(|it| matches!(it.shape, Shape::Bars(..))).unwrap();
    for ((top, handle), at) in bars.points().iter().zip(&panel.handles).zip([0.5, 0.6, 0.7]) {
        assert_close(top.0, at, 1e-12, "bar");
        assert_close(handle.at.0, at, 1e-12, "handle");
    }
    assert_eq!(panel.handles.len(), 3);
}

#[test]
fn a_unit_of_per_cent_never_makes_a_share_read_a_hundred_times_too_small() {
    assert!(lens("unit=%25").figure().sentence.contains("about 64%. "));
    assert!(lens("model=normal&unit=%25").figure().sentence.ends_with("%."));
}

#[test]
fn mixed_evidence_is_told_in_its_order() {
    let told = |seen| lens(&format!("model=hypotheses&evidence=red,blue&observed={seen}")).figure().sentence.clone();
    assert!(told("2,1,2").starts_with("Seeing “blue” then “red” then “blue” "));
    assert!(told("2,1,2,2").starts_with("Seeing “red” once and “blue” 3 times "));
    assert!(told("1,1").starts_with("Seeing “red” twice "));
}

#[test]
fn a_confidence_interval_is_not_explained_as_a_credible_one() {
    assert_eq!(lens("").explain("confidence interval").unwrap().heading, "Confidence interval");
}
