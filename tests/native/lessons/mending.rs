//! Mending a lesson never orphans an answer.

use super::*;

/// Each student answers on a browser of their own, and so has a number of their own.
fn code_of(lesson: &str, seed: fn() -> u32, name: &str, option: &str, number: &str) -> String {
    let mut lens = Lens::new(lesson, seed);
    for entry in [option, number] {
        give(&mut lens, &[("lesson.entry", entry), ("lesson.commit", ""), ("lesson.next", "")]);
    }
    let end = give(&mut lens, &[("lesson.go", "200"), ("lesson.name", name)]);
    end["course"]["ending"]["code"].as_str().unwrap().into()
}

/// The report, and the gradebook's rows without its heading.
fn collected(lesson: &str, codes: &[&str]) -> (Vec<String>, Vec<String>) {
    let lesson = Lesson::parse(lesson).unwrap();
    let mut class = Class::default();
    let report = class.add(&lesson, &codes.join("\n"));
    let csv = class.csv(&lesson, &Solutions::default());
    let mut reloaded = Class::default();
    reloaded.add(&lesson, &class.text());
    assert_eq!(reloaded.csv(&lesson, &Solutions::default()), csv);
    (report, csv.lines().skip(1).map(String::from).collect())
}

fn mended_in_editor(lesson: &str, inputs: &[(&str, &str)]) -> String {
    let mut lens = open("", &Rc::default());
    give(&mut lens, &[("editor.import", lesson)]);
    for input in inputs {
        let desk = &give(&mut lens, &[*input])["editor"]["desk"];
        assert!(desk["refusal"].is_null(), "{input:?}: {}", desk["refusal"]);
    }
    lens.lesson_text()
}

#[test]
fn codes_from_before_and_after_any_mend_go_into_the_class_view_of_either_link() {
    let relabelled = [("editor.borrow", ""), ("label", "chance of a head"), ("editor.replace", "")];
    let new_question = [("editor.add", ""), ("editor.kind", "guess"), ("editor.prompt", "Where?")];
    let mends = [
        QUIZ_2.replace("# Seven of ten", "# Seven out of ten"),
        QUIZ_2.replace("Below a half", "Under 0.5"),
        QUIZ_2.replace("label=chance of heads", "unit=a toss&label=chance"),
        QUIZ_2.replace("prior=beta(2,2)&successes=7", "successes=7&prior=beta(2,2)"),
        format!("{QUIZ_2}\n## More\n@choice [more] More?\n@right [a] Yes\n@wrong [b] No"),
        mended_in_editor(QUIZ_2, &[("editor.title", "Another title")]),
        mended_in_editor(QUIZ_2, &[("editor.option.low.text", "Lower"), ("editor.add-option", "")]),
        mended_in_editor(QUIZ_2, &relabelled),
        mended_in_editor(QUIZ_2, &new_question),
    ];
    let before = code_of(QUIZ_2, || 1, "Before", "1", "0.64");
    for mended in &mends {
        assert_ne!(mended, QUIZ_2);
        let after = code_of(mended, || 2, "After", "1", "0.5");
        for link in [QUIZ_2, mended] {
            let (report, rows) = collected(link, &[&before, &after]);
            assert_eq!(report, ["Added 2 students."], "{mended}");
            assert!(rows[0].starts_with(r#""Before","",2,2,"#), "{mended}{rows:?}");
            assert!(rows[1].starts_with(r#""After","",2,1,"#), "{mended}{rows:?}");
        }
    }
}

#[test]
fn a_released_lesson_takes_its_old_codes_through_mends_and_reordering() {
    let mended = mended_in_editor(
        QUIZ,
        &[
            ("editor.title", "Mended"),
            ("editor.select", "1"),
            ("editor.option.b.text", "Between one half and 0.7"),
            ("editor.option.c.text", "Above 0.70"),
            ("editor.option.b.up", ""),
            ("editor.option.c.up", ""),
            ("editor.borrow", ""),
            ("label", "chance"),
            ("editor.replace", ""),
            ("editor.down", ""),
        ],
    );
    let (report, rows) = collected(&mended, &[CODE]);
    assert_eq!(report, ["Added 1 student."]);
    let expected = r#""Zoë","",3,1,0.64,1,0.64,1,"Above 0.70",0,"Between one half and 0.7",1,"#;
    assert!(rows[0].starts_with(expected), "{rows:?}");
    // The words of a question could always be mended in the text itself.
    let code = code(1, "A", &[choice("b")]);
    let (report, _) = collected(&QUIZ.replace("Where is", "Where lies"), &[CODE, &code]);
    assert_eq!(report[0], "Added 2 students.");
}

#[test]
fn a_new_label_on_a_figure_that_stores_defaults_keeps_its_answers() {
    let lesson = QUIZ_2.replace("&label=", "&view=decide&label=");
    let mended = mended_in_editor(&lesson, &[("editor.borrow", ""), ("label", "chance"), ("editor.replace", "")]);
    let (_, rows) = collected(&mended, &[&code_of(&lesson, SEED, "A", "1", "0.64")]);
    assert!(mended.contains("label=chance&") || mended.contains("label=chance\n"), "{mended}");
    assert!(rows[0].starts_with(r#""A","",2,2,"#), "{rows:?}");
}

#[test]
fn an_option_is_its_row_whatever_its_words_and_a_new_row_is_a_new_option() {
    let options = |inputs: &[(&str, &str)]| {
        let lesson = Lesson::parse(&mended_in_editor(QUIZ_2, inputs)).unwrap();
        lesson.pages[0].question.clone().unwrap().options
    };
    let reworded = options(&[
        ("editor.option.low.text", "Between a half and 0.7"),
        ("editor.option.mid.text", "*0.4*0.1"),
        ("editor.option.high.right", "yes"),
        ("editor.option.high.up", ""),
    ]);
    let rows: Vec<_> = reworded.iter().map(|option| (&*option.id, &*option.text, option.is_right)).collect();
    assert_eq!(
        rows,
        [("low", "Between a half and 0.7", false), ("high", "Above 0.7", true), ("mid", "*0.4*0.1", true)]
    );

    // The seed is the same each time, so chance alone would give the same id again.
    let added = options(&[("editor.add-option", "")]).remove(3).id;
    let removal = format!("editor.option.{added}.remove");
    let again = options(&[("editor.add-option", ""), (&removal, ""), ("editor.add-option", "")]);
    assert_eq!(again.len(), 4);
    assert_ne!(again[3].id, added);
}

#[test]
fn a_question_that_is_switched_off_and_on_comes_back_whole() {
    let off = [("editor.kind", ""), ("editor.down", ""), ("editor.up", "")];
    assert!(!mended_in_editor(QUIZ_2, &off).contains("@choice"));
    let on = [&off[..], &[("editor.kind", "choice")]].concat();
    assert_eq!(mended_in_editor(QUIZ_2, &on), mended_in_editor(QUIZ_2, &[]));
}

#[test]
fn answers_to_other_numbers_or_a_removed_option_are_named_and_not_marked() {
    let mended = QUIZ_2.replace("trials=10&v=2", "trials=20&v=2").replace("@wrong [high] Above 0.7\n", "");
    let before = code_of(QUIZ_2, || 1, "Before", "2", "0.64");
    // Beta(9, 15).
    let after = code_of(&mended, || 2, "After", "1", "9/24");
    let (_, rows) = collected(&mended, &[&before, &after]);
    assert!(rows[0].starts_with(r#""Before","",2,0,"#) && rows[0].matches("Cannot be marked").count() == 4, "{rows:?}");
    assert!(rows[1].starts_with(r#""After","",2,2,"#), "{rows:?}");

    let mut lens = open(&mended, &Rc::default());
    let codes = format!("{before}\n{after}");
    let shown = give(&mut lens, &[("lesson.collect", "yes"), ("class.add", &codes), ("class.names", "yes")]);
    let class = &shown["course"]["class"];
    assert!(class["unmarked"].is_string());
    assert_eq!(class["tables"][0]["rows"][1], json!(["2. The mean", "2", "1"]));
    assert_eq!(class["tables"][1]["rows"][0], json!(["Before", "2", "0", "Pages 1 and 2"]));
    let sentence = give(&mut lens, &[("lesson.go", "1")])["sentence"].to_string();
    assert!(sentence.contains("1 of 1 (100%)") && sentence.contains("1 answer to an earlier form"), "{sentence}");
}

#[test]
fn a_student_keeps_their_answers_in_the_mended_lesson_and_is_asked_again_where_the_numbers_changed() {
    let store = Rc::default();
    let mut lens = open(QUIZ_2, &store);
    for entry in ["1", "0.64"] {
        give(&mut lens, &[("lesson.entry", entry), ("lesson.commit", ""), ("lesson.next", "")]);
    }
    let mended = QUIZ_2.replace("trials=10&v=2", "trials=20&v=2").replace("Seven of", "7 of");
    let mut lens = open(&mended, &store);
    assert_eq!(page(&lens)["course"]["question"]["outcome"]["isRight"], true);
    let question = &give(&mut lens, &[("lesson.next", "")])["course"]["question"];
    assert!(question["outcome"].is_null() && question["hint"].as_str().unwrap().contains("has changed"));
    let end = give(&mut lens, &[("lesson.entry", "9/24"), ("lesson.commit", ""), ("lesson.next", "")]);
    for link in [QUIZ_2, &mended] {
        let (_, rows) = collected(link, &[end["course"]["ending"]["code"].as_str().unwrap()]);
        assert!(rows[0].starts_with(r#""","",2,2,"#), "{rows:?}");
    }
}

#[test]
fn two_lessons_with_one_title_and_the_same_options_have_separate_answers() {
    let released = |prompt: &str| format!("@lesson 1\n# Quiz\n##\n@choice {prompt}\n@right Yes\n@wrong No");
    let copy = mended_in_editor(QUIZ_2, &[("editor.apart", "")]);
    for [first, second] in [[released("Is it up?"), released("Is it down?")], [QUIZ_2.into(), copy.clone()]] {
        let store = Rc::default();
        give(&mut open(&first, &store), &[("lesson.entry", "1"), ("lesson.commit", "")]);
        assert!(page(&open(&first, &store))["course"]["question"]["outcome"].is_object());
        assert!(page(&open(&second, &store))["course"]["question"]["outcome"].is_null());
    }
    assert!(collected(&copy, &[CODE_2]).0[1].contains("from another lesson"));
}

#[test]
fn the_newest_of_a_students_codes_wins_in_any_order() {
    let store: Rc<Memory> = Rc::default();
    let fingerprint = Lesson::parse(QUIZ).unwrap().released.unwrap().fingerprint;
    store.set(Shelf::Browser, &format!("answers {fingerprint:08x}"), CODE.trim());
    let mut lens = open(LINK, &store);
    let mut codes = vec![CODE.trim().to_owned()];
    // The last goes back to the first answer, and so is the very same as the released code but for its revision.
    for entry in ["0.1", "0.2", "0.64"] {
        let inputs = [("lesson.go", "2"), ("lesson.again", ""), ("lesson.entry", entry), ("lesson.commit", "")];
        give(&mut lens, &inputs);
        codes.push(give(&mut lens, &[("lesson.go", "5")])["course"]["ending"]["code"].as_str().unwrap().into());
    }
    for order in [&[0, 1][..], &[1, 0], &[2, 1, 0], &[1, 2, 0], &[0, 2, 1], &[3, 2, 1], &[1, 3, 0, 2]] {
        let read: Vec<&str> = order.iter().map(|&index| codes[index].as_str()).collect();
        let newest = *order.iter().max().unwrap();
        assert_eq!(collected(QUIZ, &read).1, collected(QUIZ, &[&codes[newest]]).1, "{order:?}");
    }
    assert!(collected(QUIZ, &[&codes[2]]).1[0].contains(",0.64,1,0.2,0,"));
    assert!(collected(QUIZ, &[&codes[2], &codes[1]]).0[1].starts_with("Line 2: the code is older"));
}

#[test]
fn a_code_is_read_however_mail_has_wrapped_it() {
    for (lesson, code) in [(QUIZ, CODE.trim()), (QUIZ_2, CODE_2.trim())] {
        for (width, wrapping) in [(4, "\n"), (30, "\r\n> "), (41, "=\r\n"), (20, " "), (code.len() - 1, "\n")] {
            let pieces: Vec<&str> = code.as_bytes().chunks(width).map(|piece| str::from_utf8(piece).unwrap()).collect();
            let (report, rows) = collected(lesson, &[&pieces.join(wrapping), "Best wishes"]);
            assert!(report[0] == "Added 1 student." && report.len() == 2, "{width}: {report:?}");
            assert_eq!(rows, collected(lesson, &[code]).1);
        }
    }
}

#[test]
fn a_forms_row_keeps_its_address_through_line_breaks_in_quoted_cells() {
    let [first, second, third] = [1, 2, 3].map(|student| code(student, "", &[choice("b")]));
    let long = "word ".repeat(80);
    let (report, rows) = collected(
        QUIZ,
        &[
            &format!("a@course.test,\"It was \"\"hard\"\".\r\nVery.\",{first}"),
            &format!("\"{long}\";\"Here:\n{second}\n\";b@course.test"),
            "\"an open quotation",
            &format!("c@course.test\t{third}"),
        ],
    );
    assert_eq!(report, ["Added 3 students.", "Line 6: no code."]);
    for (row, address) in rows.iter().zip(["a@", "b@", "c@"]) {
        assert!(row.contains(address) && row.matches('@').count() == 1, "{row}");
    }
}
