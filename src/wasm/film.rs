//! Records a figure that plays. The shell takes a lens from stop to stop, since each figure may take a worker.

use super::canvas::Canvas;
use super::{Lens, theme};
use crate::app::Stop;
use crate::export::Gif;
use crate::render::motion::{Animation, DURATION};
use crate::render::{Surface, Words};
use wasm_bindgen::prelude::*;
use web_sys::HtmlCanvasElement;

const SIZE: [u16; 2] = [1280, 720];
/// In milliseconds.
const FRAME: f64 = 40.0;

#[wasm_bindgen]
pub struct Film {
    canvas: Canvas,
    surface: Surface,
    gif: Gif,
    stops: Vec<Stop>,
    animation: Animation,
    now: f64,
}

#[wasm_bindgen]
impl Film {
    /// Of the figure that `lens` has, drawn on a canvas that is not on the page.
    pub fn of(lens: &Lens, element: HtmlCanvasElement, dark: bool) -> Option<Film> {
        element.set_width(SIZE[0].into());
        element.set_height(SIZE[1].into());
        let canvas = Canvas::new(element)?;
        let surface = Surface { words: Words::All, ..canvas.surface(SIZE[0].into(), SIZE[1].into(), theme(dark)) };
        let gif = Gif::new(SIZE, theme(dark))?;
        Some(Self { canvas, surface, gif, stops: lens.core.film_stops(), animation: Animation::default(), now: 0.0 })
    }

    pub fn stops(&self) -> usize {
        self.stops.len()
    }

    pub fn seek(&self, lens: &mut Lens, stop: usize) {
        lens.core.go_to_stop(self.stops[stop]);
    }

    /// The way to the figure that `lens` now has, and the time that it stays.
    pub fn record(&mut self, lens: &mut Lens, stop: usize) {
        let stop = self.stops[stop];
        let scene = lens.core.lay_out(&self.surface);
        let end = self.now + stop.milliseconds;
        if stop.is_moved_to() && self.now > 0.0 {
            self.animation.move_to(scene, self.now);
            for _ in 1..(DURATION / FRAME) as usize {
                self.now += FRAME;
                self.add_frame(self.now, FRAME);
            }
        } else {
            self.animation.cut_to(scene);
        }
        self.add_frame(end, end - self.now);
        self.now = end;
    }

    pub fn finish(self) -> Vec<u8> {
        self.gif.finish()
    }
}

impl Film {
    fn add_frame(&mut self, time: f64, milliseconds: f64) {
        let Some(scene) = self.animation.scene_at(time) else { return };
        self.canvas.show(&scene, &self.surface);
        if let Some(pixels) = self.canvas.pixels() {
            self.gif.add(pixels, milliseconds);
        }
    }
}
