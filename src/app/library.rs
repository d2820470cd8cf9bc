//! The library: the shipped lessons and the examples, each with a small picture.

use super::Lens;
use crate::figure::{Figure, Panel, Place, Scale, Shape};
use crate::lesson::{Address, HOMEWORK, Kind, Lesson, SHIPPED};
use crate::render::{Scene, Stroke, Surface};
use crate::scenario::examples::{self, Example};
use serde::Serialize;

#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify), tsify(missing_as_null))]
pub struct Exhibit {
    /// `None` for a lesson.
    pub topic: Option<&'static str>,
    pub title: String,
    pub story: String,
    pub link: String,
    /// The scenario of its picture.
    pub picture: String,
}

/// The link that the bare page opens.
pub fn welcome() -> String {
    let example = examples::all().into_iter().find(|example| example.name == examples::WELCOME);
    example.and_then(|example| example.scenario().ok()).unwrap_or_default().link()
}

impl Exhibit {
    fn of_lesson(name: &str, text: &str) -> Option<Self> {
        let Lesson { title, summary, pages, .. } = Lesson::parse(text).ok()?;
        // A question's figure would give its answer away.
        let pictured: Vec<_> = pages.iter().filter(|page| page.question.is_none() && !page.figure.is_empty()).collect();
        // A homework has no other, but its own figures have other numbers than any student's.
        let picture = pictured
            .get(pictured.len() / 2)
            .copied()
            .or(pages.last())
            .map(|page| page.figure.text())
            .unwrap_or_default();
        let link = Address { lesson: name.into(), ..Address::default() }.link();
        Some(Self { topic: None, title, story: summary, link, picture })
    }

    fn of_made_up_class() -> Option<Self> {
        let address =
            Address { lesson: SHIPPED[0].0.into(), is_collecting: true, is_sample: true, ..Address::default() };
        let lesson = address.open().ok()?;
        let page = lesson.questions().find(|asked| asked.question.kind == Kind::Guess)?.page;
        let link = Address { page: Some(page), ..address }.link();
        let story = "What you see when a class hands in its answers. These students are made up.".into();
        Some(Self { topic: None, title: "A made-up class".into(), story, picture: link.clone(), link })
    }

    fn of_example(example: Example) -> Option<Self> {
        let link = example.scenario().ok()?.link();
        Some(Self {
            topic: Some(example.topic),
            title: example.tile?.into(),
            story: example.story.into(),
            picture: link.clone(),
            link,
        })
    }
}

pub fn library() -> Vec<Exhibit> {
    let lessons = SHIPPED.iter().chain(HOMEWORK).filter_map(|&(name, text)| Exhibit::of_lesson(name, text));
    let examples = examples::all().into_iter().filter_map(Exhibit::of_example);
    lessons.chain(Exhibit::of_made_up_class()).chain(examples).collect()
}

fn wordless(panel: &Panel) -> Panel {
    let mut panel = Panel { place: Place::Main(1.0), heading: String::new(), least_height: 0.0, ..panel.clone() };
    for axis in [&mut panel.x, &mut panel.y] {
        axis.scale = Scale::Hidden;
        axis.label.clear();
        axis.callouts.clear();
    }
    for mark in &mut panel.marks {
        mark.label = None;
    }
    panel
}

impl Lens {
    /// The figure's largest plot, with no words or axes.
    pub fn thumbnail(&self, surface: &Surface) -> Scene {
        let panels = &self.figure.panels;
        // A stack of intervals only goes with the plot above it.
        let share = |panel: &&Panel| match panel.place {
            Place::Main(share) if panel.y.scale != Scale::Hidden => share,
            _ => 0.0,
        };
        let largest = panels.iter().rev().max_by(|a, b| share(a).total_cmp(&share(b)));
        // Of tiles, the last has the conclusion.
        let last_tile = panels.iter().rfind(|panel| panel.place == Place::Tile);
        let jars = panels.iter().find(|panel| panel.marks.iter().any(|mark| matches!(mark.shape, Shape::Jar(..))));
        let chosen = last_tile.or(jars.filter(|jars| jars.marks.len() <= 3)).or(largest).map(wordless);
        let mut scene = Scene::new(&Figure::default().with_panels(Vec::from_iter(chosen)), surface);
        scene.strokes.retain(|stroke| !matches!(stroke, Stroke::Text(_)));
        scene
    }
}
