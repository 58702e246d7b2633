//! What must hold for any input. The pure modules are compiled in from the server's source, which reaches
//! their private parsers and spares each run a build of the web and database libraries.

#[allow(unused, reason = "the server uses the rest")]
#[path = "../../src/domain"]
mod domain {
    pub mod names;
    pub mod record;
}
#[allow(unused, reason = "the server uses the rest")]
#[path = "../../src/rules/mod.rs"]
mod rules;
#[allow(unused, reason = "the server uses the rest")]
#[path = "../../src/support"]
mod support {
    pub mod text;
}
#[allow(unused, reason = "the server uses the rest")]
#[path = "../../src/wire/mod.rs"]
mod wire;

use domain::record;
use rules::{Game, GameKind, Move, Position, Seat, Setup};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::json;

/// Whatever is read as a frame or a request is written so that it reads the same again.
pub fn frames(bytes: &[u8]) {
    fn is_stable<T: Serialize + DeserializeOwned>(bytes: &[u8]) {
        let Ok(first) = serde_json::from_slice::<T>(bytes) else { return };
        let written = serde_json::to_value(&first).unwrap();
        let second: T = serde_json::from_value(written.clone()).unwrap();
        assert_eq!(serde_json::to_value(&second).unwrap(), written);
    }
    is_stable::<wire::Command>(bytes);
    is_stable::<wire::NewRoom>(bytes);
    is_stable::<wire::Line>(bytes);
    // A cause may quote any text, and is cut to length on a character's edge.
    assert!(wire::Code::BadRequest.because(String::from_utf8_lossy(bytes)).detail.len() < 500);
}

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

/// A record that is accepted comes back the same from an export and a second import.
pub fn records(bytes: &[u8]) {
    let Ok(read) = record::read(bytes) else { return };
    let record::Record { setup, clock, moves, given_moves, result, imported } = &read;
    let stored = json!({
        "id": uuid::Uuid::nil(), "game": setup.game, "rules": setup.rules, "start": setup.start, "clock": clock,
        "public": false, "rated": false, "players": [null, null], "moves": moves, "status": "finished", "result": result,
        "given_moves": given_moves, "imported": imported, "created_at": "2026-01-31T12:00:00Z", "finished_at": null,
    });
    let written = record::write(&serde_json::from_value(stored).unwrap());
    assert_eq!(record::read(written.as_bytes()), Ok(read), "{written}");
}
