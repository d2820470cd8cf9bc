//! The keys that every model shares. Each model declares its own prior and data.

mod truth;

pub use truth::Truth;

use crate::key::{Key, Kind};
use crate::math::Interval;
pub use crate::model::text::{AUTO, SEED, automatic};
pub use crate::model::words::{LABEL, MEASURE, NAMING, SYMBOL, UNIT};
use crate::text::rule::{Rule, Travel};

pub static VIEW: Key = Key::new(
    "view",
    "View",
    Kind::Choice(&[
        ("update", "Update"),
        ("predict", "Predict"),
        ("learn", "As data grow"),
        ("decide", "Decide"),
        ("compare", "Compare"),
        ("compute", "Compute"),
    ]),
    "update",
);
pub static TITLE: Key = Key::new("title", "Title", Kind::Text, "");
pub static NOTE: Key = Key::new("note", "Note under the figure", Kind::Lines(1000), "");
pub static HIDE: Key = Key::new(
    "hide",
    "Hide",
    Kind::Set(&[
        ("prior", "Prior"),
        ("likelihood", "Likelihood"),
        ("posterior", "Posterior"),
        ("interval", "Shaded interval"),
        ("tails", "The tails’ labels"),
        ("balance", "Balance"),
        ("data", "The data one by one"),
        ("side", "Side plots"),
    ]),
    "",
);
pub static UPDATE: Key = Key::new(
    "update",
    "Draw as",
    Kind::Choice(&[
        ("curves", "Three curves"),
        ("product", "Multiply"),
        ("elimination", "Eliminate"),
        ("panels", "Four steps"),
    ]),
    "curves",
);
/// From 0 to 50 the product is formed, and from there to 100 it is rescaled.
pub static PHASE: Key = Key::new("phase", "Progress", Kind::Number(Rule::whole(0.0, 100.0)), "50");
/// How far Bayes by elimination has gone.
pub static ROUND: Key = Key::new("round", "Round", Kind::Number(Rule::whole(0.0, 4.0)), "4");
pub static FORMULAS: Key = Key::new("formulas", "Name the curves by their formulas", Kind::Switch, "yes");
/// A value along the x axis of a scatter plot, and perhaps a name for it.
pub static MARK: Key = Key::new("mark", "Mark a value, and name it", Kind::Labels, "");
pub static SCALED: Key = Key::new("scaled", "Scale the likelihood to an area of 1", Kind::Switch, "yes");
pub static PICTURE: Key = Key::new(
    "picture",
    "Show",
    Kind::Choice(&[
        ("population", "Population"),
        ("area", "Area"),
        ("jars", "Jars"),
        ("table", "Table"),
        ("posterior", "One posterior"),
        ("lines", "Lines"),
        ("bands", "Bands"),
        ("intervals", "Intervals"),
        ("belonging", "Belonging"),
        ("marginals", "Each unknown"),
        ("pairs", "Pairs"),
        ("values", "The data"),
        ("data", "Missing values"),
        ("triangle", "Triangle"),
        ("diagram", "Diagram"),
    ]),
    "population",
);
pub static LEVEL: Key = Key::new(
    "level",
    "Interval level",
    Kind::Number(Rule::SHARE.travelling(Travel::Even(Interval::new(0.5, 0.99), 0.01))),
    "0.95",
);
pub static INTERVAL: Key = Key::new(
    "interval",
    "Interval",
    Kind::Choice(&[("equal-tailed", "Equal-tailed"), ("highest-density", "Highest density")]),
    "equal-tailed",
);
pub static OF: Key =
    Key::new("of", "Based on", Kind::Choice(&[("posterior", "Posterior"), ("prior", "Prior")]), "posterior");

pub static RANGE: Key = Key::new("range", "Probability of a range", Kind::Range, "");
pub static NULL: Key = Key::new("null", "Null", Kind::Number(Rule::PLACE), "");
pub static ZOOM: Key = Key::new(
    "zoom",
    "Zoom",
    Kind::Choice(&[("auto", "Auto"), ("posterior", "Posterior"), ("all", "Everything")]),
    "auto",
);
/// The left, right and top of the plot. A density can be far larger than any other number.
pub static AXES: Key =
    Key::new("axes", "Lock the axes", Kind::List(Rule::within(Interval::new(-1e300, 1e300)), 3, 3), "");

pub static GIVEN: Key = Key::new(
    "given",
    "Set the prior by",
    Kind::Choice(&[
        ("parameters", "Parameters"),
        ("mean-sd", "Mean and sd"),
        ("mean-size", "Mean and sample size"),
        ("mode-size", "Mode and sample size"),
        ("quantiles", "Two quantiles"),
    ]),
    "parameters",
);
/// The mode that was typed for each prior, while that prior is flat.
pub static MODE: [&Key; 2] = [
    &Key::new("mode", "Prior mode", Kind::Number(Rule::PLACE), ""),
    &Key::new("mode2", "Prior mode", Kind::Number(Rule::PLACE), ""),
];
pub static QUANTILES: Key = Key::new("quantiles", "Quantiles at", Kind::List(Rule::SHARE, 2, 2), "0.5,0.9");
/// The value of a discrete prior whose weight has a slider.
pub static POINT: Key = Key::new("point", "Point", Kind::Number(Rule::whole(1.0, 2000.0)), "1");

pub static PREDICT: Key =
    Key::new("predict", "Show", Kind::Choice(&[("future", "New data"), ("check", "Model check")]), "future");
pub static CHECK: Key = Key::new(
    "check",
    "Check by",
    Kind::Choice(&[
        ("statistic", "A statistic"),
        ("replicates", "Replicates"),
        ("residuals", "Residuals"),
        ("coverage", "Intervals"),
    ]),
    "statistic",
);
/// A formula that gives one number from a data set.
pub static TEST: Key = Key::new("test", "Your own statistic", Kind::Text, "");
pub static STATISTIC: Key = Key::new(
    "statistic",
    "Look at",
    Kind::Choice(&[
        ("worst", "The worst fit"),
        ("smallest", "Smallest value"),
        ("largest", "Largest value"),
        ("sd", "Sd"),
        ("mean", "Mean"),
        ("zeros", "Zeros"),
        ("outlier", "Largest error"),
        ("pattern", "Pattern of errors"),
        ("funnel", "Funnel of errors"),
        ("switches", "Switches"),
        ("own", "Your own"),
    ]),
    "worst",
);
pub static OUTCOME: Key = Key::new("outcome", "Probability of a range", Kind::Range, "");
pub static PLUG_IN: Key = Key::new("plugin", "Show the plug-in prediction", Kind::Switch, "yes");
pub static DRAWS: Key = Key::new("draws", "Draws, J", Kind::Number(Rule::whole(0.0, 1000.0)), "0");

pub static LEARN: Key = Key::new(
    "learn",
    "Show",
    Kind::Choice(&[
        ("steps", "One at a time"),
        ("sizes", "Chosen sizes"),
        ("trace", "Estimate against n"),
        ("normal", "Normal approximation"),
        ("factor", "Bayes factor against n"),
        ("trial", "An adaptive trial"),
    ]),
    "steps",
);
pub static STEP: Key = Key::new("step", "Seen", Kind::Number(Rule::whole(0.0, 1e15)), "");
pub static SOURCE: Key =
    Key::new("source", "Data", Kind::Choice(&[("own", "Your own"), ("simulated", "Simulated")]), "own");
pub static SIMULATE: Key =
    Key::new("simulate", "Observations", Kind::Number(Rule::whole(1.0, 1e4).by_ladder(1000.0)), "100");
/// The true value of any unknown by its name, as in `alpha:2,sigma:0.5`.
pub static TRUE: Key = Key::new("true", "True values", Kind::Labels, "");
/// The true values of the first two unknowns.
pub static TRUTH: [&Key; 2] = [
    &Key::new("truth", "True value", Kind::Number(Rule::PLACE), ""),
    &Key::new("truth2", "True value", Kind::Number(Rule::PLACE), ""),
];
/// Where each true value that is not given is drawn from. It stays as it was when the prior changes.
pub static SECRET: [&Key; 2] =
    [&Key::new("secret", "Secret", Kind::Prior, ""), &Key::new("secret2", "Secret", Kind::Prior, "")];
/// These stand in for `seed`, so that new draws leave the data alone, and new data the hidden value.
pub static DATA_SEED: Key = Key::new("dataseed", "Seed of the data", Kind::Number(Rule::whole(0.0, 1e15)), "");
pub static SECRET_SEED: Key = Key::new("secretseed", "Seed of the secret", Kind::Number(Rule::whole(0.0, 1e15)), "");
pub static REVEAL: Key = Key::new("reveal", "Show the true value", Kind::Switch, "yes");
/// Of the value that Toss draws from.
pub static UNWRAP: Key = Key::new("unwrap", "Show the hidden truth", Kind::Switch, "no");
pub static SIZES: Key = Key::new("sizes", "Sizes, n", Kind::List(Rule::whole(1.0, 1e10), 1, 4), "10,50,200");
pub static AMOUNT: Key =
    Key::new("amount", "Amount of data, n", Kind::Number(Rule::whole(1.0, 1e10).by_ladder(10_000.0)), "");
pub static ASSIGN: Key = Key::new(
    "assign",
    "Assign",
    Kind::Choice(&[("thompson", "By Thompson sampling"), ("equal", "Equally")]),
    "thompson",
);
pub static STOP: Key = Key::new(
    "stop",
    "Stop at probability",
    Kind::Number(Rule::within(Interval::new(0.6, 1.0)).travelling(Travel::Even(Interval::new(0.8, 1.0), 0.005))),
    "0.99",
);
pub static BETTER: Key = Key::new(
    "better",
    "Better is",
    Kind::Choice(&[("higher", "A higher chance"), ("lower", "A lower chance")]),
    "higher",
);
pub static THRESHOLD: Key = Key::new("threshold", "Threshold", Kind::Number(Rule::ladder(1.1, 1e15)), "10");

pub static DECIDE: Key = Key::new(
    "decide",
    "Decide on",
    Kind::Choice(&[("estimate", "An estimate"), ("range", "A range"), ("point", "A point null")]),
    "estimate",
);
pub static LOSS: Key = Key::new(
    "loss",
    "Loss",
    Kind::Choice(&[("squared", "Squared"), ("absolute", "Absolute"), ("zero-one", "0–1"), ("lopsided", "Lopsided")]),
    "squared",
);
pub static ESTIMATE: Key = Key::new("estimate", "Estimate", Kind::Number(Rule::PLACE), "");
pub static TOLERANCE: Key = Key::new("tolerance", "Tolerance", Kind::Number(Rule::SCALE), "");
pub static COST: Key = Key::new("cost", "Cost of too low", Kind::Number(Rule::ladder(1e-3, 1e3)), "3");
pub static WIDTHS: Key = Key::new("widths", "Try other widths", Kind::Switch, "no");
pub static ODDS: Key = Key::new("odds", "Prior odds against it", Kind::Number(Rule::SCALE), "1");

pub static COMPARE: Key = Key::new(
    "compare",
    "Compare",
    Kind::Choice(&[
        ("priors", "Priors"),
        ("models", "Models"),
        ("frequentist", "A frequentist"),
        ("repeated", "Repeats"),
        ("sampling", "Spread of the MLE"),
    ]),
    "priors",
);
pub static PRIORS: Key = Key::new("priors", "Priors", Kind::Choice(&[("2", "2"), ("3", "3"), ("4", "4")]), "3");
/// The key of the prior that the rivals replace where a model has two, or in a text the name of its unknown.
pub static VARY: Key = Key::new("vary", "Vary", Kind::Text, "");
pub static RIVALS: [&Key; 3] = [
    &Key::new("rival1", "Second prior", Kind::Prior, ""),
    &Key::new("rival2", "Third prior", Kind::Prior, ""),
    &Key::new("rival3", "Fourth prior", Kind::Prior, ""),
];
pub static NAMES: [&Key; 4] = [
    &Key::new("name", "Name of your prior", Kind::Text, ""),
    &Key::new("name1", "Name", Kind::Text, ""),
    &Key::new("name2", "Name", Kind::Text, ""),
    &Key::new("name3", "Name", Kind::Text, ""),
];
/// Models to set beside the one on show. Each is the text of a scenario without its data.
pub static KEPT: [&Key; 3] = [
    &Key::new("kept1", "First model kept", Kind::Lines(40_000), ""),
    &Key::new("kept2", "Second model kept", Kind::Lines(40_000), ""),
    &Key::new("kept3", "Third model kept", Kind::Lines(40_000), ""),
];
pub static CALLED: Key = Key::new("called", "Call this model", Kind::Text, "");
pub static JUDGE: Key =
    Key::new("judge", "Judge by", Kind::Choice(&[("loo", "Cross-validation"), ("evidence", "Bayes factors")]), "loo");
pub static TRUTHS: Key =
    Key::new("truths", "Truth", Kind::Choice(&[("fixed", "Fixed"), ("prior", "From the prior")]), "fixed");
pub static PROCEDURE: Key = Key::new(
    "procedure",
    "Interval",
    Kind::Choice(&[
        ("credible", "Credible"),
        ("wald", "Wald"),
        ("wilson", "Wilson"),
        ("z", "z"),
        ("t", "t"),
        ("exact", "Exact"),
    ]),
    "credible",
);

pub static METHOD: Key = Key::new(
    "method",
    "Method",
    Kind::Choice(&[
        ("nuts", "NUTS"),
        ("grid", "Grid"),
        ("quadrature", "Quadrature"),
        ("laplace", "Laplace"),
        ("monte-carlo", "Monte Carlo"),
        ("metropolis", "Metropolis"),
        ("gibbs", "Gibbs"),
        ("hmc", "Hamiltonian"),
        ("all", "All, side by side"),
    ]),
    "grid",
);
/// Points, splits, tries, draws or steps, as the method has it.
pub static STEPS: Key = Key::new("steps", "Steps", Kind::Number(Rule::whole(0.0, 10_000.0)), "");
pub static WATCH: Key = Key::new(
    "watch",
    "Watch",
    Kind::Choice(&[("walk", "One chain"), ("traces", "Four chains"), ("lags", "Autocorrelation")]),
    "walk",
);
pub static STEP_SIZE: Key = Key::new("stepsize", "Step size", Kind::Number(Rule::ladder(1e-4, 1e4)), "");
pub static START: Key = Key::new(
    "start",
    "Start, in sds from the middle",
    Kind::Number(Rule::within(Interval::new(-1000.0, 1000.0)).travelling(Travel::Even(Interval::new(0.0, 30.0), 0.5))),
    "2",
);
pub static WARM_UP: Key = Key::new("warmup", "Warm-up steps", Kind::Number(Rule::whole(0.0, 4000.0)), "50");
pub static FORM: Key =
    Key::new("form", "Form", Kind::Choice(&[("non-centred", "Non-centred"), ("centred", "Centred")]), "non-centred");

pub static CONTROLS: Key =
    Key::new("controls", "Controls", Kind::Choice(&[("none", "None"), ("some", "Some"), ("all", "All")]), "");
pub static THEME: Key =
    Key::new("theme", "Theme", Kind::Choice(&[("auto", "Auto"), ("light", "Light"), ("dark", "Dark")]), "auto");
pub static STAGE: Key = Key::new(
    "stage",
    "Reveal",
    Kind::Choice(&[("prior", "Prior"), ("data", "Data"), ("posterior", "Posterior")]),
    "posterior",
);
pub static GUESS: Key = Key::new("guess", "Guess first", Kind::Prior, "");

/// The name of the example whose note is shown.
pub static EXAMPLE: Key = Key::new("example", "Example", Kind::Text, "");

/// Keys that hold values of the quantity in question, and mean nothing for another.
pub static OF_THE_QUANTITY: &[&Key] = &[&RANGE, &NULL, &AXES, &ESTIMATE, &TOLERANCE, &GUESS];

/// The rival priors of a comparison, and their names.
pub static OF_THE_RIVALS: &[&Key] = &[RIVALS[0], RIVALS[1], RIVALS[2], NAMES[1], NAMES[2], NAMES[3]];

/// Keys that are about one model's parameters or data, and mean nothing under another.
pub static OF_THE_MODEL: &[&Key] = &[
    &LABEL,
    &SYMBOL,
    &UNIT,
    &MEASURE,
    &RANGE,
    &NULL,
    &AXES,
    &OUTCOME,
    &STEP,
    TRUTH[0],
    TRUTH[1],
    &TRUE,
    SECRET[0],
    SECRET[1],
    &DATA_SEED,
    &SECRET_SEED,
    &AMOUNT,
    &ESTIMATE,
    &TOLERANCE,
    &VARY,
    NAMES[0],
    RIVALS[0],
    NAMES[1],
    RIVALS[1],
    NAMES[2],
    RIVALS[2],
    NAMES[3],
    &STEPS,
    &STEP_SIZE,
    &GUESS,
    &POINT,
    MODE[0],
    MODE[1],
    &AUTO,
    &EXAMPLE,
    &PICTURE,
    &MARK,
    &TEST,
    &CALLED,
];

/// Keys that only the controls and the page around the figure read.
pub static OF_THE_SHELL: &[&Key] = &[&TITLE, &NOTE, &GIVEN, &QUANTILES, MODE[0], MODE[1], &POINT, &THEME, &CONTROLS];

pub static OF_THE_PAGE: &[&Key] = &[
    &TITLE, &NOTE, &HIDE, &UPDATE, &PHASE, &ROUND, &FORMULAS, &UNWRAP, &WATCH, &SCALED, &ASSIGN, &STOP, &BETTER,
    &LEVEL, &INTERVAL, &OF, &ZOOM, &GIVEN, &QUANTILES, &PREDICT, &STATISTIC, &PLUG_IN, &DRAWS, &LEARN, &SOURCE,
    &SIMULATE, &REVEAL, &SIZES, &THRESHOLD, &DECIDE, &LOSS, &COST, &ODDS, &COMPARE, &PRIORS, &TRUTHS, &PROCEDURE,
    &METHOD, &START, &WARM_UP, &FORM, &SEED, &STAGE, &THEME, &CONTROLS, &CHECK, &WIDTHS, &JUDGE, KEPT[0], KEPT[1],
    KEPT[2], &VIEW,
];
