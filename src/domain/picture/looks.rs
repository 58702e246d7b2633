//! What sets one mancala's board apart from another's: its wood, its outline and its seeds.

use tiny_skia::{Path, Transform};

use super::drawing::{Colour, Shape, dashed, dotted, filled, oval, path, pill, stroked, transformed};
use crate::rules::GameKind;

/// A board's size. Pits are 100 units apart.
#[derive(Clone, Copy)]
pub(super) struct Body {
    pub pits: f32,
    pub half_length: f32,
    pub half_width: f32,
}

pub(super) struct Look {
    /// The length of the board beyond each end of the rows.
    pub end: f32,
    /// A store's radius along the board, and a pit's across it.
    pub store_radius: f32,
    pub pit_radius: f32,
    /// How much of the rows' width a store takes.
    pub store_share: f32,
    pub background: Colour,
    pub face: &'static [Colour],
    pub hollow: &'static [Colour],
    pub edge: Colour,
    pub grain: Colour,
    /// Without its opacity, which differs from use to use.
    pub engraved: Colour,
    pub highlight: Colour,
    /// By seat.
    pub arrows: [Colour; 2],
    /// The body and rim of each variety of seed.
    pub varieties: &'static [[Colour; 2]],
    pub seed: fn([Colour; 2]) -> Vec<Shape>,
    pub hole: fn(f32, f32) -> Path,
    /// So far inside the board's edge.
    pub outline: fn(Body, f32) -> Path,
    /// How far a line of the grain runs from the middle. The number is 0 on the spine and 1 at the edge.
    pub grain_reach: fn(Body, f32) -> f32,
    pub ornaments: fn(Body) -> Vec<Shape>,
}

pub(super) fn look_of(game: GameKind) -> &'static Look {
    if game == GameKind::Sungka { &BOAT } else { &PLANK }
}

/// A pale plank with melon seeds, which suits any mancala.
static PLANK: Look = Look {
    end: 134.0,
    store_radius: 50.0,
    pit_radius: 58.0,
    store_share: 1.0,
    background: 0xdcebc8ff,
    face: &[0xe9bd7cff, 0xdba862ff, 0xe3b370ff, 0xcf9550ff],
    hollow: &[0x96602cff, 0xc08a4bff, 0xd3a05eff],
    edge: 0x96602aff,
    grain: 0x8a542026,
    engraved: 0x3a1f0800,
    highlight: 0xfff3c4ff,
    arrows: [0xc62a43ff, 0x17603aff],
    varieties: &[
        [0x2b1a14ff, 0x0f0806ff],
        [0x4d2616ff, 0x21100aff],
        [0x2b1a14ff, 0x0f0806ff],
        [0x8f2f1fff, 0x4a150dff],
    ],
    seed: melon_seed,
    hole: pill,
    outline: plank_outline,
    grain_reach: |body, edge| body.half_length - 12.0 - 50.0 * edge.powi(6),
    ornaments: |_| Vec::new(),
};

/// The sungkaan: a dark boat with cowrie shells.
static BOAT: Look = Look {
    end: 186.0,
    store_radius: 54.0,
    pit_radius: 50.0,
    store_share: 0.62,
    background: 0xf8e2a6ff,
    face: &[0x8d4526ff, 0x75341cff, 0x833d21ff, 0x632916ff],
    hollow: &[0x1f0b05ff, 0x3d190cff, 0x512412ff],
    edge: 0x3d170bff,
    grain: 0x2b0f0626,
    engraved: 0xfff1d200,
    highlight: 0xffd24dff,
    arrows: [0xff8d94ff, 0x7fd69bff],
    varieties: &[[0xfff8e6ff, 0xb99a68ff], [0xf6e3b8ff, 0xa98450ff], [0xfdeeddff, 0xbf9270ff]],
    seed: cowrie,
    hole: oval,
    outline: boat_outline,
    grain_reach: |body, edge| 50.0 * body.pits + 150.0 - 190.0 * edge.powi(2),
    ornaments: boat_inlay,
};

fn melon_seed([body, rim]: [Colour; 2]) -> Vec<Shape> {
    let outline = path("M0 -15 C5 -11 10 -2 10 5 C10 10.5 5.5 15 0 15 C-5.5 15 -10 10.5 -10 5 C-10 -2 -5 -11 0 -15 Z");
    vec![
        filled(outline.clone(), body),
        stroked(outline, rim, 1.5),
        stroked(path("M-2 -8 C-5 -4 -6 1 -6 5"), 0xffffff80, 2.0),
        filled(path("M0 -15 L2.5 -12 L-2.5 -12 Z"), 0xe8cf9fff),
    ]
}

fn cowrie([body, rim]: [Colour; 2]) -> Vec<Shape> {
    let outline = path("M0 -14 C6 -14 10 -4 10 3 C10 10 5 14 0 14 C-5 14 -10 10 -10 3 C-10 -4 -6 -14 0 -14 Z");
    vec![
        filled(outline.clone(), body),
        stroked(outline, rim, 1.2),
        dashed(path("M0 -11 Q2 0 0 11"), rim, 6.0, &[1.2, 2.2]),
        stroked(path("M0 -12 Q2 0 0 12"), 0x5a371cff, 1.8),
    ]
}

fn plank_outline(body: Body, inset: f32) -> Path {
    let (x, y) = (body.half_length - inset, body.half_width - inset);
    let (side, end) = (body.half_length - 78.0, body.half_width - 78.0);
    path(&format!(
        "M-{side} -{y} L{side} -{y} Q{x} -{y} {x} -{end} L{x} {end} Q{x} {y} {side} {y} \
         L-{side} {y} Q-{x} {y} -{x} {end} L-{x} -{end} Q-{x} -{y} -{side} -{y} Z"
    ))
}

fn boat_outline(body: Body, inset: f32) -> Path {
    let (y, side, tip) = (body.half_width - inset, 50.0 * body.pits - 60.0, body.half_length - 1.5 * inset);
    let (shoulder, bow_x, bow_y) = (side + 130.0, tip - 55.0, y / 2.0);
    path(&format!(
        "M0 -{y} L{side} -{y} C{shoulder} -{y} {bow_x} -{bow_y} {tip} 0 C{bow_x} {bow_y} {shoulder} {y} {side} {y} \
         L-{side} {y} C-{shoulder} {y} -{bow_x} {bow_y} -{tip} 0 C-{bow_x} -{bow_y} -{shoulder} -{y} -{side} -{y} Z"
    ))
}

fn boat_inlay(body: Body) -> Vec<Shape> {
    const INLAY: Colour = 0xf3dfb499;
    let carving = |angle: f32| {
        let to_the_bow = Transform::from_rotate(angle).pre_translate(body.half_length - 52.0, 0.0);
        stroked(transformed(path("M0 -20 L18 0 L0 20 M14 -12 L25 0 L14 12"), to_the_bow), INLAY, 3.0)
    };
    vec![dotted(boat_outline(body, 10.0), INLAY, 4.0, 11.0), carving(0.0), carving(180.0)]
}
