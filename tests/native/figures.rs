//! Every view: finite at the limits, legible on a phone, and unchanged from its snapshot.

use crate::common::{laptop, lens, phone};
use bayes_lens::render::{Backdrop, Stroke, svg};

pub const VIEWS: &[&str] = &[
    "view=update",
    "view=update&interval=highest-density&zoom=posterior",
    "view=predict&draws=3",
    "view=predict&of=prior",
    "view=predict&predict=check",
    "view=learn",
    "view=learn&step=1&source=simulated",
    "view=learn&learn=sizes",
    "view=learn&learn=trace",
    "view=learn&learn=normal",
    "view=learn&learn=factor",
    "view=decide",
    "view=decide&loss=lopsided",
    "view=decide&loss=zero-one",
    "view=decide&decide=range",
    "view=decide&decide=point",
    "view=compare&priors=4",
    "view=compute",
    "view=compute&method=quadrature",
    "view=compute&method=laplace",
    "view=compute&method=monte-carlo",
    "view=compute&method=all",
    "view=compute&method=gibbs&steps=70",
    "view=compute&method=hmc&steps=70&stepsize=9",
    "view=compare&compare=frequentist",
    "view=compare&compare=repeated",
    "view=compare&compare=repeated&truths=prior",
];

const ORDINARY: &[&str] = &[
    "model=binomial",
    "model=normal",
    "model=poisson&data=6,2,2,1",
    "model=exponential",
    "model=normal-unknown&data=1,3",
    "model=normal-unknown&parameter=sd&prior=normal_inv_chi2(0,1,3,2)",
    "model=two-binomials",
    "model=two-binomials&parameter=odds-ratio",
    "prior=discrete(0:1,0.5:2,1:1)&data=1,1",
    "prior=point(0.3)",
    "model=logistic&parameter=ld50",
    "model=hierarchical&parameter=tau",
    "prior=mix(1:point(0.5),1:normal(0.2,0.1))",
    "prior=drawn(0:1,0.4:0,0.6:0,0.8:2)",
    "model=normal&prior=cauchy(0,1)&mean=12",
    "model=poisson&prior=formula(1/sqrt(x))",
];

const EXTREME: &[&str] = &[
    "trials=0&successes=0",
    "prior=beta(0.5,0.5)&trials=0&successes=0",
    "prior=beta(0.001,0.001)&successes=0&trials=1",
    "prior=beta(0.001,1e10)&successes=1e10&trials=1e10",
    "prior=beta(1e10,1e10)&successes=0&trials=1e10&future=100000",
    "successes=7e9&trials=1e10&level=0.999999",
    "prior=beta(1,1)&successes=0&trials=1e10&level=0.000001",
    "model=normal&prior=flat",
    "model=poisson&prior=gamma(0.001,1e-15)&count=0&exposure=0",
    "model=poisson&prior=gamma(1e10,1e15)&count=1e10&exposure=1e-15",
    "model=exponential&prior=gamma(0.001,0.001)&n=0",
    "model=exponential&prior=flat&n=1e10&total=1e-15",
    "model=normal-unknown&prior=normal_inv_chi2(1e15,0.001,0.001,1e-15)&n=0",
    "model=normal-unknown&n=1e10&sd=1e15&parameter=sd",
    "model=two-binomials&successes=0,1e10&trials=1e10,1e10&parameter=ratio",
    "model=normal&n=0",
    "model=normal&prior=normal(-1e15,1e-15)&mean=1e15&sigma=1e-15&n=1e10",
    "model=normal&prior=normal(0,1e15)&mean=1e15&sigma=1e-15&n=1e10",
    "model=normal&prior=normal(1000,1)&mean=0&sigma=1e15&n=1&future=1e10",
];

pub fn assert_sound(scenario: &str) {
    let mut lens = lens(scenario);
    crate::walk::assert_sound(&mut lens);
    for surface in [laptop(), phone()] {
        let scene = lens.lay_out(&surface);
        let texts: Vec<_> =
            scene.strokes.iter().filter_map(|it| if let Stroke::Text(text) = it { Some(text) } else { None }).collect();
        for (index, text) in texts.iter().enumerate() {
            let inside = text.rect.x.low >= 0.0 && text.rect.x.high <= surface.width / scene.magnification;
            assert!(inside, "{scenario}: {text:?}");
            let clash = texts[..index].iter().find(|other| other.rect.grown(-1.0).overlaps(text.rect));
            assert!(
                clash.is_none(),
                "{scenario} at {}: {:?} is on {:?}",
                surface.width,
                text.text,
                clash.unwrap().text
            );
        }
    }
}

#[test]
fn marks_are_finite_and_labels_apart_up_to_the_limits() {
    for problem in ORDINARY.iter().chain(EXTREME) {
        VIEWS.iter().for_each(|view| assert_sound(&format!("{problem}&{view}")));
    }
}

#[test]
fn so_are_those_of_texts_in_every_picture() {
    let problems = [
        "model=custom&code=y ~ normal(a * log(x), 1); a ~ flat&column.x=1e-9,2,3&column.y=NA,1,2",
        "model=custom&code=k ~ binomial(n, 0.5); n ~ poisson(9); h = n / 2&column.k=4",
        "model=custom&code=a ~ cauchy(0, 1e9); b = exp(a); c ~ bernoulli(0.5)",
        "model=custom&code=y ~ poisson(r); r ~ gamma(1, 1)&column.y=NA,NA",
        "model=logistic-regression&column.x=a,b,a,b,c&column.y=0,0,0,0,0",
        "model=poisson-regression&column.x=5,5,5&column.y=0,1e9,3",
        "model=paired&column.a=1e15,2&column.b=-1e15,3",
        "model=two-rates&column.group=A,B&column.count=0,0&column.exposure=1e-9,1e9",
        "model=pooling&column.y=0,1,5&column.trials=0,1,5",
        "model=multinomial&counts=0,0,1e10&prior=dirichlet(0.001,0.001,1)",
    ];
    let pictures = ["posterior", "lines", "bands", "intervals", "marginals", "pairs", "values", "data", "diagram"];
    let others =
        ["stage=data", "view=predict", "view=predict&predict=check&of=prior", "view=learn&step=1", "view=decide"];
    for problem in problems {
        let offered = bayes_lens::scenario::Scenario::parse(problem).unwrap().model.pictures();
        let views = pictures.iter().filter(|it| offered.contains(it)).map(|it| format!("picture={it}"));
        views.chain(others.map(Into::into)).for_each(|view| assert_sound(&format!("{problem}&{view}")));
    }
}

#[test]
fn a_very_narrow_posterior_still_has_a_shape() {
    let lens = lens("successes=700000&trials=1000000");
    let window = lens.figure().panels[0].x.range;
    assert!(window.contains(0.7) && window.width() < 0.02);
}

/// With coordinates to the nearest pixel, which is 16 units, and without the points that then repeat.
fn rounded(svg: &str) -> String {
    let round = |number: &str| {
        number.parse::<f64>().map_or(number.to_owned(), |it| format!("{}", (it / 16.0).round() * 16.0 + 0.0))
    };
    let mut parts: Vec<String> = svg.split('"').map(str::to_owned).collect();
    for index in (1..parts.len()).step_by(2) {
        let name = parts[index - 1].rsplit(' ').next().unwrap();
        if ["points=", "x=", "y=", "cx=", "cy="].contains(&name) {
            let point = |point: &str| point.split(',').map(round).collect::<Vec<_>>().join(",");
            let mut points: Vec<String> = parts[index].split_whitespace().map(point).collect();
            points.dedup();
            parts[index] = points.join(" ");
        }
    }
    parts.join("\"")
}

/// `UPDATE_SNAPSHOTS=1 cargo test snapshots` rewrites them. Look at the pictures before committing.
#[test]
fn snapshots() {
    let examples = bayes_lens::scenario::examples::all().into_iter().map(|it| (it.name, it.scenario().unwrap().text()));
    // Hamiltonian trajectories magnify the last bit of `exp`, in which maths libraries differ.
    let is_sampled =
        |text: &str| text.contains("method=hmc") || bayes_lens::update(text).is_ok_and(|it| it.diagnostics.is_some());
    for (name, scenario) in examples.filter(|it| !is_sampled(&it.1)) {
        let (path, drawn) = (format!("tests/snapshots/{name}.svg"), rounded(&svg(lens(&scenario).figure(), &laptop())));
        if std::env::var("UPDATE_SNAPSHOTS").is_ok() {
            std::fs::write(&path, &drawn).unwrap();
        }
        assert!(std::fs::read_to_string(&path).unwrap() == drawn, "{path} has changed");
    }
}

#[test]
fn what_stays_put_in_a_drag_is_never_hidden_under_what_moves() {
    let strokes = |text: &str| lens(text).lay_out(&laptop()).strokes.clone();
    let is_dashed = |stroke: &&Stroke| matches!(stroke, Stroke::Path(_, pen) if pen.dash.is_some());
    let dashes_kept = |before: &str, after: &str| {
        let mut backdrop = Backdrop::after(&strokes(before));
        backdrop.leave_out_of(&strokes(after));
        backdrop.strokes.iter().filter(is_dashed).count()
    };
    // The likelihood is the same in each pair. It stays under a wash, and is painted again over a curve
    // that runs along it, or over bars.
    assert_eq!(dashes_kept("axes=0,1,4", "axes=0,1,4&prior=beta(3,2)"), 1);
    assert_eq!(dashes_kept("axes=0,1,4", "axes=0,1,4&prior=beta(1.02,1)"), 0);
    assert_eq!(dashes_kept("axes=0,1,1&prior=discrete(0.4:1,0.7:1)", "axes=0,1,1&prior=discrete(0.4:2,0.7:1)"), 0);
}
