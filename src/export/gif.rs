//! An animated GIF, which every program for slides can show.

use crate::figure::Role;
use crate::render::{Colour, Theme};
use gif::{DisposalMethod, Encoder, Frame, Repeat};
use std::collections::BTreeMap;

/// The place in the palette that lets the last frame show through.
const UNCHANGED: u8 = 255;
const TINTS: usize = 15;
const TINTS_OVER_WASH: usize = 10;
/// The opacity of the shading under a curve.
const WASH: f64 = 0.2;

fn blend(under: Colour, over: Colour, opacity: f64) -> Colour {
    [0, 1, 2]
        .map(|channel| (f64::from(under[channel]) * (1.0 - opacity) + f64::from(over[channel]) * opacity).round() as u8)
}

/// The theme's own colours and their tints, the same in every frame so that nothing flickers.
fn palette(theme: Theme) -> Vec<Colour> {
    let paper = theme.paper();
    let tints = |under: Colour, role: Role, count: usize| {
        (1..=count).map(move |step| blend(under, theme.colour(role), step as f64 / count as f64))
    };
    let wash = blend(paper, theme.colour(Role::Posterior), WASH);
    let mut colours = vec![paper, theme.rule()];
    colours.extend(Role::ALL.into_iter().flat_map(|role| tints(paper, role, TINTS)));
    let crossing = [Role::Prior, Role::Likelihood, Role::Ink, Role::Draw];
    colours.extend(crossing.into_iter().flat_map(|role| tints(wash, role, TINTS_OVER_WASH)));
    colours.resize(usize::from(UNCHANGED) + 1, paper);
    colours
}

fn nearest(palette: &[Colour], colour: Colour) -> u8 {
    let distance = |&place: &u8| {
        let gaps = palette[usize::from(place)].iter().zip(colour).map(|(&own, other)| u32::from(own.abs_diff(other)));
        gaps.map(|gap| gap * gap).sum::<u32>()
    };
    (0..UNCHANGED).min_by_key(distance).unwrap_or(0)
}

pub struct Gif {
    encoder: Encoder<Vec<u8>>,
    size: [u16; 2],
    palette: Vec<Colour>,
    places: BTreeMap<Colour, u8>,
    /// Of the last frame, four bytes to a pixel.
    pixels: Vec<u8>,
}

impl Gif {
    pub fn new(size: [u16; 2], theme: Theme) -> Option<Self> {
        let palette = palette(theme);
        let mut encoder = Encoder::new(Vec::new(), size[0], size[1], palette.as_flattened()).ok()?;
        encoder.set_repeat(Repeat::Infinite).ok()?;
        Some(Self { encoder, size, palette, places: BTreeMap::new(), pixels: Vec::new() })
    }

    /// `pixels` are red, green, blue and alpha. The frame stays for this many milliseconds.
    pub fn add(&mut self, pixels: Vec<u8>, milliseconds: f64) {
        let mut indices = Vec::with_capacity(pixels.len() / 4);
        for (index, pixel) in pixels.as_chunks::<4>().0.iter().enumerate() {
            let colour = [pixel[0], pixel[1], pixel[2]];
            indices.push(if self.pixels.as_chunks::<4>().0.get(index) == Some(pixel) {
                UNCHANGED
            } else {
                *self.places.entry(colour).or_insert_with(|| nearest(&self.palette, colour))
            });
        }
        let frame = Frame {
            delay: (milliseconds / 10.0).round() as u16,
            dispose: DisposalMethod::Keep,
            ..Frame::from_indexed_pixels(self.size[0], self.size[1], indices, Some(UNCHANGED))
        };
        // Writing to memory cannot fail.
        self.encoder.write_frame(&frame).ok();
        self.pixels = pixels;
    }

    pub fn finish(self) -> Vec<u8> {
        self.encoder.into_inner().unwrap_or_default()
    }
}
