//! Homework: a student's own numbers, answers as formulas, and copies with and without the key.

use super::*;
use bayes_lens::lesson::{Edition, HOMEWORK, HandMarks, Variant};

pub const WEEK_4: &str = include_str!("../../reference/homework.txt");

pub fn link(lesson: &Lesson) -> String {
    Address::of(lesson).link()
}

/// The n and k that an ID gets, as its page tells them.
pub fn seeds(lesson: &Lesson, id: &str) -> [f64; 2] {
    let text = lesson.variant(Variant::Student(id)).pages[0].text.clone();
    let numbers: Vec<f64> = text.split(' ').filter_map(|word| word.parse().ok()).collect();
    [numbers[0], numbers[1]]
}

/// Gives the code.
pub fn answered(lesson: &Lesson, id: &str, answers: [&str; 4], store: &Rc<Memory>) -> String {
    let mut lens = open(&link(&lesson.for_students()), store);
    give(&mut lens, &[("lesson.sign-in", id)]);
    for answer in answers {
        let shown = give(&mut lens, &[("lesson.entry", answer), ("lesson.commit", "")]);
        assert_eq!(shown["course"]["question"]["outcome"]["verdict"], "Saved.");
        assert!(!shown.to_string().contains("SECRET") && !shown.to_string().contains("The answer is"));
        give(&mut lens, &[("lesson.next", "")]);
    }
    page(&lens)["course"]["ending"]["code"].as_str().unwrap().into()
}

/// The value and its tolerance.
fn solution_of(figure: &str, formula: &str) -> Result<(f64, f64), String> {
    let lesson =
        Lesson::parse(&format!("@lesson 2\n@id a\n##\n@figure {figure}\n@number [q] ?\n@formula {formula}")).unwrap();
    match Solutions::default().of(&lesson, 0) {
        Solution::Number { value, tolerance, .. } => Ok((value, tolerance)),
        Solution::Failed(why) => Err(why),
        _ => panic!("{formula}"),
    }
}

fn value_of(figure: &str, formula: &str) -> Result<f64, String> {
    solution_of(figure, formula).map(|(value, _)| value)
}

#[test]
fn a_formulas_tolerance_suits_its_quantities() {
    // The posterior sd is 4,000.
    let pay = "model=normal&prior=flat&sigma=12000&n=9&mean=250000";
    for (figure, formula, expected) in [
        (pay, "quantile[0.975]", 400.0),
        (pay, "2 * (mean - 250000)", 800.0),
        (pay, "300 + 200", 5.0),
        ("model=poisson&prior=gamma(2,2)&count=398&exposure=4", "posterior_shape", 0.4),
        ("prior=beta(1,1)&data=1,1,0&kept1=prior=beta(9,9)", "elpd - elpd[1]", 0.07),
    ] {
        assert_eq!(solution_of(figure, formula).unwrap().1, expected, "{formula}");
    }
}

#[test]
fn a_number_may_be_typed_as_the_page_or_a_price_writes_it() {
    for (text, number) in
        [("4×10⁻⁵", 4e-5), ("3.2 x 10^-4", 3.2e-4), ("−2*10^(3)", -2e3), ("$255,000", 255e3), ("€2,50", 2.5)]
    {
        assert_eq!(bayes_lens::text::read::typed(text, false), Ok(number));
    }
    assert!(bayes_lens::text::read::typed("2 x 105", false).is_err());
}

#[test]
fn words_in_hand_outlast_a_reload_and_count_when_the_page_is_left() {
    let (link, store) = (link(&Lesson::parse(WEEK_4).unwrap().for_students()), Rc::default());
    let mut lens = open(&link, &store);
    give(&mut lens, &[("lesson.sign-in", "1"), ("lesson.go", "2"), ("lesson.entry", "Half a thought")]);
    let shown = give(&mut open(&link, &store), &[("lesson.go", "2"), ("lesson.go", "4")]);
    assert_eq!(shown["course"]["ending"]["answers"]["rows"][2][1], "Half a thought");
}

#[test]
fn a_formula_can_ask_for_any_quantity() {
    // Beta(2, 1) has the density 2θ, and so the distribution function θ².
    let coin = "prior=beta(1,1)&data=1";
    let line = "model=linear-regression&column.x=1,2,3,4,5&column.y=1,3,2,5,4&response=y&predictors=x\
        &assume=alpha ~ flat; beta_x ~ flat; sigma ~ gamma(0,0)";
    for (figure, formula, expected) in [
        (coin, "posterior_alpha + 10 * prior_beta", 12.0),
        (coin, "quantile[1 / 4] + below[0.3] + above[0.9] + density[0.25]", 0.5 + 0.09 + 0.19 + 0.5),
        (coin, "variance / prior_variance", (1.0 / 18.0) * 12.0),
        (coin, "evidence + exp(log_evidence)", 1.0),
        (coin, "bayes_factor[0.2]", 2.5),
        ("prior=beta(1,1)&data=1&future=6", "predicted_mean - prior_mean", 3.5),
        ("model=hypotheses&prior=discrete(1:1,2:1)&chances=0.9,0.3", "prior_probability - probability[2]", 0.25),
        (line, "median + 10 * median[alpha]", 30.8),
    ] {
        let value = value_of(figure, formula).unwrap_or_else(|why| panic!("{formula}: {why}"));
        assert!((value - expected).abs() < 2e-3, "{formula}: {value}");
    }
    // After the other two tosses, a head has the chance 2/4 and a tail 1/4. Under Beta(9, 9), 10/20 and 9/20.
    let difference = value_of("prior=beta(1,1)&data=1,1,0&kept1=prior=beta(9,9)", "elpd - elpd[1]").unwrap();
    assert!((difference - (0.25_f64 / 0.45).ln()).abs() < 0.1, "{difference}");
    for (formula, cause) in [
        ("meen", "Did you mean mean"),
        ("quantile(0.5)", "square brackets"),
        ("posterior_rate", "has no"),
        ("1 / 0", "finite"),
        ("mean[zeta]", "has no"),
    ] {
        assert!(value_of(coin, formula).unwrap_err().contains(cause), "{formula}");
    }
}

/// Students hold codes for these numbers, so they can never change.
#[test]
fn a_students_numbers_are_frozen_and_follow_from_the_id_alone() {
    let lesson = Lesson::parse(WEEK_4).unwrap();
    assert_eq!(Lesson::parse(&lesson.text()).as_ref(), Ok(&lesson));
    let own = lesson.variant(Variant::Student("ab123"));
    let frozen = format!("{} {}", own.pages[0].text, own.pages[3].text);
    assert_eq!(frozen, "Of 22 seeds, 8 sprout. They are 179.3, 173.5, 164.3.");
    let mended =
        Lesson::parse(&WEEK_4.replace("@vary n ", "@vary extra from 1 to 9\n@vary n ").replace("# Week 4", "# Four"))
            .unwrap();
    assert_eq!(seeds(&mended, "ab123"), seeds(&lesson, "ab123"));

    let all: Vec<[f64; 2]> = (0..2100).map(|id| seeds(&lesson, &id.to_string())).collect();
    assert!(all.iter().all(|&[n, k]| (2.0..=n - 2.0).contains(&k)));
    for n in 20..=40 {
        // Four sds of a binomial around 100.
        assert!(all.iter().filter(|own| own[0] == f64::from(n)).count().abs_diff(100) < 40, "{n}");
    }
    assert!(all.iter().all(|own| (20.0..=40.0).contains(&own[0])));
}

#[test]
fn the_students_copy_is_the_same_whatever_the_key() {
    let copy = |text: &str| Lesson::parse(text).unwrap().for_students().text();
    let other_key = WEEK_4
        .replace("SECRET", "OTHER")
        .replace("@wrong [a]", "@right [a]")
        .replace("@right [b]", "@wrong [b]")
        .replace("(2 + k) / (4 + n)", "k")
        .replace("posterior_alpha", "sd")
        .replace("0.001", "0.1")
        .replace("k / n", "n");
    assert_eq!(copy(WEEK_4), copy(&other_key));
    for text in HOMEWORK.iter().map(|it| it.1).chain([WEEK_4]) {
        let copy = copy(text);
        for word in ["SECRET", "@right", "@formula", "@feedback", "@mistake", "@because", "@within", "@vary key"] {
            assert!(!copy.contains(word), "{word}");
        }
        let lesson = Lesson::parse(&copy).unwrap();
        assert_eq!(lesson, Lesson::parse(text).unwrap().for_students());
        let mut lens = open(&link(&lesson), &Rc::default());
        assert_eq!(give(&mut lens, &[("lesson.collect", "yes")])["course"]["class"], Value::Null);
        assert!(lesson.original().is_err());
    }
}

#[test]
fn every_shipped_homework_has_an_answer_for_every_student_and_shows_no_posterior() {
    for (name, text) in HOMEWORK {
        let lesson = Lesson::parse(text).unwrap();
        assert_eq!((lesson.first_fault(), lesson.unanswerable()), (None, None), "{name}");
        let mut lens = open(&link(&lesson.for_students()), &Rc::default());
        give(&mut lens, &[("lesson.sign-in", "x1")]);
        for asked in lesson.questions() {
            let shown = give(&mut lens, &[("lesson.entry", "1"), ("lesson.commit", "")]);
            let words = format!("{}{}", shown["course"]["prose"], shown["course"]["question"]["prompt"]);
            assert!(lesson.varying.iter().all(|varying| !words.contains(&format!("[[{}]]", varying.name))), "{name}");
            let mut marks = lens.figure().panels.iter().flat_map(|panel| &panel.marks);
            let has_posterior =
                marks.any(|mark| mark.role == bayes_lens::figure::Role::Posterior && !mark.points().is_empty());
            assert_eq!(has_posterior, asked.question.is_explored(), "{name} {}", asked.page);
            give(&mut lens, &[("lesson.next", "")]);
        }
        assert_eq!(
            page(&lens)["course"]["ending"]["sentence"],
            format!("You have answered {0} of {0}.", lesson.pages.len())
        );
    }
}

#[test]
fn the_editor_finds_numbers_that_leave_no_answer() {
    for (from, to, cause) in [
        ("2 to n - 2", "2 to 21", "trials"),
        ("2 to n - 2", "21 to n", "down to 20"),
        ("@formula key", "@formula 1 / (n - 33)", "n = 33"),
        ("[[y]]", "[[z]]", "“z”"),
        ("k / n:", "k / nn:", "known mistake"),
        ("k / n:", "key + 0.0005:", "would count as right"),
        ("sprout.", "sprout at [[y]].", "their own y, but neither"),
    ] {
        let mut lens = open("", &Rc::default());
        let shown = give(&mut lens, &[("editor.import", &WEEK_4.replace(from, to)), ("editor.send", "")]);
        let refusal = shown["editor"]["desk"]["refusal"].as_str().unwrap_or_default();
        assert!(refusal.contains(cause), "{to}: {refusal}");
    }
}

#[test]
fn parts_share_their_page_and_move_with_it() {
    let mut lens = open("", &Rc::default());
    let mut headings = |inputs: &[(&str, &str)]| give(&mut lens, inputs)["editor"]["desk"]["headings"].clone();
    let renamed = headings(&[("editor.import", WEEK_4), ("editor.select", "1"), ("editor.heading", "S")]);
    assert_eq!(renamed, json!(["1a. S", "1b. S", "1c. S", "2. Heights"]));
    assert_eq!(
        headings(&[("editor.select", "0"), ("editor.down", "")]),
        json!(["1. Heights", "2a. S", "2b. S", "2c. S"])
    );
    assert_eq!(
        headings(&[("editor.remove", ""), ("editor.select", "2"), ("editor.up", "")]),
        json!(["1. Heights", "2a. S", "2b. S"])
    );
    let lesson = Lesson::parse(&lens.lesson_text()).unwrap();
    assert_eq!(Vec::from_iter(lesson.questions().map(|asked| &*asked.question.id)), ["more", "why", "alpha"]);
    assert_eq!(lesson.pages[2].uses.len(), 2);
}

#[test]
fn each_id_keeps_its_own_answers_and_a_code_carries_them_to_another_browser() {
    let lesson = Lesson::parse(WEEK_4).unwrap();
    let store = Rc::default();
    let code = answered(&lesson, "Ab 123", ["0.5", "3", "So.", "1"], &store);
    let sentence = |lens: &mut Lens, id: &str| {
        give(lens, &[("lesson.sign-out", ""), ("lesson.sign-in", id), ("lesson.go", "9")])["course"]["ending"]["sentence"].clone()
    };
    let mut lens = open(&link(&lesson.for_students()), &store);
    assert_eq!(sentence(&mut lens, "cd456"), "You have answered 0 of 4.");
    assert_eq!(sentence(&mut lens, "ab123"), "You have answered 4 of 4.");
    let mut elsewhere = open(&link(&lesson.for_students()), &Rc::default());
    assert_eq!(page(&elsewhere)["course"]["question"], Value::Null);
    assert_eq!(sentence(&mut elsewhere, &code), "You have answered 4 of 4.");
    assert_eq!(page(&elsewhere)["course"]["ending"]["code"], code);
}

#[test]
fn the_class_view_names_mistakes_and_the_second_link_gives_the_marks_back() {
    let lesson = Lesson::parse(WEEK_4).unwrap();
    let stores: [Rc<Memory>; 3] = Default::default();
    let mut codes = String::new();
    for (id, store) in ["ann", "bo", "cy"].into_iter().zip(&stores) {
        let [n, k] = seeds(&lesson, id);
        let mean = if id == "ann" { (2.0 + k) / (4.0 + n) } else { k / n };
        codes += &(answered(&lesson, id, [&format!("{mean:.4}"), &(k + 2.0).to_string(), "=1+1", "0"], store) + "\n");
    }
    let instructor = Rc::default();
    let mut lens = open(&format!("lesson={}&collect=yes", Address::of(&lesson).lesson), &instructor);
    give(&mut lens, &[("class.add", &codes), ("lesson.go", "0")]);
    assert_eq!(
        lens.figure().sentence,
        "1 of 3 (33%) were close enough. The commonest mistake, which 2 students made, was to give k / n."
    );
    let script = give(&mut lens, &[("lesson.go", "2")])["course"]["class"]["byHand"]["scripts"][1].clone();
    give(&mut lens, &[(script["id"].as_str().unwrap(), "0.75")]);
    // The marks outlast a reload, and the same words from another student are still to be marked.
    let lens = open(&lens.written(Scenario::link), &instructor);
    let csv = lens.class_csv();
    assert!(
        csv.contains("\"ann\",\"\",4,,") && csv.contains("\"cy\",\"\",4,2.5,") && csv.contains("\"'=1+1\",0.75"),
        "{csv}"
    );

    let mut marked = open(&lens.marked_homework(), &stores[2]);
    let outcome = give(&mut marked, &[("lesson.again", ""), ("lesson.entry", "0.1"), ("lesson.commit", "")])["course"]
        ["question"]["outcome"]
        .to_string();
    assert!(
        ["SECRET-MISTAKE", "SECRET-FEEDBACK 0.", "You get 0 of 2 points."].iter().all(|words| outcome.contains(words)),
        "{outcome}"
    );
    assert!(give(&mut marked, &[("lesson.go", "3")]).to_string().contains("SECRET-BECAUSE"));
    let ending = give(&mut marked, &[("lesson.go", "4")])["course"]["ending"].clone();
    assert_eq!((&ending["sentence"], &ending["code"]), (&json!("You have 2.5 of 6 points."), &Value::Null));
    let original = Address::parse(&lens.marked_homework()).unwrap().open().unwrap().original().unwrap();
    assert_eq!((original.edition, &original.marks), (Edition::Instructor, &HandMarks::default()));
}

/// Never edit these: add others.
#[test]
fn a_frozen_code_is_still_marked_by_a_frozen_link() {
    let [link, code] =
        [0, 1].map(|line| include_str!("../../reference/homework-marked.txt").lines().nth(line).unwrap());
    let shown = give(&mut open(link, &Rc::default()), &[("lesson.sign-in", code), ("lesson.go", "4")]);
    assert_eq!(shown["course"]["ending"]["sentence"], "You have 5 of 6 points.");
}
