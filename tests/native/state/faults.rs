//! What the user typed stays, and what the page chose changes only with other data.

use super::{document, example, give, link, open_file, reloaded};
use crate::common::{SEED, control, enter, lens, shown, text};
use bayes_lens::app::Lens;
use bayes_lens::model::text::ASSUME;
use bayes_lens::scenario::{Origin, keys};
use bayes_lens::summary;

const OZONE: &str = "Ozone,Temp,Month\n41,67,5\n36,72,5\n12,74,5\n85,88,7\n97,91,7\n64,83,7\n78,86,7\n";

fn has(lens: &Lens, id: &str) -> bool {
    lens.controls().iter().any(|control| control.id == id)
}

fn ozone() -> Lens {
    let mut lens = Lens::new("model=linear-regression&view=predict", SEED);
    open_file(&mut lens, OZONE);
    give(&mut lens, "response", "Ozone");
    if !lens.scenario().unwrap().text().contains("predictors=Temp") {
        give(&mut lens, "predictors.2", "yes");
    }
    lens
}

#[test]
fn a_pause_in_a_box_of_lines_ends_a_step_to_undo() {
    for (start, id, lines) in [
        ("model=normal", "data", "171\n164\n180\n158\n175"),
        ("prior=drawn(0:1,1:1)", "prior.points", "0, 1\n0.2, 3\n0.4, 2\n0.6, 5\n0.8, 1"),
    ] {
        let mut lens = lens(start);
        assert!(has(&lens, id), "{:?}", lens.controls().iter().map(|control| &control.id).collect::<Vec<_>>());
        (1..=lines.len()).for_each(|end| lens.input(id, &lines[..end]));
        lens.settle();
        let typed = document(&lens);
        for stray in ["7", "x"] {
            lens.input(id, &format!("{lines}{stray}"));
            lens.settle();
            lens.undo();
            assert_eq!(document(&lens), typed, "{id} {stray}");
            lens.input(id, lines);
            lens.settle();
        }
    }
}

#[test]
fn values_typed_a_digit_at_a_time_get_the_priors_that_a_paste_gets() {
    let values = "1710 1640 1800 1580 1750 1690";
    let [mut typed, mut pasted] = [(); 2].map(|()| lens("model=normal-unknown"));
    for end in 1..=values.len() {
        typed.input("data", &values[..end]);
        typed.settle();
    }
    pasted.input("data", values);
    assert_eq!(text(&typed), text(&pasted));
}

#[test]
fn a_slopes_prior_outlasts_a_reload_in_the_middle_of_a_detour() {
    for (id, away, back) in [("response", "Month", "Ozone"), ("response", "Temp", "Ozone"), ("centre", "no", "yes")] {
        let mut lens = ozone();
        give(&mut lens, "prior.beta_Temp.sd", "0.123");
        give(&mut lens, "prior.alpha.sd", "4.56");
        give(&mut lens, id, away);
        lens = reloaded(&lens);
        give(&mut lens, id, back);
        assert_eq!([shown(&lens, "prior.beta_Temp.sd"), shown(&lens, "prior.alpha.sd")], ["0.123", "4.56"], "{away}");
    }
}

#[test]
fn a_value_to_predict_at_outlasts_a_filter() {
    let mut lens = ozone();
    give(&mut lens, "at.1", "90");
    for (id, input) in [("sheet.open", ""), ("sheet.row.1", "no"), ("sheet.row.2", "no"), ("sheet.use", "")] {
        give(&mut lens, id, input);
    }
    assert_eq!(lens.scenario().unwrap().columns().unwrap().rows(), 5);
    assert_eq!(shown(&lens, "at.1"), "90");
}

#[test]
fn a_value_to_predict_at_belongs_to_its_column() {
    let code = |column: &str| format!("y ~ normal(a + b * {column}, 1); a ~ flat; b ~ flat");
    let columns = "column.y=1,2,4&column.age=30,40,50&column.bmi=21,25,29";
    let mut lens = Lens::new(&format!("model=custom&view=predict&code={}&{columns}", code("age")), SEED);
    give(&mut lens, "at.1", "65");
    for column in ["ag", "", "bm", "bmi"] {
        give(&mut lens, "code", &code(column));
    }
    assert_eq!(shown(&lens, "at.1"), "21");
    give(&mut lens, "code", &code("age"));
    assert_eq!(shown(&lens, "at.1"), "65");
}

#[test]
fn every_predictor_has_a_field() {
    let column = |place: usize| {
        let values: Vec<String> = (1..=14).map(|row| ((row * row + place * row) * place % 23).to_string()).collect();
        format!("&column.x{place}={}", values.join(","))
    };
    let columns: String = (1..=10).map(column).collect();
    let picks = "response=x10&predictors=x1,x2,x3,x4,x5,x6,x7,x8,x9";
    let mut lens = Lens::new(&format!("model=linear-regression&view=predict&{picks}{columns}"), SEED);
    give(&mut lens, "at.9", "3");
    assert!(link(&lens).contains("at=NA,NA,NA,NA,NA,NA,NA,NA,3&"), "{}", link(&lens));
}

#[test]
fn correcting_one_value_leaves_the_priors_and_the_words() {
    for mut lens in [example("schools"), lens("model=hierarchical")] {
        let before = lens.scenario().unwrap().clone();
        let table = shown(&lens, "data");
        enter(&mut lens, "data", &table.replace("28", "29"));
        let after = lens.scenario().unwrap();
        assert!(text(&lens).contains("=29,8,"), "{}", text(&lens));
        assert!(after.priors == before.priors && after.words == before.words, "{}", text(&lens));
        enter(&mut lens, "data", "estimate,se\n510,20\n560,30\n470,25");
        // The demonstration's prior, Normal(0, 5), would hold the mean near 0.
        let median = bayes_lens::summary(&text(&lens)).unwrap().median;
        assert!((470.0..560.0).contains(&median), "{median}: {}", text(&lens));
    }
}

#[test]
fn suited_priors_outlast_a_correction_unless_they_would_move_the_estimate() {
    let mut line = Lens::new("model=linear-regression&column.x=1,2,3,4,5,100&column.y=11,19,31,39,51,60", SEED);
    let priors = line.scenario().unwrap().text_of(&ASSUME);
    let table = shown(&line, "data");
    give(&mut line, "data", &table.replace("51", "47"));
    assert_eq!(line.scenario().unwrap().text_of(&ASSUME), priors);
    give(&mut line, "data", &table.replace("100", "7"));
    // Least squares.
    assert!((summary(&link(&line)).unwrap().median - 8.557).abs() < 0.17);

    let mut heights = lens("model=normal-unknown&data=171,164,180,158,175,169");
    let priors = heights.scenario().unwrap().priors.clone();
    enter(&mut heights, "data", "171,164,180,158,175,187");
    assert_eq!(heights.scenario().unwrap().priors, priors);
    enter(&mut heights, "data", "171,164,180,158,175,18700");
    // The mean, and a tenth of its standard error.
    assert!((summary(&link(&heights)).unwrap().median - 3258.0).abs() < 309.0);
}

#[test]
fn the_question_follows_its_group() {
    for table in ["school,estimate,se\nA,28,15\nB,8,10\nC,-3,16\nD,7,11", "estimate,se\n28,15\n8,10\n-3,16\n7,11"] {
        let without = |row: usize| {
            let lines = table.lines().enumerate().filter(|(place, _)| *place != row);
            lines.map(|(_, line)| line).collect::<Vec<_>>().join("\n")
        };
        for (deleted, quantity, label) in [(1, "theta2", "Mine"), (4, "theta3", "Mine"), (3, "mu", "")] {
            let mut lens = Lens::new("model=hierarchical", SEED);
            for (id, input) in
                [("data", table), ("parameter", "theta3"), ("label", "Mine"), ("data", &without(deleted))]
            {
                give(&mut lens, id, input);
            }
            let scenario = lens.scenario().unwrap();
            assert_eq!((&*scenario.quantity().key, &*scenario.text_of(&keys::LABEL)), (quantity, label), "{table}");
        }
    }
}

#[test]
fn back_finds_the_file_before_the_last_after_a_reload() {
    let file = |name: &str, shift: usize| {
        let rows: String = (0..5000).map(|row| format!("p{row},{}.5\n", row % 97 + shift)).collect();
        format!("name,{name}\n{rows}")
    };
    let mut lens = Lens::new("model=normal", SEED);
    open_file(&mut lens, &file("height", 100));
    let (first_link, first) = (link(&lens), text(&lens));
    assert!(!first_link.contains("data="));
    open_file(&mut lens, &file("mass", 30));
    let (second_link, second) = (link(&lens), text(&lens));
    lens = reloaded(&lens);
    for (link, whole, header) in [(first_link, first, "height"), (second_link, second, "mass")] {
        lens.visit(&link);
        let scenario = lens.scenario().unwrap();
        assert!(text(&lens) == whole && scenario.uses_table(), "{header}");
        assert!(scenario.table().unwrap().source().text.contains(header));
        lens = reloaded(&lens);
    }
}

#[test]
fn back_keeps_what_was_typed_in_the_model_that_it_leaves() {
    let mut lens = Lens::new("model=binomial", SEED);
    let start = link(&lens);
    give(&mut lens, "model", "poisson");
    give(&mut lens, "count", "77");
    lens.visit(&start);
    give(&mut lens, "model", "poisson");
    assert_eq!(shown(&lens, "count"), "77");
}

#[test]
fn only_data_that_left_the_sheet_are_said_to_differ_from_it() {
    let mut lens = lens("model=normal");
    let start = link(&lens);
    open_file(&mut lens, "name,mass\nA,61\nB,64\nC,70\nD,66\n");
    let loaded = link(&lens);
    let differs = |lens: &Lens| control(lens, "sheet.open").to_string().contains("differ");
    for link in [start, text(&example("coin")), loaded] {
        lens.visit(&link);
        lens.finish();
        assert!(!differs(&lens), "{link}");
    }
    enter(&mut lens, "data", "61 64 70 67");
    assert!(differs(&lens));
}

#[test]
fn each_setting_knows_its_origin_through_a_reload() {
    let mut lens = lens("model=normal&data=171,164,180&view=decide&level=0.9");
    let prior = lens.scenario().unwrap().definition.prior().unwrap();
    lens = reloaded(&lens);
    let origins = |lens: &Lens| [&keys::LEVEL, prior, &keys::ESTIMATE].map(|key| lens.scenario().unwrap().origin(key));
    assert_eq!(origins(&lens), [Origin::Typed, Origin::Suited, Origin::Shown]);
    lens.finish();
    enter(&mut lens, "prior.sd", "3");
    enter(&mut lens, "estimate", "170");
    assert_eq!(origins(&lens), [Origin::Typed; 3]);
}

#[test]
fn rivals_that_the_page_chose_are_chosen_again_on_another_scale() {
    let mut lens = lens("model=normal&prior=normal(299800,100)&sigma=50&data=299850,299740&view=compare");
    let rival = |lens: &Lens| lens.scenario().unwrap().given(keys::RIVALS[0]).unwrap().text();
    let first = rival(&lens);
    enter(&mut lens, "prior.mean", "299700");
    assert_eq!(rival(&lens), first);
    enter(&mut lens, "prior.mean", "0");
    // 85% of Normal(0, 100) lies within 144 of 0.
    assert_eq!(rival(&lens), "normal(-144,40)");
}
