//! No wrong answer: defaults that suit the data, controls that mean what they show, and words that match the numbers.

use crate::common::{assert_close, control, enter, laptop, lens, page, shown, text};
use crate::exports::csv;
use bayes_lens::app::Lens;
use bayes_lens::controls::Group;
use bayes_lens::model::MODELS;
use bayes_lens::scenario::{Scenario, examples, keys};
use bayes_lens::{summary, update};

const HEIGHTS: &str = "170 180 165 172 190";

fn notices(lens: &Lens) -> String {
    lens.controls().iter().filter(|it| it.group == Group::Notice).map(|it| it.label.clone()).collect()
}

fn median(lens: &Lens) -> f64 {
    summary(&lens.written(Scenario::link)).unwrap().median
}

#[test]
fn the_users_data_get_a_weak_prior_that_is_announced_linked_and_can_be_undone() {
    for (model, id, input, flat) in [
        ("normal", "data", HEIGHTS, 175.4),
        ("normal", "mean", "175", 175.0),
        ("poisson", "count", "5000", 1250.2),
        ("exponential", "total", "90000", 6.3e-5),
        ("hierarchical", "data", "estimate,se\n98,2\n102,2\n105,2\n95,2\n100,2", 100.0),
        ("logistic", "data", "x,successes,trials\n1990,10,50\n2000,20,50\n2010,30,50\n2020,40,50", 0.0919),
    ] {
        // Neither a change of model nor a reload counts as choosing the prior.
        let mut switched = lens("");
        enter(&mut switched, "model", model);
        let mut lens = lens(&switched.written(Scenario::link));
        let before = lens.scenario().unwrap().priors.clone();
        assert_eq!(notices(&lens), "");
        enter(&mut lens, id, input);
        assert_close(median(&lens), flat, 0.01, model);
        assert!(
            notices(&lens).contains("weak") && notices(&lens) == notices(&crate::common::lens(&text(&lens))),
            "{model}"
        );
        enter(&mut lens, "unfit", "");
        enter(&mut lens, id, input);
        assert!(lens.scenario().unwrap().priors == before && !notices(&lens).contains("weak"), "{model}");
    }
}

#[test]
fn an_examples_prior_gives_way_to_pasted_data_but_not_to_its_own_question() {
    let mut lens = lens(&examples::all().into_iter().find(|it| it.name == "mean").unwrap().scenario().unwrap().text());
    enter(&mut lens, "n", "50");
    assert!(text(&lens).contains("normal(0,2)") && notices(&lens).is_empty());
    enter(&mut lens, "data", HEIGHTS);
    assert_close(median(&lens), 175.4, 0.001, "heights");
}

#[test]
fn a_chosen_prior_never_changes_and_nor_does_any_under_a_slider() {
    let mut slid = lens("model=normal");
    slid.slide("mean", 9.0);
    assert!(text(&slid).contains("prior=normal(0,2)"));
    let mut chosen = lens("model=normal");
    enter(&mut chosen, "prior.sd", "3");
    enter(&mut chosen, "data", HEIGHTS);
    assert!(text(&chosen).contains("prior=normal(0,3)&sigma=9.79"));
    let mut stated = lens("model=normal&prior=normal(0,2)&sigma=3");
    enter(&mut stated, "data", HEIGHTS);
    assert!(text(&stated).contains("prior=normal(0,2)&sigma=3"));
    assert!(text(&lens("model=logistic&prior=normal(0,1)&x=1,2,3,4")).contains("centre=no"));
}

#[test]
fn version_1_keeps_its_defaults() {
    // (5 × 175.4 / 9) / (5 / 9 + 1 / 4).
    for end in ["v=1", "v=1).", "V=1,"] {
        let mean = summary(&format!("model=normal&data=170,180,165,172,190&{end}")).unwrap().mean.unwrap();
        assert_close(mean, 120.965_517_241, 1e-9, end);
    }
}

#[test]
fn a_conflict_is_named_and_leads_to_the_prior_predictive() {
    for (scenario, is_conflict) in [
        ("prior=beta(1,10)&successes=26&trials=40", true),
        ("model=normal&prior=normal(0,2)&mean=175", true),
        ("model=hierarchical&prior=normal(0,5)&prior2=cauchy(0,5)&data=98,102,105&se=2,2,2", true),
        ("successes=0&trials=20", false),
        ("model=normal&prior=normal(0,1e6)&mean=175", false),
        ("model=normal&prior=cauchy(0,1)&mean=175", false),
        ("model=hierarchical", false),
    ] {
        let mut lens = lens(scenario);
        assert_eq!(notices(&lens).contains("disagree"), is_conflict, "{scenario}");
        if is_conflict {
            enter(&mut lens, "conflict", "");
            assert!(lens.figure().sentence.starts_with("Before any data"));
        }
    }
}

#[test]
fn what_does_not_exist_is_said_not_to() {
    assert_eq!(page(&lens("model=logistic&parameter=ld50"))["tables"][0]["rows"][0][2], "does not exist");
    let jeffreys =
        "model=two-binomials&prior=beta(0.5,0.5)&prior2=beta(0.5,0.5)&successes=10,10&view=decide&decide=point";
    assert!(lens(jeffreys).figure().sentence.contains("does not exist"));
    for improper in ["prior=beta(0,0)", "model=poisson&prior=gamma(0,2)", "model=exponential&prior=gamma(2,0)"] {
        assert_eq!(update(improper).unwrap().log_evidence, None);
    }
    for improper in [
        "prior=beta(0,0)&successes=0",
        "model=poisson&prior=gamma(0,0)&count=0",
        "model=normal-unknown&data=98.6,98.6,98.6",
    ] {
        assert!(summary(improper).unwrap_err().message.contains("improper"), "{improper}");
    }
}

#[test]
fn every_way_of_stating_every_prior_shows_what_it_was_given() {
    let mut count = 0;
    // The priors of hypotheses are a column of their table.
    for definition in MODELS.into_iter().filter(|it| it.name != "hypotheses") {
        for slot in definition.priors {
            let (name, separate) = (slot.key.name, if definition.joint_prior.is_some() { "&prior=flat" } else { "" });
            let start = format!("model={}{separate}", definition.name);
            let kinds = crate::common::kinds_of_prior(&start, name);
            for (family, (way, _)) in
                kinds.iter().flat_map(|it| keys::GIVEN.options()[1..].iter().map(move |way| (it, way)))
            {
                let mut lens = Lens::new(&format!("{start}&given={way}"), crate::common::SEED);
                lens.input(name, family);
                let is_own = |id: &str| {
                    ["mean", "sd", "mode", "size", "first", "second"].iter().any(|it| id == format!("{name}.{it}"))
                };
                let ids: Vec<String> = lens.controls().into_iter().map(|it| it.id).filter(|id| is_own(id)).collect();
                let [first, second] = &ids[..] else { continue };
                // A small step from where it is, which every family can follow.
                let (low, high): (f64, f64) =
                    (shown(&lens, first).parse().unwrap(), shown(&lens, second).parse().unwrap());
                let wanted = match *way {
                    "quantiles" => [low + 0.02 * (high - low), high],
                    "mode-size" => [low, 1.03 * high],
                    _ => [low, 0.97 * high],
                };
                for (id, value) in [first, second].into_iter().zip(wanted) {
                    lens.input(id, &value.to_string());
                    lens.leave();
                    assert!(
                        control(&lens, id)["error"].is_null(),
                        "{} {id}: {}",
                        text(&lens),
                        control(&lens, id)["error"]
                    );
                }
                for (id, value) in [first, second].into_iter().zip(wanted) {
                    let got: f64 = shown(&lens, id).parse().unwrap();
                    assert!(
                        (got - value).abs() <= 2e-3 * (low.abs() + high.abs()),
                        "{}: {id} is {got}, not {value}",
                        text(&lens)
                    );
                }
                count += 1;
            }
        }
    }
    assert!(count > 100, "{count}");
}

#[test]
fn a_mode_typed_into_a_flat_prior_is_kept() {
    for (scenario, name) in [("prior=beta(1,1)", "prior"), ("model=two-binomials", "prior2")] {
        let mut lens = lens(&format!("{scenario}&given=mode-size"));
        enter(&mut lens, &format!("{name}.mode"), "0.8");
        enter(&mut lens, &format!("{name}.size"), "12");
        assert!(text(&lens).contains(&format!("&{name}=beta(9,3)")), "{}", text(&lens));
    }
}

#[test]
fn a_close_sketch_scores_well_in_any_number_of_strokes() {
    let mut lens = lens("successes=70&trials=100&stage=data&guess=beta(2,2)&zoom=all");
    enter(&mut lens, "sketch", "");
    let posterior = crate::common::infer("successes=70&trials=100").posterior.dist;
    for stroke in [52..=69, 69..=85] {
        let scene = lens.lay_out(&laptop());
        let (frame, scale) = (*scene.frame_of(0).unwrap(), scene.magnification);
        let pixel = |at: i32| {
            let (x, y) = frame.to_scene((f64::from(at) / 100.0, posterior.density(f64::from(at) / 100.0)));
            (x * scale, y * scale)
        };
        assert!(lens.grab(pixel(*stroke.start()), false));
        stroke.for_each(|at| lens.drag(pixel(at)));
        lens.release();
        lens.advance(1000.0);
        lens.finish();
    }
    enter(&mut lens, "stage", "posterior");
    let score: f64 =
        lens.figure().sentence.split("shares ").nth(1).unwrap().split('%').next().unwrap().parse().unwrap();
    assert!(score >= 93.0, "{score}");
}

#[test]
fn compare_names_no_false_winner() {
    let sentence = |rivals: &str| lens(&format!("view=compare&priors=2&{rivals}")).figure().sentence.clone();
    assert!(!sentence("model=normal&prior=flat&rival1=normal(60,1)").contains("foresaw"));
    assert!(sentence("successes=5&prior=beta(2,5)&rival1=beta(5,2)").contains("equally well"));
    assert!(sentence("prior=beta(2,5)&rival1=beta(5,2)&name1=B").contains("“B” foresaw the data best"));
}

#[test]
fn zero_one_loss_picks_a_value_that_is_possible() {
    let sentence =
        lens("prior=discrete(0.2:1,0.5:1,0.8:1)&successes=5&view=decide&loss=zero-one").figure().sentence.clone();
    assert!(sentence.starts_with("Guessing 0.5 costs 0.18 on average, which is as low as it goes."), "{sentence}");
}

#[test]
fn a_csv_holds_a_discrete_prior_once_and_each_views_result() {
    let value = |line: &str| line.rsplit(',').next().unwrap().parse::<f64>().unwrap();
    let discrete = csv("prior=discrete(0.2:1,0.5:2,0.8:1)");
    let masses = discrete.lines().filter(|line| line.starts_with("\"Prior\",\"Probability\"")).map(value);
    assert_close(masses.sum(), 1.0, 1e-12, "a discrete prior");
    // Under a flat prior, n heads in a row give 2ⁿ / (n + 1).
    for view in ["view=decide&decide=point", "view=learn&learn=factor"] {
        let text = csv(&format!("prior=beta(1,1)&successes=7&trials=7&null=0.5&{view}"));
        assert_close(
            value(text.lines().find(|line| line.contains("log Bayes factor")).unwrap()),
            16_f64.ln(),
            1e-12,
            view,
        );
    }
}

#[test]
fn the_search_for_nan_can_fail() {
    use bayes_lens::math::Interval;
    use bayes_lens::text::write::*;
    let nan = f64::NAN;
    for text in [
        exact(nan),
        given(nan),
        brief(nan, 3),
        significant(nan, 3),
        resolved(nan, 1.0),
        from_ln(nan),
        percent(nan),
        odds(nan),
        to_error(nan, 1.0),
        interval(Interval::new(nan, 1.0)),
    ] {
        assert!(crate::walk::has_nan(&text), "{text}");
    }
    // JSON would write this one as null.
    assert!(crate::walk::has_nan(&[Some(1.0), Some(nan)]) && !crate::walk::has_nan(&[Some(f64::INFINITY), None]));
}

#[test]
fn more_of_the_demonstrations_data_keeps_its_prior() {
    let mut lens = lens("model=normal");
    enter(&mut lens, "n", "20");
    enter(&mut lens, "sigma", "4");
    assert!(text(&lens).contains("prior=normal(0,2)&sigma=4"));
}

#[test]
fn what_the_page_picked_follows_the_data_to_their_scale_and_what_the_user_set_stays() {
    let mut lens = lens("model=normal&view=compare&rival2=normal(1,1)");
    enter(&mut lens, "mean", "52000");
    let rival = |key: usize| lens.scenario().unwrap().prior(keys::RIVALS[key]).unwrap().arguments()[0];
    assert!((rival(0) - 52000.0).abs() < 100.0 && rival(1) == 1.0, "{}", text(&lens));
}

#[test]
fn quantiles_can_be_typed_in_either_order() {
    let mut lens = lens("model=normal&prior=normal(0,2)&given=quantiles");
    enter(&mut lens, "prior.first", "170");
    enter(&mut lens, "prior.second", "180");
    // 10 / qnorm(0.9).
    assert!(text(&lens).contains("prior=normal(170,7.803"), "{}", text(&lens));
}

#[test]
fn sentences_do_without_moments_that_mislead_or_do_not_exist() {
    let ratio = "model=two-binomials&parameter=ratio";
    assert!(lens(&format!("{ratio}&successes=5,5")).figure().sentence.contains("is about 1.00,"));
    let sizes = lens(&format!("{ratio}&successes=0,7&view=learn&learn=sizes")).figure().sentence.clone();
    assert!(sizes.contains("our estimate moves from") && !sizes.contains("exist"), "{sizes}");
    let separated = lens("model=logistic&x=10,20,30,40&successes=0,0,8,8&trials=8,8,8,8");
    assert!(separated.figure().sentence.contains("no best-fitting curve"));
}
