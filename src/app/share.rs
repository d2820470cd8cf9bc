//! What the Share dialog offers.

use super::Lens;
use crate::export::{self, Exports, StandIn};
use crate::key::Column;
use crate::render::{Surface, Theme};
use crate::scenario::{Action, Scenario, keys, reduce};
use crate::text::write;
use serde::Serialize;

/// From this many characters on, some mail programs break a link.
const LONG_LINK: usize = 2000;

/// Longer text makes a code too dense to scan from a seat.
const MOST_IN_QR: usize = 900;

/// The width and height of the plot in an element of 960 by 540 pixels.
const PLOT_IN_ELEMENT: [f64; 2] = [960.0, 400.0];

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
    /// Those of a loaded file that the model does not use.
    pub further_columns: Vec<FurtherColumn>,
    /// The width in modules, and an SVG path of the dark ones.
    pub qr: Option<(i32, String)>,
    /// What the code lacks of the data.
    pub qr_note: Option<&'static str>,
    /// As (name, code). A script is `None` until its numbers have come.
    pub snippets: Vec<(&'static str, Option<String>)>,
    /// Whether the pictures and the CSV file are those of the scenario yet.
    pub is_ready: bool,
    pub has_draws: bool,
    /// Whether the figure plays, and so can be saved as a film.
    pub has_film: bool,
}

#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct FurtherColumn {
    pub name: String,
    /// Whether it travels in the link.
    pub is_ticked: bool,
}

/// An embed looks as its author saw it, whatever its reader's device prefers.
fn for_embedding(scenario: &Scenario, theme: Theme) -> Scenario {
    let mut edits = vec![keys::THEME.set(if theme == Theme::Dark { "dark" } else { "light" })];
    if !scenario.has(&keys::CONTROLS) {
        edits.push(keys::CONTROLS.set("some"));
    }
    scenario.edited(edits).unwrap_or_else(|_| scenario.clone())
}

pub(super) fn length_warning(link: &str) -> Option<String> {
    let length = write::given(link.len() as f64);
    (link.len() >= LONG_LINK).then(|| {
        format!("This link has {length} characters, and mail or chat may cut it short. The HTML file is safer.")
    })
}

fn data_note(scenario: &Scenario, summaries_only: bool) -> &'static str {
    if summaries_only {
        "The link holds summaries, not your values."
    } else if scenario.link_holds_values() {
        "The link holds your values, one by one."
    } else {
        "Your values are too many for a link, so it holds their summaries. The HTML file keeps them all."
    }
}

fn columns_note(scenario: &Scenario, further_columns: &[FurtherColumn]) -> &'static str {
    if !scenario.link_holds_columns() {
        "Your data are too many for a link, so it opens without them. The HTML file keeps them all."
    } else if further_columns.iter().any(|column| column.is_ticked) {
        "The link holds the columns in use and those ticked, value by value."
    } else {
        "The link holds the columns in use, value by value."
    }
}

impl Lens {
    /// While the exports are on show, the scenario stands still and they are kept up with it.
    pub fn set_sharing(&mut self, is_sharing: bool) {
        self.is_sharing = is_sharing;
        self.motion.pause();
    }

    pub fn exports(&self) -> Option<&Exports> {
        if self.is_pending() || self.figure.failure.is_some() {
            return None;
        }
        let (_, reply) = self.work.shown.as_ref()?;
        reply.exports.as_ref()
    }

    /// Lets a further column of the file travel in the link, or keeps it back again.
    pub fn tick_column(&mut self, name: &str, is_ticked: bool) {
        let scenario = &self.history.present;
        let Some(column) = scenario.further_columns().into_iter().find(|column| column.name == name) else { return };
        let edit = scenario.ticking(&column, is_ticked);
        self.end_gesture();
        if let Ok(next) = reduce(&self.history.present, Action::Edit(vec![edit]), self.fresh_seed) {
            self.commit(next);
        }
    }

    /// It is empty until the figure has come, and where that would show values that the link leaves out.
    fn element_stand_in(&self, summaries_only: bool, theme: Theme) -> StandIn {
        let scenario = &self.history.present;
        let has_same_data = match scenario.values() {
            Some(_) => !summaries_only && scenario.link_holds_values(),
            None => scenario.columns().is_none() || scenario.link_holds_columns(),
        };
        if self.exports().is_none() || !has_same_data {
            return StandIn::default();
        }
        let [width, height] = PLOT_IN_ELEMENT;
        let surface = Surface::still(width, height, theme);
        let svg = if self.figure.panels.is_empty() { String::new() } else { self.stand_in(surface, false) };
        StandIn { svg, sentence: self.figure.sentence.clone() }
    }

    /// `page` is the address of the full page, up to and including its `#`. It is empty where there is none.
    pub fn share(&self, page: &str, script: &str, summaries_only: bool, theme: Theme) -> Share {
        let scenario = &self.history.present.to_send();
        let written = if summaries_only { Scenario::summary_link } else { Scenario::link };
        let full = scenario.without(&[&keys::CONTROLS]);
        let link = format!("{page}{}", written(&full));
        let embedded = written(&for_embedding(scenario, theme));
        let title = if scenario.title().is_empty() { "Bayes Lens".into() } else { scenario.title() };
        let script = if script.is_empty() { "bayeslens.js" } else { script };
        let stand_in = self.element_stand_in(summaries_only, theme);

        let mut snippets = vec![
            ("iframe", Some(export::iframe(&format!("{page}{embedded}"), &title))),
            ("Element", Some(export::element(script, &embedded, page.trim_end_matches('#'), &stand_in))),
            ("Markdown", Some(export::markdown(&link, &title))),
            ("LaTeX", Some(export::latex(&link, &title))),
        ];
        if page.is_empty() {
            snippets.retain(|&(name, _)| name == "Element");
        }
        for language in Exports::LANGUAGES {
            snippets.push((language, self.exports().and_then(|exports| exports.script(language)).map(str::to_owned)));
        }

        let further =
            |column: &Column| FurtherColumn { name: column.name.clone(), is_ticked: scenario.is_ticked(column) };
        let further_columns: Vec<FurtherColumn> = scenario.further_columns().iter().map(further).collect();
        let summary_link = format!("{page}{}", full.summary_link());
        let scannable = [&link, &summary_link].into_iter().find(|link| link.len() <= MOST_IN_QR);
        let has_values_in_qr = scannable == Some(&link) && !summaries_only && scenario.link_holds_values();
        Share {
            data_note: scenario.values().is_some().then(|| data_note(scenario, summaries_only)),
            columns_note: scenario.columns().is_some().then(|| columns_note(scenario, &further_columns)),
            further_columns,
            length_warning: length_warning(&link),
            qr: scannable.and_then(|link| export::qr_code(link)),
            qr_note: (scenario.values().is_some() && scannable.is_some() && !has_values_in_qr)
                .then_some("The code holds the summaries of your values, and not each one."),
            snippets,
            is_ready: self.exports().is_some(),
            has_draws: self.exports().is_some_and(|exports| !exports.draws.is_empty()),
            has_film: !self.film_stops().is_empty(),
            link,
        }
    }
}
