//! What the solver asks of a position of the rules.

use crate::rules::{Move, Rules, Seat, Untraced, games::sungka::Sungka};

/// Only then does the end of the round decide the game.
pub(crate) fn is_last_round(game: &Sungka) -> bool {
    game.round == game.rounds
}

/// The game after each move, or each pair of secret choices, in rows by seat 0's choice.
pub(crate) fn successors(game: &Sungka) -> Vec<Sungka> {
    let choosers = Seat::BOTH.into_iter().filter(|seat| game.is_to_move(*seat));
    choosers.fold(vec![*game], |games, seat| {
        games.iter().flat_map(|game| game.moves(seat).into_iter().map(move |mv| after(game, seat, mv))).collect()
    })
}

pub(crate) fn after(game: &Sungka, seat: Seat, mv: Move) -> Sungka {
    let mut after = *game;
    after.play_unchecked(seat, mv, &mut Untraced);
    after
}

/// Then what one seat can't make sure of, the other can prevent.
pub(super) fn has_no_secrets_left(game: &Sungka) -> bool {
    game.lone_mover().is_some() || game.outcome().is_some()
}

/// The shells that are in no store.
pub(super) fn in_play(game: &Sungka) -> i32 {
    Seat::BOTH.into_iter().map(|seat| i32::from(game.board.row(seat).iter().sum::<u16>() + game.in_hand()[seat])).sum()
}

pub(super) fn total_shells(game: &Sungka) -> i32 {
    in_play(game) + i32::from(game.board.stores().iter().sum::<u16>())
}
