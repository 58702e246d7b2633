//! A slice through a melon, with the lines of Watermelon Chess cut in its face.

use std::f32::consts::{FRAC_PI_2, TAU};

use tiny_skia::{Path, Point, Transform};

use super::{
    digits::number,
    drawing::{
        Colour, Drawing, Ink, SEAT_COLOURS, SHADE, Shape, circle, dashed, dotted, filled, path, stroked, transformed,
    },
    scene::Scene,
};
use crate::rules::{Move, Seat, WatermelonPosition};

const SIZE: f32 = 790.0;
const BACKGROUND: Colour = 0xfbd5cbff;
const LINE: Colour = 0x7c3a35ff;
const RIM: f32 = 300.0;
/// The radius of the inner circle and of the four arcs, which spaces the points of the cross evenly.
const STEP: f32 = RIM / 3.0;
const PIECE_RADIUS: f32 = 37.0;
/// Where the pieces that are still to be placed lie, in a corner beside their seat's end.
const CORNER: f32 = 328.0;

pub(super) fn draw(scene: &Scene, position: &WatermelonPosition, near: Seat) -> Drawing {
    let mut drawing = Drawing::new(SIZE, SIZE, BACKGROUND);
    drawing.draw_at(0.0, 10.0, vec![filled(circle(366.0), SHADE)]);
    drawing.draw_at(0.0, 0.0, melon());
    let dot = drawing.define(vec![filled(circle(20.0), 0xfffaf0ff), stroked(circle(20.0), LINE, 4.0)]);
    let halo_outline = circle(PIECE_RADIUS + 7.0);
    let halo = drawing.define(vec![filled(halo_outline.clone(), 0xffc21fff), stroked(halo_outline, 0xb07800ff, 2.0)]);
    let mark = drawing.define(vec![dotted(circle(PIECE_RADIUS + 8.0), 0x2a1a17ff, 5.0, 12.0)]);
    let pieces = [cut_melon(), whole_melon()].map(|shapes| drawing.define(shapes));
    // The pieces are drawn with a radius of 32.
    let at_piece_size = |at: Transform| at.pre_scale(PIECE_RADIUS / 32.0, PIECE_RADIUS / 32.0);
    let side = |seat: Seat| if seat == near { 1.0f32 } else { -1.0 };
    let is_placing = position.to_place != [0, 0];

    for (point, holder) in position.board.chars().enumerate() {
        let Point { x, y } = spot(point);
        let at = Transform::from_translate(side(Seat::First) * x, side(Seat::First) * y);
        match holder.to_digit(2).map(|seat| Seat::BOTH[seat as usize]) {
            None => drawing.place(dot, at),
            Some(seat) => {
                if scene.to_move.contains(&seat) && !is_placing {
                    drawing.place(halo, at);
                }
                drawing.place(pieces[seat], at_piece_size(at));
            }
        }
        let is_end = |mv: Move| matches!(mv, Move::Place(to) | Move::Slide(_, to) if to.index() == point);
        if scene.last.iter().any(|last| is_end(last.mv)) {
            drawing.place(mark, at);
        }
    }
    for seat in Seat::BOTH.into_iter().filter(|seat| position.to_place[*seat] > 0) {
        let corner = side(seat) * CORNER;
        let at = Transform::from_translate(corner, corner);
        if scene.to_move.contains(&seat) {
            drawing.place(halo, at);
        }
        drawing.place(pieces[seat], at_piece_size(at));
        let count = number(position.to_place[seat].into(), 28.0, SEAT_COLOURS[seat]);
        drawing.draw_at(corner - side(seat) * 68.0, corner + side(seat) * 16.0, vec![count]);
    }
    drawing
}

/// Clockwise from north.
fn polar(radius: f32, angle: f32) -> Point {
    Point::from_xy(radius * angle.sin(), -radius * angle.cos())
}

/// How far round the rim an arc ends from its own centre.
fn arc_end() -> f32 {
    2.0 * (STEP / RIM / 2.0).asin()
}

/// Where a point lies with seat 0 near. Point `a` is 0.
fn spot(point: usize) -> Point {
    let quarters = |count: usize| count as f32 * FRAC_PI_2;
    match point {
        0..12 => polar(RIM, quarters(point / 3) + [0.0, arc_end(), FRAC_PI_2 - arc_end()][point % 3]),
        12..16 => polar(RIM - STEP, quarters(point - 12)),
        16..20 => polar(STEP, quarters(point - 16)),
        _ => Point::zero(),
    }
}

/// The arc around the top of the rim, as two curves that meet on the cross.
fn northern_arc() -> Path {
    let sweep = FRAC_PI_2 - arc_end() / 2.0;
    let handle = STEP * 4.0 / 3.0 * (sweep / 4.0).tan();
    let Point { x, y } = polar(RIM, arc_end());
    let (handle_x, handle_y, middle) = (x - handle * sweep.cos(), y + handle * sweep.sin(), STEP - RIM);
    path(&format!(
        "M{x} {y} C{handle_x} {handle_y} {handle} {middle} 0 {middle} C-{handle} {middle} -{handle_x} {handle_y} -{x} {y}"
    ))
}

fn melon() -> Vec<Shape> {
    let stripes = [4.0f32, 3.0, 2.0, 3.0, 5.0, 3.0].map(|length| length * TAU * 354.0 / 240.0);
    let mut shapes = vec![
        filled(circle(364.0), 0x1b5636ff),
        dashed(circle(354.0), 0x4fa85cff, 20.0, &stripes),
        filled(circle(346.0), 0xb9dc8fff),
        filled(circle(339.0), 0xfbf8dfff),
        filled(circle(RIM), 0xfcdccfff),
    ];
    let cross = path(&format!("M0 -{RIM} L0 {RIM} M-{RIM} 0 L{RIM} 0"));
    let arcs = [0.0, 90.0, 180.0, 270.0].map(|angle| transformed(northern_arc(), Transform::from_rotate(angle)));
    shapes.extend([circle(RIM), circle(STEP), cross].into_iter().chain(arcs).map(|line| stroked(line, LINE, 5.0)));
    shapes
}

fn piece_shadow() -> Shape {
    filled(transformed(circle(33.0), Transform::from_translate(0.0, 4.0)), SHADE)
}

/// Seat 0's piece.
fn cut_melon() -> Vec<Shape> {
    let flesh = Ink::Outward { centre: Point::from_xy(-5.0, -8.0), radius: 36.0, colours: &[0xff8a8aff, 0xe2354bff] };
    let mut shapes = vec![
        piece_shadow(),
        filled(circle(32.0), 0x2c7a47ff),
        filled(circle(29.5), 0xfbf7dcff),
        filled(circle(26.0), flesh),
    ];
    let seed = |angle: f32| transformed(path("M0 8 C5 16 3 19 0 19 C-3 19 -5 16 0 8 Z"), Transform::from_rotate(angle));
    shapes.extend([0.0, 72.0, 144.0, 216.0, 288.0].map(|angle| filled(seed(angle), 0x2a1a17ff)));
    shapes
}

/// Seat 1's piece.
fn whole_melon() -> Vec<Shape> {
    const SHEEN: &[Colour] = &[0xffffff66, 0x80808000, 0x00000059];
    let stripes = path(
        "M0 -32 Q-9 0 0 32 Q9 0 0 -32 C-18 -20 -18 20 0 32 C-31 22 -31 -22 0 -32 \
         C18 -20 18 20 0 32 C31 22 31 -22 0 -32 Z",
    );
    vec![
        piece_shadow(),
        filled(circle(32.0), 0x4fa85cff),
        filled(transformed(stripes, Transform::from_rotate(20.0)), 0x123f28ff),
        filled(circle(32.0), Ink::Outward { centre: Point::from_xy(-10.0, -14.0), radius: 51.0, colours: SHEEN }),
        stroked(circle(30.5), 0x123f28ff, 3.0),
    ]
}
