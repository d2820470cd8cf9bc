//! Models as the books print them.

use super::{assert_refused, check};
use crate::common::{assert_close, control, enter, lens, text};
use bayes_lens::key::{Column, Frame};
use bayes_lens::language::books::translate;
use bayes_lens::summary;
use serde_json::Value;

const DATA: &str = "column.x=1,2,3,4&column.y=2,2.9,3.4,4.6&column.g=1,1,2,2";

#[test]
fn closed_forms_sums_and_grids() {
    for case in serde_json::from_str::<Vec<Value>>(include_str!("../../reference/books.json")).unwrap() {
        let found =
            summary(case["scenario"].as_str().unwrap()).unwrap_or_else(|error| panic!("{}: {error}", case["source"]));
        let got = match case["field"].as_str().unwrap() {
            "mean" => found.mean,
            "sd" => found.sd,
            _ => Some(found.median),
        };
        let miss = got.unwrap_or(f64::NAN) - case["expected"].as_f64().unwrap();
        assert!(miss.abs() < case["within"].as_f64().unwrap(), "{}: {got:?}", case["source"]);
    }
}

#[test]
fn models_from_four_books_agree_with_jags() {
    check(include_str!("../../reference/books-jags.json"));
}

fn translated(code: &str) -> String {
    let columns = ["x", "y", "g", "h"].map(|name| Column::of_numbers(name, [1.0, 2.0, 2.0]));
    translate(code, &Frame::of(columns.into())).expect(code).unwrap_or_else(|fault| panic!("{code}: {fault:?}")).text
}

#[test]
fn each_book_is_read_as_it_means() {
    for (theirs, ours) in [
        ("alist(a ~ dnorm(0, 4))", "a ~ normal(0, 4)"),
        ("a ~ dnorm(sd = 4, 0),", "a ~ normal(0, 4)"),
        ("model { a ~ dnorm(0, 4) }", "a ~ normal(0, 0.5)"),
        ("model { a ~ dnorm(0, 1.0E-3) }", "a ~ normal(0, 1 / sqrt(1.0E-3))"),
        ("model { a ~ dnorm(0, pow(s, -2)); s ~ dunif(0, 9) }", "a ~ normal(0, s)\ns ~ uniform(0, 9)"),
        ("model { a ~ dnorm(0, 1/(s*s)); s ~ dt(1, 1, 4) }", "a ~ normal(0, abs(s))\ns ~ student_t(4, 1, 1)"),
        ("p ~ dbeta(1, 2)\ny ~ dbin(p, 9)", "p ~ beta(1, 2)\ny ~ binomial(9, p)"),
        ("alist(y ~ dbinom(9, p))", "y ~ binomial(9, p)"),
        ("model { y ~ dbinom(p, 9) }", "y ~ binomial(9, p)"),
        ("text <- \"model { a ~ dnorm(0, 1)I(0, ) }\"", "a ~ truncated(normal(0, 1), 0, inf)"),
        ("alist(q <- -a^2 - (b - c) / (d * -e) + 2^-1^3)", "q = -a^2 - (b - c) / (d * (-e)) + 2^(-1^3)"),
        (
            "for (k in 1:2) { b[k] ~ dexp(k) }; d <- b[2] - sum(b[])",
            "b1 ~ exponential(1)\nb2 ~ exponential(2)\nd = b2 - (b1 + b2)",
        ),
        (
            "for (i in 1:N) { y[i] ~ dpois(m[g[i], h[i]]) }; for (j in 1:J) { for (k in 1:K) { m[j, k] ~ dexp(1) } }",
            "y ~ poisson(m[g, h])\nm[g, h] ~ exponential(1)",
        ),
        (
            "library(rethinking)\nd <- reedfrogs\ndat <- list(S = d$y, tank = 1:nrow(d))\nm <- ulam(alist(S ~ dpois(a[tank]), a[tank] ~ dexp(1)), data = dat, chains = 4)",
            "y ~ poisson(a[row])\na[row] ~ exponential(1)",
        ),
    ] {
        assert_eq!(translated(theirs), ours);
    }
}

#[test]
fn what_cannot_be_translated_is_named_with_its_line() {
    let cases = [
        ("model {%0Aa ~ dnorm(0, 1)%0Ab ~ dpar(1, 1) }", "Line 3, column 1"),
        ("model { b ~ dpar(1, 1) }", "dpar is not among the distributions of JAGS and BUGS"),
        ("model { for (i in 2:N) { y[i] ~ dnorm(y[i - 1], 1) } }", "only where it takes them all"),
        ("model { for (i in 1:3) { y[i] ~ dnorm(a, 1) }; a ~ dflat() }", "goes to 3, and “y” has 4 rows"),
        ("model { for (i in 1:N) { y[i] ~ dnorm(a * i, 1) }; a ~ dflat() }", "The counter i"),
        ("model { for (i in 1:N) { for (j in 1:2) { y[i, j] ~ dnorm(0, 1) } } }", "one row for each value"),
        ("model { for (i in 1:N) { y[i] ~ dnorm(a, 1)I(0, ) }; a ~ dflat() }", "I(0, ) cannot be translated"),
        (
            "model { for (i in 1:N) { y[i] ~ dnorm(m[x[i]], 1) }; m[1] ~ dflat(); m[2] ~ dflat() }",
            "each value of the index",
        ),
        ("model { probit(p) <- a }", "The probit link"),
        ("d2 <- d[d$x > 1, ]%0Aalist(y ~ dnorm(a, 1), a ~ dnorm(0, 1))", "Picking rows"),
        ("alist(%0Ay ~ dnorm(a + bb * x, 1),%0Aa ~ dnorm(0, 1))", "Line 2, column 1"),
    ];
    assert_refused(&cases, DATA);
}

#[test]
fn a_bare_dnorm_is_asked_about() {
    // With σ = 1 and four rows that add up to 12.9, the mean is 12.9 / (4 + the prior's precision).
    for (book, precision) in [("rethinking", 0.25), ("jags", 2.0)] {
        let mut lens = lens(&format!("model=custom&code=y ~ dnorm(a, 1)%0Aa ~ dnorm(0, 2)&{DATA}"));
        assert!(lens.figure().sentence.contains("Which book"));
        enter(&mut lens, "book", book);
        assert_close(summary(&text(&lens)).unwrap().mean.unwrap(), 12.9 / (4.0 + precision), 1e-8, book);
    }
}

#[test]
fn subscripts_commas_comments_and_continued_lines_change_nothing() {
    let mean = |code: &str| summary(&format!("model=custom&code={code}&parameter=b&{DATA}")).expect(code).mean;
    for code in [
        "y_i ~ normal(mu_i, 1),%0Amu_i = a + b * x_i, // the line%0Aa ~ flat,%0Ab ~ flat,",
        "y[i] ~ normal(mu[i],%0A 1)%0Amu[i] = a +%0A b * x[i]%0Aa ~ flat; b ~ flat",
    ] {
        assert_close(mean(code).unwrap(), 0.83, 1e-8, code);
    }
}

#[test]
fn a_slider_keeps_what_was_pasted() {
    let mut lens = lens(&format!("model=custom&code=alist(y ~ dnorm(a, 1), a ~ dnorm(0, 2))&{DATA}"));
    assert_eq!(lens.writing().translation, "y ~ normal(a, 1)\na ~ normal(0, 2)");
    enter(&mut lens, "prior.a.sd", "1");
    assert_close(summary(&text(&lens)).unwrap().mean.unwrap(), 12.9 / 5.0, 1e-8, "mean");
    assert!(
        control(&lens, "code")["widget"]["text"]
            .as_str()
            .unwrap()
            .contains("# alist(y ~ dnorm(a, 1), a ~ dnorm(0, 2))")
    );
}

#[test]
fn the_editor_marks_every_fault_and_completes_names() {
    let lens = lens(&format!(
        "model=custom&code=y ~ normal(μ + b * xx, s)%0Aμ ~ norml(0, 1)%0Ab ~ flat%0As ~ exponential(1&{DATA}&column.height=1"
    ));
    let writing = lens.writing();
    let marked: Vec<&str> = writing.stretches.iter().filter(|it| it.is_faulty).map(|it| &*it.text).collect();
    assert_eq!(marked, ["xx", "norml", "1"]);
    assert_eq!((writing.faults.len(), writing.typeset.len()), (3, 2));
    let completed = |before: &str| lens.completions(before).into_iter().map(|it| it.text).collect::<Vec<_>>();
    assert_eq!(completed("y ~ ha"), ["half_normal(", "half_cauchy("]);
    assert_eq!(completed("y ~ normal(b * He"), ["height"]);
    assert!(completed("y ~ normal(b * x").is_empty() && completed("# he").is_empty());
}
