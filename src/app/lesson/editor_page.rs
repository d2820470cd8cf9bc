//! The lesson editor as plain values for the shell.

use super::editor::{Editor, controls_of};
use crate::app::page::Field;
use crate::app::store::Risk;
use crate::controls::{Control, Group, Widget};
use crate::figure::Table;
use crate::figure::mathml::MathNode;
use crate::lesson::{Kind, Lesson, Page, Question, TABLE, Target, prose};
use crate::scenario::{Scenario, all_keys, keys};
use crate::text::write;
use serde::Serialize;

#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify), tsify(missing_as_null))]
#[serde(rename_all = "camelCase")]
pub struct EditorPage {
    /// "3 pages".
    pub size: String,
    /// The label of the button that puts the page's figure back where it was borrowed from.
    pub replace: Option<String>,
    /// `None` while the editor is closed.
    pub desk: Option<Desk>,
}

#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify), tsify(missing_as_null))]
#[serde(rename_all = "camelCase")]
pub struct Desk {
    pub headings: Vec<String>,
    pub selected: usize,
    /// A scenario for the small picture.
    pub picture: Option<String>,
    /// The selected page's text as it will look, where that differs from what is typed.
    pub prose: Vec<MathNode>,
    /// By group: the lesson's are `model`, a page's `words`, its question's `ask` or `terms`, its controls `view` or
    /// `more`, and its varying numbers `values`.
    pub fields: Vec<Field>,
    pub variants: Option<Table>,
    pub can_add_part: bool,
    /// What keeps the selected page from being used.
    pub fault: Option<String>,
    /// Names the selected page's formulas that cannot be set.
    pub unset: Option<String>,
    pub refusal: Option<String>,
    pub notice: Option<&'static str>,
    /// The lessons that can be gone back to, by index and name.
    pub earlier: Vec<(usize, String)>,
    /// Why the lesson should be saved as text.
    pub risk: Option<&'static str>,
}

fn field(id: &str, label: &str, group: Group, widget: Widget) -> Field {
    Field { group, ..Field::plain(&format!("editor.{id}"), label, widget) }
}

fn one_line(text: &str) -> Widget {
    Widget::Text { text: text.into(), multiline: false }
}

fn many_lines(text: &str) -> Widget {
    Widget::Text { text: text.into(), multiline: true }
}

/// A table with a row for each option: whether it is right, its words, and buttons that move and remove it.
fn option_fields(question: &Question) -> Vec<Field> {
    let cell = |id: &str, label: &str, widget| Field { columns: 4, ..field(id, label, Group::Ask, widget) };
    let button = |face: &str| Widget::Buttons { options: vec![(String::new(), face.into())], chosen: None };
    let mut fields = vec![cell("options", "Options. Tick the right ones, or none for a poll.", Widget::Note)];
    for (number, option) in (1..).zip(&question.options) {
        let id = |part: &str| format!("option.{}.{part}", option.id);
        fields.push(cell(&id("right"), &format!("Option {number} is right"), Widget::Switch { on: option.is_right }));
        fields.push(cell(&id("text"), &format!("Option {number}"), one_line(&option.text)));
        if number > 1 {
            fields.push(cell(&id("up"), &format!("Move option {number} up"), button("↑")));
        }
        fields.push(cell(&id("remove"), &format!("Remove option {number}"), button("×")));
    }
    fields.push(cell("add-option", "Add an option", button("Add an option")));
    fields
}

fn formula_notice(page: &Page) -> Option<String> {
    let sources: Vec<String> = page.unset_formulas().iter().map(|source| write::quoted(source)).collect();
    let first = sources.first()?;
    Some(match sources.len() {
        1 => format!("The formula {first} cannot be set, so it shows as typed."),
        2 | 3 => format!("The formulas {} cannot be set, so they show as typed.", write::listing(&sources, "and")),
        count => format!("The formula {first} and {} others cannot be set, so they show as typed.", count - 1),
    })
}

/// Update stands in for the view while a number or a guess is asked for, and shows all the data at their own size.
fn data_notice(question: &Question, scenario: &Scenario) -> Option<&'static str> {
    let is_partial = scenario.mode().is_sequential() && scenario.has(&keys::STEP) && !scenario.is_simulated();
    let is_rescaled = scenario.mode().is_rescalable() && scenario.has(&keys::AMOUNT);
    (matches!(question.kind, Kind::Number | Kind::Guess) && !question.is_explored() && (is_partial || is_rescaled)).then_some(
        "Students will see all the data at their own size, and be marked on those. To ask about others, enter them as the data.",
    )
}

fn question_fields(question: Option<&Question>) -> Vec<Field> {
    let ask = |id, label, widget| field(id, label, Group::Ask, widget);
    let mut kinds = vec![("", "None")];
    kinds.extend(Kind::ALL.map(|(_, name, label)| (name, label)));
    let chosen = question.map_or("", |question| question.kind.name());
    let mut fields = vec![ask("kind", "Question", Widget::choice(&kinds, chosen))];
    let Some(question) = question else { return fields };
    fields.push(ask("prompt", "Ask", one_line(&question.prompt)));
    match question.kind {
        Kind::Choice => {
            fields.extend(option_fields(question));
            let shows = Widget::Switch { on: question.shows_figure };
            fields.push(ask("shows", "Show the whole figure and its controls before the answer", shows));
        }
        Kind::Number => {
            let targets = Target::ALL.map(|(_, name, label)| (name, label));
            fields.push(ask("target", "Right answer", Widget::choice(&targets, question.target.name())));
            let mut usual = "Left empty, it is a tenth of the sd, or of the probability.";
            if question.target == Target::Formula {
                usual = "Left empty, it suits the quantities in the formula. You can write “3% of the answer”.";
                let examples = "Such as quantile[0.9], above[0.5], bayes_factor[0.5], predicted_sd, mean - k / n, or a beta’s posterior_alpha.";
                fields.push(Field {
                    report: Some(examples.into()),
                    ..ask("formula", "Formula", one_line(&question.formula))
                });
            }
            let tolerance = one_line(&question.tolerance_text().unwrap_or_default());
            fields.push(Field { report: Some(usual.into()), ..ask("tolerance", "Give or take", tolerance) });
        }
        Kind::Guess | Kind::Prior | Kind::Text => {}
    }
    fields.push(ask("feedback", "After the answer, say", many_lines(&question.feedback)));
    fields.extend(marking_fields(question));
    fields
}

/// Points, the calculator, and feedback for known mistakes.
fn marking_fields(question: &Question) -> Vec<Field> {
    let own = |id: &str, label: &str, widget| field(id, label, Group::Terms, widget);
    let mut fields = vec![own("points", "Points", one_line(&write::exact(question.worth())))];
    if matches!(question.kind, Kind::Number | Kind::Text) {
        let switch = Widget::Switch { on: question.has_calculator };
        fields.push(Field {
            report: question.has_calculator.then(|| "Students can then read it for the other parts too.".into()),
            ..own("calculator", "Leave the whole figure and its controls open, as a calculator", switch)
        });
    }
    if question.kind == Kind::Number {
        let lines: Vec<String> = question.mistakes.iter().map(|mistake| mistake.text()).collect();
        fields.push(Field {
            report: Some("One on each line, such as “k / n: That leaves out the prior.”".into()),
            ..own("mistakes", "Known mistakes", many_lines(&lines.join("\n")))
        });
    }
    for (number, option) in (1..).zip(question.choices()) {
        fields.push(own(
            &format!("option.{}.feedback", option.id),
            &format!("After option {number}, say"),
            one_line(&option.feedback),
        ));
    }
    fields
}

fn name_of_key(name: &str, scenario: Option<&Scenario>) -> String {
    if let Some(column) = name.strip_prefix("column.") {
        return format!("The column {column}");
    }
    let key = scenario.and_then(|scenario| all_keys(scenario.definition).into_iter().find(|key| key.name == name));
    key.map_or(name, |key| key.label).into()
}

/// The lesson's varying numbers, and a field for each of the figure's numbers that one can stand in for.
fn varying_fields(lesson: &Lesson, page: &Page, scenario: Option<&Scenario>) -> Vec<Field> {
    const LONGEST_SHOWN: usize = 24;
    let lines: Vec<&str> = lesson.varying.iter().map(|varying| varying.text.as_str()).collect();
    let forms = "One on each line, such as “n from 20 to 40” or “y ~ normal(170, 8) times 12”. Then write [[n]] in any text, or below.";
    let mut fields = vec![Field {
        report: Some(forms.into()),
        ..field("varying", "Varying numbers", Group::Values, many_lines(&lines.join("\n")))
    }];
    let mut keys: Vec<(&str, &str)> = page.figure.numbers().filter(|_| lesson.varies()).collect();
    for (key, _) in &page.uses {
        if keys.iter().all(|(other, _)| other != key) {
            keys.push((key, "nothing"));
        }
    }
    for (key, value) in keys {
        let name = name_of_key(key, scenario);
        let is_short = value.len() <= LONGEST_SHOWN && !value.contains('%');
        let label = if is_short { format!("{name}, in place of {value}") } else { name };
        let used = page.uses.iter().find(|(other, _)| other == key).map_or("", |(_, value)| value);
        fields.push(field(&format!("use.{key}"), &label, Group::Values, one_line(used)));
    }
    fields
}

fn name_of(control: &Control) -> String {
    match &control.widget {
        Widget::Buttons { options, .. } if control.label.is_empty() => {
            options.iter().map(|(_, label)| label.as_str()).collect::<Vec<_>>().join(", ")
        }
        _ if control.group == Group::Prior && !control.id.contains('.') => {
            format!("{}, with all its numbers", control.label)
        }
        _ if control.group == Group::Layers => format!("Show or hide: {}", control.label),
        _ => control.label.clone(),
    }
}

/// A switch for each control that the page could offer.
fn offers(page: &Page, scenario: &Scenario) -> Vec<Field> {
    let mut fields: Vec<Field> = Vec::new();
    for control in controls_of(scenario).iter().filter(|control| !matches!(control.widget, Widget::Note)) {
        let is_cell = control.columns > 0;
        let id = if is_cell { TABLE } else { &control.id };
        let name = if is_cell { "The table".into() } else { name_of(control) };
        let is_main = matches!(control.group, Group::View | Group::Prior | Group::Data | Group::Stage | Group::Source);
        let switch = Widget::Switch { on: page.offers(control) };
        let own = field(&format!("offer.{id}"), &name, if is_main { Group::View } else { Group::More }, switch);
        if fields.iter().all(|field| field.id != own.id) {
            fields.push(own);
        }
    }
    fields
}

fn size_in_words(lesson: &Lesson) -> String {
    write::count_of(lesson.pages.iter().filter(|page| !page.is_part).count() as f64, "page", "pages")
}

fn described(lesson: &Lesson) -> String {
    format!("{} ({})", lesson.name(), size_in_words(lesson))
}

impl Editor {
    pub fn fields(&self) -> Vec<Field> {
        let lesson = self.lesson();
        let mut fields = vec![field("title", "Title of the lesson", Group::Model, one_line(&lesson.title))];
        fields.push(field(
            "homework",
            "Homework, with no key in the students’ link",
            Group::Model,
            Widget::Switch { on: lesson.edition.is_homework() },
        ));
        fields.push(field(
            "learnt",
            "What was learnt, a point on each line",
            Group::Lesson,
            many_lines(&lesson.learnt),
        ));
        if let Some(page) = lesson.pages.get(self.selected) {
            let marks =
                r"You can write **bold**, *italic*, lists and formulas such as $\frac{\alpha}{\alpha + \beta}$.";
            fields.push(field("heading", "Heading", Group::Words, one_line(&page.heading)));
            fields.push(Field {
                report: Some(marks.into()),
                ..field("text", "Text", Group::Words, many_lines(&page.text))
            });
            fields.extend(question_fields(page.question.as_ref()));
            fields.extend(varying_fields(lesson, page, self.scenario()));
            if let Some(scenario) = self.scenario() {
                fields.extend(offers(page, scenario));
            }
        }
        if let Some(typed) = &self.typed
            && let Some(field) = fields.iter_mut().find(|field| field.id.strip_prefix("editor.") == Some(&typed.id))
            && let Widget::Text { text, .. } = &mut field.widget
        {
            text.clone_from(&typed.text);
            field.error.clone_from(&typed.refusal);
        }
        fields
    }

    fn desk(&self) -> Desk {
        let lesson = self.lesson();
        let figure = &self.figure.scenario;
        let page = lesson.pages.get(self.selected);
        let check = |scenario: &Option<Scenario>| {
            let question = page?.question.as_ref()?;
            question.check(scenario.as_ref()).and(question.check_options_have_words()).err()
        };
        let others = self.earlier.iter().enumerate().filter(|(_, draft)| draft.key != self.history.present.key);
        Desk {
            headings: (0..lesson.pages.len()).map(|index| lesson.numbered_heading(index)).collect(),
            selected: self.selected,
            picture: figure.iter().flatten().map(Scenario::link).next(),
            prose: match page {
                Some(page) if page.text.contains(['$', '*', '`']) => prose::blocks(&page.text),
                _ => Vec::new(),
            },
            fields: self.fields(),
            variants: self.variants.clone(),
            can_add_part: page.is_some_and(|page| page.question.is_some()),
            fault: match figure {
                Ok(scenario) => check(scenario),
                Err(message) => Some(message.clone()),
            },
            unset: page.and_then(formula_notice),
            refusal: self.refusal.clone(),
            notice: self.notice.or_else(|| data_notice(page?.question.as_ref()?, self.scenario()?)),
            earlier: others.map(|(index, draft)| (index, described(&draft.lesson))).collect(),
            risk: self.risk.map(Risk::to_author),
        }
    }

    pub fn page(&self) -> Option<EditorPage> {
        self.is_active.then(|| EditorPage {
            size: size_in_words(self.lesson()),
            replace: self.borrowed.map(|page| format!("Use on page {}", page + 1)),
            desk: self.is_open.then(|| self.desk()),
        })
    }
}
