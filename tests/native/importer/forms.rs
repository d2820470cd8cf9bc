//! Layouts that real files have. Slopes are by least squares or maximum likelihood, which weak priors barely move.

use super::{assert_just_loads, assert_uses, choose, loaded, sheet};
use crate::common::{assert_close, control, enter, infer, lens, page, text};
use bayes_lens::app::Lens;
use bayes_lens::dist::Tail;
use bayes_lens::scenario::Scenario;

fn form(name: &str) -> String {
    std::fs::read_to_string(format!("tests/reference/forms/{name}")).unwrap()
}

#[track_caller]
fn assert_asks(lens: &Lens, words: &str) {
    let said = format!("{} {}", sheet(lens)["doubts"], sheet(lens)["verdict"]);
    assert!(said.contains(words), "{said}");
}

#[track_caller]
fn assert_says(lens: &Lens, words: &str) {
    let said = page(lens).to_string();
    assert!(said.contains(words), "{}", page(lens)["sentence"]);
}

/// The posterior median of the quantity on show, from the link alone.
fn estimate(lens: &Lens) -> f64 {
    infer(&lens.written(Scenario::link)).posterior.dist.quantile(Tail::Lower, 0.5)
}

#[test]
fn no_word_in_a_header_rules_a_column_out() {
    for (file, events, exposure) in
        [("numbered-header.csv", "No. infections", "Bed days"), ("exposure-in-days.csv", "Infections", "Patient day")]
    {
        let mut lens = loaded("poisson", &form(file));
        assert_asks(&lens, "Choose the column");
        choose(&mut lens, "Events", events);
        assert_asks(&lens, "Does it give the exposure");
        choose(&mut lens, "Exposure", exposure);
        assert_asks(&lens, &format!("“{events}”, with “{exposure}” as exposure"));
        assert_uses(&mut lens, "count=17&exposure=7300");
    }
    assert_asks(&loaded("normal", &form("steps.csv")), "Choose the column");
}

#[test]
fn a_row_is_a_summary_only_where_its_numbers_agree() {
    let mut doses = loaded("logistic", &form("highest-dose.csv"));
    assert_uses(&mut doses, "successes=1,4,9,12&trials=20,20,20,20");
    let mut wrong_total = loaded("normal", "who,gain\na,1\nb,2\nTotal,9\nc,4\n");
    assert_asks(&wrong_total, "“Total”, looks like a summary");
    assert_uses(&mut wrong_total, "data=1,2,9,4");
    let subtotals = "who,gain\na,1\nb,2\nNorth total,3\nc,4\nd,8\nSouth total,12\nTotal,15\nMedian,3\n";
    assert_just_loads("normal", subtotals, "data=1,2,4,8");
}

#[test]
fn every_typed_row_is_data_under_any_headers() {
    for (model, typed, data) in [
        ("logistic", form("own-headers.csv"), "&successes=1,3,6,9&trials=10,10,10,10&"),
        ("logistic", "n,dose,killed\n10,1,2\n20,2,7".into(), "&successes=2,7&trials=10,20&"),
        ("hierarchical", form("chance-mean.csv"), "&data=10,12,14,9,15&"),
        ("hierarchical", "town,gain,error\nA,1,1\nB,2,1\nC,4,1\nTotal,7,3".into(), "&data=1,2,4,7&"),
    ] {
        let mut lens = lens(&format!("model={model}"));
        enter(&mut lens, "data", &typed);
        assert!(text(&lens).contains(data), "{typed}: {}", control(&lens, "data")["error"]);
    }
    let mut half_typed = lens("model=logistic");
    let before = text(&half_typed);
    half_typed.input("data", "dose,killed,exposed\n1,1");
    assert_eq!(text(&half_typed), before);
}

#[test]
fn regressions_find_the_slope() {
    for (file, slope) in [("error-cell.csv", 0.90), ("dates.csv", -0.040), ("title-over-spaces.txt", 0.206)] {
        assert_close(estimate(&loaded("linear-regression", &form(file))), slope, 0.02, file);
    }
    let mut spaced = loaded("linear-regression", &form("spaces-and-tabs.txt"));
    enter(&mut spaced, "response", "exam");
    enter(&mut spaced, "predictors.1", "yes");
    assert_close(estimate(&spaced), 5.96, 0.03, "exam on quiz");
}

#[test]
fn dates_are_days_however_they_are_written() {
    let with_dates = |[a, b, c, d]: [&str; 4]| {
        loaded("linear-regression", &format!("day;mass\n{a};1.1\n{b};7.9\n{c};15.1\n{d};21.9\n"))
    };
    let iso = estimate(&with_dates(["2024-02-20", "2024-02-27", "2024-03-05", "2024-03-12"]));
    assert_close(iso, 0.9943, 0.01, "a day");
    for dates in [
        ["20/02/2024", "27/02/2024", "05/03/2024", "12/03/2024"],
        ["2/20/24", "2/27/24", "3/5/24", "3/12/24"],
        ["20.02.2024", "27.02.2024", "05.03.2024", "12.03.2024"],
        ["20 Feb 2024", "27 Feb 2024", "5 March 2024", "12 Mar 2024"],
    ] {
        assert_close(estimate(&with_dates(dates)), iso, 1e-9, dates[0]);
    }
    assert_says(&with_dates(["01/02/2024", "02/02/2024", "03/02/2024", "04/02/2024"]), "cannot be told apart");
    assert_says(&with_dates(["2024-02-20", "2024-02-27", "2024-02-31", "2024-03-12"]), "it has “2024-02-31”");
}

#[test]
fn text_among_numbers_is_labels_only_when_asked() {
    let mut lens = loaded("linear-regression", "x,y\n1,2\n1,2.2\n2,4.1\n2,3.9\n4,8\n4o,7.9\n");
    assert_says(&lens, "“x” must hold numbers, but it has “4o”");
    enter(&mut lens, "factors.x", "yes");
    assert_eq!(control(&lens, "reference.x")["widget"]["chosen"], "1");
    assert_says(&loaded("linear-regression", "x;y\n1,5;2\n2,5;3\n3/4;5\n4;7\n"), "it has “3/4");
}

#[test]
fn the_success_is_shown_and_can_be_changed() {
    let mut coded = loaded("logistic-regression", &form("coded-1-2.csv"));
    assert_eq!(control(&coded, "positive.smoker")["widget"]["chosen"], "2");
    let slope = estimate(&coded);
    assert!(slope > 0.0);
    enter(&mut coded, "positive.smoker", "1");
    assert_close(estimate(&coded), -slope, 1e-3, "the other code");

    let mut hospitals = loaded("pooling", &form("died-survived.csv"));
    assert_says(&hospitals, "outcome = died");
    assert_close(estimate(&hospitals), 10.0 / 32.0, 0.1, "10 of 32");
    enter(&mut hospitals, "positive.outcome", "survived");
    assert_close(estimate(&hospitals), 22.0 / 32.0, 0.05, "22 of 32");
}

#[test]
fn the_reference_is_shown_and_can_be_changed() {
    let file = "dose,y\nlow,1\nlow,1.2\nlow,0.8\nmedium,3\nmedium,3.2\nmedium,2.8\nhigh,6\nhigh,6.2\nhigh,5.8\n";
    let mut doses = loaded("linear-regression", file);
    enter(&mut doses, "reference.dose", "low");
    assert_close(estimate(&doses), 5.0, 0.01, "high against low");

    let mut two = lens("model=two-means");
    let difference = estimate(&two);
    enter(&mut two, "reference.group", "B");
    assert_close(estimate(&two), -difference, 0.05, "A less B");
}

#[test]
fn doubtful_outcomes_are_asked_about() {
    let mut mistyped = loaded("binomial", &form("mistyped-outcomes.csv"));
    choose(&mut mistyped, "Success is", "Cured");
    assert_asks(&mistyped, "“curred”, “unknown” and “?” all count as failures");
    assert_asks(&loaded("binomial", "Pass\nPass\nFail\nPass\n"), "Is it a header?");
    assert_asks(&loaded("poisson", "count,exposure\n2,4\n3,0\n"), "Line 3 has events in an exposure of 0");
}

#[test]
fn groups_are_the_column_of_labels() {
    let lens = loaded("two-means", "score,method\n71,a\n64,a\n80,b\n77,b\n59,c\n62,c\n");
    assert_eq!(control(&lens, "by")["widget"]["chosen"], "method");
}

#[test]
fn cells_pasted_in_the_sheet_are_added_in_one_step() {
    let mut lens = loaded("poisson", "count,exposure\n1,1\n2,1\n4,3\n");
    for (id, input) in [("open", ""), ("paste.4.0", "10\t2\r\n20\t3\r\n"), ("paste.6.0", "100,5\n200,5")] {
        lens.input(&format!("sheet.{id}"), input);
        lens.finish();
    }
    assert_asks(&lens, "Read 7 rows");
    lens.undo();
    lens.finish();
    assert_uses(&mut lens, "count=37&exposure=10");
}

#[test]
fn links_of_version_2_keep_their_labels_and_their_success() {
    for x in ["1,1,2,2,4,4o", "2025-03-01,2025-03-01,2025-03-08,2025-03-08,2025-03-15,2025-03-15"] {
        let data = format!("model=linear-regression&response=y&predictors=x&column.x={x}&column.y=2,2.2,4.1,3.9,8,7.9");
        let old = lens(&format!("v=2&{data}"));
        assert!(text(&old).contains("factors=x&"), "{}", text(&old));
        assert!(estimate(&old) > 1.0);
    }
    let outcomes = "column.x=1,2,3,4,5,6&column.y=died,died,survived,died,survived,survived";
    assert!(estimate(&lens(&format!("v=2&model=logistic-regression&{outcomes}"))) > 0.0);
    assert!(estimate(&lens(&format!("model=logistic-regression&{outcomes}"))) < 0.0);
}
