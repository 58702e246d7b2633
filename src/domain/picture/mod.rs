//! A position as a picture. Each game's board is drawn once, as a [`drawing`], which is written as SVG or as PNG.
//!
//! The boards follow those of the browser client, in `web/static/games`.

mod digits;
mod drawing;
mod looks;
mod mancala;
mod png;
mod request;
mod scene;
mod svg;
mod watermelon;

pub(crate) use request::{DEFAULT_SIZE, Format, Picture, View};
pub(crate) use scene::Scene;
