//! A lesson's page as plain values for the shell, and the whole lesson for sending and for paper.

use super::collection::ClassPage;
use super::course::{Course, conceal};
use crate::analysis::Pace;
use crate::app::Lens;
use crate::app::page::Field;
use crate::app::share::length_warning;
use crate::app::store::Risk;
use crate::controls::Widget;
use crate::engine::{Engine, Request};
use crate::export;
use crate::figure::mathml::MathNode;
use crate::figure::{Axes, Figure, Table};
use crate::lesson::{self, Address, Answer, Asked, Choice, Kind, Question, Response, prose};
use crate::parts;
use crate::prior::Prior;
use crate::render::{self, Surface, Theme};
use crate::scenario::{Scenario, keys};
use serde::Serialize;

/// Longer text makes a code too dense to scan from a seat.
const MOST_IN_QR: usize = 1500;

#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify), tsify(missing_as_null))]
#[serde(rename_all = "camelCase")]
pub struct CoursePage {
    pub title: String,
    pub heading: String,
    pub prose: Vec<MathNode>,
    pub at: usize,
    /// The pages that can be turned to, by index and name.
    pub stops: Vec<(usize, String)>,
    pub can_go_back: bool,
    /// The label of the button that goes on.
    pub next: Option<&'static str>,
    /// Whether that button would pass over an open question.
    pub would_skip: bool,
    pub has_figure: bool,
    /// Why the page cannot be shown.
    pub fault: Option<String>,
    pub question: Option<QuestionPage>,
    pub ending: Option<Ending>,
    pub class: Option<ClassPage>,
    /// Why the student should save their code.
    pub risk: Option<&'static str>,
    /// Whether it is the one in the editor.
    pub is_preview: bool,
}

#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify), tsify(missing_as_null))]
#[serde(rename_all = "camelCase")]
pub struct QuestionPage {
    pub prompt: Vec<MathNode>,
    /// Each with whether it is chosen and, once that may be known, right.
    pub options: Vec<(Vec<MathNode>, bool, bool)>,
    /// What is in the field for a number, and the hint that it shows while empty.
    pub entry: Option<(String, &'static str)>,
    pub hint: Option<&'static str>,
    pub error: Option<String>,
    /// `None` while the question is open.
    pub outcome: Option<Outcome>,
}

#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify), tsify(missing_as_null))]
#[serde(rename_all = "camelCase")]
pub struct Outcome {
    pub is_right: Option<bool>,
    pub verdict: &'static str,
    pub details: String,
    pub feedback: Vec<MathNode>,
}

#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify), tsify(missing_as_null))]
#[serde(rename_all = "camelCase")]
pub struct Ending {
    pub learnt: Vec<Vec<MathNode>>,
    /// The title and the link of the lesson that follows.
    pub next: Option<(String, String)>,
    pub sentence: String,
    pub answers: Option<Table>,
    pub name: Field,
    /// `None` in Present, where a class could copy it.
    pub code: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify), tsify(missing_as_null))]
#[serde(rename_all = "camelCase")]
pub struct LessonShare {
    /// The element's `scenario`, which opens on the first page.
    pub scenario: String,
    pub link: String,
    pub length_warning: Option<String>,
    pub qr: Option<(i32, String)>,
    /// As (name, code).
    pub snippets: Vec<(&'static str, String)>,
    /// Its text holds the answers, so a student may take it only when no question is left.
    pub can_copy: bool,
}

/// One page of a handout.
#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify), tsify(missing_as_null))]
pub struct Handout {
    pub heading: String,
    pub prose: Vec<MathNode>,
    pub svg: Option<String>,
    pub caption: String,
    pub question: Option<QuestionPage>,
}

fn outcome(course: &Course, question: &Question, answer: &Answer) -> Outcome {
    let solution = course.solutions.of(&course.lesson, course.at);
    let is_right = solution.is_right(question, answer);
    let mut details = Vec::new();
    if answer.number().is_some() {
        details.push(format!("You said {}.", question.in_words(answer)));
    }
    if question.kind == Kind::Guess
        && let Some(overlap) = solution.score(question, answer)
    {
        details.push(format!("It shares {:.0}% of the posterior’s area.", 100.0 * overlap));
    }
    let right_answer = solution.in_words(question);
    if !right_answer.is_empty() {
        details.push(right_answer);
    }
    if let Some(Response { first, .. }) = course.response()
        && first != answer
        && *first != Answer::Shown
    {
        let figure = course.stated.as_ref().ok().and_then(Option::as_ref);
        details.push(format!("Your first answer is kept: {}.", question.sketched(first, figure).trim_end_matches('.')));
    }
    Outcome {
        is_right,
        verdict: match (is_right, answer) {
            (_, Answer::Shown) => "",
            (Some(true), _) => "Right.",
            (Some(false), _) => "Not quite.",
            (None, _) => "Your answer is in.",
        },
        details: details.join(" "),
        feedback: prose::blocks(&question.feedback),
    }
}

fn unanswered(question: &Question, entry: &str) -> QuestionPage {
    let option = |(index, option): (usize, &Choice)| (prose::line(&option.text), entry == index.to_string(), false);
    let hint = if question.target.is_probability() { "0 to 1, or with %" } else { "A number" };
    QuestionPage {
        prompt: prose::line(&question.prompt),
        options: question.choices().iter().enumerate().map(option).collect(),
        entry: (question.kind == Kind::Number).then(|| (entry.to_owned(), hint)),
        hint: None,
        error: None,
        outcome: None,
    }
}

fn has_outdated_answer(course: &Course, asked: Asked) -> bool {
    let response = course.record.response(asked);
    response.is_some_and(|response| response.is_answered() && !asked.can_mark(response, response.latest()))
}

fn question_page(course: &Course, question: &Question, figure: &Scenario) -> QuestionPage {
    let mut page = QuestionPage { error: course.refusal.clone(), ..unanswered(question, course.entry()) };
    if course.address.is_collecting {
        page.options.clear();
        page.entry = None;
    } else if let Some(answer) = &course.given {
        for ((_, is_chosen, is_right), option) in page.options.iter_mut().zip(&question.options) {
            *is_chosen = answer.chooses(option);
            *is_right = option.is_right;
        }
        page.entry = None;
        page.outcome = Some(outcome(course, question, answer));
    } else if question.kind == Kind::Guess && matches!(figure.prior(&keys::GUESS), Some(Prior::Drawn(_))) {
        page.hint = Some("Drag across the plot to draw it. Undo brings the sliders back.");
    } else if course.lesson.question_on(course.at).is_some_and(|asked| has_outdated_answer(course, asked)) {
        page.hint = Some("This question has changed since you answered it. Your code keeps that answer too.");
    }
    page
}

impl Lens {
    fn ending(&self, course: &Course) -> Ending {
        let mut table = Table::plain("Your answers", &["Page", "First", "Latest"]);
        let mut has_retried = false;
        for asked in course.lesson.questions() {
            let response = course.record.response(asked);
            let figure = course.lesson.pages[asked.page].scenario().ok().flatten();
            let cells = match response {
                Some(response) => {
                    [&response.first, response.latest()].map(|answer| asked.question.sketched(answer, figure.as_ref()))
                }
                None => ["–".into(), "–".into()],
            };
            table.row(&course.lesson.numbered_heading(asked.page), &cells);
            has_retried |= response.is_some_and(|response| response.later.is_some());
        }
        if !has_retried {
            table.columns.truncate(2);
            table.columns[1].0 = "Answer".into();
            for row in &mut table.rows {
                row.truncate(2);
            }
        }
        let all = table.rows.len();
        let is_private = !self.is_presenting;
        let shows_answers = all > 0 && is_private;
        let next = course.address.next().and_then(|next| Some((next.open().ok()?.title, next.link())));
        Ending {
            learnt: course.lesson.learnt.lines().map(prose::line).collect(),
            next,
            sentence: if shows_answers {
                format!("You have answered {} of {all}.", course.record.answered(&course.lesson))
            } else {
                "That is the whole lesson.".into()
            },
            answers: shows_answers.then_some(table),
            name: Field::plain(
                "lesson.name",
                "Your name, if you wish",
                Widget::Text { text: course.name.clone(), multiline: false },
            ),
            code: is_private.then(|| course.record.code()),
        }
    }

    /// It is told with the first answer, in case the student leaves early, and again beside the code.
    fn risk_to_answers(&self, course: &Course) -> Option<Risk> {
        let mut answered = course.record.responses.iter().filter(|response| response.is_answered());
        let first: &Response = answered.next()?;
        let is_due = course.page().is_none() || (course.given.is_some() && course.response() == Some(first));
        if !is_due || self.is_presenting || course.address.is_collecting {
            return None;
        }
        if course.is_kept { self.store.risk() } else { Some(Risk::NotKept) }
    }

    fn next_label(&self, course: &Course) -> Option<&'static str> {
        if self.has_answer_in_hand() {
            return Some("Submit");
        }
        match self.next_stage(true) {
            Some("data") => Some("Show the data"),
            Some(_) => Some("Show the posterior"),
            None if course.neighbour(true).is_none() => None,
            None if self.would_skip(course) => Some("Skip"),
            None => Some("Next"),
        }
    }

    fn would_skip(&self, course: &Course) -> bool {
        course.open_question().is_some() && !course.address.is_collecting && !self.has_answer_in_hand()
    }

    pub(in crate::app) fn course_page(&self) -> Option<CoursePage> {
        let course = self.course.as_ref()?;
        let lesson = &course.lesson;
        let is_collecting = course.address.is_collecting;
        let end = if is_collecting { "The class" } else { "The end" };
        let stop = |index: usize| {
            let name = if index < lesson.pages.len() { lesson.numbered_heading(index) } else { end.to_owned() };
            (index, name)
        };
        Some(CoursePage {
            title: lesson.name().into(),
            heading: if course.page().is_some() { lesson.heading(course.at) } else { end.into() },
            prose: match course.page() {
                Some(page) if !is_collecting => prose::blocks(&page.text),
                _ => Vec::new(),
            },
            at: course.at,
            stops: course.stops().into_iter().map(stop).collect(),
            can_go_back: course.neighbour(false).is_some() || self.next_stage(false).is_some(),
            next: self.next_label(course),
            would_skip: self.would_skip(course),
            has_figure: course.is_live() || (is_collecting && course.page().is_some()),
            fault: course.stated.clone().err(),
            question: match course.question() {
                Some(question) if course.stated.is_ok() => Some(question_page(course, question, &self.history.present)),
                _ => None,
            },
            ending: (course.page().is_none() && !is_collecting).then(|| self.ending(course)),
            class: if parts::HAS_REST { self.class_page(course) } else { None },
            risk: self.risk_to_answers(course).map(Risk::to_student),
            is_preview: self.editor.is_active && lesson.as_ref() == self.editor.lesson(),
        })
    }

    /// `page` is the address of the full page, up to and including its `#`. It is empty where there is none.
    pub fn share_lesson(&self, page: &str, script: &str) -> Option<LessonShare> {
        let course = self.course.as_ref()?;
        let scenario = Address { page: None, is_collecting: false, is_sample: false, ..course.address.clone() }.link();
        let link = format!("{page}{scenario}");
        let title = course.lesson.name();
        let script = if script.is_empty() { "bayeslens.js" } else { script };
        let stand_in = export::StandIn { svg: String::new(), sentence: title.into() };
        let mut snippets = vec![("Element", export::element(script, &scenario, page.trim_end_matches('#'), &stand_in))];
        if !page.is_empty() {
            snippets.push(("iframe", export::iframe(&link, title)));
            snippets.push(("Markdown", export::markdown(&link, title)));
        }
        Some(LessonShare {
            length_warning: length_warning(&link),
            qr: if link.len() <= MOST_IN_QR { export::qr_code(&link) } else { None },
            snippets,
            can_copy: course.lesson.questions().all(|asked| course.record.response(asked).is_some()),
            scenario,
            link,
        })
    }

    /// Every page, with each question open and its answer withheld. `None` outside a lesson.
    pub fn handout(&self) -> Option<Vec<Handout>> {
        let course = self.course.as_ref().filter(|course| !course.address.is_collecting)?;
        let engine = Engine::default();
        let pages = course.lesson.pages.iter().enumerate();
        Some(pages.map(|(index, page)| handout_page(&engine, course.lesson.numbered_heading(index), page)).collect())
    }
}

fn handout_page(engine: &Engine, heading: String, page: &lesson::Page) -> Handout {
    let question = page.question.as_ref();
    let mut svg = None;
    let mut caption = String::new();
    match page.scenario() {
        Ok(Some(stated)) => {
            let figure = handout_figure(engine, &stated, question);
            if !figure.panels.is_empty() {
                svg = Some(handout_svg(&figure));
            }
            if question.is_none() {
                caption = figure.sentence;
            }
        }
        Ok(None) => {}
        Err(why) => caption = why,
    }
    Handout { heading, prose: prose::blocks(&page.text), svg, caption, question: question.map(handout_question) }
}

fn handout_figure(engine: &Engine, stated: &Scenario, question: Option<&Question>) -> Figure {
    let scenario = match question {
        Some(question) => question.asking(stated),
        None => stated.without(&[&keys::STAGE, &keys::PHASE]),
    };
    let request = Request { scenario, pace: Pace::AtRest, with_exports: false, axes: Axes::default() };
    let mut figure = engine.answer(request).figure;
    if let Some(question) = question {
        conceal(question, &mut figure);
    }
    figure
}

fn handout_svg(figure: &Figure) -> String {
    const WIDTH: f64 = 760.0;
    const LEAST_HEIGHT: f64 = 300.0;
    let surface = Surface::still(WIDTH, LEAST_HEIGHT, Theme::Light);
    let height = (1.15 * render::least_height(figure, &surface)).max(LEAST_HEIGHT);
    render::svg(figure, &Surface { height, ..surface })
}

fn handout_question(question: &Question) -> QuestionPage {
    let mut page = unanswered(question, "");
    if matches!(question.kind, Kind::Guess | Kind::Prior) {
        page.hint = Some("Sketch your curve on the plot.");
    }
    page
}
