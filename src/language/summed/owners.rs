//! Which element of the summed unknowns each row of a node rests on.

use crate::language::tape::{Node, Op, Tape};
use std::collections::BTreeMap;

/// For each node that rests on those unknowns, the element that each of its rows does, if any.
pub struct Owners(BTreeMap<Node, Vec<Option<usize>>>);

/// A row rests on two elements, so that they cannot be summed out one by one.
pub struct Tangled;

impl Owners {
    /// The `unknowns` are equally long.
    pub fn of(tape: &Tape, unknowns: &[Node], plan: &[Node]) -> Result<Self, Tangled> {
        let own = |&node: &Node| (node, (0..tape.length(node)).map(Some).collect());
        let mut owners = Self(unknowns.iter().map(own).collect());
        for &node in plan {
            let op = tape.op(node);
            let operands = op.operands();
            if !operands.iter().any(|&operand| owners.has(operand)) {
                continue;
            }
            let owner = |row: usize| match op {
                Op::Gather(source, rows) => Ok(owners.at(*source, rows[row])),
                Op::Fill(_, values, rows) => Ok(rows.binary_search(&row).ok().and_then(|at| owners.at(*values, at))),
                _ if op.is_row_by_row() => owners.shared(&operands, row),
                _ => only(operands.iter().filter_map(|operand| owners.0.get(operand)).flatten().copied()),
            };
            let rows = (0..tape.length(node)).map(owner).collect::<Result<_, _>>()?;
            owners.0.insert(node, rows);
        }
        Ok(owners)
    }

    pub fn has(&self, node: Node) -> bool {
        self.0.contains_key(&node)
    }

    fn at(&self, node: Node, row: usize) -> Option<usize> {
        let rows = self.0.get(&node)?;
        rows[row.min(rows.len() - 1)]
    }

    /// That of several nodes in one row.
    pub fn shared(&self, nodes: &[Node], row: usize) -> Result<Option<usize>, Tangled> {
        only(nodes.iter().map(|&node| self.at(node, row)))
    }
}

fn only(owners: impl Iterator<Item = Option<usize>>) -> Result<Option<usize>, Tangled> {
    let mut owners = owners.flatten();
    let first = owners.next();
    if owners.all(|other| Some(other) == first) { Ok(first) } else { Err(Tangled) }
}
