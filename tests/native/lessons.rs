//! Lessons, their questions, and the codes that come back.
//!
//! The frozen links and codes were written with Node's zlib by tests/browser/codes.mjs. Never edit them: add others.

mod drafts;
mod formulas;
mod gradebooks;
mod homework;
mod mending;
mod taking;

use crate::common::{SEED, control, page};
use bayes_lens::app::{Lens, Risk, Shelf, Store, library};
use bayes_lens::lesson::{
    Address, Answer, Class, Kind, Lesson, Page, Record, SHIPPED, Solution, Solutions, TABLE, belongs, prose,
};
use bayes_lens::scenario::Scenario;
use serde_json::{Value, json};
use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

const QUIZ: &str = include_str!("../reference/lesson.txt");
const LINK: &str = include_str!("../reference/lesson-link.txt");
const CODE: &str = include_str!("../reference/code.txt");
const QUIZ_2: &str = include_str!("../reference/lesson-2.txt");
const LINK_2: &str = include_str!("../reference/lesson-link-2.txt");
const CODE_2: &str = include_str!("../reference/code-2.txt");

/// A guess is given a spread that no starting one has.
const ANY_ANSWER: [(&str, &str); 3] = [("guess.sd", "0.07"), ("lesson.entry", "1"), ("lesson.commit", "")];

#[derive(Default)]
struct Memory {
    browser: Rc<RefCell<HashMap<String, String>>>,
    tab: RefCell<HashMap<String, String>>,
    risk: Option<Risk>,
}

impl Memory {
    fn other_tab(&self) -> Rc<Self> {
        Rc::new(Self { browser: self.browser.clone(), ..Self::default() })
    }

    fn shelf(&self, shelf: Shelf) -> &RefCell<HashMap<String, String>> {
        if shelf == Shelf::Tab { &self.tab } else { &self.browser }
    }
}

impl Store for Memory {
    fn get(&self, shelf: Shelf, key: &str) -> Option<String> {
        self.shelf(shelf).borrow().get(key).filter(|text| !text.is_empty()).cloned()
    }

    fn set(&self, shelf: Shelf, key: &str, text: &str) -> bool {
        self.shelf(shelf).borrow_mut().insert(key.into(), text.into());
        true
    }

    fn risk(&self) -> Option<Risk> {
        self.risk
    }
}

fn open(text: &str, store: &Rc<Memory>) -> Lens {
    let mut lens = Lens::with_store(text, SEED, store.clone());
    lens.finish();
    lens
}

fn give(lens: &mut Lens, inputs: &[(&str, &str)]) -> Value {
    for (id, input) in inputs {
        lens.input(id, input);
        lens.leave();
        lens.finish();
    }
    page(lens)
}

/// All that the shell could show, say or print.
fn everything(lens: &Lens) -> String {
    let tips: Vec<_> = ["posterior", "prior", "interval", "mean", "θ"].map(|term| lens.explain(term)).into();
    json!([
        page(lens),
        lens.words().description,
        lens.words().tables,
        lens.words().glossary,
        tips,
        lens.figure().panels
    ])
    .to_string()
}

fn ids(lens: &Lens) -> Vec<String> {
    lens.controls().into_iter().map(|it| it.id).collect()
}

fn choice(id: &str) -> Answer {
    Answer::Choice(id.into())
}

fn code(student: u32, name: &str, answers: &[Answer]) -> String {
    let lesson = Lesson::parse(QUIZ).unwrap();
    let mut record = Record::new(&lesson, student);
    record.set_name(name);
    for (asked, answer) in lesson.questions().zip(answers) {
        record.add(asked, answer.clone());
    }
    record.code()
}

#[test]
fn the_frozen_link_opens_its_lesson() {
    let lesson = Address::parse(LINK).unwrap().open().unwrap();
    assert_eq!(lesson, Lesson::parse(QUIZ).unwrap());
    assert_eq!((&*lesson.title, lesson.pages.len()), ("Seven of ten", 5));
    assert_eq!(lesson.pages[0].figure.text(), "prior=beta(2,2)&data=1,1,0,1,1,1,0,1,0,1&stage=prior&v=2");
    let kinds: Vec<Kind> = lesson.questions().map(|asked| asked.question.kind).collect();
    assert_eq!(kinds, [Kind::Choice, Kind::Number, Kind::Guess, Kind::Prior]);
    let lens = open(&format!("{}).", LINK.trim()), &Rc::default());
    assert_eq!(page(&lens)["course"]["heading"], "The mean");
}

#[test]
fn the_frozen_code_of_format_1_is_read() {
    let lesson = Lesson::parse(QUIZ).unwrap();
    let record = Record::decode(CODE.trim(), &lesson).unwrap();
    let given = |asked| record.current(asked).map(|response| (response.first.clone(), response.later.clone()));
    assert_eq!(
        lesson.questions().map(given).collect::<Vec<_>>(),
        [
            Some((choice("c"), Some(choice("b")))),
            Some((Answer::Number("0.64".into()), None)),
            Some((Answer::Shown, Some(Answer::Curve("beta(9,5)".into())))),
            None,
        ]
    );
    assert_eq!((record.student, &*record.name), (123_456_789, "Zoë"));
    assert_eq!(Record::decode(&CODE.trim().to_lowercase(), &lesson), Ok(record));
}

#[test]
fn the_frozen_lesson_link_and_code_of_format_2_are_read_and_written_alike() {
    let lesson = Address::parse(LINK_2).unwrap().open().unwrap();
    assert_eq!(lesson.text(), QUIZ_2);
    let questions: Vec<_> = lesson.questions().collect();
    let mut record = Record::new(&lesson, 123_456_789);
    record.add(questions[0], choice("high"));
    record.add(questions[0], choice("mid"));
    record.add(questions[1], Answer::Number("0.64".into()));
    record.set_name("Zoë");
    assert_eq!(Record::decode(CODE_2.trim(), &lesson).as_ref(), Ok(&record));
    assert_eq!(record.code(), CODE_2.trim());
}

/// Students hold these codes, so a shipped lesson must go on marking them.
#[test]
fn every_shipped_lesson_takes_its_frozen_code() {
    for (name, text) in SHIPPED {
        let mut frozen = include_str!("../reference/shipped-codes.txt").lines().filter_map(|it| it.split_once(' '));
        let lesson = Lesson::parse(text).unwrap();
        let Some((_, code)) = frozen.find(|(own, _)| own == name) else {
            let mut lens = open(&format!("lesson={name}"), &Rc::default());
            for _ in &lesson.pages {
                give(&mut lens, &[&ANY_ANSWER[..], &[("lesson.next", "")]].concat());
            }
            panic!("Add this line: {name} {}", page(&lens)["course"]["ending"]["code"].as_str().unwrap());
        };
        let record = Record::decode(code, &lesson).unwrap();
        for asked in lesson.questions() {
            let response = record.response(asked).unwrap();
            assert!(asked.can_mark(response, &response.first), "{name}");
        }
    }
}

#[test]
fn a_code_with_any_one_letter_changed_or_cut_off_is_refused() {
    for (code, text) in [(CODE.trim(), QUIZ), (CODE_2.trim(), QUIZ_2)] {
        let lesson = Lesson::parse(text).unwrap();
        // The last letter has bits that only fill it up.
        for at in 4..code.len() - 1 {
            let other = if &code[at..=at] == "7" { "8" } else { "7" };
            assert!(Record::decode(&format!("{}{other}{}", &code[..at], &code[at + 1..]), &lesson).is_err(), "{at}");
            assert!(Record::decode(&code[..at], &lesson).is_err(), "{at}");
        }
    }
}

#[test]
fn a_link_that_is_cut_anywhere_is_refused_and_a_long_one_is_warned_of() {
    for lesson in ["lesson=first", LINK_2] {
        let link = Address { page: Some(11), ..Address::parse(lesson).unwrap() }.link();
        assert!(link.starts_with("v=3&lesson=") && link.ends_with("&page=12&end"), "{link}");
        assert!(Address::parse(&format!("#{link}).")).unwrap().open().is_ok());
        for length in "v=3&".len()..link.len() {
            assert!(Address::parse(&link[..length]).unwrap_err().message.contains("cut short"), "{length}");
        }
    }
    let lens = open(QUIZ, &Rc::default());
    let length = lens.share_lesson("", "").unwrap().link.len();
    let is_too_long =
        |total: usize| lens.share_lesson(&"a".repeat(total - length), "").unwrap().length_warning.is_some();
    assert!(!is_too_long(1999) && is_too_long(2000));
}

#[test]
fn a_figure_keeps_its_version_and_ending_and_takes_version_2_in_format_1() {
    let figure = |opening: &str, figure: &str| {
        let lesson = Lesson::parse(&format!("{opening}\n##\n@figure {figure}")).unwrap();
        Lesson::parse(&lesson.text()).unwrap().pages[0].figure.text()
    };
    assert_eq!(figure("@lesson 1", "trials=20"), "trials=20&v=2");
    assert_eq!(figure("@lesson 1", "trials=20&v=1"), "trials=20&v=1");
    assert_eq!(figure("@lesson 2\n@id a", "trials=20"), "trials=20");
    assert_eq!(figure("@lesson 2\n@id a", "https://a.test/#v=3&column.x=~AQ-_&end"), "v=3&column.x=~AQ-_&end");
}

#[test]
fn text_survives_a_round_trip_and_shared_values_are_written_once() {
    for text in SHIPPED.iter().map(|it| it.1).chain([QUIZ, "@lesson 1\n##\n\\@figure is prose\n\\## so is this\n\\\\a"])
    {
        let lesson = Lesson::parse(text).unwrap();
        assert_eq!(Lesson::parse(&lesson.text()).unwrap(), lesson);
    }
    let values = (0..3000).map(|it| (it * 7919 % 10_007).to_string()).collect::<Vec<_>>().join(",");
    let pages = |count| {
        format!(
            "@lesson 1\n{}",
            format!("## A\n@figure model=normal&data={values}\n## B\n@figure column.x={values}\n").repeat(count)
        )
    };
    let [few, many] = [1, 100].map(|count| Lesson::parse(&pages(count)).unwrap());
    assert_eq!(many.text().matches(&values).count(), 1);
    assert!(Address::of(&many).link().len() < Address::of(&few).link().len() + 200);
}

#[test]
fn bad_lessons_and_links_say_what_is_wrong() {
    let link = LINK.trim();
    let bomb = format!("@lesson 1\n@let a {}\n{}", "1".repeat(1_000_000), "##\n@figure data=$a\n".repeat(101));
    for (text, words) in [
        ("@lesson 3\n## A", "format 1 or 2, not “3”"),
        ("@lesson 2\n## A", "Give the lesson an id"),
        ("@lesson 2\n@id a\n## A\n@choice [0, 1] holds what?", "Line 4: Start with an id of your choice"),
        ("@lesson 2\n@id a\n##\n@guess [b] ?\n##\n@guess [b] ?", "Another question has the id [b]"),
        ("@lesson 2\n@id a\n##\n@choice [b] ?\n@right [c] x\n@wrong [c] y", "Another option has the id [c]"),
        ("@lesson 1\n## A\n\n@figur x=1", "Line 4: “@figur” is not a command. Did you mean @figure?"),
        ("@lesson 1\n## A\n@right B", "must follow @choice"),
        ("@lesson 1\n## A\n@figure data=$b", "No @let above gives “b”"),
        ("@lesson 1\n## A\n@number B\n@within -1", "above 0"),
        ("@lesson 1\n# Only a title", "no pages"),
        (&format!("@lesson 1\n{}", "## A\n".repeat(201)), "Line 202: A lesson has at most 200 pages"),
        (&bomb, "100 MB"),
        (&link[..link.len() / 2], "cut short or damaged"),
        ("lesson=2.abc", "format 1, not “2”"),
        ("lesson=frist", "is not one of first"),
        ("lesson=first&page=0", "from 1"),
        ("lesson=first&trials=3", "takes only"),
    ] {
        let broken = page(&open(text, &Rc::default()))["broken"][1].to_string();
        assert!(broken.contains(words), "{words}: {broken}");
    }
    let mut lens = open("@lesson 1\n## A\n@figure trails=3\n## B\n@figure trials=30", &Rc::default());
    assert!(page(&lens)["course"]["fault"].as_str().unwrap().contains("Did you mean trials?"));
    give(&mut lens, &[("lesson.next", "")]);
    assert!(lens.figure().panels[0].heading.contains("30 trials"));
}

#[test]
fn prose_has_only_our_own_tags() {
    let tree = |text| serde_json::to_value(prose::blocks(text)).unwrap();
    let tag = |tag: &str, children: Value| json!({ "tag": tag, "attribute": null, "children": children });
    let plain = "<img src=x> ![a](https://b.test/c) costs $5 or $6, and 2 * 3 * 4, 0.4*0.117 + (1 - p)*q, 2**3 or 3**2";
    assert_eq!(tree(plain), json!([tag("p", json!([plain]))]));
    assert_eq!(
        tree("a\nb\n- **c**\n- `*d*`"),
        json!([
            tag("p", json!(["a b"])),
            tag(
                "ul",
                json!([
                    tag("li", json!([tag("strong", json!(["c"]))])),
                    tag("li", json!([tag("code", json!(["*d*"]))]))
                ])
            )
        ])
    );
    // An unknown command would otherwise name a class of the page's.
    let as_typed = json!({ "tag": "code", "attribute": ["class", "unset"], "children": [r"\unseen{a}"] });
    assert_eq!(tree(r"$\unseen{a}$"), json!([tag("p", json!([as_typed]))]));
    assert_eq!(prose::bare(r"$\frac{\alpha}{n - 1} \le \hat y^2$"), "(α)/(n−1)≤y^^2");
}

#[test]
fn shipped_lessons_are_sound_on_every_page() {
    assert_eq!(
        library().iter().filter(|it| it.topic.is_none() && Scenario::parse(&it.picture).is_ok()).count(),
        SHIPPED.len() + bayes_lens::lesson::HOMEWORK.len()
    );
    for (name, text) in SHIPPED {
        let (lesson, solutions) = (Lesson::parse(text).unwrap(), Solutions::default());
        assert_eq!(lesson.first_fault(), None, "{name}");
        for (index, own) in lesson.pages.iter().enumerate() {
            let mut lens = open(&format!("lesson={name}&page={}", index + 1), &Rc::default());
            assert!(!lens.figure().panels.is_empty(), "{name}: {}", own.heading);
            let shown = give(&mut lens, &ANY_ANSWER);
            assert_eq!(shown["course"]["question"]["outcome"].is_object(), own.question.is_some(), "{}", own.heading);
            assert!(!lens.figure().panels.is_empty() && lens.figure().failure.is_none(), "{}", own.heading);
            assert!(
                !shown["course"].to_string().contains(r#""tag":"code""#),
                "a formula of {} is not set",
                own.heading
            );
            assert!(!matches!(solutions.of(&lesson, index), Solution::Failed(_)), "{}", own.heading);
            // A loss's own settings come with that loss.
            for id in own.controls.iter().filter(|it| !["tolerance", "cost", TABLE].contains(&it.as_str())) {
                assert!(ids(&lens).iter().any(|it| belongs(it, id)), "{}: no {id}", own.heading);
            }
        }
    }
}

/// Beta(9, 5), whose cdf at x is P(Binomial(13, x) ≥ 9). The hypothesis's probability is 0.00095 / (0.00095 + 0.00999).
#[test]
fn numbers_are_the_cores_own() {
    for (figure, target, expected) in [
        ("", "mean", 9.0 / 14.0),
        ("", "mode", 2.0 / 3.0),
        ("", "median", 0.649_837),
        ("", "sd", (45.0_f64 / (196.0 * 15.0)).sqrt()),
        ("", "low", 0.385_738),
        ("", "high", 0.861_421),
        ("&of=prior", "mean", 0.5),
        ("&range=0,0.5", "probability", 1093.0 / 8192.0),
        ("&future=28", "predicted-mean", 18.0),
        ("&future=2&outcome=2,2", "predicted-probability", 9.0 / 14.0 * 10.0 / 15.0),
        ("&model=hypotheses&prior=discrete(1:0.001,2:0.999)&chances=0.95,0.01&observed=1", "probability", 0.086_837),
    ] {
        let lesson =
            Lesson::parse(&format!("@lesson 1\n##\n@figure v=2{figure}\n@number ?\n@answer {target}")).unwrap();
        let Solution::Number { value, .. } = Solutions::default().of(&lesson, 0) else { panic!("{figure} {target}") };
        assert!((value - expected).abs() < 1e-6, "{figure} {target}: {value}");
    }
}

#[test]
fn nothing_gives_the_answer_away_before_it_is_committed() {
    let figures = [
        "view=update&note=It is 0.643&example=coin",
        "update=product",
        "view=decide",
        "view=learn",
        "view=compute",
        "view=predict&future=1&outcome=1,1",
    ];
    for (figure, question) in figures.into_iter().flat_map(|it| {
        ["@number ?\n@within 0.01", "@guess ?", "@choice ?\n@right a\n@wrong b"].map(|question| (it, question))
    }) {
        let text = format!(
            "@lesson 1\n##\n@figure {figure}\n@controls stage, view, prior, hide\n{question}\n@feedback Because"
        );
        let mut lens = open(&text, &Rc::default());
        for (id, input) in [("stage", "posterior"), ("view", "decide"), ("lesson.again", "")] {
            give(&mut lens, &[(id, input)]);
        }
        lens.undo();
        lens.finish();
        let before = everything(&lens) + &json!(lens.handout()).to_string();
        for secret in
            ["0.643\"", "0.643 ", "0.643.", "64.3%", "Beta(9, 5)", "Because", "\"role\":\"posterior\"", "false,true]"]
        {
            assert!(!before.contains(secret), "{figure} {question}: {secret}");
        }
        assert!(!lens.share_lesson("", "").unwrap().can_copy);
        give(&mut lens, &ANY_ANSWER);
        assert!(
            everything(&lens).contains("Because") && lens.share_lesson("", "").unwrap().can_copy,
            "{figure} {question}"
        );
    }
    let mut lens = open(&LINK.replace("page=3", "page=5"), &Rc::default());
    assert!(!everything(&lens).contains("7 successes"));
    assert_eq!(ids(&lens), ["prior.mean", "prior.sd"]);
    assert!(
        give(&mut lens, &[("lesson.collect", "yes"), ("lesson.go", "2")])["sentence"]
            .as_str()
            .unwrap()
            .starts_with("Nobody")
    );
}

#[test]
fn the_first_answer_is_kept_beside_a_later_one_through_reloads_and_other_tabs() {
    let store = Rc::default();
    let (mut lens, mut other_tab) = (open(LINK, &store), open(LINK, &store));
    assert!(
        give(&mut lens, &[("lesson.entry", "most"), ("lesson.commit", "")])["course"]["question"]["error"].is_string()
    );
    let outcome = &give(&mut lens, &[("lesson.entry", "70%"), ("lesson.commit", "")])["course"]["question"]["outcome"];
    assert_eq!(outcome["details"], "You said 0.7. The answer is 0.643, and 0.633 to 0.653 counts as right.");
    assert_eq!((&outcome["isRight"], ids(&lens)), (&json!(false), vec!["successes".to_owned()]));
    let panel = &lens.figure().panels[0];
    assert!(
        panel.handles.is_empty()
            && panel.marks.iter().any(|it| it.name() == Some("Your answer") && it.points()[0].0 == 0.7)
    );

    give(&mut other_tab, &[("lesson.entry", "9/14"), ("lesson.commit", "")]);
    let mut lens = open(LINK, &store);
    assert_eq!(page(&lens)["course"]["question"]["outcome"]["isRight"], true);
    let end = give(&mut lens, &[("lesson.go", "5"), ("lesson.name", "A ")]);
    let record =
        Record::decode(end["course"]["ending"]["code"].as_str().unwrap(), &Lesson::parse(QUIZ).unwrap()).unwrap();
    let attempts = &record.responses[0];
    assert_eq!(
        (attempts.first.number(), attempts.latest().number(), &*record.name),
        (Some(0.7), Some(9.0 / 14.0), "A")
    );
    give(&mut lens, &[("lesson.restart", "")]);
    assert!(page(&open(LINK, &store))["course"]["question"]["outcome"].is_null());
}

#[test]
fn a_clicker_runs_through_stages_answers_and_pages_and_a_peek_is_recorded() {
    let store = Rc::default();
    let mut lens = open(&LINK.replace("page=3", "page=1"), &store);
    lens.present(true);
    let mut press = |forward| {
        lens.turn(forward);
        lens.finish();
        let shown = page(&lens);
        (shown["course"]["at"].as_u64().unwrap(), shown["sentence"].as_str().unwrap().contains(" is about "))
    };
    let seen = [true, true, true, true, false, true, true].map(&mut press);
    assert_eq!(seen, [(0, false), (0, true), (1, false), (1, true), (1, false), (1, true), (2, false)]);
    assert_eq!(press(false), (1, false));
    lens.present(false);
    let end = give(&mut lens, &[("lesson.entry", "1"), ("lesson.commit", ""), ("lesson.go", "5")]);
    assert_eq!(
        end["course"]["ending"]["answers"]["rows"][0],
        json!(["2. Which way", "Shown without an answer", "Between a half and 0.7"])
    );
}

#[test]
fn a_class_reports_each_bad_code_and_loses_no_other() {
    let lesson = Lesson::parse(QUIZ).unwrap();
    let (right, wrong) = ([choice("b"), Answer::Number("0.65".into())], [choice("a")]);
    let foreign = Record::new(&Lesson::parse(SHIPPED[0].1).unwrap(), 9).code();
    let lines = [
        "Address;Code".to_owned(),
        format!("a@course.test;\"{}\"", code(1, "=1+1", &wrong)),
        format!("[10:02] here: {}{}!", code(2, "", &right), code(3, "", &right)),
        code(2, "", &right),
        code(4, "", &right)[..30].to_owned(),
        foreign,
        "No answer from me".into(),
        "BL3-ABC".into(),
        code(3, "", &[&right[..], &[Answer::Curve("beta(9,5)".into())]].concat()),
    ];
    let mut class = Class::default();
    assert_eq!(
        class.add(&lesson, &lines.join("\r\n")),
        [
            "Added 3 students.",
            "Line 4: the code is a repeat, and counts once.",
            "Line 5: the code is damaged or cut short.",
            "Line 6: the code is from another lesson. Collect it from the link that the student had.",
            "Line 8: the code is in a format that this version does not read.",
            "Line 9: the code is a student’s newest, and replaces their earlier one.",
            "Line 7: no code.",
        ]
    );
    let csv = class.csv(&lesson, &Solutions::default());
    let rows: Vec<&str> = csv.lines().collect();
    assert!(rows[0].starts_with("name,\"Address\",answered,right at first,page 2 first,page 2 first score,"));
    assert_eq!(rows[1], r#""'=1+1","a@course.test",1,0,"Below a half",0,"Below a half",0,,,,,,,,,,,,"#);
    assert!(
        rows[3].starts_with(r#""","",3,2,"#) && rows[3].ends_with(r#",0.65,1,0.65,1,"beta(9,5)",1,"beta(9,5)",1,,,,"#),
        "{}",
        rows[3]
    );

    let crowd: Vec<String> = (10..2010).map(|student| code(student, "", &wrong)).collect();
    let report = class.add(&lesson, &crowd.join("\n"));
    assert_eq!(
        report,
        [
            "Added 1997 students.",
            "Lines 1998, 1999 and 2000: the code is past the limit of 2000 students or 10,000 codes in one class."
        ]
    );
}

#[test]
fn the_class_view_draws_each_kind_and_present_has_no_names() {
    let curve = |text: &str| Answer::Curve(text.into());
    let codes = [
        code(1, "Student one", &[choice("b"), Answer::Number("0.64".into()), curve("beta(9,5)"), curve("beta(1,9)")]),
        code(2, "Student two", &[choice("a"), Answer::Number("1e9".into()), curve("beta(9,5)"), curve("beta(9,1)")]),
        code(3, "", &[choice("b"), Answer::Number("0.7".into()), curve("drawn(0:1,1:1)"), curve("beta(9,1)")]),
    ];
    let (store, link) = (Rc::default(), LINK.replace("page=3", "collect=yes"));
    give(&mut open(&link, &store), &[("class.add", &codes.join(" "))]);
    let mut lens = open(&link, &store);
    assert!(!everything(&lens).contains("Student one"));
    assert_eq!(
        give(&mut lens, &[("class.names", "yes")])["course"]["class"]["tables"][1]["rows"][0],
        json!(["Student one", "4", "2"])
    );
    lens.present(true);
    assert!(!everything(&lens).contains("Student one"));
    // The means are (α + 7) / 20, and at 100 times the data (α + 700) / 1010.
    for (id, input, words) in [
        ("lesson.next", "", "2 of 3 (67%) chose rightly."),
        ("lesson.next", "", "1 of 3 (33%) were close enough. The answer is 0.643, and 0.633 to 0.653 counts as right."),
        ("lesson.next", "", "Each thin curve is one student’s guess."),
        ("class.posterior", "yes", "shares 100% of its area with the posterior, and 1 of 3 (33%) are wider"),
        ("lesson.next", "", "means run from 0.10 to 0.90."),
        ("class.posterior", "yes", "After 7 successes in 10 trials, they run from 0.40 to 0.80."),
        ("class.times", "100", "they run from 0.694 to 0.702."),
    ] {
        let sentence = give(&mut lens, &[(id, input)])["sentence"].to_string();
        assert!(sentence.contains(words) && !lens.figure().panels.is_empty(), "{sentence}");
    }
}

#[test]
fn writing_survives_a_reload_and_each_step_can_be_undone() {
    let store = Rc::default();
    let mut lens = open("trials=20&example=coin", &store);
    give(
        &mut lens,
        &[
            ("editor.add", ""),
            ("editor.heading", "O"),
            ("editor.heading", "One "),
            ("editor.offer.trials", "no"),
            ("editor.close", ""),
        ],
    );
    give(
        &mut lens,
        &[
            ("trials", "30"),
            ("editor.add", ""),
            ("editor.kind", "choice"),
            ("editor.prompt", "Which?"),
            ("editor.up", ""),
        ],
    );
    let desk = |lens: &Lens| page(lens)["editor"]["desk"].clone();
    assert_eq!(desk(&lens)["headings"], json!(["1. Page 1", "2. One"]));
    give(&mut lens, &[("editor.select", "1"), ("editor.send", "")]);
    assert_eq!(
        (&desk(&lens)["selected"], &desk(&lens)["fault"]),
        (&json!(0), &json!("A choice needs at least two options."))
    );
    give(&mut lens, &[("editor.add-option", ""), ("editor.add-option", "")]);
    let options = Lesson::parse(&lens.lesson_text()).unwrap().pages.remove(0).question.unwrap().options;
    for option in &options {
        give(&mut lens, &[(&format!("editor.option.{}.text", option.id), "**b**")]);
    }
    give(&mut lens, &[("editor.remove", ""), ("editor.import", "# Not a lesson")]);
    assert_eq!(desk(&lens)["refusal"], "A lesson starts with the line “@lesson 2”.");
    lens.undo();

    let mut lens = open("trials=40", &store);
    give(&mut lens, &[("editor.open", ""), ("editor.select", "1"), ("editor.borrow", "")]);
    assert_eq!(control(&lens, "trials")["widget"]["text"], "20");
    give(&mut lens, &[("trials", "25"), ("editor.replace", "")]);
    let lesson = Lesson::parse(&lens.lesson_text()).unwrap();
    let trials = |page: &Page| page.scenario().unwrap().unwrap().model.data().size();
    assert_eq!(lesson.pages.iter().map(trials).collect::<Vec<_>>(), [30.0, 25.0]);
    assert_eq!(lesson.pages[0].question.as_ref().unwrap().options[1].text, "**b**");
    assert_eq!(lesson.pages[0].controls, ["prior.alpha", "prior.beta", "successes", "trials"]);
    assert_eq!(lesson.pages[1].controls, ["prior.alpha", "prior.beta", "successes"]);
    assert_eq!(give(&mut lens, &[("editor.preview", "")])["course"]["isPreview"], true);
    give(&mut lens, &[("successes", "1"), ("editor.open", ""), ("editor.close", "")]);
    assert!(lens.written(Scenario::text).contains("successes=7&trials=25"));
}

#[test]
fn an_untouched_guess_is_no_answer() {
    let mut lens = open(&LINK.replace("page=3", "page=4"), &Rc::default());
    assert_eq!(give(&mut lens, &[("lesson.commit", "")])["course"]["question"]["error"], "Move the guess first.");
    let sketched = give(&mut lens, &[("sketch", ""), ("lesson.commit", "")]);
    assert_eq!(sketched["course"]["question"]["error"], "Move the guess first.");
}

#[test]
fn a_lesson_that_another_replaces_outlasts_a_reload() {
    let store = Rc::default();
    let mut lens = open("trials=20", &store);
    give(&mut lens, &[("editor.add", ""), ("editor.title", "Mine")]);
    let mine = lens.lesson_text();
    give(&mut lens, &[("editor.import", "lesson=first"), ("editor.import", "lesson=thinking")]);
    let mut lens = open("trials=40", &store);
    let earlier = give(&mut lens, &[("editor.open", "")])["editor"]["desk"]["earlier"].clone();
    assert_eq!(earlier, json!([[1, "Bayes in five minutes (10 pages)"], [2, "Mine (1 page)"]]));
    give(&mut lens, &[("editor.earlier", "2")]);
    assert_eq!(lens.lesson_text(), mine);
}

#[test]
fn a_tolerance_that_would_pass_everyone_is_refused() {
    let fault = |answer, within| {
        let text = format!("@lesson 1\n##\n@figure range=0,0.5\n@number ?\n@answer {answer}\n@within {within}");
        Lesson::parse(&text).unwrap().first_fault().is_some()
    };
    assert!(fault("probability", "2") && fault("mean", "0.5"));
    assert!(!fault("probability", "2%") && !fault("predicted-mean", "2"));
}
