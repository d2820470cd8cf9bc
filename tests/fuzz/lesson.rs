//! Any text is refused as a lesson, or survives being written and packed, and has pages that can be turned.
#![no_main]

use bayes_lens::app::Lens;
use bayes_lens::lesson::{Address, Lesson, Variant, prose};

libfuzzer_sys::fuzz_target!(|text: &str| {
    prose::blocks(text);
    prose::bare(text);
    Address::parse(text).and_then(|it| it.open()).ok();
    let Ok(lesson) = Lesson::parse(text) else { return };
    assert_eq!(Lesson::parse(&lesson.text()).as_ref(), Ok(&lesson));
    if lesson.pages.is_empty() {
        return;
    }
    let copy = lesson.for_students();
    assert_eq!(Lesson::parse(&copy.text()).as_ref(), Ok(&copy));
    // A student's copy must ask what the instructor's marks.
    let forms = |lesson: &Lesson| Vec::from_iter(lesson.variant(Variant::Student("a")).questions().map(|it| it.form));
    let own = lesson.variant(Variant::Student("a"));
    assert!(own.pages.iter().any(|page| page.scenario().is_err()) || forms(&copy) == forms(&lesson));
    lesson.preview(0);
    let link = Address::of(&lesson).link();
    assert_eq!(Address::parse(&link).and_then(|it| it.open()).as_ref(), Ok(&lesson));
    let mut lens = Lens::new(&link, || 42);
    for _ in 0..lesson.pages.len().min(3) {
        lens.refresh();
        for (id, input) in [("lesson.sign-in", "a"), ("lesson.entry", "1"), ("lesson.commit", ""), ("lesson.next", "")]
        {
            lens.input(id, input);
            lens.page(true);
        }
    }
});
