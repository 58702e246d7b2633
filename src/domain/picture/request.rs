//! All that decides a picture's bytes.

use std::ops::RangeInclusive;

use sha2::{Digest, Sha256};

use super::{mancala, png, scene::Scene, svg, watermelon};
use crate::{
    rules::{Position, Seat},
    wire::{Code, Problem},
};

/// The width and height that a link's preview has.
pub(crate) const DEFAULT_SIZE: [u32; 2] = [1200, 630];
const SIDES: RangeInclusive<u32> = 64..=1600;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Format {
    Png,
    Svg,
}

/// How a scene is shown.
#[derive(Clone, Copy, Debug)]
pub(crate) struct View {
    format: Format,
    near: Seat,
    width: u32,
    height: u32,
}

impl View {
    /// A side that is left out keeps the default's proportions, as far as the limits allow.
    pub(crate) fn new(
        format: Format,
        near: Option<Seat>,
        width: Option<u32>,
        height: Option<u32>,
    ) -> Result<View, Problem> {
        let (least, most) = (*SIDES.start(), *SIDES.end());
        for (name, side) in [("width", width), ("height", height)] {
            if let Some(side) = side.filter(|side| !SIDES.contains(side)) {
                return Err(Code::BadRequest.because(format!("{name} is from {least} to {most} pixels, not {side}")));
            }
        }
        let [usual_width, usual_height] = DEFAULT_SIZE;
        let width = width.unwrap_or(height.unwrap_or(usual_height) * usual_width / usual_height).min(most);
        let height = height.unwrap_or(width * usual_height / usual_width).max(least);
        Ok(View { format, near: near.unwrap_or(Seat::First), width, height })
    }
}

#[derive(Debug)]
pub(crate) struct Picture {
    pub scene: Scene,
    pub view: View,
}

impl Picture {
    pub(crate) fn content_type(&self) -> &'static str {
        match self.view.format {
            Format::Png => "image/png",
            Format::Svg => "image/svg+xml",
        }
    }

    /// Differs whenever the bytes may, and costs no drawing.
    pub(crate) fn fingerprint(&self) -> String {
        let hash = Sha256::digest(format!("{} {self:?}", env!("CARGO_PKG_VERSION")));
        hash[..12].iter().map(|byte| format!("{byte:02x}")).collect()
    }

    pub(crate) fn draw(&self) -> Vec<u8> {
        let View { format, near, width, height } = self.view;
        let drawing = match &self.scene.position {
            Position::Mancala(position) => mancala::draw(&self.scene, position, near),
            Position::Watermelon(position) => watermelon::draw(&self.scene, position, near),
            Position::Other(_) => unreachable!("only a client meets a position that it doesn't know"),
        };
        match format {
            Format::Png => png::write(&drawing, width, height),
            Format::Svg => svg::write(&drawing, width, height).into_bytes(),
        }
    }
}
