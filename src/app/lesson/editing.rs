//! What each field and button of the editor makes of the lesson. Every id that the lesson had stays as it was.

use super::drafts::{self, LessonDraft};
use super::editor::{Editor, controls_of};
use crate::app::store::Store;
use crate::lesson::{self, Address, Edition, Id, Kind, Lesson, Page, Question, Setup, Target, Varying};
use crate::lesson::{belongs, fresh_id, one_line, one_paragraph, paragraphs};
use crate::scenario::Scenario;
use crate::{controls, export};

pub struct Input<'a> {
    /// Of the field or the button.
    pub id: &'a str,
    pub text: &'a str,
    /// The one on the full page.
    pub figure: Option<&'a Scenario>,
    pub store: &'a dyn Store,
    /// For new ids.
    pub seed: u32,
}

/// From a lesson's text, its link, or its HTML file.
fn imported(text: &str) -> Result<Lesson, String> {
    let is_page = text.trim_start_matches('\u{feff}').trim_start().starts_with('<');
    let in_page = is_page.then(|| export::scenario_in(text).filter(|scenario| lesson::is_lesson(scenario)));
    let in_page = in_page.map(|scenario| scenario.ok_or("That HTML file holds no lesson.")).transpose()?;
    let text = in_page.as_deref().unwrap_or(text);
    let text = match text.split_once('#') {
        Some((_, link)) if text.trim_start().starts_with(['h', 'f']) => link,
        _ => text,
    };
    if text.trim().contains('\n') || !lesson::is_lesson(text) {
        return Lesson::parse(text);
    }
    Address::parse(text).and_then(|address| address.open()).map_err(|error| error.message)
}

fn filled_lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter(|line| !line.trim().is_empty())
}

/// The fields of an option's row are `option.ID.text` and so on.
fn edit_option(question: &mut Question, input: &Input) -> Result<(), String> {
    let Some((id, part)) = input.id.strip_prefix("option.").and_then(|rest| rest.split_once('.')) else {
        return Ok(());
    };
    let place = question.place_of_option(id).ok_or("That option is gone.")?;
    let options = &mut question.options;
    match part {
        "text" => options[place].text = one_paragraph(input.text)?,
        "feedback" => options[place].feedback = one_paragraph(input.text)?,
        "right" => options[place].is_right = input.text == "yes",
        "up" => options.swap(place, place.saturating_sub(1)),
        "remove" => drop(options.remove(place)),
        _ => {}
    }
    Ok(())
}

impl Editor {
    /// Every question that undo, redo or switching it on again could bring back.
    fn known_questions(&self) -> impl Iterator<Item = &Question> {
        let pages = self.history.states().flat_map(|draft| &draft.lesson.pages);
        pages.flat_map(|page| page.question.iter().chain(&page.set_aside))
    }

    fn edit_question(&self, question: &mut Question, input: &Input) -> Result<(), String> {
        let text = input.text;
        match input.id {
            "prompt" => question.prompt = one_paragraph(text)?,
            "feedback" => question.feedback = paragraphs(text)?,
            "shows" => question.shows_figure = text == "yes",
            "calculator" => question.has_calculator = text == "yes",
            "formula" => question.set_formula(text)?,
            "points" => question.set_points(text)?,
            "mistakes" => {
                question.mistakes.clear();
                filled_lines(text).try_for_each(|line| question.add_mistake(line))?;
            }
            "target" => question.target = Target::named(text)?,
            "tolerance" => question.set_tolerance(text)?,
            "add-option" => {
                let is_taken = |id: &str| self.known_questions().any(|known| known.place_of_option(id).is_some());
                question.add_option(fresh_id(Id::Option, input.seed, is_taken), "", false)?;
            }
            _ => edit_option(question, input)?,
        }
        Ok(())
    }

    fn question_of_kind(&self, kind: Kind, old: Option<Question>, seed: u32) -> Question {
        let is_taken = |id: &str| self.known_questions().any(|known| known.id == id);
        let mut question =
            old.unwrap_or_else(|| Question { id: fresh_id(Id::Question, seed, is_taken), ..Question::default() });
        question.kind = kind;
        match self.scenario() {
            _ if question.target == Target::Formula => {}
            Some(scenario) if scenario.quantity().is_nominal => question.target = Target::Probability,
            None if kind == Kind::Number => question.target = Target::Formula,
            _ => {}
        }
        question
    }

    /// Switching off one part of a whole leaves its other parts on.
    fn withhold(&self, page: &mut Page, control: &str) {
        let removed = page.controls.extract_if(.., |offered| belongs(control, offered));
        let wholes: Vec<String> = removed.filter(|offered| offered != control).collect();
        for other in self.scenario().into_iter().flat_map(controls_of) {
            if !belongs(control, &other.id) && wholes.iter().any(|whole| belongs(&other.id, whole)) {
                page.controls.push(other.id);
            }
        }
    }

    fn edit_page(&self, page: &mut Page, input: &Input) -> Result<(), String> {
        let text = input.text;
        match (input.id, input.id.strip_prefix("offer.")) {
            ("heading", _) => page.heading = one_line(text)?,
            ("text", _) => page.text = paragraphs(text)?,
            ("unfigure", _) => {
                page.figure = Setup::default();
                page.controls.clear();
                page.uses.clear();
            }
            ("kind", _) => {
                let old = page.question.take().or(page.set_aside.take());
                match Kind::named(text) {
                    Some(kind) => page.question = Some(self.question_of_kind(kind, old, input.seed)),
                    None => page.set_aside = old,
                }
            }
            (id, _) if id.starts_with("use.") => page.set_use(&id["use.".len()..], text)?,
            (_, Some(control)) if text == "yes" => page.controls.push(control.into()),
            (_, Some(control)) => self.withhold(page, control),
            _ => {
                if let Some(question) = &mut page.question {
                    self.edit_question(question, input)?;
                }
            }
        }
        Ok(())
    }

    /// The draft that takes this one's place, where the input calls for another. This one stays in the browser.
    fn other_draft(&self, input: &Input) -> Result<Option<LessonDraft>, String> {
        Ok(Some(match input.id {
            "new" => self.empty_draft(input.store, input.seed),
            "apart" => {
                let mut lesson = self.lesson().clone();
                lesson.set_apart(input.seed);
                self.new_draft(lesson, input.store, input.seed)
            }
            "earlier" => {
                let chosen = input.text.parse().ok().and_then(|index: usize| self.earlier.get(index));
                chosen.ok_or("That lesson is gone.")?.clone()
            }
            "import" => {
                let lesson = imported(input.text)?.original()?;
                let same = drafts::all(input.store).into_iter().find(|draft| draft.lesson == lesson);
                same.unwrap_or_else(|| self.new_draft(lesson, input.store, input.seed))
            }
            _ => return Ok(None),
        }))
    }

    /// The draft after some input, and the page to select.
    pub(in crate::app) fn edited(&self, input: &Input) -> Result<(LessonDraft, usize), String> {
        if let Some(other) = self.other_draft(input)? {
            return Ok((other, 0));
        }
        let mut draft = self.history.present.clone();
        let pages = &mut draft.lesson.pages;
        let mut selected = self.selected;
        let figure = input.figure.ok_or("There is no figure on the page.");
        match input.id {
            "title" => draft.lesson.title = one_line(input.text)?,
            "learnt" => draft.lesson.learnt = paragraphs(&Vec::from_iter(filled_lines(input.text)).join("\n"))?,
            "homework" => {
                draft.lesson.edition = if input.text == "yes" { Edition::Instructor } else { Edition::Practice }
            }
            "varying" => {
                draft.lesson.varying.clear();
                for line in filled_lines(input.text) {
                    Varying::add(&mut draft.lesson.varying, line)
                        .map_err(|message| format!("In “{}”: {message}", line.trim()))?;
                }
            }
            "part" => {
                selected = draft.lesson.add_part(selected)?;
                draft.lesson.pages[selected].question = Some(self.question_of_kind(Kind::Number, None, input.seed));
            }
            "add" => {
                let scenario = figure?;
                let controls = controls::featured(&controls_of(scenario), scenario, false);
                selected = pages.len();
                pages.push(Page { figure: Setup::of(scenario)?, controls, ..Page::default() });
            }
            "blank" => {
                selected = pages.len();
                pages.push(Page::default());
            }
            "replace" => {
                selected = self.borrowed.filter(|&page| page < pages.len()).ok_or("That page is gone.")?;
                pages[selected].figure = pages[selected].figure.mended_to(figure?)?;
            }
            "remove" => draft.lesson.remove_page(selected),
            "up" | "down" => selected = draft.lesson.move_page(selected, input.id == "up"),
            _ => {
                if let Some(page) = pages.get_mut(selected) {
                    self.edit_page(page, input)?;
                }
            }
        }
        draft.lesson.share_among_parts(selected);
        draft.lesson.check_size()?;
        Ok((draft, selected))
    }
}
