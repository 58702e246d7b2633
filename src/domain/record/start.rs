//! A start position as one line of text.

use serde_json::json;

use crate::rules::{Game, GameKind, Position, Seat, Setup, Start};

pub(super) fn write(position: &Position) -> String {
    match position {
        Position::Mancala(board) => {
            let row = |seat: Seat| {
                let pits: String = board.pits[seat].iter().map(|seeds| format!("{seeds} ")).collect();
                format!("{pits}({})", board.stores[seat])
            };
            Seat::each(row).join(" / ")
        }
        Position::Watermelon(board) => format!("{} {}/{}", board.board, board.to_place[0], board.to_place[1]),
        Position::Other(board) => board.to_string(),
    }
}

/// Reads the shape only. Whether the position can be played from is for the rules to say.
pub(super) fn read(game: GameKind, text: &str, seat: Seat) -> Result<Start, String> {
    let position = read_position(game, text)?;
    serde_json::from_value(json!({ "position": position, "seat": seat })).map_err(|error| error.to_string())
}

/// The position as JSON.
pub(crate) fn read_position(game: GameKind, text: &str) -> Result<serde_json::Value, String> {
    let usual = Game::new(&Setup::new(game)).expect("the default options are valid");
    let (position, example) = match usual.position() {
        Position::Mancala(_) => (mancala(text), "4 4 4 4 4 4 (0) / 4 4 4 4 4 4 (0)"),
        Position::Watermelon(_) => (watermelon(text), "0.1.................. 5/5"),
        Position::Other(_) => return Err(format!("{} has no start position as text", game.title())),
    };
    position.ok_or_else(|| format!("a start position of {} looks like \"{example}\"", game.title()))
}

fn mancala(text: &str) -> Option<serde_json::Value> {
    let (first, second) = text.split_once('/')?;
    let mut rows = [numbers(first)?, numbers(second)?];
    // A row's last number is its store.
    let stores = [rows[0].pop()?, rows[1].pop()?];
    Some(json!({ "pits": rows, "stores": stores }))
}

fn watermelon(text: &str) -> Option<serde_json::Value> {
    let text = text.trim().replace('…', "...");
    let (board, to_place) = text.split_once(char::is_whitespace).unwrap_or((&text, "0/0"));
    Some(json!({ "board": board, "to_place": numbers(to_place)? }))
}

fn numbers(text: &str) -> Option<Vec<u32>> {
    let words = text.split(|c: char| c.is_whitespace() || ",;()/".contains(c));
    words.filter(|word| !word.is_empty()).map(|word| word.parse().ok()).collect()
}
