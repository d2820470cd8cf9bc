//! Label switching: the components of a mixture can change places where nothing in the model tells them apart.

use crate::language::Graph;
use crate::math::random::Random;

/// Such as two means, two sds and their weights.
const MOST_MOVES_AT_ONCE: u32 = 4;
const MOST_MOVES: usize = 14;
const MOST_WORK: usize = 50_000_000;

#[derive(Clone, Copy)]
enum Move {
    Exchange(usize, usize),
    /// To the same distance from the other end of its range, as from p to 1 − p.
    Reflect(usize),
}

/// A change of the coordinates that leaves the density as it is.
#[derive(Clone)]
pub struct Swap(Vec<Move>);

impl Swap {
    /// It is tried at a point that has no symmetry of its own.
    pub fn of(graph: &Graph) -> Option<Self> {
        graph.summed.as_ref().filter(|summed| summed.elements > 1)?;
        let middle = graph.middle();
        let ranges = graph.ranges();
        let is_alike = |a: usize, b: usize| ranges[a] == ranges[b] && middle[a] == middle[b];
        let exchanges =
            (0..middle.len()).flat_map(|b| (0..b).filter(move |&a| is_alike(a, b)).map(move |a| Move::Exchange(a, b)));
        let reflections = (0..middle.len()).filter(|&index| ranges[index].is_finite()).map(Move::Reflect);
        let moves: Vec<Move> = exchanges.chain(reflections).take(MOST_MOVES).collect();
        let mut random = Random::new(0, 0);
        let point = graph.start(&mut || 0.3 + 0.4 * random.uniform());
        let height = graph.ln_density(&point);
        let mut sets: Vec<u32> =
            (1..1 << moves.len()).filter(|set: &u32| set.count_ones() <= MOST_MOVES_AT_ONCE).collect();
        sets.sort_by_key(|set| set.count_ones());
        let swap_of =
            |set: u32| Self((0..moves.len()).filter(|index| set >> index & 1 == 1).map(|index| moves[index]).collect());
        // An unknown that the data do not reach can be moved freely, and that says nothing of the labels.
        let chances = |point: &[f64]| graph.summed.as_ref().map(|summed| graph.chances(summed, point).concat());
        let own_chances = chances(&point)?;
        sets.into_iter().take(MOST_WORK / graph.cost.max(1)).map(swap_of).find(|swap| {
            let image = swap.image(graph, &point);
            let is_level = (graph.ln_density(&image) - height).abs() < 1e-10 * (1.0 + height.abs());
            is_level
                && chances(&image)
                    .is_some_and(|moved| moved.iter().zip(&own_chances).any(|(a, b)| (a - b).abs() > 1e-6))
        })
    }

    pub fn image(&self, graph: &Graph, point: &[f64]) -> Vec<f64> {
        let mut image = point.to_vec();
        for &step in &self.0 {
            match step {
                Move::Exchange(a, b) => image.swap(a, b),
                Move::Reflect(index) => {
                    let range = graph.input_of(index).possible;
                    image[index] = range.low + range.high - image[index];
                }
            }
        }
        image
    }

    /// What happens, and how to stop it.
    pub fn in_words(&self, graph: &Graph) -> String {
        let outputs = graph.outputs_of_coordinates();
        let pair = self.0.iter().find_map(|step| if let Move::Exchange(a, b) = *step { Some([a, b]) } else { None });
        match pair.map(|pair| pair.map(|coordinate| &graph.outputs[outputs[coordinate]].key)) {
            Some([first, second]) => format!(
                "The labels can swap, since nothing tells {first} from {second}. To keep them apart, give them different priors, or write {second} = {first} + gap with a gap above 0."
            ),
            None => "The labels can swap, since nothing tells the components apart. Give one of them a prior on one side only.".into(),
        }
    }
}
