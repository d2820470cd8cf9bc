//! The library: the shipped lessons and the examples, each with a small picture.

use super::Lens;
use crate::figure::{Figure, Panel, Place, Scale};
use crate::lesson::{Address, Lesson, SHIPPED};
use crate::render::{Scene, Stroke, Surface};
use crate::scenario::examples;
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
    let example = examples::all().into_iter().find(|it| it.name == examples::WELCOME);
    example.and_then(|it| it.scenario().ok()).unwrap_or_default().link()
}

pub fn library() -> Vec<Exhibit> {
    let lesson = |&(name, text): &(&str, &str)| {
        let Lesson { title, summary, pages, .. } = Lesson::parse(text).ok()?;
        // A question's figure would give its answer away.
        let plain: Vec<_> = pages.iter().filter(|it| it.question.is_none() && !it.figure.is_empty()).collect();
        let picture = plain.get(plain.len() / 2).map(|it| it.figure.text()).unwrap_or_default();
        let link = Address { lesson: name.into(), ..Address::default() }.link();
        Some(Exhibit { topic: None, title, story: summary, link, picture })
    };
    let example = |it: examples::Example| {
        let link = it.scenario().ok()?.link();
        Some(Exhibit {
            topic: Some(it.topic),
            title: it.title.into(),
            story: it.story.into(),
            picture: link.clone(),
            link,
        })
    };
    let examples = examples::all().into_iter().filter(|it| it.name != examples::WELCOME).filter_map(example);
    SHIPPED.iter().filter_map(lesson).chain(examples).collect()
}

fn wordless(panel: &Panel) -> Panel {
    let mut panel = Panel { place: Place::Main(1.0), heading: String::new(), least_height: 0.0, ..panel.clone() };
    for axis in [&mut panel.x, &mut panel.y] {
        (axis.scale, axis.label, axis.callouts) = (Scale::Hidden, String::new(), Vec::new());
    }
    panel.marks.iter_mut().for_each(|mark| mark.label = None);
    panel
}

impl Lens {
    /// The figure's largest plot, with no words or axes.
    pub fn thumbnail(&self, surface: &Surface) -> Scene {
        let panels = &self.figure.panels;
        // Of tiles, the last has the conclusion. A stack of intervals only goes with the plot above it.
        let share = |panel: &&Panel| match panel.place {
            Place::Main(share) if panel.y.scale != Scale::Hidden => share,
            _ => 0.0,
        };
        let largest = panels
            .iter()
            .rfind(|it| it.place == Place::Tile)
            .or(panels.iter().rev().max_by(|a, b| share(a).total_cmp(&share(b))));
        let mut scene =
            Scene::new(&Figure::default().with_panels(largest.map(wordless).into_iter().collect()), surface);
        scene.strokes.retain(|it| !matches!(it, Stroke::Text(_)));
        scene
    }
}
