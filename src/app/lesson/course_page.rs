//! A lesson's page as plain values for the shell, and the whole lesson for paper.

use super::collection::ClassPage;
use super::course::{Course, conceal};
use super::ending::Ending;
use super::homework::{HomeworkPage, Stance};
use crate::analysis::Pace;
use crate::app::Lens;
use crate::app::store::Risk;
use crate::engine::{Engine, Request};
use crate::figure::mathml::MathNode;
use crate::figure::{Axes, Figure};
use crate::lesson::{self, Answer, Asked, Choice, Edition, Grades, Kind, Question, Response, prose};
use crate::parts;
use crate::prior::Prior;
use crate::render::{self, Surface, Theme};
use crate::scenario::{Scenario, keys};
use crate::text::write;
use serde::Serialize;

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
    pub homework: Option<HomeworkPage>,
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
    /// "2 points".
    pub worth: Option<String>,
    /// Each with whether it is chosen and, once that may be known, right.
    pub options: Vec<(Vec<MathNode>, bool, bool)>,
    /// What is in the field for a number, and the hint that it shows while empty.
    pub entry: Option<(String, &'static str)>,
    /// Whether that field is for words instead.
    pub takes_words: bool,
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
    /// The label of the button that opens the question again.
    pub again: Option<&'static str>,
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

fn what_was_said(question: &Question, answer: &Answer) -> Option<String> {
    match answer {
        Answer::Number(_) => Some(format!("You said {}.", question.in_words(answer))),
        Answer::Text(_) => Some(format!("You wrote: “{}”", question.in_words(answer))),
        _ => None,
    }
}

/// "You get 1 of 2 points."
fn points_in_words(course: &Course) -> Option<String> {
    let asked = course.written.question_on(course.at)?;
    let grades = Grades::of(&course.record, &course.written, &course.solutions);
    let worth = write::count_of(asked.question.worth(), "point", "points");
    Some(match grades.points(&course.written, asked, &course.written.marks) {
        Some(points) => format!("You get {} of {worth}.", write::given(points)),
        None => "This is for your teacher to mark.".into(),
    })
}

fn outcome(course: &Course, question: &Question, answer: &Answer) -> Outcome {
    let mut details = Vec::from_iter(what_was_said(question, answer));
    let stance = course.stance();
    if stance == Stance::Withholding {
        let (details, again) = (details.concat(), Some("Change my answer"));
        return Outcome { is_right: None, verdict: "Saved.", details, feedback: Vec::new(), again };
    }
    let solution = course.solutions.of(&course.lesson, course.at);
    let is_right = solution.is_right(question, answer);
    let mistake = if parts::HAS_REST { solution.mistake(question, answer) } else { None };
    let own_feedback = mistake.map(|it| it.feedback).or(question.chosen(answer).map(|it| it.feedback.clone()));
    if question.kind == Kind::Guess
        && let Some(overlap) = solution.score(question, answer)
    {
        details.push(format!("It shares {:.0}% of the posterior’s area.", 100.0 * overlap));
    }
    let right_answer = solution.in_words(question);
    if !right_answer.is_empty() {
        details.push(right_answer);
    }
    if stance == Stance::Reviewing {
        details.extend(points_in_words(course));
    }
    if let Some(Response { first, .. }) = course.response()
        && !course.lesson.question_on(course.at).is_some_and(|asked| course.lesson.counts_latest(asked))
        && first != answer
        && *first != Answer::Shown
    {
        let figure = course.stated.as_ref().ok().and_then(Option::as_ref);
        details.push(format!("Your first answer is kept: {}.", question.sketched(first, figure).trim_end_matches('.')));
    }
    Outcome {
        is_right,
        verdict: match (is_right, answer) {
            (_, Answer::Shown) if stance == Stance::Reviewing => "No answer.",
            (None, _) if stance == Stance::Reviewing => "",
            (_, Answer::Shown) => "",
            (Some(true), _) => "Right.",
            (Some(false), _) => "Not quite.",
            (None, _) => "Your answer is in.",
        },
        details: details.join(" "),
        feedback: [own_feedback.unwrap_or_default(), question.feedback.clone()]
            .iter()
            .flat_map(|text| prose::blocks(text))
            .collect(),
        again: (stance == Stance::Teaching).then_some("Answer again"),
    }
}

fn unanswered(question: &Question, edition: Edition, entry: &str) -> QuestionPage {
    let option = |(index, option): (usize, &Choice)| (prose::line(&option.text), entry == index.to_string(), false);
    let hint = match question.kind {
        Kind::Text => "A sentence or two",
        _ if question.target.is_probability() => "0 to 1, or with %",
        _ => "A number",
    };
    let has_points = edition.is_homework() || question.points.is_some();
    QuestionPage {
        prompt: prose::line(&question.prompt),
        options: question.choices().iter().enumerate().map(option).collect(),
        worth: has_points.then(|| write::count_of(question.worth(), "point", "points")),
        entry: matches!(question.kind, Kind::Number | Kind::Text).then(|| (entry.to_owned(), hint)),
        takes_words: question.kind == Kind::Text,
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
    let mut page =
        QuestionPage { error: course.refusal.clone(), ..unanswered(question, course.written.edition, course.entry()) };
    if course.address.is_collecting {
        page.options.clear();
        page.entry = None;
    } else if let Some(answer) = &course.given {
        for ((_, is_chosen, is_right), option) in page.options.iter_mut().zip(&question.options) {
            *is_chosen = answer.chooses(option);
            *is_right = option.is_right && course.stance() != Stance::Withholding;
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
    /// It is told with the first answer, in case the student leaves early, and again beside the code.
    fn risk_to_answers(&self, course: &Course) -> Option<Risk> {
        let mut answered = course.record.responses.iter().filter(|response| response.is_answered());
        let first: &Response = answered.next()?;
        let is_due = course.page().is_none() || (course.given.is_some() && course.response() == Some(first));
        if !is_due || self.is_presenting || course.address.is_collecting || course.stance() == Stance::Reviewing {
            return None;
        }
        if course.is_kept { self.store.risk().filter(|_| course.attempt.is_none()) } else { Some(Risk::NotKept) }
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
            heading: match course.page() {
                _ if course.is_asking_id => "Who is answering?".into(),
                Some(_) if lesson.parts_around(course.at).len() > 1 => lesson.numbered_heading(course.at),
                Some(_) => lesson.heading(course.at),
                None => end.into(),
            },
            prose: match course.page() {
                Some(page) if !is_collecting => prose::blocks(&page.text),
                _ => Vec::new(),
            },
            at: course.at,
            stops: course.stops().into_iter().map(stop).collect(),
            can_go_back: course.neighbour(false).is_some() || self.next_stage(false).is_some(),
            next: self.next_label(course),
            would_skip: self.would_skip(course),
            has_figure: course.is_live() || (is_collecting && course.page().is_some() && !course.is_of_free_text()),
            fault: course.stated.clone().err(),
            question: match course.question() {
                Some(question) if course.stated.is_ok() => Some(question_page(course, question, &self.history.present)),
                _ => None,
            },
            ending: (course.page().is_none() && !is_collecting && !course.is_asking_id).then(|| self.ending(course)),
            homework: course.homework_page(self.is_presenting),
            class: if parts::HAS_REST { self.class_page(course) } else { None },
            risk: self.risk_to_answers(course).map(Risk::to_student),
            is_preview: self.editor.is_active && course.written.as_ref() == self.editor.lesson(),
        })
    }

    /// Every page, with each question open and its answer withheld. `None` outside a lesson.
    pub fn handout(&self) -> Option<Vec<Handout>> {
        let course = self.course.as_ref().filter(|course| !course.address.is_collecting)?;
        let engine = Engine::default();
        let pages = (0..course.lesson.pages.len()).filter(|_| !course.is_asking_id);
        Some(pages.map(|index| handout_page(&engine, &course.lesson, index)).collect())
    }
}

fn handout_page(engine: &Engine, lesson: &lesson::Lesson, index: usize) -> Handout {
    let (page, heading) = (&lesson.pages[index], lesson.numbered_heading(index));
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
    Handout {
        heading,
        prose: prose::blocks(&page.text),
        svg,
        caption,
        question: question.map(|it| handout_question(it, lesson.edition)),
    }
}

fn handout_figure(engine: &Engine, stated: &Scenario, question: Option<&Question>) -> Figure {
    let scenario = match question {
        Some(question) => question.asking(stated),
        None => stated.without(&[&keys::STAGE, &keys::PHASE]),
    };
    let request = Request { scenario, pace: Pace::AtRest, with_exports: false, axes: Axes::default() };
    let mut figure = engine.answer(request).figure;
    if let Some(question) = question {
        conceal(question, Edition::Practice, &mut figure);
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

fn handout_question(question: &Question, edition: Edition) -> QuestionPage {
    let mut page = unanswered(question, edition, "");
    if matches!(question.kind, Kind::Guess | Kind::Prior) {
        page.hint = Some("Sketch your curve on the plot.");
    }
    page
}
