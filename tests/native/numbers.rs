//! Numbers as people type, paste and read them.

use crate::common::between;
use bayes_lens::Interval;
use bayes_lens::math::{self, random::Random};
use bayes_lens::text::rule::Rule;
use bayes_lens::text::values::{Observation, pasted};
use bayes_lens::text::{read, write};

const NUMBER: Observation = Observation::Number(Rule::PLACE);

#[test]
fn typed_numbers() {
    for (text, value) in
        [("3.26", 3.26), ("3,26", 3.26), (" −0,5 ", -0.5), ("1/4", 0.25), ("95%", 0.95), ("1.234,5", 1234.5)]
    {
        assert_eq!(read::typed(text, false), Ok(value), "{text}");
    }
    for text in ["241945", "241,945", "241 945", "241\u{202f}945"] {
        assert_eq!(read::typed(text, true), Ok(241_945.0), "{text}");
    }
    assert!(read::typed("1,234", false).unwrap_err().contains("could mean 1234 or 1.234"));
    assert!(read::typed("1/0", false).is_err() && read::typed("abc", false).is_err());
}

#[test]
fn pasted_successes() {
    for text in [
        "1 0 1",
        "1,0,1\n",
        "H T h",
        "HTH",
        "101",
        "yes\r\nNo\r\nYES\r\n",
        "T F T",
        "c(1, 0, NA, 1)",
        "\u{feff}y\t0\t1.0",
    ] {
        assert_eq!(pasted(text, Observation::Binary).map(|it| it.values), Ok(vec![1.0, 0.0, 1.0]), "{text}");
    }
    assert!(pasted("1\n0\n2", Observation::Binary).err().unwrap().starts_with("Line 3"));
}

#[test]
fn pasted_numbers() {
    for text in [
        "1.5 -44 2",
        "1.5,-44,2",
        "1.5, -44, 2",
        "1,5\n-44\n2",
        "1,5; −44; 2",
        "time\n1.5\n\n-44\nNA\n2\n",
        "[1.5, -44, 2]",
    ] {
        assert_eq!(pasted(text, NUMBER).map(|it| it.values), Ok(vec![1.5, -44.0, 2.0]), "{text}");
    }
    for (text, cause) in [("1,5", "two values or one"), ("1,234\n2,345", "thousands"), ("1\n2\nthree", "Line 3")] {
        assert!(pasted(text, NUMBER).err().unwrap().contains(cause), "{text}");
    }
}

#[test]
fn shown_numbers_have_the_digits_that_tell_them_apart() {
    assert_eq!(write::interval(Interval::new(0.385738, 0.861421)), "[0.386, 0.861]");
    assert_eq!(write::interval(Interval::new(0.69997160, 0.70002840)), "[0.699972, 0.700028]");
    assert_eq!(write::from_ln(1000.0 * std::f64::consts::LN_10 + 2_f64.ln()), "2.00×10¹⁰⁰⁰");
    assert_eq!(write::percent(0.99996), "99.9960%");
    assert_eq!(write::percent(1.0 - 1e-12), "over 99.9999%");
}

#[test]
fn rounding_agrees_with_the_standard_library_but_for_ties() {
    let random = &mut Random::new(3, 0);
    for round in 0..20_000 {
        let x = between(random, 1e-4, 1e5);
        let digits = 1 + round % 13;
        // x has four digits. A 1 written after them settles each tie upwards, and changes nothing else.
        let above: f64 = if digits < 4 { format!("{x:.3e}").replace('e', "01e").parse().unwrap() } else { x };
        let rounded: f64 = format!("{above:.*e}", digits - 1).parse().unwrap();
        assert_eq!(write::round_significant(-x, digits as i32), -rounded, "{x} to {digits}");
        let decimals = (digits as i32 - 1 - rounded.log10().floor() as i32).max(0) as usize;
        let shown = write::significant(x, digits as i32).replace('\u{202f}', "");
        assert!(rounded >= 1e5 || shown == format!("{above:.decimals$}"), "{x} to {digits}: {shown}");
    }
    assert_eq!(write::significant(0.09375_f64.next_down(), 3), "0.0938");
    assert_eq!(write::significant(0.093_749_999_9, 3), "0.0937");
}

#[test]
fn a_number_smaller_than_its_error_keeps_a_digit() {
    for (x, error, text) in [(0.04, 0.1, "0.04"), (-0.062, 0.1, "−0.06"), (0.0, 0.1, "0"), (4.44, 0.12, "4.4")] {
        assert_eq!(write::to_error(x, error), text);
    }
}

#[test]
fn what_is_not_a_number_says_so() {
    let nan = f64::NAN;
    let singles = [write::exact, write::given, write::from_ln, write::percent, write::given_percent, write::odds];
    let pairs =
        [write::on_grid, write::resolved, write::resolved_brief, write::to_error, write::with_error, write::chance];
    let others =
        [write::interval(Interval::new(0.0, nan)), write::chance(f64::NEG_INFINITY, nan), write::with_error(1.0, nan)];
    for text in singles.map(|write| write(nan)).into_iter().chain(pairs.map(|write| write(nan, 0.1))).chain(others) {
        assert!(text.contains("NaN") && !text.contains(['∞', '×']), "{text}");
    }
}

#[test]
fn links_take_fractions_and_data_do_not() {
    assert_eq!(["1/6", " -3 / 4", "0/-2"].map(read::plain), [Ok(1.0 / 6.0), Ok(-0.75), Ok(0.0)]);
    for text in ["1/0", "0/0", "1/", "1/2/3", "1/inf"] {
        assert!(read::plain(text).is_err() && read::in_column(text, false).is_err(), "{text}");
    }
    assert!(read::in_column("3/4", false).is_err() && pasted("1\n3/4", NUMBER).is_err());
}

#[test]
fn equal_values_have_exactly_their_mean_and_no_spread() {
    let random = &mut Random::new(4, 0);
    for count in 1..300 {
        let values = vec![if count == 3 { 98.6 } else { between(random, 1e-9, 1e12) }; count];
        assert_eq!((math::mean(&values), math::sum_of_squares(&values)), (values[0], 0.0));
    }
    assert_eq!(math::sum_of_squares(&[1e15, 1e15 + 1.0, 1e15 + 1.0, 1e15 + 4.0]), 9.0);
}
