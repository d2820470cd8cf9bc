//! A lesson as plain text: Markdown headings and prose, and lines that start with `@` for the rest.

use super::{Kind, Lesson, MOST_PAGES, Page, Question, Setup, Target, one_line, paragraphs, plain};
use crate::text::values::check_size;
use crate::text::{nearest, write};
use std::collections::BTreeMap;
use std::rc::Rc;

pub(super) const OPENING: &str = "@lesson";
const VERSION: &str = "1";
/// A shorter value is easier to read where it is used.
const LEAST_SHARED: usize = 60;
const MOST_CONTROLS: usize = 200;
/// A line of prose that starts with one of these is written after a backslash.
const SPECIAL: [char; 3] = ['@', '#', '\\'];
const COMMANDS: [&str; 13] = [
    "let", "figure", "controls", "choice", "number", "guess", "prior", "right", "wrong", "show", "answer", "within",
    "feedback",
];

#[derive(Default)]
struct Reader {
    lesson: Lesson,
    shared: BTreeMap<String, Rc<str>>,
    is_in_feedback: bool,
}

impl Reader {
    fn prose(&mut self) -> &mut String {
        let Some(page) = self.lesson.pages.last_mut() else { return &mut self.lesson.summary };
        page.question.as_mut().filter(|_| self.is_in_feedback).map_or(&mut page.text, |it| &mut it.feedback)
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

    fn command(&mut self, command: &str, rest: &str) -> Result<(), String> {
        if !COMMANDS.contains(&command) {
            let quoted = write::quoted(&format!("@{command}"));
            return Err(format!("{quoted} is not a command. Did you mean @{}?", nearest(command, &COMMANDS)));
        } else if command == "let" {
            return self.share(rest);
        } else if command == "feedback" && !self.is_in_feedback {
            self.end_prose()?;
            self.is_in_feedback = true;
        }
        let page = self.lesson.pages.last_mut().ok_or(format!("@{command} must follow the ## heading of a page."))?;
        match (command, Kind::named(command), &mut page.question) {
            ("figure", ..) if !page.figure.is_empty() => return Err("A page has one figure.".into()),
            ("figure", ..) => page.figure = Setup::parse(rest, &self.shared)?,
            ("controls", ..) => {
                let ids = rest.split([',', ' ']).filter(|id| !id.is_empty());
                page.controls = ids.take(MOST_CONTROLS).map(one_line).collect::<Result<_, _>>()?;
            }
            (_, Some(_), Some(_)) => return Err("A page has one question.".into()),
            (_, Some(kind), question) => {
                *question = Some(Question { kind, prompt: one_line(rest)?, ..Question::default() })
            }
            (_, _, None) => return Err(format!("@{command} must follow @choice, @number, @guess or @prior.")),
            ("right" | "wrong", _, Some(question)) => question.add_option(rest, command == "right")?,
            ("show", _, Some(question)) => question.shows_figure = true,
            ("answer", _, Some(question)) => question.target = Target::named(rest)?,
            ("within", _, Some(question)) => question.set_tolerance(rest)?,
            (_, _, Some(question)) => question.feedback.extend([rest, "\n"]),
        }
        Ok(())
    }
}

fn escaped(prose: &str) -> String {
    prose.lines().map(|line| format!("{}{line}\n", if line.starts_with(SPECIAL) { "\\" } else { "" })).collect()
}

fn command(name: &str, rest: &str) -> String {
    format!("{}\n", format!("{name} {rest}").trim_end())
}

fn question_text(question: &Question) -> String {
    let mut text = command(&format!("@{}", question.kind.name()), &question.prompt);
    text.extend(
        question.options.iter().map(|(option, is_right)| command(if *is_right { "@right" } else { "@wrong" }, option)),
    );
    text.extend(question.shows_figure.then_some("@show\n"));
    if question.kind == Kind::Number || question.target != Target::default() {
        text += &command("@answer", question.target.name());
    }
    text.extend(question.tolerance.map(|it| command("@within", &write::exact(it))));
    text.extend((!question.feedback.is_empty()).then(|| format!("@feedback\n{}", escaped(&question.feedback))));
    text
}

impl Lesson {
    /// Figures and questions are checked only as their pages are opened, so that unfinished work can be read back.
    pub fn parse(text: &str) -> Result<Self, String> {
        check_size(text.len())?;
        let mut lines =
            text.trim_start_matches('\u{feff}').lines().map(plain).zip(1..).skip_while(|it| it.0.is_empty());
        match lines.next().as_ref().and_then(|line| line.0.strip_prefix(OPENING)).map(str::trim) {
            Some(VERSION) => {}
            Some(other) => {
                return Err(format!("This version reads lessons of format {VERSION}, not {}.", write::quoted(other)));
            }
            None => return Err(format!("A lesson starts with the line “{OPENING} {VERSION}”.")),
        }
        let mut reader = Reader::default();
        lines.try_for_each(|(line, number): (_, usize)| {
            reader.line(&line).map_err(|message| format!("Line {number}: {message}"))
        })?;
        reader.end_prose()?;
        reader.lesson.check_size().map(|()| reader.lesson)
    }

    /// A long value that comes more than once is written once, whatever its key.
    pub fn text(&self) -> String {
        let long = || self.pages.iter().flat_map(|page| &page.figure.0).filter(|it| it.1.len() >= LEAST_SHARED);
        // Each value's number of uses, and the name that it has been given.
        let mut shared: BTreeMap<&str, (usize, Option<String>)> = BTreeMap::new();
        long().for_each(|(_, value)| shared.entry(value).or_default().0 += 1);

        let mut text = format!("{OPENING} {VERSION}\n{}{}", command("#", &self.title), escaped(&self.summary));
        let mut count = 0;
        for (key, value) in long() {
            if let Some((2.., name @ None)) = shared.get_mut(&**value) {
                count += 1;
                let own = format!("{}-{count}", key.replace(' ', "-"));
                text += &format!("@let {own} {value}\n");
                *name = Some(format!("${own}"));
            }
        }
        for page in &self.pages {
            text += &format!("\n{}{}", command("##", &page.heading), escaped(&page.text));
            let pair = |(key, value): &(String, Rc<str>)| {
                format!("{key}={}", shared.get(&**value).and_then(|it| it.1.as_deref()).unwrap_or(value))
            };
            let figure = page.figure.0.iter().map(pair).collect::<Vec<_>>().join("&");
            text.extend((!figure.is_empty()).then(|| command("@figure", &figure)));
            text.extend((!page.controls.is_empty()).then(|| command("@controls", &page.controls.join(", "))));
            text.extend(page.question.as_ref().map(question_text));
        }
        text
    }
}
