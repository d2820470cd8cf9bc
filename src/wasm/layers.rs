//! A canvas that, during a drag, paints its `Backdrop` once and copies it under each frame.

use super::canvas::Canvas;
use crate::render::{Backdrop, Scene, Surface};
use std::rc::Rc;

pub struct LayeredCanvas {
    pub front: Canvas,
    /// Kept between drags, since a new canvas costs a frame.
    back: Option<Canvas>,
    /// During a drag: what stays put, and whether `back` has it yet.
    backdrop: Option<(Backdrop, bool)>,
    painted: Option<Rc<Scene>>,
}

impl LayeredCanvas {
    pub fn new(front: Canvas) -> Self {
        Self { front, back: None, backdrop: None, painted: None }
    }

    /// `is_dragged` says that more frames are coming, with the same axes.
    pub fn show(&mut self, scene: Rc<Scene>, surface: &Surface, is_dragged: bool) {
        // The last frame of a drag has its layers in another order.
        let is_on_show = self.painted.replace(scene.clone()).is_some_and(|painted| painted.strokes == scene.strokes);
        if is_on_show && is_dragged == self.backdrop.is_some() {
            return;
        }
        let scene = &*scene;
        if is_dragged && self.back.is_none() {
            self.back = self.front.twin();
        }
        let (Some((backdrop, is_painted)), Some(back), true) = (&mut self.backdrop, &mut self.back, is_dragged) else {
            self.backdrop = is_dragged.then(|| (Backdrop::after(&scene.strokes), false));
            return self.front.show(scene, surface);
        };
        let count = backdrop.strokes.len();
        let moving = backdrop.leave_out_of(&scene.strokes);
        if !*is_painted || backdrop.strokes.len() < count {
            back.show_over(None, &backdrop.strokes.iter().collect::<Vec<_>>(), scene, surface);
            *is_painted = true;
        }
        self.front.show_over(Some(back), &moving, scene, surface);
    }
}
