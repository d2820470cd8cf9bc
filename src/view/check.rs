//! Predict, turned on the data themselves: could the model have produced them?

use super::parameter::data_heading;
use super::{Context, plot, window};
use crate::figure::{Axis, Control, Figure, Mark, Panel, Place, Role, Scale, Shape, Side};
use crate::infer::{Replicates, Statistic};
use crate::math::Interval;
use crate::scenario::{Stream, keys};
use crate::text::write;

const MOST_VALUES: usize = 5000;

pub fn figure(context: &Context) -> Figure {
    let Context { scenario, inference, memo, .. } = context;
    let Some(values) = scenario.values().filter(|values| (2..=MOST_VALUES).contains(&values.len())) else {
        return Figure::saying(
            "A model check needs the data one by one: from 2 to 5000 values, pasted or from a file.",
        );
    };
    let outlook = match inference.outlook(scenario) {
        Ok(outlook) => outlook,
        Err(error) => return Figure::saying(error.message),
    };
    // For successes and failures, only their order can show anything that the total does not.
    let one = outlook.plug_in(1.0).1;
    let options =
        if one.support() == Interval::UNIT { &keys::STATISTIC.options()[3..] } else { &keys::STATISTIC.options()[..3] };
    let (name, _) =
        options.iter().copied().find(|option| scenario.is(&keys::STATISTIC, option.0)).unwrap_or(options[0]);
    let (statistic, noun) = match name {
        "largest" => (Statistic::Largest, "largest value"),
        "sd" => (Statistic::Spread, "standard deviation"),
        "switches" => (Statistic::Switches, "number of switches"),
        _ => (Statistic::Smallest, "smallest value"),
    };
    let job = memo.job("replicates", scenario.signature(&[&keys::STATISTIC, &keys::OF]), || {
        let random = scenario.random(Stream::Replicates);
        Replicates {
            outlook: outlook.clone(),
            size: values.len(),
            statistic,
            random,
            examples: Vec::new(),
            statistics: Vec::new(),
        }
    });
    let (job, seen) = (job.borrow(), statistic.of(&values));

    let all = Interval::spanning(job.statistics.iter().copied().chain([seen]));
    let whole = one.is_counts() && statistic != Statistic::Spread && all.width() < 60.0;
    let (bins, fit) = if whole {
        (all.width() as usize + 3, Interval::around(all.middle(), all.width() / 2.0 + 1.5))
    } else {
        (40, Axis::drawable(all).padded(0.06))
    };
    let bars = plot::histogram(fit, &mut job.statistics.iter().copied(), bins, Role::Predictive);
    let x = Axis::new(format!("{} in a data set", write::capitalised(noun)), fit).scaled(if whole {
        Scale::Whole
    } else {
        Scale::Linear
    });
    let mut main = Panel::new(x, Axis::new("Density", window::heights(0.0, bars.points().iter().map(|top| top.1))))
        .headed(data_heading(inference));
    main.add(bars.labelled("Replicated"));
    main.add(
        main.upright(Role::Likelihood, seen)
            .solid()
            .bold()
            .labelled_on(Side::Right, format!("Observed {}", write::brief(seen, 4))),
    );

    let sets = || [&values[..]].into_iter().chain(job.examples.iter().map(Vec::as_slice));
    let x = Axis::new("Value", Axis::drawable(Interval::spanning(sets().flatten().copied())).padded(0.05));
    let mut rows = Panel::new(x, Axis::hidden(Interval::new(-5.6, 1.0)))
        .headed("The data, and five replicates")
        .placed(Place::Aside);
    for (row, set) in sets().enumerate() {
        // Every value that is extreme, and a fair share of the rest.
        let ends = Interval::spanning(set.iter().copied());
        let ticks = set
            .iter()
            .copied()
            .step_by(set.len() / 100 + 1)
            .chain([ends.low, ends.high])
            .map(|x| [-0.3, 0.3].map(|up| (x, up - row as f64)));
        rows.add(
            Mark::new(if row == 0 { Role::Likelihood } else { Role::Predictive }, Shape::Segments(ticks.collect()))
                .thin()
                .solid(),
        );
    }

    let [below, above] = [-1.0, 1.0]
        .map(|side| job.statistics.iter().filter(|&&other| side * (other - seen) >= -1e-9 * seen.abs()).count());
    let (count, way) = if below <= above { (below, "low") } else { (above, "high") };
    let verdict = match 100 * count / job.statistics.len().max(1) {
        0 => "The model does not explain this.",
        1..5 => "That is unusual under the model.",
        _ => "The model can explain this.",
    };
    let sentence = format!(
        "{count} of {} replicated data sets have a {noun} as {way} as the real one. {verdict}",
        job.statistics.len()
    );
    let controls = vec![Control::choice_key(&keys::STATISTIC, options, name), Control::reseed("Replicate again")];
    Figure::saying(sentence)
        .with_panels([main].into_iter().chain((statistic != Statistic::Switches).then_some(rows)).collect())
        .with_controls(controls)
}
