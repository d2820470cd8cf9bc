//! Nothing that an author writes is lost, and what the first release stored still opens.

use super::*;

fn desk(lens: &mut Lens, inputs: &[(&str, &str)]) -> Value {
    give(lens, inputs)["editor"]["desk"].clone()
}

fn written(lens: &Lens) -> Lesson {
    Lesson::parse(&lens.lesson_text()).unwrap()
}

#[test]
fn two_tabs_write_two_lessons_and_each_reloads_its_own() {
    let first_tab: Rc<Memory> = Rc::default();
    let second_tab = first_tab.other_tab();
    let mut first = open("trials=20", &first_tab);
    give(&mut first, &[("editor.add", ""), ("editor.title", "One")]);
    let mut second = open("trials=30", &second_tab);
    give(&mut second, &[("editor.open", ""), ("editor.new", ""), ("editor.add", ""), ("editor.title", "Two")]);
    give(&mut first, &[("editor.heading", "Of one")]);
    give(&mut second, &[("editor.heading", "Of two")]);
    for (tab, title, heading) in [(&first_tab, "One", "Of one"), (&second_tab, "Two", "Of two")] {
        let lesson = written(&open("", tab));
        assert_eq!((&*lesson.title, &*lesson.pages[0].heading, lesson.pages.len()), (title, heading, 1));
    }
    assert_ne!(written(&first).id, written(&second).id);
}

#[test]
fn two_tabs_on_one_lesson_both_add_to_it() {
    let store: Rc<Memory> = Rc::default();
    let mut first = open("trials=20", &store);
    give(&mut first, &[("editor.add", "")]);
    give(&mut open("trials=30", &store.other_tab()), &[("editor.add", "")]);
    give(&mut first, &[("editor.blank", "")]);
    assert_eq!(written(&first).pages.len(), 3);
}

#[test]
fn the_first_releases_drafts_and_class_still_open() {
    let store: Rc<Memory> = Rc::default();
    let quiz = Lesson::parse(QUIZ).unwrap();
    store.set(Shelf::Browser, "lesson", QUIZ);
    store.set(Shelf::Browser, "earlier lesson 1", "@lesson 1\n# Older\n## A");
    store.set(Shelf::Tab, "writing", "yes");
    store.set(Shelf::Tab, &format!("class {:08x}", quiz.released.as_ref().unwrap().fingerprint), CODE);
    let mut lens = open("", &store);
    assert_eq!(written(&lens), quiz);
    assert_eq!(desk(&mut lens, &[("editor.open", "")])["earlier"], json!([[1, "Older (1 page)"]]));
    give(&mut lens, &[("editor.earlier", "1")]);
    assert_eq!(written(&lens).title, "Older");
    let class = page(&open(&LINK.replace("page=3", "collect=yes"), &store))["course"]["class"].clone();
    assert_eq!(class["size"], "1 student");
}

#[test]
fn a_long_question_is_kept_and_text_that_is_refused_cannot_be_left_behind() {
    let mut lens = open("", &Rc::default());
    let long = "Why? ".repeat(68) + "Say.";
    give(&mut lens, &[("editor.add", ""), ("editor.kind", "number"), ("editor.prompt", &long), ("editor.blank", "")]);
    assert_eq!(written(&lens).pages[0].question.as_ref().unwrap().prompt, long);

    give(&mut lens, &[("editor.heading", &long)]);
    for input in [("editor.select", "0"), ("editor.send", ""), ("editor.text", "A")] {
        let desk = desk(&mut lens, &[input]);
        assert!(desk["refusal"].as_str().unwrap().contains("“Heading”") && desk["fields"].to_string().contains(&long));
    }
    lens.undo();
    assert_eq!(desk(&mut lens, &[("editor.select", "0")])["headings"], json!(["1. Page 1", "2. Page 2"]));
}

#[test]
fn a_blank_option_is_kept_but_not_sent() {
    let mut lens = open("", &Rc::default());
    let desk = desk(&mut lens, &[("editor.import", QUIZ_2), ("editor.add-option", ""), ("editor.send", "")]);
    assert_eq!(desk["fault"], "Option 4 has no words yet.");
    assert_eq!(desk["refusal"], "Page 1 is not ready. Its note says why.");
    assert_eq!(written(&lens).pages[0].question.as_ref().unwrap().options.len(), 4);
}

#[test]
fn a_formula_that_cannot_be_set_is_named_wherever_it_is() {
    for field in ["editor.text", "editor.prompt", "editor.option.low.text", "editor.feedback"] {
        let mut lens = open("", &Rc::default());
        let sound = desk(&mut lens, &[("editor.import", QUIZ_2), (field, r"`\bm` and $x^2$")]);
        assert!(sound["unset"].is_null());
        let faulty = desk(&mut lens, &[(field, r"So **${n \choose k}$** it is")]);
        assert_eq!(faulty["unset"], r"The formula “{n \choose k}” cannot be set, so it shows as typed.");
    }
}

#[test]
fn authors_and_students_are_told_to_save_where_storage_is_at_risk() {
    for risk in [None, Some(Risk::File), Some(Risk::Frame), Some(Risk::Safari)] {
        let store = Rc::new(Memory { risk, ..Memory::default() });
        let warning = desk(&mut open("", &store), &[("editor.add", "")])["risk"].to_string();
        assert_eq!(warning.contains("Save it as text"), risk.is_some());
        let mut lens = open(LINK, &store);
        assert!(page(&lens)["course"]["risk"].is_null());
        for inputs in [&ANY_ANSWER[..], &[("lesson.go", "5")]] {
            assert_eq!(give(&mut lens, inputs)["course"]["risk"].to_string().contains("Save the code"), risk.is_some());
        }
    }
}
