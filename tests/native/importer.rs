//! Tables as people save them give the same data as clean ones, or a question, or a message that names the cause.
//! The shell finds separators and encodings, so `tests/browser/dialects.spec.mjs` covers those.

mod forms;

use crate::common::{control, enter, lens, load, page, text};
use bayes_lens::app::Lens;
use bayes_lens::scenario::Scenario;
use serde_json::Value;

fn loaded(model: &str, file: &str) -> Lens {
    let mut lens = lens(&format!("model={model}"));
    load(&mut lens, file);
    lens
}

fn sheet(lens: &Lens) -> Value {
    page(lens)["sheet"].clone()
}

/// Sets the sheet's last control with this label: to the option so named, or else to the text.
fn choose(lens: &mut Lens, label: &str, input: &str) {
    let sheet = sheet(lens);
    let field =
        sheet["fields"].as_array().expect("an open sheet").iter().rfind(|it| it["label"] == label).expect(label);
    let option = field["widget"]["options"].as_array().map(|all| all.iter().find(|it| it[1] == input).expect(input));
    lens.input(field["id"].as_str().unwrap(), option.map_or(input, |it| it[0].as_str().unwrap()));
    lens.finish();
}

#[track_caller]
fn assert_uses(lens: &mut Lens, data: &str) {
    let sheet = sheet(lens);
    lens.input("sheet.use", "");
    lens.finish();
    assert!(text(lens).contains(&format!("&{data}&")), "{}: {}", text(lens), sheet["verdict"]);
}

#[track_caller]
fn assert_just_loads(model: &str, file: &str, data: &str) {
    let lens = loaded(model, file);
    let (sheet, text) = (sheet(&lens), text(&lens));
    assert!(text.contains(&format!("&{data}&")), "{file:?} gave {text}: {} {}", sheet["doubts"], sheet["verdict"]);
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
        "Pupil,Mark\nPupil 1,1.5\nPupil 2,-44\nPupil 3,2\n",
        "when,depth\n1 May 2020,1.5\n2 May 2020,-44\n13 May 2020,2\n",
        "Frequency\n1.5\n-44\n2\n",
        "who,gain\na,1.5\nb,-44\nc,2\nMean,-13.5\nSD,26.4\nSource: a notebook,\n",
        "area,gain\na,1.5\nb,-44\nc,2\nClass average,-13.5\n",
        "who,gain\n,kg\na,1.5\nb,-44\nc,2\n",
        "Student,ID,Quiz\n  Points Possible,,20\n\"A, B\",71,1.5\n\"C, D\",72,-44\n\"E, F\",73,2\n",
        "area,Code,gain\na,001,\" $1.50\"\nb,002,($44.00)\nc,003,$2.00\n",
        "who,gain\na,1.5%\nb,-44%\nc,2 %\n",
        "#,gain\n#11,1.5\n#12,-44\n#13,2\n",
        "who,gain\na,1.5\nwho,gain\nb,-44\nc,2\n",
        " [1] 1.5 -44\n [3] 2\n",
        "0    1.5\n1    -44\n2      2\nName: gain, dtype: float64\n",
        "who,Total score\na,1.50 / 10\nb,-44 / 10\nc,2 / 10\n",
        "Name;Note\nA;1,5\nB;-44\nC;2\nDurchschnitt;-13,5\nStandardabweichung;26,4\n",
        "Name,Mark\nA,1.5\nB,-44\nC,2\nHighest,2\nLowest,-44\n",
        "name,2019\na,1.5\nb,-44\nc,2\n",
        "level,gain\nAverage,1.5\nHigh,-44\nAverage,2\n",
    ] {
        assert_just_loads("normal", file, "data=1.5,-44,2");
    }
    for file in [
        "1\n0\n1\n",
        "y\n1\n0\n1\n",
        "passed\nYes\nNO\nyes\n",
        "Success\nTRUE\nfalse\n\nTrue\n",
        "H\nT\nH\n",
        "x\nT\nF\nT\n",
        "Result\nSeen\nNot seen\nSeen\n",
        "\"\",\"Fail\"\n1,\"yes\"\n2,\"no\"\n3,NA\n4,\"yes\"\n",
        "name,age,ok\nAda,19,yes\nBo,22,no\nCy,20,yes\n",
    ] {
        assert_just_loads("binomial", file, "data=1,0,1");
    }
    for (model, file, data) in [
        ("normal", "pay\n\"1,234.5\"\n\"2,000\"\n", "data=1234.5,2000"),
        ("normal", "a;pay\nx;1.234,5\ny;2.000\n", "data=1234.5,2000"),
        ("normal", "Durée\n1\u{a0}234,5\n987,5\n", "data=1234.5,987.5"),
        ("poisson", "\"\",\"deaths\",\"Freq\"\n\"1\",\"0\",3\n\"2\",\"2\",1\n", "data=0,0,0,2"),
        ("poisson", "falls,person_years,ward\n1,0.5,Ward 1\n4,2.25,Ward 2\n", "count=5&exposure=2.75"),
        (
            "two-binomials",
            "id,well,arm\n1,no,Arm 2\n2,yes,Arm 1\n3,yes,arm 2\n",
            "successes=1,1&trials=1,2&groups=Arm%201,Arm%202",
        ),
        ("logistic", "year,passed\n1990,no\n1990,yes\n2000,yes\n", "successes=1,1&trials=2,1&predictor=year"),
        // A tally has no order to check.
        ("binomial", "outcome,freq\nyes,30\nno,20\n", "successes=30&trials=50"),
    ] {
        assert_just_loads(model, file, data);
    }
}

#[test]
fn what_is_doubtful_is_asked_and_nothing_is_answered_meanwhile() {
    for (model, file, words) in [
        ("normal", "score\nabsent\n1\n2\n3\n4\n", "Line 2, “absent”"),
        ("normal", "pay\n532\n1.236\n", "“1.236” is read with thousands"),
        ("normal", "name\tpay\na\t1,234\nb\t2,345\n", "“1,234” is read with thousands"),
        ("normal", "1,5\n2,25\n", "one number, or two columns"),
        ("normal", "film,gross\nUp,7\nJaws,9\nMean Girls,1\n", "“Mean Girls”, looks like a summary"),
        ("normal", "n\n4\n5\n6\n15\n", "is the sum of the rows above"),
        ("normal", "mass,Frequency\n1.5,440\n2.5,220\n", "how many times each row counts"),
        ("normal", "size\nx1,5\nx2,5\n", "fewer cells"),
        ("normal", "Rating,Count\n1,4\n2,9\n3,12\n4,5\n", "only number the rows?"),
        ("normal", "Score\n12\n15\n19\n11\n14.25\n3.594\n", "Line 6, “14.25”, is the mean"),
        ("normal", "Height\n172\n168\n-999\n181\n", "999 is read as a value"),
        ("normal", "Ann\tabsent\nBob\t15\nCy\t19\n", "“absent” was taken for a header"),
        ("two-binomials", "Control,Treatment\n1,0\n0,1\n1,1\n0,1\n", "which group each row is in"),
        ("normal", "a,b\n1.5,2\n3,4\n", "Choose the column"),
        ("normal", "id,name\n17,Ada\n18,Bo\n", "Choose the column"),
        ("poisson", "count,km\n3,1.5\n4,2\n", "Does it give the exposure"),
        ("binomial", "colour\nred\nblue\nred\n", "what counts as a success"),
        ("two-binomials", "group,ok\nmael,1\nfemale,0\nmale,1\nmale,0\n", "Choose the two groups"),
        ("two-binomials", "group,ok\nEU,1\nNA,0\nAS,1\nEU,0\n", "Is it a group?"),
    ] {
        let (lens, before) = (loaded(model, file), text(&lens(&format!("model={model}"))));
        let said = format!("{} {}", sheet(&lens)["doubts"], sheet(&lens)["verdict"]);
        assert!(said.contains(words), "{file:?}: {said}");
        assert_eq!(
            (text(&lens), page(&lens)["sentence"].clone()),
            (before, "The figure waits for the data sheet.".into())
        );
    }
}

#[test]
fn faults_are_named_and_change_nothing() {
    for (file, words) in [
        ("score\n1\n2\nabsent\n4\n5\n", "Line 4, “score”: “absent” is not a number"),
        ("name,score\na,1O\nb,1\nc,2\nd,3\n", "Line 2"),
        ("1O.5\n2\n3\n4\n", "Line 1"),
        ("a,b\nx,1\ny,2,3\nz,4\nw,5\n", "Line 3 has 3 cells"),
        ("a,b\nx,1\n\"y,2\nz,3\n", "Line 3: a quotation mark"),
        ("height\n170 cm\n1.8 m\n", "Line 3, “height”: “1.8 m” is not in the same unit"),
        ("wait\n2:30\n1:15\n", "is a time"),
        ("share\n45%\n0.5\n", "not in the same unit"),
        ("PK\u{3}\u{4}\0", "not a text file"),
        ("", "no data"),
    ] {
        let mut lens = loaded("normal", file);
        let said = format!("{} {}", sheet(&lens)["verdict"], control(&lens, "file")["error"]);
        assert!(said.contains(words), "{file:?}: {said}");
        assert_uses(&mut lens, "mean=3&n=5");
    }
}

const ADMISSIONS: &str = "\"dept\";\"sex\";\"admit\";\"applied\"\n\"1\";\"A\";\"m\";5;8\n\"2\";\"A\";\"f\";1;2\n\"3\";\"B\";\"m\";3;6\n\"4\";\"B\";\"f\";2;9\n";

#[test]
fn columns_and_groups_are_picked_by_name_and_rows_are_filtered() {
    let counts = [("Successes", "admit"), ("Trials", "applied")];
    for (model, choices, data) in [
        ("binomial", &[][..], "successes=11&trials=25"),
        ("binomial", &[("Keep rows where", "sex"), ("Value", "f")], "successes=3&trials=11"),
        ("binomial", &[("Keep rows where", "applied"), ("Relation", "≥"), ("Value", "8")], "successes=7&trials=17"),
        ("binomial", &[("Trials", "None"), ("Successes", "dept"), ("Success is", "B")], "data=0,0,1,1"),
        ("binomial", &[("Or failures", "applied")], "successes=11&trials=36"),
        ("two-binomials", &[("Groups", "sex")], "successes=3,8&trials=11,14&groups=f,m"),
        ("two-binomials", &[("Groups", "sex"), ("Group 1", "m")], "successes=8,3&trials=14,11&groups=m,f"),
        ("binomial", &[("Model", "Mean and sd"), ("Values", "admit")], "data=5,1,3,2"),
    ] {
        let mut lens = loaded(model, ADMISSIONS);
        for &(label, input) in counts.iter().chain(choices) {
            if label == "Keep rows where" {
                lens.input("sheet.filter", "");
            }
            choose(&mut lens, label, input);
        }
        assert_uses(&mut lens, data);
    }
    let mut many = loaded(
        "two-binomials",
        &(0..80).fold("group,ok\n".to_owned(), |file, row| file + &format!("g{},{}\n", row / 2, row % 2)),
    );
    choose(&mut many, "Group 1", "g39");
    choose(&mut many, "Group 2", "g0");
    assert_uses(&mut many, "successes=1,1&trials=2,2&groups=g39,g0");
}

#[test]
fn rows_cells_and_format_can_be_corrected_and_undone() {
    let mut lens = loaded("normal", "who,gain\na,1\nb,2\nc,NA\nTotal,3\n");
    lens.set_can_keep(true);
    assert_eq!(
        control(&lens, "sheet.open")["report"],
        "Read 2 rows of “gain”. Left out 1 with a missing value and 1 of totals or summaries."
    );
    for (id, input) in
        [("open", ""), ("row.4", "yes"), ("row.1", "no"), ("cell.3.1", "7"), ("cell.5.1", "8"), ("cell.5.1", "80")]
    {
        lens.input(&format!("sheet.{id}"), input);
    }
    lens.undo();
    assert_eq!(sheet(&lens)["rows"][1]["note"], "Left out by you");
    assert_uses(&mut lens, "data=2,7,3");
    lens.undo();
    assert!(text(&lens).contains("data=1,2&"));

    load(&mut lens, "1,500\n2,250\n");
    choose(&mut lens, "Separator", "Nothing");
    choose(&mut lens, "Decimal mark", "Comma: 1.234,5");
    choose(&mut lens, "Header", "Line 1");
    assert_uses(&mut lens, "data=2.25");
}

#[test]
fn a_table_is_typed_from_nothing_and_outlasts_a_closed_sheet() {
    let mut lens = lens("model=poisson");
    for (id, input) in [
        ("open", ""),
        ("cell.1.0", "3"),
        ("cell.1.1", "2"),
        ("close", ""),
        ("open", ""),
        ("cell.2.0", "4"),
        ("cell.2.1", "0.5"),
    ] {
        lens.input(&format!("sheet.{id}"), input);
    }
    assert_uses(&mut lens, "count=7&exposure=2.5");
}

#[test]
fn names_reach_the_figure_and_only_what_is_used_travels() {
    let mut lens = loaded("normal", "Student,Ward,Score\nAda,North,70\nBo,South,85\nCy,North,64\n");
    assert!(lens.figure().sentence.contains("Score"), "{}", lens.figure().sentence);
    let main = &lens.figure().panels[0];
    assert_eq!(main.x.label, "μ, mean (Score)");
    assert!(main.marks.iter().any(|mark| mark.points().iter().map(|dot| dot.0).eq([70.0, 85.0, 64.0])));
    lens.set_sharing(true);
    lens.finish();
    let shared = serde_json::to_string(&lens.share("#", "", false, bayes_lens::render::Theme::Light)).unwrap()
        + &lens.exports().unwrap().csv
        + &text(&lens);
    assert!(shared.contains("70,85,64") && !["Ada", "Student", "North"].iter().any(|name| shared.contains(name)));
    assert!(!text(&loaded("hierarchical", "name,estimate,se\nAda,1,2\nBo,3,4\n")).contains("Ada"));
    assert!(
        loaded("two-binomials", "arm,ok\ndrug,1\nplacebo,0\n").figure().panels[0]
            .heading
            .contains("in placebo and 1 of 1 in drug")
    );
}

fn long_table() -> String {
    (0..30_000).fold("who,count\n".into(), |file, row| file + &format!("p{row},{}\n", row % 7))
}

fn count(lens: &Lens) -> usize {
    lens.scenario().unwrap().values().map_or(0, |values| values.len())
}

#[test]
fn the_table_follows_a_change_of_model_and_survives_back_and_reload() {
    let mut lens = loaded("normal", &long_table());
    enter(&mut lens, "prior.sd", "2");
    let link = lens.written(Scenario::link);
    enter(&mut lens, "data", " ");
    enter(&mut lens, "model", "poisson");
    assert_eq!(count(&lens), 30_000);
    enter(&mut lens, "model", "binomial");
    assert_eq!(sheet(&lens)["canUse"], false);
    lens.visit(&link);
    assert_eq!(count(&lens), 30_000);

    let mut reloaded = crate::common::lens(&link);
    assert_eq!(count(&reloaded), 0);
    reloaded.restore(&lens.to_keep().unwrap());
    reloaded.finish();
    assert_eq!(text(&reloaded), text(&lens));
    reloaded.input("sheet.open", "");
    reloaded.finish();
    assert_eq!(sheet(&reloaded)["rows"][1]["cells"][0], "p0");
}

#[test]
fn a_long_list_survives_reload_and_so_do_a_saved_pages_values() {
    let mut lens = loaded("binomial", &"1 0 0 ".repeat(4000));
    let saved = text(&lens);
    enter(&mut lens, "prior.alpha", "5");
    let [mut reloaded, mut reopened] = [(); 2].map(|()| crate::common::lens(&lens.written(Scenario::link)));
    reloaded.restore(&lens.to_keep().unwrap());
    reopened.recall(&saved);
    assert_eq!([text(&reloaded), text(&reopened)], [text(&lens), text(&lens)]);
}

#[test]
fn values_that_are_put_back_are_the_filtered_ones() {
    let mut lens = loaded("normal", "ward,mass\nN,1\nS,2\nN,3\n");
    lens.input("sheet.open", "");
    lens.input("sheet.filter", "");
    choose(&mut lens, "Value", "N");
    assert_uses(&mut lens, "data=1,3");
    assert!(!page(&lens).to_string().contains("Put the values back"));
    enter(&mut lens, "n", "9");
    enter(&mut lens, "restore", "");
    assert!(text(&lens).contains("data=1,3&"));
}

#[test]
fn a_code_that_lacks_the_values_says_so_and_opens_on_a_figure() {
    let mut lens = lens("model=normal&view=predict&predict=check");
    load(&mut lens, &(0..600).map(|it| format!("{it}.125\n")).collect::<String>());
    assert!(lens.share("#", "", false, bayes_lens::render::Theme::Light).qr_note.is_some());
    let scanned = crate::common::lens(&lens.written(Scenario::summary_link));
    assert!(!scanned.figure().panels.is_empty() && scanned.figure().sentence.starts_with("A model check needs"));
}

#[test]
fn columns_lose_no_row_in_silence_and_gain_none() {
    let rows = "Bo,51,23.5\nCy,29,9.75\nDi,45,18.5\nEd,62,30.5\n";
    let clean = "column.age=51,29,45,62";
    let read = |file: String| {
        let mut lens = lens("model=custom&code=pay ~ normal(b * age, 1); b ~ flat");
        load(&mut lens, &file);
        lens
    };
    for file in [format!("who,age,pay\n,-,-\n{rows}"), format!("```csv\nwho,age,pay\n{rows}```\n")] {
        assert!(text(&read(file.clone())).contains(&format!("&{clean}&")), "{file}");
    }
    assert!(sheet(&read(format!("who,age,pay\nAl,34,about 12.5\n{rows}"))).to_string().contains("Is it data?"));
}

#[test]
fn a_list_from_bugs_is_read_as_its_table() {
    let link = |file: &str| loaded("linear-regression", file).written(Scenario::link);
    let table = link("t\tx\n94.3\t5\n15.7\t1\n62.9\t5\n126\t14");
    assert!(table.contains("94.3"));
    assert_eq!(link("data <- list(t = c(94.3, 15.7,\n 62.9, 126), x=c(5, 1, 5, 14), N = 4)"), table);
    for (file, cause) in
        [("list(x = c(1, 2, 3), y = c(1, 2))", "y has 2 values"), ("list(y = structure(c(1, 2)))", "A matrix")]
    {
        assert!(page(&loaded("linear-regression", file)).to_string().contains(cause), "{file}");
    }
}

#[test]
fn blanks_around_a_columns_name_in_a_link_are_no_part_of_it() {
    let link = |name: &str| lens(&format!("model=paired&column.{name}=1,2,4&column.b=2,2,7")).written(Scenario::link);
    assert_eq!(link("a%00"), link("a"));
}
