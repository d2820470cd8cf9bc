//! Files as people save them give the same data as clean ones, or a message that names the cause.

use crate::common::{control, lens, page};
use bayes_lens::app::Lens;
use bayes_lens::scenario::Scenario;

/// Loads a file, and makes each (picker, option) choice by its label.
fn loaded(model: &str, file: &str, picks: &[(&str, &str)]) -> Lens {
    let mut lens = lens(&format!("model={model}"));
    lens.load(file, file.len());
    for (label, option) in picks {
        let page = page(&lens);
        let picker = page["controls"].as_array().unwrap().iter().rfind(|it| it["label"] == *label).expect(label);
        let option = picker["widget"]["options"].as_array().unwrap().iter().find(|it| it[1] == *option).expect(option);
        lens.input(picker["id"].as_str().unwrap(), option[0].as_str().unwrap());
    }
    lens
}

#[track_caller]
fn assert_reads(model: &str, file: &str, picks: &[(&str, &str)], data: &str) {
    let lens = loaded(model, file, picks);
    let text = lens.written(Scenario::text);
    assert!(text.contains(&format!("&{data}&")), "{file:?} gave {text}: {}", control(&lens, "file"));
}

#[test]
fn one_usable_column_just_loads_however_it_was_saved() {
    for file in [
        "1.5\n-44\n2",
        "\u{feff}time\r\n1.5\r\n\r\n-44\r\nNA\r\n2\r\n",
        "Reaction time\r1,5\r−44\r2\r",
        "\"\",\"hours\"\n\"1\",1.5\n\"2\",-44\n\"3\",2\n",
        "\"hours\"\n\"1\" 1.5\n\"2\" -44\n\"3\" 2\n",
        "Lab 3 results\n\nname;score\nAda;1,5\n\"B; C\";-44\n;\nDee;2\n",
        "Lab 3,\n,\nname,score\na,1.5\nb,-44\nc,#N/A\nd,\"2\"\nTotal,-40.5\n",
        "sep=;\nname;score\na;1,5\nb;-44\nc;2\n",
        "# a \"comment\n\n  name   score \n a  1.5\n b -44\n c    2 \n",
        "name\tscore\n\"two\nlines\"\t1.5\nb\t-44\nc\t2\n",
        "1.5, -44\n2\n",
        "1.5 -44 2",
    ] {
        assert_reads("normal", file, &[], "data=1.5,-44,2");
    }
    for file in [
        "1\n0\n1\n",
        "y\n1\n0\n1\n",
        "passed\nYes\nNO\nyes\n",
        "ok\nTRUE\nfalse\nTrue\n",
        "H\nT\nH\n",
        "x\nT\nF\nT\n",
        "\"\",\"Fail\"\n1,\"yes\"\n2,\"no\"\n3,NA\n4,\"yes\"\n",
    ] {
        assert_reads("binomial", file, &[], "data=1,0,1");
    }
    assert_reads("normal", "pay\n\"1,234.5\"\n\"2,000\"\n", &[], "data=1234.5,2000");
    assert_reads("normal", "a;pay\nx;1.234,5\ny;2.000\n", &[], "data=1234.5,2000");
}

#[test]
fn columns_are_picked() {
    let admissions = "\"dept\";\"sex\";\"admit\";\"applied\"\n\"1\";\"A\";\"m\";5;8\n\"2\";\"A\";\"f\";1;2\n\"3\";\"B\";\"m\";3;6\n\"4\";\"B\";\"f\";2;9\n";
    let counts = [("Column", "admit"), ("Trials", "applied")];
    assert_reads("binomial", admissions, &[], "successes=7&trials=10");
    assert_reads("binomial", admissions, &counts, "successes=11&trials=25");
    assert_reads(
        "binomial",
        admissions,
        &[counts[0], counts[1], ("Group", "sex"), ("Keep only", "f")],
        "successes=3&trials=11",
    );
    assert_reads("two-binomials", admissions, &[counts[0], counts[1], ("Groups", "sex")], "successes=8,3&trials=14,11");
    assert_reads("binomial", admissions, &[("Column", "dept"), ("Success is", "B")], "data=0,0,1,1");
    assert_reads("poisson", "\"\",\"deaths\",\"Freq\"\n\"1\",\"0\",3\n\"2\",\"2\",1\n", &[], "data=0,0,0,2");
    assert_reads(
        "poisson",
        "e\ty\r\n5.5\t0\r\n4\t2\r\n",
        &[("Column", "y"), ("Exposure", "e")],
        "count=2&exposure=9.5",
    );
    assert_reads("normal", "name,2019\na,1\nb,2\n", &[("First row", "Names")], "data=1,2");
}

#[test]
fn the_report_says_what_was_used_and_skipped() {
    let lens = loaded("normal", "My lab\nname,score\na,1\n\nb,NA\n# note\nc,3\n", &[]);
    assert_eq!(
        control(&lens, "file")["report"],
        "Used 2 rows of “score”. Skipped 1 with a missing value, 1 blank, 1 of comment and 1 of title."
    );
}

#[test]
fn faults_are_named_and_change_nothing() {
    for (file, words) in [
        ("score\n1\n2\nabsent\n4\n5\n", "Line 4, “score”: “absent” is not a number"),
        ("score\nabsent\n1\n2\n3\n4\n", "Line 2"),
        ("name,score\na,#DIV/0!\nb,1\nc,2\nd,3\n", "Line 2"),
        ("pay\n532\n1.236\n", "could mean 1236 or 1.236"),
        ("1O.5\n2\n3\n4\n", "Line 1"),
        ("a,b\nx,1\ny,2,3\nz,4\nw,5\n", "Line 3 has 3 cells"),
        ("name\tpay\na\t1,234\nb\t2,345\n", "could mean 1234 or 1.234"),
        ("1,5\n2,25\n", "decimal comma, or two columns"),
        ("a,b\nx,1\n\"y,2\nz,3\n", "Line 3: a quotation mark"),
        ("PK\u{3}\u{4}…", "save it as CSV"),
        ("", "no"),
    ] {
        let lens = loaded("normal", file, &[]);
        assert!(
            control(&lens, "file")["error"].as_str().is_some_and(|it| it.contains(words)),
            "{file:?}: {}",
            control(&lens, "file")
        );
        assert!(lens.written(Scenario::text).contains("mean=3&n=5"));
    }
}

#[test]
fn a_paste_is_a_list_unless_it_looks_like_a_table() {
    for text in ["1 2\n3 4", "1,2,3,4", "name\tscore\na\t1\nb\t2\nc\t3\nd\t4", "y\n1\n2\n3\n4"] {
        let mut lens = lens("model=normal");
        lens.input("data", text);
        assert!(lens.written(Scenario::text).contains("&data=1,2,3,4&"), "{text:?}");
    }
}

#[test]
fn values_too_many_for_a_link_survive_back() {
    let mut lens = loaded("binomial", &"1\n0\n".repeat(4000), &[]);
    let link = lens.written(Scenario::link);
    lens.input("view", "learn");
    lens.visit(&link);
    assert_eq!(lens.scenario().unwrap().values().unwrap().len(), 8000);
}

#[test]
fn among_three_groups_none_is_assumed() {
    let file = "group,successes\nmale.,1\nfemale,0\nmale,1\nmale,0\n";
    assert!(
        control(&loaded("two-binomials", file, &[]), "file")["report"].as_str().unwrap().contains("Choose “Group 1”")
    );
    assert_reads("two-binomials", file, &[("Group 1", "male"), ("Group 2", "female")], "successes=1,0&trials=2,1");
}
