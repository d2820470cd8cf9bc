//! A form's own columns, and the gradebooks of Canvas and Moodle.

use super::homework::{WEEK_4, answered};
use super::*;
use bayes_lens::lesson::{Entry, Roster};

const CANVAS: &str = "Student,ID,SIS User ID,SIS Login ID,Section,Quiz 1 (71),Week 4 (72),Current Score
,,,,,Manual Posting,,
    Points Possible,,,,,5.00,12.00,(read only)
\"Ash, A\",11,00501,aa@course.test,S1,4.00,,80
\"Birch, B\",12,00502,bb@course.test,S1,3.00,7.00,60
\"Cedar, C\",501,00503,cc@course.test,S1,5.00,,100
\"Doe, D\",14,00504,dd@course.test,S2,,,
\"Student, Test\",99,,f00d,S1,,,
";

fn entry(ids: &[&str], share: f64) -> Entry {
    let addresses = ids[1..].iter().map(|&address| address.into()).collect();
    Entry { id: ids[0].into(), addresses, shares_id: false, share: Some(share) }
}

#[test]
fn canvas_gets_its_own_columns_and_the_assignment_at_its_own_points() {
    let roster = Roster::read(CANVAS, "Week 4", 6.0).unwrap();
    let filled = roster.filled("Week 4", &[entry(&["AA@course.test"], 0.5), entry(&["504"], 1.0)]);
    let expected = r#""Student","ID","SIS User ID","SIS Login ID","Section","Week 4 (72)"
,,,,,
"Points Possible",,,,,12
"Ash, A",11,00501,"aa@course.test","S1",6
"Birch, B",12,00502,"bb@course.test","S1",7.00
"Cedar, C",501,00503,"cc@course.test","S1",
"Doe, D",14,00504,"dd@course.test","S2",12
"Student, Test",99,,"f00d","S1",
"#;
    assert_eq!(filled.csv.replace('\r', ""), expected);
    assert_eq!(filled.sentence, "Marks out of 12 are filled in for 2 of the Canvas gradebook’s 4 students.");
}

#[test]
fn nobodys_mark_goes_to_another() {
    let mut roster = Roster::read(CANVAS, "Week 5", 6.0).unwrap();
    let entries = [
        // One student's ID in Canvas is another's in the register.
        entry(&["501"], 1.0),
        entry(&["502", "cc@course.test"], 1.0),
        entry(&["14"], 0.5),
        entry(&["dd@course.test"], 1.0),
        entry(&["777"], 1.0),
        entry(&["4"], 1.0),
    ];
    let filled = roster.filled("Week 5", &entries);
    assert!(filled.csv.lines().skip(3).all(|line| line.ends_with(',')), "{}", filled.csv);
    let reasons: Vec<&str> = filled.left.rows.iter().map(|row| row[1].split([' ', ':']).next().unwrap()).collect();
    assert_eq!(reasons, ["Could", "Could", "Unknown", "Unknown", "Missing", "Missing", "Missing", "There"]);
    roster.id_column = Some(2);
    assert!(roster.filled("Week 5", &entries[..1]).csv.contains("\"aa@course.test\",\"S1\",6\r\n"));
}

#[test]
fn a_borrowed_id_earns_nobody_a_mark_and_an_excuse_stays() {
    let lesson = Lesson::parse(WEEK_4).unwrap();
    let mut class = Class::default();
    for (address, answer) in [("aa@course.test", "1"), ("bb@course.test", "2")] {
        let code = answered(&lesson, "999", [answer, "3", "So.", "1"], &Rc::default());
        let record = Record { student: answer.parse().unwrap(), ..Record::decode(&code, &lesson).unwrap() };
        class.add(&lesson, &format!("{address} {}", record.code()));
    }
    let mut roster = Roster::read(&CANVAS.replace("S2,,,", "S2,,EX,"), "Week 4", 6.0).unwrap();
    let why = |roster: &Roster, entries: &[Entry]| roster.filled("Week 4", entries).left.rows[0][1].clone();
    assert!(why(&roster, &class.entries(&lesson, &Solutions::default())).starts_with("Shared"));
    assert!(why(&roster, &[entry(&["502", "stranger@course.test"], 1.0)]).starts_with("Doubtful"));
    roster.id_column = Some(2);
    assert!(why(&roster, &[entry(&["502", "cc@course.test"], 1.0)]).starts_with("Could be"));
    let filled = roster.filled("Week 4", &[entry(&["502", "home@course.test"], 1.0), entry(&["504"], 1.0)]);
    assert!(filled.csv.contains("\"S1\",12\r") && filled.csv.contains("\"S2\",\"EX\"\r"), "{}", filled.csv);
    assert!(filled.sentence.ends_with("1 earlier mark is replaced."));
}

#[test]
fn moodle_gets_all_its_columns_in_any_spelling_of_the_file() {
    let moodle = "First name,Last name,ID number,Email address,Quiz: Number theory (Real)\n=Ann,Ash,501,aa@course.test,-\nBo,Birch,502,bb@course.test,501\n";
    for text in [
        moodle.into(),
        moodle.replace(',', ";").replace('\n', "\r\n"),
        format!("\u{feff}{}\n\n", moodle.replace(',', "\t")),
    ] {
        let filled = Roster::read(&text, "Week 4", 6.0).unwrap().filled("Week 4", &[entry(&["501"], 0.75)]);
        let lines: Vec<&str> = filled.csv.lines().collect();
        assert!(lines[0].ends_with("(Real)\",\"Week 4\""), "{}", lines[0]);
        assert_eq!(
            lines[1..],
            ["\"'=Ann\",\"Ash\",501,\"aa@course.test\",-,4.5", "\"Bo\",\"Birch\",502,\"bb@course.test\",501,"]
        );
    }
    assert!(Roster::read("Hello, all\nNo codes, yet", "Week 4", 6.0).is_none());
}

#[test]
fn a_forms_columns_stay_columns_through_a_reload() {
    let lesson = Lesson::parse(WEEK_4).unwrap();
    let code = answered(&lesson, "501", ["0.5", "3", "So.", "1"], &Rc::default());
    let mut class = Class::default();
    let report =
        class.add(&lesson, &format!("ID,Email,Your code,Comment\n12,aa@course.test,{code},\"Hard, \"\"very\"\"\"\n"));
    assert_eq!(report, ["Added 1 student."]);
    let mut reloaded = Class::default();
    reloaded.add(&lesson, &class.text());
    for class in [class, reloaded] {
        let csv = class.csv(&lesson, &Solutions::default());
        assert!(csv.starts_with("student id,\"ID\",\"Email\",\"Comment\",answered,points,page 1a first,"), "{csv}");
        assert!(csv.contains("\r\n\"501\",\"12\",\"aa@course.test\",\"Hard, \"\"very\"\"\",4,"), "{csv}");
        // The form's ID is the number of the response.
        assert_eq!(class.entries(&lesson, &Solutions::default())[0].addresses, ["aa@course.test"]);
    }
}
