//! Motion between any two scenes. It knows strokes and nothing of views, and only shapes move: a text is always that of
//! the newer scene.

mod morph;
mod pairing;

use super::{Group, Kind, Pen, Scene, Stroke, clip};
use morph::Morph;
use std::rc::Rc;

// Times are in milliseconds.
pub const DURATION: f64 = 320.0;
/// A curve's ghost has faded by then.
const GHOST_DURATION: f64 = 1400.0;
const GHOST_OPACITY: f64 = 0.35;
/// Changes that come quicker than this are a motion of their own, as in Play, and are shown as they come.
const SHORTEST_PAUSE: f64 = 90.0;

/// The strokes of one group, each on its way.
struct Movement {
    group: Group,
    morphs: Vec<Morph>,
}

struct Transition {
    from: Rc<Scene>,
    movements: Vec<Movement>,
    ghosts: Vec<(Vec<(f64, f64)>, Pen)>,
    start: f64,
    duration: f64,
}

/// The main curves of `old`, on the axes of `new` where those measure the same things.
fn ghosts(old: &Scene, new: &Scene) -> Vec<(Vec<(f64, f64)>, Pen)> {
    let mut ghosts = Vec::new();
    for group in old.groups.iter().filter(|group| group.kind == Kind::Line && group.is_main) {
        let Some((before, after)) = old.frame_of(group.panel).zip(new.frame_of(group.panel)) else { continue };
        if old.axis_names[group.panel] != new.axis_names[group.panel] {
            continue;
        }
        for stroke in &old.strokes[group.strokes.clone()] {
            let Stroke::Path(points, pen) = stroke else { continue };
            let moved: Vec<_> = points.iter().map(|&point| after.to_scene(before.to_data(point))).collect();
            ghosts.extend(clip::line(&moved, after.rect.grown(0.01)).into_iter().map(|piece| (piece, *pen)));
        }
    }
    ghosts
}

/// Quick at first, so that input is answered in the next frame.
fn eased(share: f64) -> f64 {
    1.0 - (1.0 - share.clamp(0.0, 1.0)).powi(3)
}

impl Transition {
    fn end(&self) -> f64 {
        self.start + if self.ghosts.is_empty() { self.duration } else { GHOST_DURATION }
    }

    fn scene_at(&self, target: &Scene, now: f64) -> Scene {
        let mut scene = Scene { strokes: Vec::new(), groups: Vec::new(), ..target.clone() };
        let elapsed = now - self.start;
        let opacity = GHOST_OPACITY * (1.0 - (elapsed / GHOST_DURATION).clamp(0.0, 1.0).powi(2));
        for (points, pen) in &self.ghosts {
            scene.strokes.push(Stroke::Path(points.clone(), Pen { opacity: opacity * pen.opacity, ..*pen }));
        }
        if elapsed >= self.duration {
            for group in &target.groups {
                scene.add(group.clone(), target.strokes[group.strokes.clone()].iter().cloned());
            }
            return scene;
        }
        let share = eased(elapsed / self.duration);
        for Movement { group, morphs } in &self.movements {
            scene.add(group.clone(), morphs.iter().map(|morph| morph.at(share)));
        }
        scene
    }
}

/// What one canvas shows as time passes.
#[derive(Default)]
pub struct Animation {
    target: Option<Rc<Scene>>,
    transition: Option<Transition>,
    last_change: Option<f64>,
}

impl Animation {
    /// Goes to `scene` at once.
    pub fn cut_to(&mut self, scene: Rc<Scene>) {
        *self = Self { target: Some(scene), ..Self::default() };
    }

    /// Sets out for `scene`, from whatever is on show.
    pub fn move_to(&mut self, scene: Rc<Scene>, now: f64) {
        let Some(old) = self.target.clone() else { return self.cut_to(scene) };
        if old.strokes == scene.strokes {
            return;
        }
        let pause = self.last_change.replace(now).map_or(f64::INFINITY, |last| now - last);
        let on_show = self.scene_at(now);
        self.transition = match self.transition.take() {
            // One input can change the scene twice, as when the canvas is resized to suit it.
            Some(begun) if now - begun.start < SHORTEST_PAUSE => {
                let movements = pairing::movements(&begun.from, &scene);
                Some(Transition { movements, ghosts: ghosts(&begun.from, &scene), ..begun })
            }
            _ if pause < SHORTEST_PAUSE => None,
            _ => on_show.map(|from| Transition {
                movements: pairing::movements(&from, &scene),
                ghosts: ghosts(&old, &scene),
                from,
                start: now,
                duration: pause.min(DURATION),
            }),
        };
        self.target = Some(scene);
    }

    pub fn is_moving(&self, now: f64) -> bool {
        self.transition.as_ref().is_some_and(|transition| now < transition.end())
    }

    /// `None` before any scene has come.
    pub fn scene_at(&self, now: f64) -> Option<Rc<Scene>> {
        let target = self.target.as_ref()?;
        Some(match &self.transition {
            Some(transition) if now < transition.end() => Rc::new(transition.scene_at(target, now)),
            _ => target.clone(),
        })
    }
}
