//! What a posterior comes to, in a sentence or two.

use crate::dist::Dist;
use crate::figure::Figure;
use crate::infer::Inference;
use crate::math::Interval;
use crate::model::{Quantity, in_unit};
use crate::scenario::keys;
use crate::text::{self, spoken, write};
use crate::view::Context;
use crate::view::speech::Speech;

/// Among more separate values than this, no one of them is the news.
const MOST_VALUES_NAMED: usize = 12;
const MOST_PIECES_NAMED: usize = 3;

/// `pieces` make up the interval.
pub fn of_posterior(context: &Context, pieces: &[Interval]) -> String {
    let Context { scenario, inference, .. } = context;
    let posterior = &*inference.posterior.dist;
    let whole = pieces.iter().copied().reduce(Interval::union).unwrap_or(posterior.support());
    let speech = Speech::about(inference.quantity(), whole);
    if let Some(range) = scenario.range(&keys::RANGE) {
        let [claim, _] = speech.claims(range);
        return format!("The probability that {claim} is {}.", posterior.probability(range).spoken());
    }
    let atoms = posterior.atoms();
    if !atoms.is_empty() && (atoms.len() <= MOST_VALUES_NAMED || !posterior.is_discrete()) {
        return of_likeliest_value(inference, &speech);
    }
    let subject = speech.subject();
    let centre =
        separate_peaks(inference, &speech).unwrap_or_else(|| format!("about {}", speech.value(inference.centre())));
    let level = level_in_words(posterior, pieces, scenario.level());
    let place = if pieces.len() <= MOST_PIECES_NAMED {
        write::listing(&pieces.iter().map(|&piece| speech.between(piece)).collect::<Vec<_>>(), "or")
    } else {
        format!("in one of {} stretches {}", pieces.len(), speech.between(whole))
    };
    match likelier_side(inference) {
        Some(verdict) => format!("{subject} is {centre}, and is {level} likely to lie {place}. {verdict}"),
        None => format!("{subject} is {centre}. We are {level} sure that it lies {place}."),
    }
}

fn of_likeliest_value(inference: &Inference, speech: &Speech) -> String {
    let posterior = &*inference.posterior.dist;
    let value = posterior.highest_mode().unwrap_or(posterior.atoms()[0].at);
    let only = Interval::new(value, value);
    // 4/7 is not said in full.
    let is_short = write::exact(value).len() < 10;
    let said =
        if is_short { speech.given(value) } else { in_unit(&posterior.shown_atom(value), &inference.quantity().unit) };
    let claim = format!("{} is exactly {said}", speech.noun());
    let after = posterior.probability(only).spoken();
    match inference.prior() {
        Some(prior) if inference.model.has_data() => {
            format!("The probability that {claim} goes from {} to {after}.", prior.dist.probability(only).spoken())
        }
        _ => format!("The probability that {claim} is {after}."),
    }
}

/// An interval of separate values holds more than was asked for.
fn level_in_words(posterior: &dyn Dist, pieces: &[Interval], level: f64) -> String {
    match pieces {
        [only] if posterior.is_discrete() || posterior.is_counts() => posterior.probability(*only).spoken(),
        _ if posterior.is_discrete() => format!("at least {}", write::given_percent(level)),
        _ => write::given_percent(level),
    }
}

/// The probabilities that a contrast is above no difference, and below it.
fn chances_of_sides(inference: &Inference) -> Option<[crate::dist::Probability; 2]> {
    let even = inference.quantity().sides.as_ref()?.even;
    let sides = [Interval::new(even, f64::INFINITY), Interval::new(f64::NEG_INFINITY, even)];
    Some(sides.map(|side| inference.posterior.dist.probability(side)))
}

fn likelier_side(inference: &Inference) -> Option<String> {
    let sides = inference.quantity().sides.as_ref()?;
    let [above, below] = chances_of_sides(inference)?;
    let (chance, claim) = if above.value() >= below.value() { (above, &sides.above) } else { (below, &sides.below) };
    if chance.value() < 0.55 {
        return Some(format!("It is a toss-up whether {}.", sides.above));
    }
    Some(format!("We are {} sure that {claim}.", chance.spoken()))
}

/// "near −10 (45%) or 10 (55%)", where the centre lies in a valley and so is no value to name.
fn separate_peaks(inference: &Inference, speech: &Speech) -> Option<String> {
    /// A valley's density is below this share of the lower of its peaks.
    const DEPTH: f64 = 0.05;
    let posterior = &*inference.posterior.dist;
    let centre = inference.centre();
    let is_low = posterior.atoms().is_empty() && posterior.density(centre) * posterior.spread() < DEPTH;
    let peaks = if is_low { posterior.peaks() } else { return None };
    let troughs = posterior.troughs();
    let ends: Vec<f64> = [f64::NEG_INFINITY].into_iter().chain(troughs).chain([f64::INFINITY]).collect();
    let shares = ends.windows(2).map(|ends| posterior.probability(Interval::new(ends[0], ends[1])).value());
    let notable: Vec<(f64, f64)> = peaks.into_iter().zip(shares).filter(|&(_, share)| share >= 0.005).collect();
    let is_in_a_valley = notable.iter().all(|&(peak, _)| posterior.density(centre) < DEPTH * posterior.density(peak));
    let in_words = |&(peak, share): &(f64, f64)| format!("{} ({})", speech.value(peak), spoken::share(share));
    let listed = || write::listing(&notable.iter().map(in_words).collect::<Vec<_>>(), "or");
    (is_in_a_valley && (2..=5).contains(&notable.len())).then(|| format!("near {}", listed()))
}

/// One blank of an example's sentence. `rise*10` is the centre times 10, and has no words unless that is above 0.
fn blank(context: &Context, figure: &Figure, text: &str) -> Option<String> {
    let Context { scenario, inference, .. } = context;
    let (name, factor) = text.split_once('*').unwrap_or((text, "1"));
    let factor: f64 = factor.parse().ok()?;
    let interval = inference.posterior.dist.equal_tailed(scenario.level());
    let interval = Interval::new(factor * interval.low, factor * interval.high);
    let quantity = Quantity { sides: None, ..inference.quantity().clone() };
    let speech = Speech::about(&quantity, interval);
    let centre = factor * inference.centre();
    match name {
        "centre" => Some(speech.value(centre)),
        "rise" => (centre > 0.0).then(|| speech.value(centre)),
        "between" => Some(speech.between(interval)),
        "level" => Some(write::given_percent(scenario.level())),
        "above" => chances_of_sides(inference).map(|[above, _]| above.spoken()),
        "below" => chances_of_sides(inference).map(|[_, below]| below.spoken()),
        _ => figure.results.iter().find(|(series, ..)| series == name).map(|&(.., share)| spoken::share(share)),
    }
}

/// An example's own sentence, for as long as it is true and nothing else has been asked.
pub fn of_example(context: &Context, figure: &Figure) -> Option<String> {
    let scenario = context.scenario;
    let is_plain = !scenario.is_unrevealed()
        && !scenario.has(&keys::RANGE)
        && !scenario.has(&keys::GUESS)
        && scenario.is(&keys::INTERVAL, "equal-tailed");
    let template = scenario.example().filter(|_| is_plain)?.sentence_for(scenario)?;
    text::filled(template, &|text| blank(context, figure, text))
}
