//! The figure as SVG, where there is no canvas: for programs, for paper, and for a page whose script has yet to come.

use super::Lens;
use crate::error::{Error, Result};
use crate::lesson::is_lesson;
use crate::math::Interval;
use crate::render::{self, Surface, Theme};
use crate::scenario::keys;

/// In pixels. A smaller figure has no room for its axes.
const SIDES: Interval = Interval::new(200.0, 10_000.0);

/// The scenario's figure, of this size in pixels. It is dark only with `theme=dark`.
///
/// ```
/// let svg = bayes_lens::svg("data=1,1,0&prior=beta(2,2)", 960.0, 540.0)?;
/// assert!(svg.contains("Posterior Beta(4, 3)"));
/// # Ok::<(), bayes_lens::Error>(())
/// ```
pub fn svg(scenario: &str, width: f64, height: f64) -> Result<String> {
    for (name, length) in [("width", width), ("height", height)] {
        if !SIDES.contains(length) {
            return Err(Error::new(name, format!("The {name} must be from 200 to 10 000 pixels.")));
        }
    }
    if is_lesson(scenario) {
        return Err(Error::new("lesson", "A lesson has many figures. Give the scenario of one."));
    }
    let mut lens = Lens::new(scenario, || 1);
    lens.finish();
    if let Some((_, error)) = lens.broken {
        return Err(error);
    }
    if let Some(request) = lens.history.present.unhonoured().pop() {
        return Err(request.into());
    }
    if let Some(error) = lens.figure.failure {
        return Err(error);
    }
    if lens.figure.panels.is_empty() {
        return Err(keys::VIEW.error(lens.figure.sentence));
    }
    let theme = if lens.history.present.is(&keys::THEME, "dark") { Theme::Dark } else { Theme::Light };
    Ok(render::svg(&lens.figure, &Surface::still(width, height, theme)))
}

impl Lens {
    /// The figure for paper, once any work is finished.
    pub fn printed(&mut self) -> String {
        self.finish();
        render::svg(&self.figure, &Surface::still(840.0, 440.0, Theme::Light))
    }

    /// The figure on a 16:9 slide.
    pub fn svg(&self, theme: Theme) -> String {
        render::svg(&self.figure, &Surface::still(1280.0, 720.0, theme))
    }

    /// The figure as a canvas of this size has it, handles and all.
    pub fn stand_in(&self, surface: Surface, has_heading: bool) -> String {
        render::svg(&self.figure, &surface.on_screen(has_heading))
    }
}
