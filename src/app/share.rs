//! What the Share dialog offers.

use super::{Json, Lens, object};
use crate::export::{self, Language};
use crate::render::{self, Scene, Surface, Theme};
use crate::scenario::{Scenario, keys};

/// Longer text makes a code too dense to scan from a seat.
const MOST_IN_QR: usize = 900;

impl Lens {
    /// `page` is the address of the full page, up to and including its `#`.
    pub fn share(&mut self, page: &str, script: &str, summaries_only: bool) -> Json {
        self.finish();
        let Ok((scenario, inference)) = &self.state else { return Json::Null };
        let write = |controls: Option<&str>, summaries_only: bool| {
            let edit = controls.map_or(keys::CONTROLS.unset(), |controls| keys::CONTROLS.set(controls));
            let edited = scenario.edited(vec![edit]).unwrap_or_else(|_| scenario.clone());
            (if summaries_only { Scenario::summary_link } else { Scenario::link })(&edited)
        };
        let chosen = Some(scenario.text_of(&keys::CONTROLS)).filter(|it| !it.is_empty()).unwrap_or("some".into());
        let (link, embedded) = (format!("{page}{}", write(None, summaries_only)), write(Some(&chosen), summaries_only));
        let title = Some(scenario.text_of(&keys::TITLE)).filter(|it| !it.is_empty()).unwrap_or("Bayes Lens".into());
        let snippets = [
            ("iframe", export::iframe(&format!("{page}{embedded}"), &title)),
            ("Element", export::element(if script.is_empty() { "bayeslens.js" } else { script }, &embedded)),
            ("Markdown", export::markdown(&link, &title)),
            ("LaTeX", export::latex(&link, &title)),
            ("R", export::script(scenario, inference, Language::R)),
            ("Python", export::script(scenario, inference, Language::Python)),
        ];
        let data = if summaries_only {
            "summaries"
        } else if scenario.link_holds_values() {
            "values"
        } else {
            "too many"
        };
        let qr = export::qr_code(&if link.len() <= MOST_IN_QR {
            link.clone()
        } else {
            format!("{page}{}", write(None, true))
        });
        object! {
            "link": link,
            "data": scenario.values().map(|_| data),
            "qr": qr.map(|(size, path)| object! { "size": f64::from(size), "path": path }),
            "snippets": Json::list(snippets.map(|(name, text)| Json::list([name.to_owned(), text]))),
        }
    }

    /// The whole figure on a 16:9 slide.
    pub fn slide_scene(&mut self, surface: &Surface) -> Scene {
        self.finish();
        Scene::new(self.figure(), surface)
    }

    pub fn svg(&mut self, theme: Theme) -> String {
        self.finish();
        render::svg(self.figure(), &Surface::still(1280.0, 720.0, theme))
    }

    pub fn csv(&mut self) -> String {
        self.finish();
        self.state
            .as_ref()
            .map_or(String::new(), |(scenario, inference)| export::csv(scenario, inference, self.figure()))
    }
}
