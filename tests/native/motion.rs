//! Laws of the motion between any two figures.

use crate::common::{example, laptop, lens};
use bayes_lens::render::motion::{Animation, DURATION};
use bayes_lens::render::{Scene, Stroke};
use bayes_lens::scenario::examples;
use std::rc::Rc;

fn texts(scene: &Scene) -> Vec<String> {
    let text = |stroke: &Stroke| if let Stroke::Text(text) = stroke { Some(text.text.clone()) } else { None };
    let mut texts: Vec<String> = scene.strokes.iter().filter_map(text).collect();
    texts.sort();
    texts
}

fn scene(scenario: &str) -> Rc<Scene> {
    lens(scenario).lay_out(&laptop())
}

/// The x of the highest point of the curve that is drawn last and is highest.
fn summit(scene: &Scene) -> f64 {
    let curves =
        scene.groups.iter().filter(|group| group.is_main).flat_map(|group| &scene.strokes[group.strokes.clone()]);
    let points = curves.filter_map(|stroke| if let Stroke::Path(points, _) = stroke { Some(points) } else { None });
    points.flatten().min_by(|a, b| a.1.total_cmp(&b.1)).unwrap().0
}

#[test]
fn between_any_two_examples_every_number_is_the_new_figures_and_the_end_is_that_figure() {
    let scenes: Vec<_> = examples::all().iter().map(|it| (it.name, example(it.name).lay_out(&laptop()))).collect();
    for [(_, old), (name, new)] in scenes.array_windows() {
        let mut animation = Animation::default();
        animation.move_to(old.clone(), 0.0);
        assert!(!animation.is_moving(0.0), "the first figure has nothing to move from");
        animation.move_to(new.clone(), 5000.0);
        for share in [0.0, 0.1, 0.5, 0.99, 2.0] {
            let frame = animation.scene_at(5000.0 + share * DURATION).unwrap();
            assert_eq!(texts(&frame), texts(new), "{name} at {share}");
            let is_finite = |stroke: &Stroke| (stroke.extent().x.width() + stroke.extent().y.width()).is_finite();
            assert!(frame.strokes.iter().all(is_finite), "{name} at {share}");
        }
        assert!(!animation.is_moving(7000.0), "{name}");
        assert!(animation.scene_at(7000.0).unwrap().strokes == new.strokes, "{name}");
    }
}

#[test]
fn a_curve_travels_and_a_change_on_the_way_sets_out_from_where_it_is() {
    let [left, right, back] = [2, 8, 4].map(|heads| scene(&format!("successes={heads}&trials=10&hide=likelihood")));
    let mut animation = Animation::default();
    animation.cut_to(left.clone());
    animation.move_to(right.clone(), 1000.0);
    let places = [0.0, 40.0, 120.0, DURATION].map(|time| summit(&animation.scene_at(1000.0 + time).unwrap()));
    assert!(places.is_sorted_by(|a, b| a < b), "{places:?}");
    assert!((places[0] - summit(&left)).abs() < 8.0 && places[3] == summit(&right), "{places:?}");
    // The ghost of the old curve outlasts the move.
    assert!(animation.scene_at(1000.0 + DURATION).unwrap().strokes.len() > right.strokes.len());

    animation.move_to(back, 1120.0);
    assert!((summit(&animation.scene_at(1120.0).unwrap()) - places[2]).abs() < 8.0);
}

#[test]
fn nothing_moves_under_the_pointer_or_where_motion_is_unwanted() {
    let mut lens = lens("");
    assert!(lens.may_move());
    lens.hold();
    assert!(!lens.may_move());
    lens.release();
    lens.reduce_motion(true);
    assert!(!lens.may_move());
}
