//! Any text is refused as a model, or has a density, a gradient, draws, a notation and a Stan program.
#![no_main]

use bayes_lens::language::{notation, stan};
use bayes_lens::math::random::Random;
use bayes_lens::scenario::Scenario;

const DATA: &str = "model=custom&column.y=1,0,NA,3&column.x=0.5,-2,7,NA&column.g=A,B,A,C&column.n=9&column.k=0,1";

libfuzzer_sys::fuzz_target!(|code: &str| {
    let Ok(scenario) = Scenario::parse(&format!("{DATA}&code={}", code.replace('&', ""))) else { return };
    let Some(graph) = scenario.model.solver().map(|solver| solver.graph()) else { return };
    let mut random = Random::new(1, 0);
    for point in [graph.middle(), graph.start(&mut || random.uniform())] {
        assert!(!graph.gradient(&point, &mut point.clone()).is_nan());
        assert_eq!(graph.draw(Some(&point), &mut random).len(), graph.outputs.len());
    }
    scenario.model.replicate(&graph.draw(None, &mut random), &mut random);
    for variable in &graph.program.variables {
        notation::line(&variable.statement, &graph.program.text, "prior");
    }
    stan::write(graph, &[], &[], |_, _, _| Err(String::new())).ok();
    // Sampling is too slow to fuzz.
    if graph.dimension() == 1 {
        bayes_lens::summary(&scenario.text()).ok();
    }
});
