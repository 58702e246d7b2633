//! The fair starts that the program holds.

use std::sync::LazyLock;

use crate::{
    engine::games::kalah::{job::start_of, shape::Shape},
    rules::Seat,
};

/// Each seat's row, from its pit 1.
pub(crate) type Rows = [[u16; 6]; 2];

/// What `melonpit kalah fair-starts` printed: a setup on each line.
const SETUPS: &str = include_str!("../data/fair-starts.jsonl");

static BOARDS: LazyLock<[Vec<Rows>; 2]> = LazyLock::new(|| {
    let mut boards = [Vec::new(), Vec::new()];
    for line in SETUPS.lines() {
        let game = start_of(&serde_json::from_str(line).expect("each line is a setup"));
        let rows = Seat::each(|seat| game.board.row(seat).try_into().expect("a row has six pits"));
        boards[usize::from(Shape::of(&game).needs_opposite)].push(rows);
    }
    boards
});

/// Proved draws under this capture rule, with empty stores and seat 0 to move.
pub(crate) fn boards(needs_opposite: bool) -> &'static [Rows] {
    &BOARDS[usize::from(needs_opposite)]
}
