//! The swap rule, as questions about games without it.
//!
//! A swap hands the same position to the other seat. So if that is worth `v` to the seat that may swap, it gets the
//! greater of `v` and `-v`, and the starter looks for the opening turn that leaves `v` nearest to 0.

use super::question::{Reply, in_play, lead};
use crate::{
    engine::search::Node,
    rules::{Move, games::kalah::Kalah},
};

/// The search that the swap rule rests on. Each method gives None once its limit is reached.
pub(super) trait PlainSearch {
    /// Asks whether the mover reaches `margin`, in a game with no swap to come.
    fn ask(&mut self, game: &Kalah, margin: i32) -> Option<Reply>;
    /// Counts one position of the opening turn, which can have very many on a large board.
    fn count_node(&mut self) -> Option<()>;
}

/// Asks whether the mover reaches `margin`. The game is not over.
pub(super) fn ask(search: &mut impl PlainSearch, game: &Kalah, margin: i32) -> Option<Reply> {
    match game.swapper {
        None => search.ask(game, margin),
        swapper if swapper == game.mover => ask_as_swapper(search, game, margin),
        Some(_) => ask_as_starter(search, game, margin),
    }
}

fn ask_as_swapper(search: &mut impl PlainSearch, game: &Kalah, margin: i32) -> Option<Reply> {
    let plain = Kalah { swapper: None, ..*game };
    let kept = search.ask(&plain, margin)?;
    if kept.margin >= margin {
        return Some(kept);
    }
    // The first answer may already show that the position is bad enough to give away.
    let swapped = if -kept.margin >= margin { -kept.margin } else { -search.ask(&plain, 1 - margin)?.margin };
    Some(match swapped >= margin {
        true => Reply { margin: swapped, best: Some(Move::Swap) },
        false => Reply::bound(kept.margin.max(swapped)),
    })
}

fn ask_as_starter(search: &mut impl PlainSearch, game: &Kalah, margin: i32) -> Option<Reply> {
    search.count_node()?;
    let seat = game.mover.expect("the game is not over");
    // No side of a board that can be swapped is worth more. An odd number of seeds allows no draw.
    let nearest_to_even = -(lead(game, seat) + in_play(game)).rem_euclid(2);
    let mut at_most = i32::MIN;
    for mv in game.moves(seat).into_iter().rev() {
        let child = game.after(seat, mv);
        let bound = match child.mover {
            None => lead(&child, seat),
            Some(mover) if mover == seat => ask_as_starter(search, &child, margin)?.margin,
            Some(_) if margin > nearest_to_even => nearest_to_even,
            Some(_) => -ask_as_swapper(search, &child, 1 - margin)?.margin,
        };
        if bound >= margin {
            return Some(Reply { margin: bound, best: Some(mv) });
        }
        at_most = at_most.max(bound);
    }
    Some(Reply::bound(at_most))
}
