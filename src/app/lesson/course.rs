//! A lesson being taken: its page, the student's answers, and what the figure may show.

use super::collection::Collection;
use super::course_site::{self, Attempt};
use super::editor::can_be_offered;
use super::homework::Stance;
use crate::app::history::History;
use crate::app::store::{Shelf, Store};
use crate::app::{Lens, welcome};
use crate::controls::{Control, Group, PLAYER};
use crate::error::{Error, Result};
use crate::figure::{Axis, Figure, Role, Scale};
use crate::lesson::{self, Address, Answer, Edition, Kind, Lesson, Question, Record, Response, Solutions, belongs};
use crate::parts;
use crate::prior::Prior;
use crate::scenario::{Action, Mode, Scenario, keys};
use std::collections::BTreeMap;
use std::rc::Rc;

/// A clicker takes at most this many presses to play a page's figure to its end.
const MOST_PRESSES: f64 = 10.0;
/// Any page past the last one stands for the end.
const END: usize = usize::MAX;
const MOST_IN_ENTRY: usize = 5000;

pub struct Course {
    pub written: Rc<Lesson>,
    /// The same with this student's own numbers.
    pub lesson: Rc<Lesson>,
    /// While a homework waits for an ID, no page shows.
    pub is_asking_id: bool,
    /// `None` outside a course site.
    pub attempt: Option<Attempt>,
    pub address: Address,
    /// One past the last page is the end, which has the code, or the class.
    pub at: usize,
    /// The author's figure for this page.
    pub stated: std::result::Result<Option<Scenario>, String>,
    /// The answer whose feedback is on show. While there is none, the page's question is open.
    pub given: Option<Answer>,
    /// What has been chosen or typed on each page, and not yet given as its answer.
    pub entries: BTreeMap<usize, String>,
    /// Why this page's answer was refused.
    pub refusal: Option<String>,
    pub record: Record,
    /// As it is being typed.
    pub name: String,
    pub is_kept: bool,
    pub solutions: Solutions,
    pub collection: Collection,
    /// What the user had before the lesson.
    pub outside: History<Scenario>,
}

impl Course {
    pub fn page(&self) -> Option<&lesson::Page> {
        self.lesson.pages.get(self.at).filter(|_| !self.is_asking_id)
    }

    pub fn question(&self) -> Option<&Question> {
        self.page()?.question.as_ref()
    }

    pub fn entry(&self) -> &str {
        self.entries.get(&self.at).map_or("", String::as_str)
    }

    pub fn open_question(&self) -> Option<&Question> {
        if self.given.is_none() { self.question() } else { None }
    }

    /// The question whose answer the figure must not give away.
    fn guarded_question(&self) -> Option<&Question> {
        if self.stance() == Stance::Withholding { self.question() } else { self.open_question() }
    }

    /// To this page's question as it stands.
    pub fn response(&self) -> Option<&Response> {
        self.record.current(self.lesson.question_on(self.at)?)
    }

    /// Whether the figure is a scenario's.
    pub fn is_live(&self) -> bool {
        !self.address.is_collecting && matches!(self.stated, Ok(Some(_)))
    }

    /// The pages that can be turned to, the end included.
    pub fn stops(&self) -> Vec<usize> {
        let end = self.lesson.pages.len();
        if self.address.is_collecting {
            let questions = (0..end).filter(|&index| self.lesson.pages[index].question.is_some());
            std::iter::once(end).chain(questions).collect()
        } else {
            (0..=end).collect()
        }
    }

    pub fn neighbour(&self, forward: bool) -> Option<usize> {
        let stops = self.stops();
        let place = stops.iter().position(|&stop| stop == self.at && !self.is_asking_id)?;
        stops.get(if forward { place + 1 } else { place.checked_sub(1)? }).copied()
    }

    pub fn link(&self) -> String {
        Address { page: Some(self.at), ..self.address.clone() }.link()
    }

    /// While a question is open, the only controls are those that answer it: another could show the answer.
    pub fn offers(&self, control: &Control) -> bool {
        let Some(page) = self.page() else { return false };
        let id = &control.id;
        let is_chosen = page.offers(control) && can_be_offered(control);
        match self.guarded_question() {
            Some(question) if question.is_explored() => is_chosen,
            Some(_) if self.given.is_some() => false,
            Some(Question { kind: Kind::Guess, .. }) => id.starts_with("guess.") || id == "sketch",
            Some(Question { kind: Kind::Prior, .. }) => {
                control.group == Group::Prior && (is_chosen || id.starts_with("prior."))
            }
            None => is_chosen,
            Some(_) => false,
        }
    }

    fn shelf(&self) -> Shelf {
        if self.attempt.is_some() { Shelf::CourseSite } else { Shelf::Browser }
    }

    /// Where the answers are kept, and then where the first release kept them. Each ID's homework is kept apart.
    fn keys(&self) -> Vec<String> {
        let lesson = &self.written;
        if self.attempt.is_some() {
            return vec![course_site::ANSWERS.into()];
        } else if lesson.edition.is_homework() {
            let whose = if lesson.edition.is_original() { "tried" } else { "answers" };
            return vec![format!("{whose} {} {}", lesson.id, self.record.variant(lesson))];
        }
        let released = lesson.released.iter().map(|released| format!("answers {:08x}", released.fingerprint));
        [format!("answers {}", lesson.id)].into_iter().chain(released).collect()
    }

    /// Another tab may have answered meanwhile.
    pub(super) fn recall(&mut self, store: &dyn Store) {
        if !self.is_kept {
            return;
        }
        let read = |key: &String| Record::decode(&store.get(self.shelf(), key)?, &self.lesson).ok();
        if let Some(record) = self.keys().iter().find_map(read) {
            self.name = record.name.clone();
            self.record = record;
        }
    }

    pub(super) fn amend(&mut self, store: &dyn Store, change: impl FnOnce(&mut Record)) {
        self.recall(store);
        change(&mut self.record);
        self.is_kept = store.set(self.shelf(), &self.keys()[0], &self.record.code());
        match self.attempt.map(|_| self.stance()) {
            Some(Stance::Teaching) if parts::HAS_REST => {
                self.report_score(store, self.record.answered(&self.lesson) == self.lesson.questions().count());
            }
            // A score that moved with each answer would tell which were right.
            Some(_) => store.commit(),
            None => {}
        }
    }
}

impl Lens {
    pub fn is_in_lesson(&self) -> bool {
        self.course.is_some()
    }

    pub(in crate::app) fn enter_lesson(&mut self, text: &str) -> Result<()> {
        let address = Address::parse(text)?;
        if address.is_collecting || address.is_packaged {
            parts::need_rest()?;
        }
        if self.course.as_ref().is_none_or(|course| course.address.lesson != address.lesson) {
            let lesson = Rc::new(address.open()?);
            // A page that is turned to cannot be refused, so the first core takes a lesson whole or not at all.
            let is_lacking = |page: &lesson::Page| page.scenario().is_err();
            if !parts::HAS_REST && lesson.pages.iter().any(is_lacking) {
                return Err(parts::lack().into());
            }
            self.leave_lesson();
            self.course = Some(Course {
                record: Record::new(&lesson, (self.fresh_seed)()),
                written: lesson.clone(),
                lesson,
                is_asking_id: false,
                attempt: None,
                address: address.clone(),
                at: 0,
                stated: Ok(None),
                given: None,
                entries: BTreeMap::new(),
                refusal: None,
                name: String::new(),
                is_kept: true,
                solutions: Solutions::default(),
                collection: Collection::default(),
                outside: std::mem::replace(&mut self.history, History::new(Scenario::default())),
            });
            if let Some(course) = self.course.as_mut().filter(|_| parts::HAS_REST) {
                course.identify(&*self.store);
            }
        }
        let mut page = address.page;
        if let Some(course) = &mut self.course {
            if address.is_collecting && !course.written.edition.is_original() {
                return Err(Error::new("collect", "Only the instructor’s copy of a homework can mark it."));
            }
            page = page.or(if address.is_collecting { Some(END) } else { course.page_left(&*self.store) });
            if course.address.is_sample != address.is_sample {
                course.collection = Collection::default();
            }
            course.address = address;
        }
        if let Some(draft) = &mut self.draft {
            draft.is_open = false;
        }
        self.editor.is_open = false;
        self.go_to(page.unwrap_or(0));
        Ok(())
    }

    pub(in crate::app) fn leave_lesson(&mut self) {
        if let Some(course) = self.course.take() {
            self.history = course.outside;
            self.forget_figure();
        }
    }

    /// The last figure, or one on its way, may hold an answer that must now be hidden.
    fn forget_figure(&mut self) {
        self.interrupt();
        self.work.forget();
        self.figure = Figure::default();
        self.scene = Default::default();
    }

    /// A question that was answered opens on its feedback, except in front of a class.
    pub(in crate::app) fn go_to(&mut self, page: usize) {
        let Some(course) = &mut self.course else { return };
        course.recall(&*self.store);
        course.at = if course.stops().contains(&page) { page } else { course.lesson.pages.len() };
        if parts::HAS_REST {
            // In practice the numbers follow from the record, so that must outlast a reload from the start.
            if course.written.varies() && !course.written.edition.is_homework() {
                course.amend(&*self.store, |_| {});
            }
            course.vary();
            course.note_page(&*self.store);
        }
        course.stated = match course.page() {
            Some(page) if !course.address.is_collecting => page.scenario(),
            _ => Ok(None),
        };
        let latest = course.response().map(Response::latest);
        course.given = match (course.question(), latest) {
            _ if self.is_presenting && course.stance() != Stance::Reviewing => None,
            (Some(question), Some(answer)) if *answer != Answer::Shown && question.takes(answer) => {
                Some(answer.clone())
            }
            (Some(_), _) if course.stance() == Stance::Reviewing => Some(Answer::Shown),
            _ => None,
        };
        course.recall_unsent_words(&*self.store);
        course.refusal = None;
        course.collection.turn_page();
        self.reset_figure();
        if parts::HAS_REST {
            self.chart_class();
        }
    }

    /// Goes back to the author's figure, as far as the answer lets it show.
    fn reset_figure(&mut self) {
        self.forget_figure();
        let Some(course) = &self.course else { return };
        let Ok(Some(stated)) = &course.stated else { return };
        self.history = History::new(match (course.question(), &course.given) {
            (Some(question), Some(answer)) if course.stance() == Stance::Withholding => {
                question.with_curve(question.asking(stated), answer)
            }
            (Some(question), Some(answer)) => question.revealed(stated, answer),
            (Some(question), None) => question.asking(stated),
            (None, _) => stated.clone(),
        });
    }

    /// Closes the question with an answer, or opens it again.
    fn set_given(&mut self, given: Option<Answer>) {
        let Some(course) = self.course.as_mut().filter(|course| course.stance() != Stance::Reviewing) else { return };
        course.entries.remove(&course.at);
        // Words are mended, and not written again.
        if let (Some(Answer::Text(words)), None) = (&course.given, &given) {
            course.entries.insert(course.at, words.clone());
        }
        course.keep_unsent_words(&*self.store);
        course.refusal = None;
        course.given = given;
        let (Some(question), Ok(Some(stated))) = (course.question(), &course.stated) else { return };
        if !question.is_explored() {
            return self.reset_figure();
        } else if course.stance() == Stance::Withholding {
            return;
        }
        // The feedback speaks of what the student has made of the figure, so that stays.
        let stage = match course.given {
            None if stated.has(&keys::STAGE) => keys::STAGE.set(stated.option(&keys::STAGE)),
            _ => keys::STAGE.unset(),
        };
        if let Ok(staged) = self.history.present.edited(vec![stage]) {
            self.history.present = staged;
        }
    }

    pub fn present(&mut self, is_presenting: bool) {
        let is_change = std::mem::replace(&mut self.is_presenting, is_presenting) != is_presenting;
        if is_change
            && let Some(course) = &self.course
            && course.question().is_some()
        {
            self.go_to(course.at);
        }
    }

    /// Whether the student has chosen, typed or moved something that turning the page would drop.
    pub(in crate::app) fn has_answer_in_hand(&self) -> bool {
        let Some(course) = self.course.as_ref().filter(|course| !course.address.is_collecting) else { return false };
        let (Some(question), Ok(stated)) = (course.open_question(), &course.stated) else { return false };
        let figure = &self.history.present;
        match question.kind {
            Kind::Choice | Kind::Number | Kind::Text => !course.entry().trim().is_empty(),
            Kind::Prior => stated.as_ref().is_some_and(|stated| stated.priors != figure.priors),
            Kind::Guess => match figure.prior(&keys::GUESS) {
                Some(Prior::Drawn(points)) => {
                    let heights: Vec<f64> = points.iter().map(|&(_, height)| height).collect();
                    heights.iter().any(|&height| height != heights[0])
                }
                guess => guess.is_some() && guess != self.figure.guide.guess,
            },
        }
    }

    fn answer_in_hand(&self, question: &Question, entry: &str) -> std::result::Result<Answer, String> {
        let answer = question.answer(entry, &self.history.present)?;
        if self.refusals.iter().any(|refusal| refusal.is_typed()) {
            Err("Mend the number above first.".into())
        } else if question.kind == Kind::Guess && !self.has_answer_in_hand() {
            Err("Move the guess first.".into())
        } else {
            Ok(answer)
        }
    }

    fn commit_answer(&mut self) {
        let Some(course) = self.course.as_ref().filter(|course| course.stated.is_ok()) else { return };
        let Some(question) = course.open_question() else { return };
        match self.answer_in_hand(question, course.entry()) {
            Ok(answer) => self.record_answer(answer),
            Err(message) => {
                if let Some(course) = &mut self.course {
                    course.refusal = Some(message);
                }
            }
        }
    }

    fn record_answer(&mut self, answer: Answer) {
        let Some(course) = &mut self.course else { return };
        let lesson = course.lesson.clone();
        let Some(asked) = lesson.question_on(course.at) else { return };
        course.amend(&*self.store, |record| record.add(asked, answer.clone()));
        self.set_given(Some(answer));
    }

    /// The stage that Next or Back comes to, on a page that its author left before the posterior.
    pub(in crate::app) fn next_stage(&self, forward: bool) -> Option<&'static str> {
        let course = self.course.as_ref()?;
        let Ok(Some(stated)) = &course.stated else { return None };
        let figure = &self.history.present;
        if !course.is_live() || course.question().is_some() || !stated.is_unrevealed() || figure.mode() != Mode::Update
        {
            return None;
        }
        let stages = keys::STAGE.options();
        let place_of = |scenario: &Scenario| stages.iter().position(|&(stage, ..)| scenario.is(&keys::STAGE, stage));
        let now = place_of(figure)?;
        let next = if forward { now + 1 } else { now.checked_sub(1)? };
        // Back stops at the author's stage.
        if !forward && place_of(stated).is_some_and(|first| next < first) {
            return None;
        }
        stages.get(next).map(|&(stage, ..)| stage)
    }

    /// A clicker also reveals answers and steps the player, which a student does by their own buttons.
    pub(in crate::app) fn turn_lesson(&mut self, forward: bool, is_clicker: bool) {
        if forward && self.has_answer_in_hand() {
            return self.commit_answer();
        }
        self.interrupt();
        let Some(course) = &self.course else { return };
        let can_reveal = is_clicker && !course.address.is_collecting && course.stance() == Stance::Teaching;
        let is_asked = can_reveal && course.stated.is_ok() && course.question().is_some();
        if is_asked && forward && course.given.is_none() {
            self.record_answer(Answer::Shown);
        } else if is_asked && !forward && course.given.is_some() {
            self.set_given(None);
        } else if let Some(stage) = self.next_stage(forward) {
            self.apply(Action::Edit(vec![keys::STAGE.set(stage)])).ok();
        } else if is_clicker
            && forward
            && let Some(player) = self.player()
            && player.at < player.end
            && self.control(PLAYER).is_some()
        {
            let steps = if player.is_steady() { 1.0 } else { (player.end / player.stride / MOST_PRESSES).ceil() };
            self.apply(player.stepped(steps)).ok();
        } else if let Some(page) = course.neighbour(forward) {
            self.place += 1;
            self.go_to(page);
        }
    }

    pub(in crate::app) fn lesson_input(&mut self, id: &str, text: &str) {
        // An answer to homework can still be changed, so one that is left behind is better kept.
        let is_withholding = self.course.as_ref().is_some_and(|course| course.stance() == Stance::Withholding);
        if is_withholding && ["go", "back"].contains(&id) && self.has_answer_in_hand() {
            self.commit_answer();
        }
        let Some(course) = &mut self.course else { return };
        match id {
            "next" | "back" => self.turn_lesson(id == "next", false),
            "go" => {
                self.place += 1;
                self.go_to(text.parse().unwrap_or(0));
            }
            "collect" if course.written.edition.is_original() => {
                course.is_asking_id = false;
                course.address.is_collecting = text == "yes";
                if std::mem::take(&mut course.address.is_sample) {
                    course.collection = Collection::default();
                }
                self.place += 1;
                self.go_to(if text == "yes" { END } else { 0 });
            }
            "entry" => {
                course.entries.insert(course.at, text.chars().take(MOST_IN_ENTRY).collect());
                course.refusal = None;
                course.keep_unsent_words(&*self.store);
            }
            "commit" => self.commit_answer(),
            "again" => self.set_given(None),
            "name" if !course.written.edition.is_homework() => {
                course.amend(&*self.store, |record| record.set_name(text));
                course.name = text.chars().take(lesson::MOST_IN_NAME).collect();
            }
            "restart" if course.stance() == Stance::Teaching && course.attempt.is_none() => {
                for key in course.keys() {
                    self.store.set(Shelf::Browser, &key, "");
                }
                course.record = Record::new(&course.lesson, (self.fresh_seed)());
                course.name.clear();
                course.entries.clear();
                self.lesson_input("go", "0");
            }
            "exit" => {
                let is_untouched = !course.outside.can_undo() && course.outside.present == Scenario::default();
                self.place += 1;
                self.leave_lesson();
                if is_untouched {
                    self.open(&welcome());
                }
            }
            _ if parts::HAS_REST => self.homework_input(id, text),
            _ => {}
        }
    }

    fn is_guessing(&self) -> bool {
        self.course.as_ref().and_then(Course::open_question).is_some_and(|question| question.kind == Kind::Guess)
    }

    /// A guess starts from where the first figure suggests. Says whether that changed the scenario.
    pub(in crate::app) fn begin_guess(&mut self) -> bool {
        if !self.is_guessing() || self.history.present.has(&keys::GUESS) {
            return false;
        }
        let Some(guess) = &self.figure.guide.guess else { return false };
        let Ok(begun) = self.history.present.edited(vec![keys::GUESS.set(guess.clone())]) else { return false };
        self.history.present = begun;
        true
    }

    /// Takes out of a new figure what the page does not offer, and marks the student's number on it.
    pub(in crate::app) fn fit_to_lesson(&mut self) {
        let Some(course) = &self.course else { return };
        let ids: Vec<String> = self.controls().into_iter().map(|control| control.id).collect();
        // A sketch has no control but the plot.
        let is_guessing = self.is_guessing();
        let is_offered = |key: &str| (is_guessing && key == keys::GUESS.name) || ids.iter().any(|id| belongs(id, key));
        for panel in &mut self.figure.panels {
            panel.handles.retain(|handle| is_offered(&handle.key));
            panel.brush.take_if(|brush| !is_offered(&brush.key));
        }
        let (Some(question), Ok(Some(stated))) = (course.question(), &course.stated) else { return };
        let Some(answer) = course.given.as_ref().filter(|_| course.guarded_question().is_none()) else {
            return conceal(question, course.written.edition, &mut self.figure);
        };
        let now = &self.history.present;
        if question.target.is_place()
            && now.priors == stated.priors
            && now.model.data() == stated.model.data()
            && let Some(number) = answer.number()
        {
            mark_answer(&mut self.figure, now, number);
        }
    }
}

/// Draws the student's number on the first panel that has the quantity in question along its x axis.
fn mark_answer(figure: &mut Figure, scenario: &Scenario, number: f64) {
    let quantity = scenario.quantity();
    let label = quantity.label();
    let is_of_quantity = |axis: &Axis| axis.label == label || axis.symbol.as_ref() == Some(&quantity.symbol);
    let Some(panel) = figure.panels.iter_mut().find(|panel| is_of_quantity(&panel.x)) else { return };
    if panel.x.scale == Scale::Linear && panel.x.range.contains(number) {
        panel.add(panel.upright(Role::Second, number).bold().dashed_like(Role::Contrast).labelled("Your answer"));
    }
}

/// What a figure held at a stage still says, that the question may be about.
pub(in crate::app) fn conceal(question: &Question, edition: Edition, figure: &mut Figure) {
    if !question.is_explored() {
        figure.facts.prior_centre = None;
        // The figure would ask a question of its own beside the author's.
        if matches!(question.kind, Kind::Choice | Kind::Number | Kind::Text) && figure.failure.is_none() {
            let when = if edition.is_original() { "once you have answered" } else { "with your marks" };
            figure.sentence = format!("The rest of the figure shows {when}.");
        }
    }
}
