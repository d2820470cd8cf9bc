//! Everything around the canvas, as plain values for the shell. Their TypeScript declarations are generated.

use super::Lens;
use super::lesson::course_page::CoursePage;
use super::lesson::editor_page::EditorPage;
use super::sheet::page::SheetPage;
use crate::controls::{self, Control, Group, Widget};
use crate::figure::mathml::{self, MathNode};
use crate::figure::{Role, Table};
use crate::render::{Theme, hex};
use crate::scenario::{examples, keys};
use serde::Serialize;

#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify), tsify(missing_as_null))]
#[serde(rename_all = "camelCase")]
pub struct Page {
    /// The key at fault in a scenario that cannot be read, and what is wrong with it.
    pub broken: Option<(String, String)>,
    /// Changes when the user has gone somewhere that Back should return from.
    pub place: u32,
    pub title: String,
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
    /// An example's story, while that is true, and its question.
    pub lesson: Option<(&'static str, &'static str)>,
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
    pub has_one_prior: bool,
    pub controls: Vec<Field>,
    /// While it is open, the figure is not shown.
    pub sheet: Option<SheetPage>,
    /// The lesson that is being taken.
    pub course: Option<CoursePage>,
    /// The lesson that is being written.
    pub editor: Option<EditorPage>,
}

/// A control as it stands, with what has been typed into it.
#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify), tsify(missing_as_null))]
#[serde(rename_all = "camelCase")]
pub struct Field {
    pub id: String,
    pub label: String,
    pub group: Group,
    pub role: Role,
    /// One of the few that a compact layout shows.
    pub is_featured: bool,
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
        let (id, label) = (id.into(), label.into());
        Self {
            id,
            label,
            group: Group::View,
            role: Role::Ink,
            is_featured: false,
            columns: 0,
            error: None,
            report: None,
            widget,
        }
    }
}

impl Lens {
    /// The formulas are left out unless `with_working`, since they are folded away at first.
    pub fn page(&self, with_working: bool) -> Page {
        let (scenario, figure, controls) = (&self.history.present, &self.figure, self.controls());
        let featured = controls::featured(&controls, scenario, self.is_presenting && self.course.is_none());
        let steps = figure.working.iter().filter(|_| with_working).map(|step| WorkingStep {
            heading: step.heading.clone(),
            lines: step
                .lines
                .iter()
                .map(|line| mathml::line(line, [&figure.stock_symbol, &scenario.quantity().symbol]))
                .collect(),
        });
        let (sheet, reading) = (self.sheet_page(), self.reading_progress());
        let mut page = Page {
            course: self.course_page(),
            editor: self.editor.page(),
            broken: self.broken.as_ref().map(|(_, error)| (error.key.clone(), error.message.clone())),
            place: self.place,
            title: scenario.title(),
            note: scenario.text_of(&keys::NOTE),
            is_welcome: scenario.is_welcoming(),
            is_drawn: !figure.panels.is_empty(),
            sentence: match (self.work.is_stopped(), self.work.progress()) {
                _ if sheet.is_some() => "The figure waits for the data sheet.".into(),
                _ if reading.is_some() => "Reading the table…".into(),
                (true, _) => "Stopped before there was an answer.".into(),
                (_, Some(_)) => "Working it out…".into(),
                _ => figure.sentence.clone(),
            },
            is_failure: figure.failure.is_some() && self.work.progress().is_none(),
            tables: figure.tables.clone(),
            working: (!figure.working.is_empty()).then(|| steps.collect()),
            lesson: scenario.example().filter(|it| it.name != examples::WELCOME || scenario.is_welcoming()).map(|it| {
                let is_true = scenario.is_welcoming() || (it.describes(scenario) && !scenario.is_unrevealed());
                (if is_true { it.story } else { "" }, it.question)
            }),
            is_pending: self.is_pending() || self.job.is_some(),
            progress: reading.or(self.work.progress()),
            is_stopped: self.work.is_stopped(),
            can_undo: self.history.can_undo() || self.refusals.iter().any(|refusal| refusal.is_typed()),
            can_redo: self.history.can_redo(),
            is_dark: (!scenario.is(&keys::THEME, "auto")).then(|| scenario.is(&keys::THEME, "dark")),
            embedded: scenario.text_of(&keys::CONTROLS),
            has_one_prior: scenario.priors.len() == 1,
            controls: controls.into_iter().map(|control| self.field(control, &featured)).collect(),
            sheet,
        };
        if let Some(course) = &self.course {
            (page.title, page.is_dark) = (course.lesson.name().into(), course.address.is_dark);
            page.note = figure.note.clone();
        }
        if self.editor.is_open {
            (page.can_undo, page.can_redo) = (self.editor.history.can_undo(), self.editor.history.can_redo());
        }
        page
    }

    pub fn words(&self) -> Words {
        let is_answer = self.figure.failure.is_none();
        Words {
            description: if is_answer { self.figure.description() } else { String::new() },
            tables: if is_answer { self.figure.data_tables() } else { Vec::new() },
            glossary: self.glossary(),
            full_link: self
                .course
                .as_ref()
                .map_or_else(|| self.history.present.without(&[&keys::CONTROLS]).link(), |it| it.link()),
        }
    }

    fn field(&self, control: Control, featured: &[String]) -> Field {
        let Control { id, label, group, role, mut widget, report, columns, .. } = control;
        let refusal = self.refusals.iter().find(|refusal| refusal.id == id);
        let gesture = self.gesture.as_ref().and_then(|it| Some((it.control.as_ref().filter(|it| it.id == id)?, it)));
        let typed = refusal.and_then(|it| it.typed.as_ref()).or(gesture.and_then(|it| it.1.typed.as_ref()));
        if let (Widget::Number { text, .. } | Widget::Text { text, .. }, Some(typed)) = (&mut widget, typed) {
            text.clone_from(typed);
        }
        // A slider's ends refit to its value, but not under the pointer.
        if let (Widget::Number { slider, .. }, Some(Widget::Number { slider: held, .. })) =
            (&mut widget, gesture.filter(|_| self.motion.is_held()).map(|it| &it.0.widget))
        {
            (slider.positions, slider.step) = (held.positions, held.step);
        }

        Field {
            is_featured: featured.contains(&id),
            columns,
            error: refusal.filter(|it| it.is_settled).map(|it| it.message.clone()),
            report: Some(report).filter(|report| !report.is_empty() && refusal.is_none()),
            id,
            label,
            group,
            role,
            widget,
        }
    }
}
