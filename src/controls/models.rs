//! Keeping models side by side.

use super::{Context, Control, Group};
use crate::figure::Role;
use crate::scenario::{Action, Kept, keys};

fn of_kept(kept: &Kept, slot: usize) -> Control {
    let buttons = [("show", "Show"), ("remove", "Remove")];
    let act = move |input: &str| {
        if input == "show" { Action::Recall(slot) } else { Action::Edit(vec![keys::KEPT[slot].unset()]) }
    };
    Control::buttons(keys::KEPT[slot].name, &buttons[usize::from(kept.is_on_show)..], act).named(&kept.name)
}

pub fn controls(context: &Context) -> Vec<Control> {
    let scenario = context.scenario;
    let mut controls = vec![Control::of(&keys::JUDGE, scenario)];
    if let Some(edits) = scenario.keeping() {
        controls.push(Control::button("keep", "Compare with this", Action::Edit(edits)));
    }
    for (index, kept) in scenario.contestants().iter().enumerate() {
        let control = match kept.slot {
            Some(slot) => of_kept(kept, slot),
            None => Control::of(&keys::CALLED, scenario),
        };
        controls.push(control.within(Group::Kept).coloured(Role::SERIES[index]));
    }
    if context.guide.has_priors_to_adopt {
        let button = Control::button("adopt", "Use them as they are", Action::AdoptPriors);
        controls.push(button.named("Wide priors favour the simpler model.").within(Group::Notice));
    }
    controls
}
