//! Where a prior can be shaped on the plot: by a handle, by its bars, or with a brush.

use super::plot;
use crate::figure::{Brush, Effect, Handle, Panel, Role};
use crate::model::Marginal;
use crate::prior::Prior;

/// `id` names the place where the prior is kept.
pub fn attach(panel: &mut Panel, id: &str, marginal: &Marginal, role: Role) {
    let handle = |at, effect| Handle { at, role, key: id.to_owned(), effect };
    match &marginal.form {
        Some(Prior::Named(family, arguments)) if arguments.len() >= 2 => {
            let mean = (family.dist)(arguments).map(|uncut| uncut.centre());
            panel.handles.extend(mean.map(|mean| handle((mean, marginal.dist.density(mean)), Effect::Peak)));
        }
        Some(Prior::Discrete(points)) if (2..=101).contains(&points.len()) => {
            let (shift, scale) = (plot::bar_width(panel, &*marginal.dist) / 2.0, plot::mass_scale(panel));
            for (index, &(x, _)) in points.iter().enumerate() {
                panel
                    .handles
                    .push(handle((x - shift, scale * marginal.dist.ln_mass(x).exp()), Effect::Bar(index, scale)));
            }
        }
        Some(Prior::Drawn(_)) => panel.brush = Some(Brush { key: id.to_owned(), is_scaled: true, role }),
        _ => {}
    }
}
