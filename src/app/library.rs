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
        let Lesson { title, summary, pages } = Lesson::parse(text).ok()?;
        // A question's figure would give its answer away.
        let picture = pages.iter().rfind(|it| it.question.is_none() && !it.figure.is_empty())?.figure.text();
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
    let mut panel = Panel { heading: String::new(), least_height: 0.0, ..panel.clone() };
    for axis in [&mut panel.x, &mut panel.y] {
        (axis.scale, axis.label, axis.callouts) = (Scale::Hidden, String::new(), Vec::new());
    }
    panel.marks.iter_mut().for_each(|mark| mark.label = None);
    panel
}

impl Lens {
    /// The figure's main plots, with no words or axes.
    pub fn thumbnail(&self, surface: &Surface) -> Scene {
        let main =
            self.figure.panels.iter().filter(|it| matches!(it.place, Place::Main(_) | Place::Tile)).map(wordless);
        let panels = main
            .enumerate()
            .take_while(|(index, it)| *index < if it.place == Place::Tile { 4 } else { 2 })
            .map(|it| it.1);
        let mut scene = Scene::new(&Figure::default().with_panels(panels.collect()), surface);
        scene.strokes.retain(|it| !matches!(it, Stroke::Text(_)));
        scene
    }
}
