//! Moves and start positions.

use crate::rules::{Game, GameKind, Move, Position, Seat, Setup};

/// Each line is tried as a move by each seat of each game, and under the swap rule. It is played exactly when it is legal.
pub fn moves(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let moves: Vec<Move> = text.lines().filter_map(|line| line.parse().ok()).collect();
    let with_swap = Setup::new(GameKind::Kalah).with_rule("swap", "on");
    for setup in GameKind::ALL.iter().copied().map(Setup::new).chain([with_swap]) {
        let mut game = Game::new(&setup).unwrap();
        for (&mv, seat) in moves.iter().flat_map(|mv| Seat::BOTH.map(|seat| (mv, seat))) {
            assert_eq!(mv.to_string().parse(), Ok(mv));
            let before = game.clone();
            let is_legal = game.legal(seat).any(|legal| legal == mv);
            assert_eq!(game.play_with_steps(seat, mv).is_ok(), is_legal);
            assert!(is_legal || game == before);
        }
    }
}

/// A setup that is accepted can be stored, and played with no seed lost and a move always at hand.
pub fn positions(bytes: &[u8]) {
    let Ok(setup) = serde_json::from_slice::<Setup>(bytes) else { return };
    let Ok(mut game) = Game::new(&setup) else { return };
    assert_eq!(Game::new(&setup.resolved().unwrap()).as_ref(), Ok(&game));
    assert_eq!(game.outcome(), None);
    let total = seeds(&game);
    for &pick in bytes.iter().cycle().take(300) {
        let Some(seat) = game.to_move().next() else { return assert!(game.outcome().is_some()) };
        let legal: Vec<Move> = game.legal(seat).collect();
        game.play_with_steps(seat, legal[usize::from(pick) % legal.len()]).unwrap();
        assert_eq!(seeds(&game), total);
    }
}

fn seeds(game: &Game) -> Option<u16> {
    let Position::Mancala(board) = game.position() else { return None };
    Some(board.pits.iter().flatten().chain(&board.stores).chain(board.in_hand.iter().flatten()).sum())
}
