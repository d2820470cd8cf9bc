//! Everything around the canvas, as plain values for the shell. Their TypeScript declarations are generated.

use super::Lens;
use super::lesson::course_page::CoursePage;
use super::lesson::editor_page::EditorPage;
use super::sheet::page::SheetPage;
use crate::controls::{self, Control, Group, OnBoard, Widget};
use crate::figure::mathml::{self, MathNode};
use crate::figure::{Role, Table};
use crate::parts;
use crate::render::{Theme, hex};
use crate::scenario::examples::Example;
use crate::scenario::{Scenario, keys};
use crate::view::speech;
use serde::Serialize;

#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify), tsify(missing_as_null))]
#[serde(rename_all = "camelCase")]
pub struct Page {
    /// The key at fault in a scenario that cannot be read, and what is wrong with it.
    pub broken: Option<(String, String)>,
    /// Changes when the user has gone somewhere that Back should return from.
    pub place: u32,
    /// The author's or the example's, where there is one.
    pub title: String,
    /// What the figure answers, or what the example asks of it.
    pub question: String,
    pub note: String,
    /// Whether the example is the bare page's, whose story explains the curves.
    pub is_welcome: bool,
    pub is_drawn: bool,
    pub sentence: String,
    /// Whether the sentence says why there is no posterior.
    pub is_failure: bool,
    pub tables: Vec<Table>,
    /// Empty unless asked for, and `None` where the view has none.
    pub working: Option<Vec<WorkingStep>>,
    /// An example's, while it is true.
    pub story: &'static str,
    /// Whether the figure is not yet that of the scenario.
    pub is_pending: bool,
    /// From 0 to 1, once that has lasted long enough to notice.
    pub progress: Option<f64>,
    pub is_stopped: bool,
    pub can_undo: bool,
    pub can_redo: bool,
    /// `None` to follow the device.
    pub is_dark: Option<bool>,
    /// The `controls` key, which asks for the compact layout.
    pub embedded: String,
    pub controls: Vec<Field>,
    /// While it is open, the figure is not shown.
    pub sheet: Option<SheetPage>,
    /// The lesson that is being taken.
    pub course: Option<CoursePage>,
    /// The lesson that is being written.
    pub editor: Option<EditorPage>,
}

/// A control as it stands, with what has been typed into it.
#[derive(Clone, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify), tsify(missing_as_null))]
#[serde(rename_all = "camelCase")]
pub struct Field {
    pub id: String,
    pub label: String,
    pub group: Group,
    pub role: Role,
    /// One of the few that a compact layout shows.
    pub is_featured: bool,
    /// Whether it waits behind "All controls".
    pub is_folded: bool,
    pub on_board: Option<OnBoard>,
    pub columns: usize,
    pub error: Option<String>,
    pub report: Option<String>,
    pub widget: Widget,
}

#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify), tsify(missing_as_null))]
pub struct WorkingStep {
    pub heading: String,
    pub lines: Vec<Vec<MathNode>>,
}

/// The figure for those who cannot see it.
#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify), tsify(missing_as_null))]
#[serde(rename_all = "camelCase")]
pub struct Words {
    pub description: String,
    pub tables: Vec<Table>,
    pub glossary: Vec<super::Tip>,
    /// The scenario without the key that makes it compact.
    pub full_link: String,
}

/// The theme's colours by name, so that controls and formulas match the figure.
pub fn palette(theme: Theme) -> Vec<(String, String)> {
    let colours = Role::ALL.into_iter().map(|role| (format!("{role:?}").to_ascii_lowercase(), theme.colour(role)));
    let all = colours.chain([("paper".into(), theme.paper()), ("rule".into(), theme.rule())]);
    all.map(|(name, colour)| (name, hex(colour))).collect()
}

impl Field {
    /// One that belongs to no scenario.
    pub(super) fn plain(id: &str, label: &str, widget: Widget) -> Self {
        Self {
            id: id.into(),
            label: label.into(),
            group: Group::View,
            role: Role::Ink,
            is_featured: false,
            is_folded: false,
            on_board: None,
            columns: 0,
            error: None,
            report: None,
            widget,
        }
    }
}

/// It is empty in other views, once it is no longer true, and where it would give the answer away.
fn story(scenario: &Scenario) -> &'static str {
    let is_told = |example: &Example| {
        example.is_on_show(scenario)
            && !scenario.is_unrevealed()
            && (scenario.is_welcoming() || example.describes(scenario))
    };
    scenario.example().filter(is_told).map_or("", |example| example.story)
}

fn question(scenario: &Scenario) -> String {
    let of_example = scenario.example().and_then(|example| example.question_for(scenario));
    of_example.map_or_else(|| speech::question(scenario), str::to_owned)
}

impl Lens {
    fn working_steps(&self) -> Vec<WorkingStep> {
        let stock_symbol = &self.figure.stock_symbol;
        let symbol = &self.history.present.quantity().symbol;
        let mut steps = Vec::new();
        for step in &self.figure.working {
            let lines = step.lines.iter().map(|line| mathml::line(line, [stock_symbol, symbol])).collect();
            steps.push(WorkingStep { heading: step.heading.clone(), lines });
        }
        steps
    }

    /// The figure's sentence, or else what it waits for.
    fn sentence_or_status(&self, sheet: Option<&SheetPage>) -> &str {
        if sheet.is_some() {
            "The figure waits for the data sheet."
        } else if self.reading_progress().is_some() {
            "Reading the table…"
        } else if self.work.is_stopped() {
            "Stopped before there was an answer."
        } else if self.work.progress().is_some() {
            "Working it out…"
        } else {
            &self.figure.sentence
        }
    }

    /// The formulas are left out unless `with_working`, since they are folded away at first.
    pub fn page(&self, with_working: bool) -> Page {
        let scenario = &self.history.present;
        let figure = &self.figure;
        let controls = self.controls();
        let featured = controls::featured(&controls, scenario, self.is_presenting && self.course.is_none());
        let is_folded = controls::folding(scenario);
        let field = |control: Control| self.field(is_folded(&control), control, &featured);
        let working = if figure.working.is_empty() {
            None
        } else if with_working {
            Some(self.working_steps())
        } else {
            Some(Vec::new())
        };
        let sheet = if parts::HAS_REST { self.sheet_page() } else { None };
        let mut page = Page {
            course: self.course_page(),
            editor: if parts::HAS_REST { self.editor.page() } else { None },
            broken: self.broken.as_ref().map(|(_, error)| (error.key.clone(), error.message.clone())),
            place: self.place,
            title: scenario.title(),
            note: scenario.text_of(&keys::NOTE),
            is_welcome: scenario.is_welcoming(),
            is_drawn: !figure.panels.is_empty(),
            sentence: self.sentence_or_status(sheet.as_ref()).to_owned(),
            is_failure: figure.failure.is_some() && self.work.progress().is_none(),
            tables: figure.tables.clone(),
            working,
            story: story(scenario),
            question: question(scenario),
            is_pending: self.is_pending() || self.job.is_some(),
            progress: self.reading_progress().or(self.work.progress()),
            is_stopped: self.work.is_stopped(),
            can_undo: self.history.can_undo() || self.refusals.iter().any(|refusal| refusal.is_typed()),
            can_redo: self.history.can_redo(),
            is_dark: (!scenario.is(&keys::THEME, "auto")).then(|| scenario.is(&keys::THEME, "dark")),
            embedded: scenario.text_of(&keys::CONTROLS),
            controls: controls.into_iter().map(field).collect(),
            sheet,
        };
        if let Some(course) = &self.course {
            page.title = course.lesson.name().into();
            page.is_dark = course.address.is_dark;
            page.note = figure.note.clone();
        }
        if self.editor.is_open {
            page.can_undo = self.editor.history.can_undo();
            page.can_redo = self.editor.history.can_redo();
        }
        page
    }

    pub fn words(&self) -> Words {
        let is_answer = self.figure.failure.is_none();
        Words {
            description: if is_answer { self.figure.description() } else { String::new() },
            tables: if is_answer { self.figure.data_tables() } else { Vec::new() },
            glossary: self.glossary(),
            full_link: match &self.course {
                Some(course) => course.link(),
                None => self.history.present.without(&[&keys::CONTROLS]).link(),
            },
        }
    }

    fn field(&self, is_folded: bool, control: Control, featured: &[String]) -> Field {
        let Control { id, label, group, role, mut widget, report, columns, on_board, .. } = control;
        let refusal = self.refusals.iter().find(|refusal| refusal.id == id);
        let gesture =
            self.gesture.as_ref().filter(|gesture| gesture.control.as_ref().is_some_and(|held| held.id == id));
        let refused_text = refusal.and_then(|refusal| refusal.typed.as_ref());
        let typed = refused_text.or(gesture.and_then(|gesture| gesture.typed.as_ref()));
        if let (Widget::Number { text, .. } | Widget::Text { text, .. }, Some(typed)) = (&mut widget, typed) {
            text.clone_from(typed);
        }
        // A slider's ends refit to its value, but not under the pointer.
        if self.motion.is_held()
            && let Widget::Number { slider, .. } = &mut widget
            && let Some(at_start) = gesture.and_then(|gesture| gesture.control.as_ref())
            && let Widget::Number { slider: held, .. } = &at_start.widget
        {
            slider.positions = held.positions;
            slider.step = held.step;
        }

        Field {
            is_featured: featured.contains(&id),
            is_folded: is_folded && refusal.is_none(),
            on_board,
            columns,
            error: refusal.filter(|refusal| refusal.is_shown()).map(|refusal| refusal.message.clone()),
            report: if report.is_empty() || refusal.is_some() { None } else { Some(report) },
            id,
            label,
            group,
            role,
            widget,
        }
    }
}
