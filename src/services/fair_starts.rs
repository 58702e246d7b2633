//! Drawing the board of a room that has a fair start.

use crate::{
    domain::room::{Room, RoomSettings},
    engine::fair_starts::boards,
    rules::{MancalaPosition, Position, Seat},
};

/// The same lot gives the same board. A room with no fair start stays as it is.
pub(super) fn with_board(settings: RoomSettings, lot: u64) -> RoomSettings {
    if !settings.fair_start {
        return settings;
    }
    let boards = boards(settings.setup.rules["capture"] == "needs_opposite".into());
    let pits = boards[(lot % boards.len() as u64) as usize].map(Vec::from);
    let board = MancalaPosition { pits, stores: [0; 2], in_hand: None, round: None, burnt: None };
    RoomSettings { setup: settings.setup.with_start(&Position::Mancala(board), Seat::First), ..settings }
}

pub(super) fn with_random_board(settings: RoomSettings) -> RoomSettings {
    with_board(settings, rand::random())
}

/// The settings of a finished room's rematch. A board is played once from each side, and then another is drawn.
pub(super) fn rematch_of(room: &Room) -> RoomSettings {
    let settings = room.rematch_settings();
    if room.ends_pair_of_games() { with_random_board(settings) } else { settings }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::{Game, GameKind, Setup};

    #[test]
    fn the_lots_give_every_board_that_is_proved_for_the_capture() {
        for (capture, needs_opposite) in [("always", false), ("needs_opposite", true)] {
            let setup = Setup::new(GameKind::Kalah).with_rule("capture", capture).resolved().unwrap();
            let settings = RoomSettings { fair_start: true, ..RoomSettings::new(setup, [None; 2]) };
            for (lot, board) in (0..).zip(boards(needs_opposite)) {
                let game = Game::new(&with_board(settings.clone(), lot).setup).unwrap();
                assert!(matches!(game.position(), Position::Mancala(drawn) if drawn.pits == board.map(Vec::from)));
            }
        }
    }
}
