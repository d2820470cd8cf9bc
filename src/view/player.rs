//! The buttons and the slider that run a count up to its end.

use super::Context;
use crate::figure::{Action, Control, Figure, Player};
use crate::math::Interval;
use crate::text::rule::Travel;

pub fn attach(context: &Context, figure: &mut Figure, player: Player) {
    let Player { key, at, end, stride } = player;
    let play = if context.playing { "Pause" } else { "Play" };
    figure.controls.push(Control::buttons(
        "player",
        &[("start", "Restart"), ("play", play), ("step", "Step")],
        move |input| match input {
            "play" => Action::Play,
            "step" => Action::Edit(vec![key.set((at + stride).min(end))]),
            _ => Action::Edit(vec![key.set(0.0)]),
        },
    ));
    let rule = crate::text::rule::Rule::whole(0.0, end).travelling(Travel::Even(Interval::new(0.0, end), stride));
    figure.controls.push(Control::number((key.name, key.label), rule, at, None, Box::new(move |at| vec![key.set(at)])));
    figure.player = Some(player);
}
