//! Users' text stays text in every export.

mod columns;
mod laws;
mod series;
mod slides;

use crate::common::lens;
use bayes_lens::export::{iframe, latex, markdown, page_file};
use bayes_lens::render::Theme;

const TITLE: &str = r#"=<b>"a'&\ </script> $_{x}%#"#;

pub fn csv(scenario: &str) -> String {
    let mut lens = lens(scenario);
    lens.set_sharing(true);
    lens.finish();
    lens.exports().unwrap().csv.clone()
}

#[test]
fn markup_is_escaped() {
    let link = "https://a.test/#p=beta(2,2)&title=%20";
    assert_eq!(markdown(link, "[x](y)*"), r"[&#91;x&#93;&#40;y&#41;\*](https://a.test/#p=beta%282,2%29&title=%20)");
    assert_eq!(
        latex(link, TITLE),
        r#"\href{https://a.test/\#p=beta(2,2)\&title=\%20}{=\textless{}b\textgreater{}"a'\&\textbackslash{} \textless{}/script\textgreater{} \$\_\{x\}\%\#}"#
    );
    assert!(latex(link, "θ at σ").ends_with(r"{$\theta$ at $\sigma$}"));
    assert!(iframe(link, TITLE).contains(r#"title="=&#60;b&#62;&#34;a&#39;&amp;\ &#60;/script&#62; $_{x}%#""#));
    assert_eq!(page_file(TITLE, "", "").matches("</script>").count(), 1);
}

#[test]
fn a_title_is_text_in_svg_and_no_formula_in_csv() {
    let mut lens = lens("");
    lens.input("title", TITLE);
    lens.set_sharing(true);
    lens.finish();
    let svg = lens.svg(Theme::Light);
    assert!(svg.contains("&lt;b&gt;") && !svg.contains("<b>"));
    assert!(lens.exports().unwrap().csv.contains("\r\n\"'=<b>\"\"a'&\\ </script> $_{x}%#\",\"title\""));
}

#[test]
fn csv_has_full_precision() {
    assert!(csv("").contains(&format!("\"Posterior\",\"mean\",,{}\r\n", 9.0 / 14.0)));
}

fn script(scenario: &str, language: &str) -> String {
    let mut lens = lens(scenario);
    lens.set_sharing(true);
    lens.finish();
    lens.exports().unwrap().script(language).unwrap().to_owned()
}

#[test]
fn a_script_of_categories_names_the_quantity_in_question() {
    for language in ["R", "Python"] {
        let about = |key: &str| script(&format!("model=multinomial&counts=41,12,33&parameter={key}"), language);
        assert!(about("difference").contains(r#"("lead of category 1 over category 3")"#));
        assert!(about("theta2").contains(r#"("share of category 2")"#));
    }
}

#[test]
fn a_stan_script_names_its_groups_as_text() {
    let model = "model=custom&code=y ~ normal(theta[g], 1); theta[g] ~ normal(0, 5)&column.y=1,2,3";
    let program = script(&format!("{model}&column.g=Zoë,a{{b}},O'Neil"), "Stan");
    let key = "// theta[1] is \"O'Neil\".\n// theta[2] is \"Zoë\".\n// theta[3] is \"a{b}\".\n";
    assert!(program.starts_with(key), "{program}");
}
