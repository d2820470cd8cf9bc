//! Interactions and squares. As in R, each is the product of the predictors as they are, and not of their gaps from a mean.

use super::*;

/// A predictor that is in a product has its own slope only where the other is 0, or at its reference. This says so.
pub(super) fn where_slope_holds(design: &Design, predictor: usize, settings: &Settings) -> Result<String> {
    let mut conditions = Vec::new();
    for &[first, second] in design.products.iter().filter(|pair| pair.contains(&predictor)) {
        let other = &design.predictors[if first == predictor { second } else { first }];
        let value = if other.labels.is_empty() { 0.0 } else { coding::reference_first(settings, other)?[0] };
        conditions.push(format!("{} is {}", other.name, other.cell(value)));
    }
    Ok(if conditions.is_empty() { String::new() } else { format!(" where {}", listing(&conditions, "and")) })
}

/// What the slope of a product means, and what its sign says.
fn in_words(design: &Design, first: &Slope, second: &Slope) -> (String, Sides) {
    let [first, second] = if first.parts[0].level.is_some() { [second, first] } else { [first, second] };
    let name = |slope: &Slope| &design.predictors[slope.parts[0].predictor].name;
    if first.key == second.key {
        let claim = |way: &str| format!("the curve bends {way}");
        let sides = Sides { even: 0.0, above: claim("upwards"), below: claim("downwards") };
        return (format!("coefficient of {}²", name(first)), sides);
    }
    let effect = match first.parts[0].level {
        Some(_) => format!("effect of {}", first.in_words()),
        None => format!("slope of {}", name(first)),
    };
    let (meaning, condition) = match second.parts[0].level {
        Some(level) => {
            let label = design.predictors[second.parts[0].predictor].cell(level);
            let condition = format!("where {} is {label}", name(second));
            (format!("extra {effect} {condition}"), condition)
        }
        None => {
            (format!("change in the {effect} for each unit of {}", name(second)), format!("at higher {}", name(second)))
        }
    };
    let claim = |way: &str| format!("the {effect} is {way} {condition}");
    (meaning, Sides { even: 0.0, above: claim("higher"), below: claim("lower") })
}

/// `own` are the slopes of the predictors themselves. The recipe gets the prior of each new one.
pub(super) fn slopes(recipe: &mut Recipe, design: &Design, own: &[Slope]) -> Result<Vec<Slope>> {
    let of = |predictor: usize| own.iter().filter(move |slope| slope.parts[0].predictor == predictor);
    let mut slopes = Vec::new();
    for &[left, right] in &design.products {
        if left == right && !design.predictors[left].labels.is_empty() {
            return Err(PREDICTORS
                .error(format!("{} holds labels, so it has no square.", quoted(&design.predictors[left].name))));
        }
        for (first, second) in of(left).flat_map(|first| of(right).map(move |second| (first, second))) {
            if own.len() + slopes.len() == MOST_SLOPES {
                return Err(PREDICTORS
                    .error(format!("With these products, there are more slopes than the limit of {MOST_SLOPES}.")));
            }
            let key = format!("beta_{}_by_{}", first.x, second.x);
            let x = format!("{} * {}", first.x, second.x);
            let column = Column::of_numbers(&x, first.values.iter().zip(second.values.iter()).map(|(a, b)| a * b));
            let slope = Slope::new(design, key, x, vec![first.parts[0], second.parts[0]], column);
            let (meaning, sides) = in_words(design, first, second);
            add_slope_prior(recipe, design, &slope, &meaning, sides);
            slopes.push(slope);
        }
    }
    Ok(slopes)
}
