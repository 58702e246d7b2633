//! Numbers, as strokes of a pen.

use tiny_skia::{PathBuilder, Transform};

use super::drawing::{Colour, Shape, path, stroked, transformed};

/// Each is 12 wide and [`HEIGHT`] high, around 0,0.
const DIGITS: [&str; 10] = [
    "M0 -10 C4.5 -10 6 -5.5 6 0 C6 5.5 4.5 10 0 10 C-4.5 10 -6 5.5 -6 0 C-6 -5.5 -4.5 -10 0 -10 Z",
    "M-4 -6 L1.5 -10 L1.5 10",
    "M-5.5 -5.5 C-5 -11.5 5.5 -11.5 5.5 -4.5 C5.5 0 -2 4.5 -5.5 10 L6 10",
    "M-5.3 -6.5 C-3.5 -11.5 5.2 -11.2 5.2 -5.2 C5.2 -2 2.5 -0.6 -1 -0.6 C3 -0.6 5.8 1 5.8 4.6 C5.8 11.4 -4 11.6 -5.8 6.3",
    "M3 10 L3 -10 L-6.5 4.5 L6.5 4.5",
    "M5 -10 L-4 -10 L-5 -0.8 C-1 -4 5.8 -2.5 5.8 3.6 C5.8 11.3 -3.8 11.8 -5.7 6.5",
    "M4.8 -8 C1 -12 -6 -10 -6 1.5 C-6 7 -4 10 0 10 C3.6 10 5.8 7.4 5.8 3.8 C5.8 0 3.4 -2.2 0.2 -2.2 C-3 -2.2 -6 0 -6 3",
    "M-5.8 -10 L5.8 -10 L-2 10",
    "M0 -0.8 C-7 -0.8 -7 -10 0 -10 C7 -10 7 -0.8 0 -0.8 C-8 -0.8 -8 10 0 10 C8 10 8 -0.8 0 -0.8 Z",
    "M-4.8 8 C-1 12 6 10 6 -1.5 C6 -7 4 -10 0 -10 C-3.6 -10 -5.8 -7.4 -5.8 -3.8 C-5.8 0 -3.4 2.2 -0.2 2.2 C3 2.2 6 0 6 -3",
];
const HEIGHT: f32 = 20.0;
const ADVANCE: f32 = 18.0;
const PEN_WIDTH: f32 = 4.0;

/// Centred on 0,0.
pub(super) fn number(value: u16, height: f32, colour: Colour) -> Shape {
    let text = value.to_string();
    let scale = height / HEIGHT;
    let mut strokes = PathBuilder::new();
    for (place, digit) in text.bytes().enumerate() {
        let x = ADVANCE * (place as f32 - (text.len() - 1) as f32 / 2.0);
        let to_its_place = Transform::from_scale(scale, scale).pre_translate(x, 0.0);
        strokes.push_path(&transformed(path(DIGITS[usize::from(digit - b'0')]), to_its_place));
    }
    stroked(strokes.finish().expect("a number has a digit"), colour, PEN_WIDTH * scale)
}
