//! Sungka in turns, packed for the solver. A board is seen from the mover's side, and has no stores.

use std::{array, ops::BitAnd};

use arrayvec::ArrayVec;

use crate::rules::{
    Seat,
    games::{mancala::Capture, sungka::Sungka},
};

pub(super) const MOST_PITS: usize = 9;
/// The mover's row starts at hole 0, and the other row here.
const ROW: usize = 16;
/// Counts what one move banks.
const STORE: usize = ROW - 1;
/// A guess counts in these parts of a shell.
pub(super) const PARTS: i32 = 32;

type Holes = [u8; 2 * ROW];
/// A whole board and its rules.
pub(super) type Key = [u8; 2 * MOST_PITS + 2];

#[derive(Clone, Copy)]
pub(super) struct Board {
    holes: Holes,
    pub(super) in_play: u8,
    /// The burnt pits of the mover's row in the low four bits, and of the other row in the high four.
    burnt: u8,
    /// Whether the mover is ending the race, and takes the first turn after it.
    moves_twice: bool,
}

/// Hole by hole, which compiles to vector instructions.
#[inline(always)]
fn combine<const N: usize>(mut holes: [u8; N], others: &[u8; N], both: impl Fn(u8, u8) -> u8) -> [u8; N] {
    for (hole, other) in holes.iter_mut().zip(others) {
        *hole = both(*hole, *other);
    }
    holes
}

impl Board {
    /// With its mover. None while both seats race, or if a pit could outgrow a byte.
    pub(super) fn of(game: &Sungka) -> Option<(Board, Seat)> {
        let (mover, next) = game.lone_mover()?;
        let rows = [mover, mover.other()].map(|seat| game.board.row(seat));
        let in_play = u8::try_from(rows.into_iter().flatten().sum::<u16>()).ok()?;
        let holes = array::from_fn(|hole| rows[hole / ROW].get(hole % ROW).map_or(0, |shells| *shells as u8));
        let burnt = game.board.burnt[mover] | game.board.burnt[mover.other()] << 4;
        Some((Board { holes, in_play, burnt, moves_twice: next == mover }, mover))
    }

    #[inline]
    fn rows(&self) -> &[[u8; ROW]] {
        self.holes.as_chunks().0
    }

    #[inline]
    fn turned(&self) -> Board {
        let mut holes = [0; _];
        holes[..ROW].copy_from_slice(&self.holes[ROW..]);
        holes[ROW..].copy_from_slice(&self.holes[..ROW]);
        Board { holes, burnt: self.burnt.rotate_left(4), ..*self }
    }
}

/// What a move leads to.
#[derive(Clone, Copy)]
pub(super) struct Child {
    pub(super) board: Board,
    pub(super) banked: u8,
    pub(super) same_mover: bool,
}

/// The rules that a board is played by.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Shape {
    pits: usize,
    capture: Capture,
    burnt: [u8; 2],
}

impl Shape {
    pub(super) fn of(game: &Sungka) -> Shape {
        Shape { pits: game.board.pits(), capture: game.capture, burnt: game.board.burnt }
    }
}

/// What lifting and sowing does, for each number of shells and each hole.
struct Sowings {
    /// To add to the holes, with wrapping.
    changes: Vec<[Holes; 2 * ROW]>,
    last_holes: Vec<Holes>,
}

impl Sowings {
    fn new(pits: usize, [own_burnt, other_burnt]: [usize; 2]) -> Sowings {
        let circuit: Vec<usize> = (own_burnt..pits).chain([STORE]).chain(ROW + other_burnt..ROW + pits).collect();
        let mut sowings = Sowings { changes: vec![[[0; _]; _]; 256], last_holes: vec![[0; _]; 256] };
        for (at, &lifted) in circuit.iter().enumerate() {
            let mut change: Holes = [0; _];
            for shells in 1..256 {
                let last = circuit[(at + shells) % circuit.len()];
                change[lifted] = change[lifted].wrapping_sub(1);
                change[last] = change[last].wrapping_add(1);
                sowings.changes[shells][lifted] = change;
                sowings.last_holes[shells][lifted] = last as u8;
            }
        }
        sowings
    }
}

/// Plays the boards of one shape.
pub(super) struct Sower {
    pub(super) shape: Shape,
    /// By the mover's seat.
    sowings: [Sowings; 2],
    /// How far each pit of a row is from its store.
    to_store: [u8; ROW],
}

impl Sower {
    pub(super) fn new(shape: Shape) -> Sower {
        let sowings = |seat: Seat| Sowings::new(shape.pits, [seat, seat.other()].map(|row| shape.burnt[row].into()));
        let to_store = array::from_fn(|pit| shape.pits.saturating_sub(pit) as u8);
        Sower { shape, sowings: Seat::each(sowings), to_store }
    }

    /// Adds each move's child, from the store backwards. Stops with true at a move that banks `need`.
    #[inline]
    pub(super) fn expand(&self, board: &Board, need: i32, children: &mut ArrayVec<Child, MOST_PITS>) -> bool {
        let sowings = &self.sowings[usize::from(board.burnt & 15 != self.shape.burnt[0])];
        let mut pits = (0..MOST_PITS).fold(0_u32, |pits, pit| pits | u32::from(board.holes[pit] > 0) << pit);
        while let Some(pit) = pits.checked_ilog2() {
            pits ^= 1 << pit;
            let child = self.play(sowings, board, pit as usize);
            if i32::from(child.banked) >= need {
                return true;
            }
            children.push(child);
        }
        false
    }

    #[inline]
    fn play(&self, sowings: &Sowings, board: &Board, pit: usize) -> Child {
        let mut holes = board.holes;
        let mut hole = pit;
        loop {
            let shells = usize::from(holes[hole]);
            let change = &sowings.changes[shells][hole];
            holes = combine(holes, change, u8::wrapping_add);
            hole = usize::from(sowings.last_holes[shells][hole]) % (2 * ROW);
            if hole == STORE || holes[hole] == 1 {
                break;
            }
        }
        let mut banked = holes[STORE];
        let mut kept = KEEP_ALL_BUT[STORE];
        if hole < STORE {
            let facing = ROW + self.shape.pits - 1 - hole;
            let captures = match self.shape.capture {
                Capture::Always => true,
                Capture::NeedsOpposite => holes[facing] > 0,
                Capture::AfterLap => holes[facing] > 0 && banked > 0,
            };
            if captures {
                banked += 1 + holes[facing];
                kept = combine(kept, &KEEP_ALL_BUT[hole], u8::bitand);
                kept = combine(kept, &KEEP_ALL_BUT[facing], u8::bitand);
            }
        }
        let holes = combine(holes, &kept, u8::bitand);
        let mut after = Board { holes, in_play: board.in_play - banked, ..*board };
        let own_has_shells = after.rows()[0] != [0; ROW];
        let other_has_shells = after.rows()[1] != [0; ROW];
        let goes_on = hole == STORE && own_has_shells;
        let same_mover = own_has_shells && (goes_on || board.moves_twice || !other_has_shells);
        after.moves_twice &= goes_on;
        Child { board: if same_mover { after } else { after.turned() }, banked, same_mover }
    }

    #[inline]
    pub(super) fn key(&self, board: &Board) -> Key {
        let mut key = [0; _];
        key[..8].copy_from_slice(&board.holes[..8]);
        key[8..16].copy_from_slice(&board.holes[ROW..ROW + 8]);
        let rules = self.shape.pits as u8 | (self.shape.capture as u8) << 4 | u8::from(board.moves_twice) << 6;
        key[16..].copy_from_slice(&[board.holes[8], board.holes[ROW + 8], board.burnt, rules]);
        key
    }

    /// How much more than half of the shells the mover is likely to take, in [`PARTS`]. It only guides the search.
    #[inline]
    pub(super) fn advantage(&self, board: &Board) -> i32 {
        let pits = self.shape.pits as i32;
        let in_play = i32::from(board.in_play);
        let (own, other) = (&board.rows()[0], &board.rows()[1]);
        // On a full board relays run on and on, and a good turn banks most of the shells.
        let surplus = in_play - 2 * pits - 2;
        let mut tempo = 0;
        if surplus > 0 {
            let gaps = |row: &[u8; ROW]| pits - i32::from(row.iter().map(|shells| *shells.min(&1)).sum::<u8>());
            tempo = (surplus * 13 - (3 * gaps(own) + 2 * gaps(other)) * surplus.min(12) * 2 / 3).max(0);
        }
        if board.moves_twice {
            tempo += in_play * 6;
        }
        // On a sparse board a seat keeps the shells that won't be sown past its store.
        let misfit = |row: &[u8; ROW]| -> i32 {
            row.iter().zip(&self.to_store).map(|(shells, to_store)| i32::from(shells.abs_diff(*to_store))).sum()
        };
        tempo + (misfit(other) - misfit(own)) * (4 * pits - in_play).clamp(0, 20) * 3 / 4
    }
}

/// For each hole, the mask that empties it. Writing one byte would stall the next read of the whole board.
static KEEP_ALL_BUT: [Holes; 2 * ROW] = {
    let mut masks = [[u8::MAX; _]; _];
    let mut hole = 0;
    while hole < 2 * ROW {
        masks[hole][hole] = 0;
        hole += 1;
    }
    masks
};

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng, seq::IndexedRandom};
    use serde_json::json;

    use super::*;
    use crate::{
        engine::{
            Rng,
            games::sungka::{
                solver::successors,
                tests::{CAPTURES, OPENINGS, sungka},
            },
        },
        rules::Rules,
    };

    #[test]
    fn a_packed_board_plays_by_the_rules() {
        let mut rng = Rng::seed_from_u64(1);
        let (mut twice, mut burnt) = (0, 0);
        for number in 0..90 {
            let rules = json!({
                "pits": rng.random_range(5..=9), "seeds": rng.random_range(1..=9), "rounds": 1 + number % 2,
                "capture": CAPTURES[number % 3], "opening": OPENINGS[number / 3 % 3],
            });
            let mut game = sungka(json!({"game": "sungka", "rules": rules}));
            let mut sower = Sower::new(Shape::of(&game));
            while game.outcome().is_none() {
                let next = successors(&game);
                if let Some((board, mover)) = Board::of(&game).filter(|_| game.round == game.rounds) {
                    if sower.shape != Shape::of(&game) {
                        sower = Sower::new(Shape::of(&game));
                    }
                    let mut children = ArrayVec::new();
                    assert!(!sower.expand(&board, i32::MAX, &mut children) && children.len() == next.len());
                    for (child, next) in children.iter().rev().zip(&next) {
                        assert_eq!(next.board.stores()[mover] - game.board.stores()[mover], u16::from(child.banked));
                        let expected = Board::of(next).map(|(board, seat)| (sower.key(&board), seat == mover));
                        let played = (child.board.in_play > 0).then(|| (sower.key(&child.board), child.same_mover));
                        assert_eq!(played, expected, "{game:?}");
                    }
                    twice += usize::from(board.moves_twice);
                    burnt += usize::from(board.burnt > 0);
                }
                game = *next.choose(&mut rng).unwrap();
            }
        }
        assert!(twice > 0 && burnt > 0);
    }
}
