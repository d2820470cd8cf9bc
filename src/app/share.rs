//! What the Share dialog offers.

use super::Lens;
use crate::export::{self, Exports};
use crate::render::{self, Surface, Theme};
use crate::scenario::{Scenario, keys};
use crate::text::write;
use serde::Serialize;

/// From this many characters on, some mail programs break a link.
const LONG_LINK: usize = 2000;

/// Longer text makes a code too dense to scan from a seat.
const MOST_IN_QR: usize = 900;

#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify), tsify(missing_as_null))]
#[serde(rename_all = "camelCase")]
pub struct Share {
    pub link: String,
    /// Where the link is long enough for mail to break it.
    pub length_warning: Option<String>,
    /// What the link holds of the data, where they were given one by one.
    pub data_note: Option<&'static str>,
    /// The same where the data are columns, which have no summaries.
    pub columns_note: Option<&'static str>,
    /// The width in modules, and an SVG path of the dark ones.
    pub qr: Option<(i32, String)>,
    /// What the code lacks of the data.
    pub qr_note: Option<&'static str>,
    /// As (name, code). A script is `None` until its numbers have come.
    pub snippets: Vec<(&'static str, Option<String>)>,
    /// Whether the pictures and the CSV file are those of the scenario yet.
    pub is_ready: bool,
}

pub(super) fn length_warning(link: &str) -> Option<String> {
    let length = write::given(link.len() as f64);
    (link.len() >= LONG_LINK).then(|| {
        format!("This link has {length} characters, and mail or chat may cut it short. The HTML file is safer.")
    })
}

impl Lens {
    /// While the exports are on show, the scenario stands still and they are kept up with it.
    pub fn set_sharing(&mut self, is_sharing: bool) {
        self.is_sharing = is_sharing;
        self.motion.pause();
    }

    pub fn exports(&self) -> Option<&Exports> {
        self.work.shown.as_ref().filter(|_| !self.is_pending() && self.figure.failure.is_none())?.1.exports.as_ref()
    }

    /// `page` is the address of the full page, up to and including its `#`. It is empty where there is none.
    pub fn share(&self, page: &str, script: &str, summaries_only: bool, theme: Theme) -> Share {
        let scenario = &self.history.present;
        let written = if summaries_only { Scenario::summary_link } else { Scenario::link };
        let full = scenario.without(&[&keys::CONTROLS]);
        // An embed looks as its author saw it, whatever its reader's device prefers.
        let controls = (!scenario.has(&keys::CONTROLS)).then(|| keys::CONTROLS.set("some"));
        let theme = keys::THEME.set(if theme == Theme::Dark { "dark" } else { "light" });
        let compact = scenario.edited(controls.into_iter().chain([theme]).collect()).ok();
        let (link, embedded) = (format!("{page}{}", written(&full)), written(compact.as_ref().unwrap_or(scenario)));
        let title = Some(scenario.title()).filter(|it| !it.is_empty()).unwrap_or("Bayes Lens".into());
        let script = if script.is_empty() { "bayeslens.js" } else { script };
        let data_note = match (summaries_only, scenario.link_holds_values()) {
            (true, _) => "The link holds summaries, not your values.",

            (_, true) => "The link holds your values, one by one.",
            _ => "Your values are too many for a link, so it holds their summaries. The HTML file keeps them all.",
        };
        let columns_note = if scenario.link_holds_columns() {
            "The link holds the columns in use, value by value."
        } else {
            "Your data are too many for a link, so it opens without them. The HTML file keeps them all."
        };
        let summary_link = format!("{page}{}", full.summary_link());
        let scannable = [&link, &summary_link].into_iter().find(|link| link.len() <= MOST_IN_QR);
        let has_values_in_qr = scannable == Some(&link) && !summaries_only && scenario.link_holds_values();
        Share {
            data_note: scenario.values().map(|_| data_note),
            columns_note: scenario.columns().map(|_| columns_note),
            length_warning: length_warning(&link),
            qr: scannable.and_then(|link| export::qr_code(link)),
            qr_note: (scenario.values().is_some() && scannable.is_some() && !has_values_in_qr)
                .then_some("The code holds the summaries of your values, and not each one."),
            snippets: [
                ("iframe", Some(export::iframe(&format!("{page}{embedded}"), &title))),
                ("Element", Some(export::element(script, &embedded, page.trim_end_matches('#')))),
                ("Markdown", Some(export::markdown(&link, &title))),
                ("LaTeX", Some(export::latex(&link, &title))),
            ]
            .into_iter()
            .filter(|it| !page.is_empty() || it.0 == "Element")
            .chain(
                Exports::languages(scenario)
                    .iter()
                    .map(|&name| (name, self.exports().and_then(|it| Some(it.script(name)?.to_owned())))),
            )
            .collect(),
            is_ready: self.exports().is_some(),
            link,
        }
    }

    /// The figure for paper, once any work is finished.
    pub fn printed(&mut self) -> String {
        self.finish();
        render::svg(&self.figure, &Surface::still(840.0, 440.0, Theme::Light))
    }

    /// The figure on a 16:9 slide.
    pub fn svg(&self, theme: Theme) -> String {
        render::svg(&self.figure, &Surface::still(1280.0, 720.0, theme))
    }
}
