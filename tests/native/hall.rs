//! Small screens, and revealing a figure step by step.

use crate::common::{lens, phone};
use bayes_lens::figure::{Place, Role};
use bayes_lens::model::MODELS;
use bayes_lens::render::{Scene, Stroke, Surface, least_height};

#[test]
fn no_plot_is_left_out_or_squeezed_flat_on_a_small_screen() {
    for scenario in [
        "view=compute&method=metropolis",
        "view=compare",
        "model=normal-unknown&data=1,2,4&parameter=sd",
        "view=learn&learn=trace",
    ] {
        let lens = lens(scenario);
        for width in [304.0, 371.0, 470.0] {
            let surface = Surface { width, ..phone() };
            let scene =
                Scene::new(lens.figure(), &Surface { height: least_height(lens.figure(), &surface), ..surface });
            for (index, _) in
                lens.figure().panels.iter().enumerate().filter(|it| !matches!(it.1.place, Place::Strip(_)))
            {
                let frame = scene.frames.iter().find(|frame| frame.panel == index).expect(scenario);
                assert!(frame.rect.y.width() > 25.0 && frame.rect.x.width() > 80.0, "{scenario} at {width}: {frame:?}");
            }
        }
    }
}

#[test]
fn a_long_title_is_whole_on_a_phone() {
    let title = "Does a second dose of the vaccine lower the chance of infection among older patients?";
    let scene = Scene::new(lens(&format!("title={title}")).figure(), &phone());
    let texts =
        scene.strokes.iter().filter_map(|it| if let Stroke::Text(text) = it { Some(text.text.as_str()) } else { None });
    assert!(texts.collect::<Vec<_>>().join(" ").starts_with(title));
}

#[test]
fn every_model_reveals_its_prior_and_then_its_data_and_not_the_answer() {
    use bayes_lens::figure::{Mark, Shape};
    // Hypotheses have colours of their own.
    assert!(!serde_json::to_string(lens("model=hypotheses&stage=data").figure()).unwrap().contains("8.7%"));
    for definition in MODELS.into_iter().filter(|it| it.name != "hypotheses") {
        for (stage, role) in [("prior", Role::Prior), ("data", Role::Likelihood)] {
            // So do the chances of categories.
            let is_of_categories = definition.label.ends_with("rdered categories");
            let role = if is_of_categories { Role::hue(0) } else { role };
            let lens = lens(&format!("model={}&stage={stage}", definition.name));
            let has = |role| {
                lens.figure()
                    .panels
                    .iter()
                    .flat_map(|it| &it.marks)
                    .any(|it| it.role == role && !it.points().is_empty())
            };
            assert!(has(role) && !has(Role::Posterior), "{} at {stage}", definition.name);
            if is_of_categories {
                let is_dots = |mark: &Mark| matches!(&mark.shape, Shape::Dots(dots) if !dots.is_empty());
                assert_eq!(lens.figure().panels[0].marks.iter().any(is_dots), stage == "data");
            }
        }
    }
    let axes = |scenario: &str| {
        let main = lens(&format!("{scenario}&stage=prior")).figure().panels[0].clone();
        (main.x.range, main.y.range)
    };
    for model in ["model=normal&prior=normal(0,2)", "model=normal-unknown"] {
        assert_eq!(axes(&format!("{model}&mean=1&n=5")), axes(&format!("{model}&mean=40&n=500")));
    }
    // The posterior is a t at 3, with a scale of 0.7.
    let guess = lens("model=normal-unknown&stage=data").figure().guide.guess.clone().unwrap();
    assert!((guess.arguments()[0] - 3.0).abs() > 1.4);
}
