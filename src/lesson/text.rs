//! A lesson as plain text: Markdown headings and prose, and lines that start with `@` for the rest.

use super::{Edition, Kind, Lesson, MOST_PAGES, Page, Question, Released, Setup, Target, Varying, identity};
use super::{one_line, one_paragraph, paragraphs, plain, released};
use crate::parts;
use crate::text::values::check_size;
use crate::text::{misspelt, write};
use std::collections::BTreeMap;
use std::rc::Rc;

pub(super) const OPENING: &str = "@lesson";
const VERSION: &str = "2";
/// A shorter value is easier to read where it is used.
const LEAST_SHARED: usize = 60;
const MOST_CONTROLS: usize = 200;
/// A line of prose that starts with one of these is written after a backslash.
const SPECIAL: [char; 3] = ['@', '#', '\\'];
const COMMANDS: [&str; 16] = [
    "id", "released", "learnt", "let", "figure", "controls", "choice", "number", "guess", "prior", "right", "wrong",
    "show", "answer", "within", "feedback",
];
/// The first core has none of these.
const OF_HOMEWORK: [&str; 11] =
    ["homework", "vary", "marked", "use", "part", "text", "open", "formula", "points", "mistake", "because"];

#[derive(Clone, Copy, PartialEq)]
enum Format {
    /// Nothing has an id, so each thing is known by its place.
    First,
    Second,
}

struct Reader {
    format: Format,
    lesson: Lesson,
    shared: BTreeMap<String, Rc<str>>,
    is_in_feedback: bool,
}

impl Reader {
    fn prose(&mut self) -> &mut String {
        let Some(page) = self.lesson.pages.last_mut() else { return &mut self.lesson.summary };
        match &mut page.question {
            Some(question) if self.is_in_feedback => &mut question.feedback,
            _ => &mut page.text,
        }
    }

    fn end_prose(&mut self) -> Result<(), String> {
        let prose = self.prose();
        *prose = paragraphs(prose).map_err(|message| format!("The text above is too long. {message}"))?;
        Ok(())
    }

    fn line(&mut self, line: &str) -> Result<(), String> {
        let (word, rest) = line.split_once(' ').map_or((line, ""), |(word, rest)| (word, rest.trim()));
        match (word, word.strip_prefix('@')) {
            ("#", _) if self.lesson.pages.is_empty() => self.lesson.title = one_line(rest)?,
            ("#", _) => return Err("A page starts with ##. One # is for the title, before the first page.".into()),
            ("##", _) if self.lesson.pages.len() == MOST_PAGES => {
                return Err(format!("A lesson has at most {MOST_PAGES} pages."));
            }
            ("##", _) => {
                self.end_prose()?;
                self.is_in_feedback = false;
                self.lesson.pages.push(Page { heading: one_line(rest)?, ..Page::default() });
            }
            (_, Some(command)) => self.command(command, rest)?,
            _ if !line.is_empty()
                && !self.is_in_feedback
                && self.lesson.pages.last().is_some_and(|page| page.is_part) =>
            {
                return Err(
                    "The parts of a question share one text. Put these words before the first, or in the question."
                        .into(),
                );
            }
            _ => {
                let line = line.strip_prefix('\\').filter(|rest| rest.starts_with(SPECIAL)).unwrap_or(line);
                self.prose().extend([line, "\n"]);
            }
        }
        Ok(())
    }

    fn share(&mut self, rest: &str) -> Result<(), String> {
        match rest.split_once(' ').map(|(name, value)| (name, value.trim())) {
            Some((name, value)) if !value.contains('&') && !value.starts_with('$') => {
                self.shared.insert(name.to_owned(), value.into());
                Ok(())
            }
            _ => Err("Write @let, a name and one value. In the value, write & as %26 and $ as %24.".into()),
        }
    }

    /// Parts "[id] words". `by_place` is the id in format 1.
    fn identified<'a>(&self, command: &str, rest: &'a str, by_place: String) -> Result<(String, &'a str), String> {
        if self.format == Format::First {
            return Ok((by_place, rest));
        }
        let parts = rest.strip_prefix('[').and_then(|inside| inside.split_once(']'));
        match parts.filter(|(id, _)| identity::is_id(id)) {
            Some((id, words)) => Ok((id.to_owned(), words)),
            None => Err(format!(
                "Start with an id of your choice in square brackets, such as @{command} [{by_place}]. \
                 It keeps students’ answers when you mend the lesson."
            )),
        }
    }

    fn page(&mut self, command: &str) -> Result<&mut Page, String> {
        self.lesson.pages.last_mut().ok_or_else(|| format!("@{command} must follow the ## heading of a page."))
    }

    fn question(&mut self, command: &str) -> Result<&mut Question, String> {
        let question = self.page(command)?.question.as_mut();
        question.ok_or_else(|| format!("@{command} must follow @choice, @number, @guess, @prior or @text."))
    }

    fn ask(&mut self, kind: Kind, rest: &str) -> Result<(), String> {
        if self.page(kind.name())?.question.is_some() {
            return Err("A page has one question. Put @part before each further one.".into());
        }
        let by_place = released::question_id(self.lesson.questions().count());
        let (id, words) = self.identified(kind.name(), rest, by_place)?;
        if self.lesson.has_question(&id) {
            return Err(format!("Another question has the id [{id}]. Give the newer one an id of its own."));
        }
        let question = Question { id, kind, prompt: one_paragraph(words)?, ..Question::default() };
        self.page(kind.name())?.question = Some(question);
        Ok(())
    }

    fn offer(&mut self, command: &str, rest: &str) -> Result<(), String> {
        let by_place = released::option_id(self.question(command)?.options.len());
        let (id, words) = self.identified(command, rest, by_place)?;
        self.question(command)?.add_option(id, words, command == "right")
    }

    fn of_homework(&mut self, command: &str, rest: &str) -> Result<(), String> {
        parts::need_rest().map_err(|_| parts::LACKING)?;
        match command {
            "homework" => {
                let named = Edition::OF_HOMEWORK.into_iter().find(|&(_, name)| name == rest);
                self.lesson.edition = named.ok_or("Write @homework on a line of its own.")?.0;
            }
            "vary" => Varying::add(&mut self.lesson.varying, rest)?,
            "marked" => self.lesson.marks.add(rest)?,
            "use" => {
                let (key, value) =
                    rest.split_once('=').ok_or("Write @use, and a key of the figure as in trials=[[n]].")?;
                self.page(command)?.set_use(&one_line(key)?, value)?;
            }
            "part" => {
                self.end_prose()?;
                self.is_in_feedback = false;
                self.lesson.add_part(self.lesson.pages.len().saturating_sub(1))?;
                self.lesson.check_size()?;
            }
            "text" => self.ask(Kind::Text, rest)?,
            "open" => self.question(command)?.has_calculator = true,
            "formula" => {
                self.question(command)?.target = Target::Formula;
                self.question(command)?.set_formula(rest)?;
            }
            "points" => self.question(command)?.set_points(rest)?,
            "mistake" => self.question(command)?.add_mistake(rest)?,
            _ => {
                let option =
                    self.question(command)?.options.last_mut().ok_or("@because must follow @right or @wrong.")?;
                option.feedback = one_paragraph(rest)?;
            }
        }
        Ok(())
    }

    fn command(&mut self, command: &str, rest: &str) -> Result<(), String> {
        if ["figure", "controls", "use"].contains(&command) && self.page(command)?.is_part {
            return Err(format!("The parts of a question share one figure. Put @{command} before the first."));
        }
        if OF_HOMEWORK.contains(&command) {
            return self.of_homework(command, rest);
        }
        if let Some(kind) = Kind::named(command) {
            return self.ask(kind, rest);
        }
        match command {
            "id" | "released" if self.format == Format::First => {
                return Err(format!("@{command} needs “{OPENING} {VERSION}” as the first line."));
            }
            "id" if !self.lesson.id.is_empty() => return Err("A lesson has one @id.".into()),
            "id" if !identity::is_id(rest) => return Err("An id is up to 40 letters, digits and hyphens.".into()),
            "id" => self.lesson.id = rest.to_owned(),
            "released" => self.lesson.released = Some(Released::parse(rest)?),
            "learnt" => self.lesson.learnt = paragraphs(&format!("{}\n{rest}", self.lesson.learnt))?,
            "let" => self.share(rest)?,
            "figure" if !self.page(command)?.figure.is_empty() => return Err("A page has one figure.".into()),
            "figure" => self.page(command)?.figure = Setup::parse(rest, &self.shared)?,
            "controls" => {
                let ids = rest.split([',', ' ']).filter(|id| !id.is_empty());
                self.page(command)?.controls = ids.take(MOST_CONTROLS).map(one_line).collect::<Result<_, _>>()?;
            }
            "right" | "wrong" => self.offer(command, rest)?,
            "show" => self.question(command)?.shows_figure = true,
            "answer" => self.question(command)?.target = Target::named(rest)?,
            "within" => self.question(command)?.set_tolerance(rest)?,
            "feedback" => {
                if !self.is_in_feedback {
                    self.end_prose()?;
                    self.is_in_feedback = true;
                }
                self.question(command)?.feedback.extend([rest, "\n"]);
            }
            _ => {
                let quoted = write::quoted(&format!("@{command}"));
                let all = [&COMMANDS[..], &OF_HOMEWORK].concat();
                return Err(match misspelt(command, &all) {
                    Some(meant) => format!("{quoted} is not a command. Did you mean @{meant}?"),
                    None => format!("{quoted} is not a command. The commands are @{}.", all.join(", @")),
                });
            }
        }
        Ok(())
    }

    fn finish(mut self) -> Result<Lesson, String> {
        self.end_prose()?;
        self.lesson.check_size()?;
        match self.format {
            Format::First => released::upgraded(self.lesson),
            Format::Second if self.lesson.id.is_empty() => {
                Err("Give the lesson an id of your choice, on a line such as “@id stats101-week3”. \
                 It keeps students’ answers when you mend the lesson."
                    .into())
            }
            Format::Second => Ok(self.lesson),
        }
    }
}

fn escaped(prose: &str) -> String {
    prose.lines().map(|line| format!("{}{line}\n", if line.starts_with(SPECIAL) { "\\" } else { "" })).collect()
}

fn command(name: &str, rest: &str) -> String {
    format!("{}\n", format!("{name} {rest}").trim_end())
}

fn question_text(question: &Question) -> String {
    let mut text = command(&format!("@{} [{}]", question.kind.name(), question.id), &question.prompt);
    for option in &question.options {
        let verdict = if option.is_right { "right" } else { "wrong" };
        text += &command(&format!("@{verdict} [{}]", option.id), &option.text);
        text.extend((!option.feedback.is_empty()).then(|| command("@because", &option.feedback)));
    }
    if question.shows_figure {
        text += "@show\n";
    }
    if question.has_calculator {
        text += "@open\n";
    }
    let has_formula = question.target == Target::Formula || !question.formula.is_empty();
    if has_formula {
        text += &command("@formula", &question.formula);
    }
    if question.target != Target::Formula
        && (question.kind == Kind::Number || question.target != Target::default() || has_formula)
    {
        text += &command("@answer", question.target.name());
    }
    text.extend(question.tolerance_text().map(|tolerance| command("@within", &tolerance)));
    text.extend(question.points.map(|points| command("@points", &write::exact(points))));
    text.extend(question.mistakes.iter().map(|mistake| command("@mistake", &mistake.text())));
    text.extend((!question.feedback.is_empty()).then(|| format!("@feedback\n{}", escaped(&question.feedback))));
    text
}

impl Lesson {
    /// Figures and questions are checked only as their pages are opened, so that unfinished work can be read back.
    pub fn parse(text: &str) -> Result<Self, String> {
        check_size(text.len())?;
        let mut lines = text
            .trim_start_matches('\u{feff}')
            .lines()
            .map(plain)
            .zip(1_usize..)
            .skip_while(|(line, _)| line.is_empty());
        let opening = lines.next().map(|(line, _)| line).unwrap_or_default();
        let format = match opening.strip_prefix(OPENING).map(str::trim) {
            Some("1") => Format::First,
            Some(VERSION) => Format::Second,
            Some(other) => {
                return Err(format!("This version reads lessons of format 1 or 2, not {}.", write::quoted(other)));
            }
            None => return Err(format!("A lesson starts with the line “{OPENING} {VERSION}”.")),
        };
        let mut reader = Reader { format, lesson: Self::default(), shared: BTreeMap::new(), is_in_feedback: false };
        for (line, number) in lines {
            reader.line(&line).map_err(|message| format!("Line {number}: {message}"))?;
        }
        reader.finish()
    }

    /// A long value that comes more than once is written once, whatever its key.
    pub fn text(&self) -> String {
        let mut text = format!("{OPENING} {VERSION}\n{}", command("@id", &self.id));
        if let Some(released) = &self.released {
            text += &command("@released", &released.text());
        }
        text += &command("#", &self.title);
        text += &escaped(&self.summary);
        text.extend(self.learnt.lines().map(|point| command("@learnt", point)));
        let edition = Edition::OF_HOMEWORK.into_iter().find(|&(edition, _)| edition == self.edition);
        text.extend(edition.map(|(_, name)| command("@homework", name)));
        text.extend(self.varying.iter().map(|varying| command("@vary", &varying.text)));
        text.extend(self.marks.lines().iter().map(|mark| command("@marked", mark)));

        let pairs = || self.pages.iter().filter(|page| !page.is_part).flat_map(|page| page.figure.pairs());
        let mut uses: BTreeMap<&str, usize> = BTreeMap::new();
        for (_, value) in pairs().filter(|(_, value)| value.len() >= LEAST_SHARED) {
            *uses.entry(value).or_default() += 1;
        }
        let mut names: BTreeMap<&str, String> = BTreeMap::new();
        for (key, value) in pairs() {
            if uses.remove(value).is_some_and(|count| count > 1) {
                let name = format!("{}-{}", key.replace(' ', "-"), names.len() + 1);
                text += &format!("@let {name} {value}\n");
                names.insert(value, format!("${name}"));
            }
        }
        for page in &self.pages {
            if page.is_part {
                text += "@part\n";
                text.extend(page.question.as_ref().map(question_text));
                continue;
            }
            text += &format!("\n{}{}", command("##", &page.heading), escaped(&page.text));
            let figure = page.figure.text_with(&names);
            text.extend((!figure.is_empty()).then(|| command("@figure", &figure)));
            text.extend(page.uses.iter().map(|(key, value)| command("@use", &format!("{key}={value}"))));
            text.extend((!page.controls.is_empty()).then(|| command("@controls", &page.controls.join(", "))));
            text.extend(page.question.as_ref().map(question_text));
        }
        text
    }
}
