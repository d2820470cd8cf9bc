//! A column of a loaded file travels in the link only if the model uses it, or the author ticks it.

use crate::common::{lens, load, text};
use bayes_lens::app::Lens;
use bayes_lens::render::Theme;
use bayes_lens::scenario::Scenario;

const MODEL: &str = "model=custom&code=y ~ normal(m, 1); m ~ normal(0, 9)&column.y=1,2";

fn with_file() -> Lens {
    let mut lens = lens(MODEL);
    load(&mut lens, "y,age,income\n1,31,70001\n2,47,70002\n4,52,70003\n");
    lens
}

/// The names of the columns in the link, the QR code's link and the HTML file, which must be the same.
fn travelling(lens: &Lens) -> Vec<String> {
    let names = |link: &str| -> Vec<String> {
        let frame = Scenario::parse(link).unwrap().columns().unwrap();
        frame.columns.into_iter().map(|column| column.name).collect()
    };
    let in_link = names(&lens.share("", "", false, Theme::Light).link);
    assert_eq!(in_link, names(&lens.written(Scenario::summary_link)));
    assert_eq!(in_link, names(&text(lens)));
    in_link
}

#[test]
fn a_further_column_travels_only_while_it_is_ticked() {
    let mut lens = with_file();
    let offered = lens.share("", "", false, Theme::Light).further_columns;
    assert_eq!(offered.iter().map(|column| &column.name).collect::<Vec<_>>(), ["age", "income"]);
    assert_eq!(travelling(&lens), ["y"]);
    lens.tick_column("age", true);
    assert_eq!(travelling(&lens), ["y", "age"]);
    assert!(text(&lens).contains("column.age=31,47,52") && !text(&lens).contains("ticked"));
    lens.tick_column("age", false);
    assert_eq!(travelling(&lens), ["y"]);
    lens.undo();
    assert_eq!(travelling(&lens), ["y", "age"]);
}

#[test]
fn a_tick_does_not_pass_to_another_file() {
    let mut lens = with_file();
    lens.tick_column("age", true);
    load(&mut lens, "y,age\n5,18\n6,19\n7,20\n");
    assert!(text(&lens).contains("column.y=5,6,7"));
    assert_eq!(travelling(&lens), ["y"]);
}
