//! Any text gives a class that can be drawn and kept. So does any record, which is wrapped as a code so as to pass the checksum.
#![no_main]

use bayes_lens::lesson::{Answer, Class, Kind, Lesson, Record, Shown, Solutions, chart};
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
        };
        record.add(asked, answer);
    }
    assert_eq!(Record::decode(&record.code(), &lesson), Ok(record.clone()));

    let (mut class, mut again, solutions) = (Class::default(), Class::default(), Solutions::default());
    class.add(&lesson, &format!("{text}\n{}", record.code()));
    again.add(&lesson, &class.text());
    assert_eq!(class.students.len(), again.students.len());
    class.csv(&lesson, &solutions);
    for asked in lesson.questions() {
        let figure = chart(
            &lesson,
            &solutions,
            asked.page,
            &class.answers(asked, true),
            Shown { are_latest: true, times: 10.0 },
        );
        assert!(!figure.sentence.contains("NaN"), "{}", figure.sentence);
        Scene::new(&figure, &Surface::still(800.0, 450.0, Theme::Light));
    }
});
