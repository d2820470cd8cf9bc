//! Any text gives a class that can be drawn and kept. So does any record, which is wrapped as a code so as to pass the checksum.
#![no_main]

use bayes_lens::lesson::{Answer, Class, Entry, Kind, Lesson, Record, Roster, Shown, Solutions, chart};
use bayes_lens::render::{Scene, Surface, Theme};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let lesson = Lesson::parse(include_str!("../reference/lesson.txt")).unwrap();
    let mut record = Record::new(&lesson, 1);
    record.set_name(text);
    for (asked, line) in lesson.questions().zip(text.lines()) {
        let answer = match asked.question.kind {
            Kind::Choice => Answer::Choice(line.into()),
            Kind::Number => Answer::Number(line.into()),
            Kind::Guess | Kind::Prior => Answer::Curve(line.into()),
            Kind::Text => Answer::Text(line.into()),
        };
        record.add(asked, answer);
    }
    assert_eq!(Record::decode(&record.code(), &lesson), Ok(record.clone()));

    let (mut class, mut again, solutions) = (Class::default(), Class::default(), Solutions::default());
    class.add(&lesson, &format!("{text}\n{}", record.code()));
    again.add(&lesson, &class.text());
    assert_eq!(class.students.len(), again.students.len());
    class.csv(&lesson, &solutions);
    if let Some(mut roster) = Roster::read(text, "Quiz", 4.0) {
        for column in roster.mark_columns().into_iter().map(Some).chain([None]) {
            roster.choose_mark_column(column, 4.0);
            let entry = Entry { id: "1".into(), addresses: vec!["a@b".into()], shares_id: false, share: Some(0.123) };
            let filled = roster.filled("Quiz", &[entry]);
            assert!(text.contains("0.49") || filled.csv.matches("0.49").count() <= 1);
        }
    }
    for asked in lesson.questions() {
        let figure = chart(
            &lesson,
            &solutions,
            asked.page,
            &class.answers(&lesson, &solutions, asked, true),
            Shown { are_latest: true, times: 10.0, has_posterior: true },
        );
        assert!(!figure.sentence.contains("NaN"), "{}", figure.sentence);
        Scene::new(&figure, &Surface::still(800.0, 450.0, Theme::Light));
    }
});
