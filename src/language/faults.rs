//! All that is wrong with a text at once, for the editor to mark.

use super::expansion::Expansion;
use super::program::{check_left_side, check_right_side};
use super::statement::{Statement, parse, parse_each};
use super::{Form, Graph, Program, books};
use crate::key::Frame;
use crate::text::expression::Fault;
use std::rc::Rc;

/// `unread` are the names that start the lines which could not be read. Their uses are no further fault.
fn of_names(statements: Vec<Statement>, unread: &[String], text: &str, frame: &Frame) -> Vec<Fault> {
    let Expansion { statements, frame, .. } = match Expansion::of(statements, frame) {
        Ok(expansion) => expansion,
        Err(fault) => return vec![fault],
    };
    let stand_ins = unread.iter().flat_map(|name| parse(&format!("{name} ~ flat")).unwrap_or_default());
    let all: Vec<Statement> = statements.iter().cloned().chain(stand_ins).collect();
    let fault_of = |(place, statement): (usize, &Statement)| {
        let left = check_left_side(statement, &statements[..place], &frame);
        left.map_err(|cause| Fault(cause, statement.span.start))
            .and(check_right_side(statement, &all, text, &frame))
            .err()
    };
    statements.iter().enumerate().filter_map(fault_of).collect()
}

/// The first fault of each statement, in the order of the text. A fault of the whole shows only once those are mended.
pub fn faults(text: &str, frame: &Frame) -> Vec<Fault> {
    match books::translate(text, frame) {
        None => in_our_form(text, frame),
        Some(Ok(translation)) => {
            in_our_form(&translation.text, frame).into_iter().map(|fault| translation.in_original(fault)).collect()
        }
        Some(Err(fault)) => vec![fault],
    }
}

fn in_our_form(text: &str, frame: &Frame) -> Vec<Fault> {
    let mut statements = Vec::new();
    let mut unread = Vec::new();
    let mut faults = Vec::new();
    for read in parse_each(text) {
        match read {
            Ok(statement) => statements.push(statement),
            Err((fault, name)) => {
                faults.push(fault);
                unread.push(name);
            }
        }
    }
    faults.extend(of_names(statements, &unread, text, frame));
    if faults.is_empty() {
        let graph = |program: Program| Graph::new(&Rc::new(program.clone()), Form::plain(program.rows()));
        faults.extend(Program::new(text, frame).and_then(graph).err());
    }
    faults.sort_by_key(|&Fault(_, at)| at);
    faults.dedup_by_key(|&mut Fault(_, at)| at);
    faults
}
