//! A figure as a standalone SVG file.

use super::{FINE, Scene, Surface, paint};
use crate::figure::Figure;
use crate::lean::Each;
use plotters::prelude::{DrawingBackend, SVGBackend};

/// plotters divides font sizes by this when it writes SVG.
const FONT_SHRINK: f64 = 1.24;

pub fn svg(figure: &Figure, surface: &Surface) -> String {
    let scene = Scene::new(figure, surface);
    let [width, height] =
        [surface.width, surface.height].each(|length| (length / scene.magnification * FINE).round() as u32);
    let mut drawn = String::new();
    let mut backend = SVGBackend::with_string(&mut drawn, (width, height));
    // Writing to a string cannot fail.
    paint(&scene, &mut backend, ("Helvetica, Arial, sans-serif", FONT_SHRINK), None)
        .and_then(|()| backend.present())
        .ok();
    drop(backend);
    // Our own root element sets the true size, round joins and a background.
    let body = drawn.split_once('\n').map_or("</svg>", |parts| parts.1);
    let [red, green, blue] = surface.theme.paper();
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{}\" height=\"{}\" viewBox=\"0 0 {width} {height}\" \
          stroke-linejoin=\"round\">\n\
         <rect width=\"{width}\" height=\"{height}\" fill=\"#{red:02x}{green:02x}{blue:02x}\"/>\n{body}",
        surface.width, surface.height
    )
}
