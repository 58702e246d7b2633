//! The board's geometry. A set of points is a `u32`, with bit 0 for `a`.

use crate::rules::Point;

pub(crate) const ALL: u32 = (1 << Point::COUNT) - 1;

/// Neighbours on each of these lines are joined: the rim, the inner circle, four arcs and the cross.
const LINES: [&[u8]; 8] = [b"abcdefghijkla", b"qrstq", b"lmb", b"cne", b"foh", b"ipk", b"amqusog", b"dnrutpj"];

/// Each point's neighbours.
pub(crate) const NEIGHBOURS: [u32; Point::COUNT] = {
    let mut neighbours = [0; Point::COUNT];
    let mut line = 0;
    while line < LINES.len() {
        let mut at = 1;
        while at < LINES[line].len() {
            let from = LINES[line][at - 1] - b'a';
            let to = LINES[line][at] - b'a';
            neighbours[from as usize] |= 1 << to;
            neighbours[to as usize] |= 1 << from;
            at += 1;
        }
        line += 1;
    }
    neighbours
};

/// The points of a set, from `a` on.
#[inline]
pub(crate) fn points(mut set: u32) -> impl Iterator<Item = Point> {
    std::iter::from_fn(move || {
        let first = (set != 0).then(|| Point::from_index(set.trailing_zeros() as usize));
        set &= set.wrapping_sub(1);
        first
    })
}

/// Every point that is joined to a point of the set.
#[inline]
pub(crate) fn around(set: u32) -> u32 {
    points(set).fold(0, |all, point| all | NEIGHBOURS[point.index()])
}

/// The group of `pieces` that holds `point`.
#[inline]
pub(crate) fn group(pieces: u32, point: Point) -> u32 {
    let mut group = 0;
    let mut edge = point.bit();
    while edge != 0 {
        group |= edge;
        edge = around(edge) & pieces & !group;
    }
    group
}

/// The opposing groups that a step onto `to` shuts in. `own` is as it stands after the step.
#[inline]
pub(crate) fn captured_groups(own: u32, opposing: u32, to: Point) -> impl Iterator<Item = u32> {
    let empty = ALL & !(own | opposing);
    let mut touching = NEIGHBOURS[to.index()] & opposing;
    std::iter::from_fn(move || {
        let group = group(opposing, points(touching).next()?);
        touching &= !group;
        Some(group)
    })
    .filter(move |group| around(*group) & empty == 0)
}
