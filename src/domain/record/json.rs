//! Reads the matches of an export: one to a line, in an array, or as the `matches` of a player's whole download.

use jiff::Timestamp;
use serde::Deserialize;
use serde_json::value::RawValue;
use uuid::Uuid;

use super::{
    error::{RecordError, Token},
    lex::DOS_END_OF_FILE,
    model::{FiledMatch, Record},
    read::{check_given_moves, read_text},
    result::{self, Score},
};
use crate::{
    rules::{Game, GameKind, Options, Outcome, SeatMove, Setup, Start},
    wire::{Clock, Imported},
};

/// What an import needs of a `Match`. Its other fields are ignored.
#[derive(Deserialize)]
#[serde(expecting = "a match")]
struct Exported {
    id: Option<Uuid>,
    game: GameKind,
    rules: Option<Options>,
    start: Option<Start>,
    clock: Option<Clock>,
    #[serde(default)]
    players: [Option<Named>; 2],
    moves: Vec<SeatMove>,
    #[serde(default)]
    given_moves: usize,
    result: Option<Outcome>,
    imported: Option<Imported>,
    created_at: Option<Timestamp>,
}

#[derive(Deserialize)]
struct Named {
    name: String,
}

#[derive(Deserialize)]
struct Download<'a> {
    #[serde(borrow)]
    matches: Vec<&'a RawValue>,
}

/// A record may begin with `[` or `{` too, but not with a field's name and its colon.
pub(super) fn begins(text: &str) -> bool {
    let text = text.trim_start();
    let object = text.strip_prefix('[').unwrap_or(text).trim_start().strip_prefix('{');
    let name = object.and_then(|fields| fields.trim_start().strip_prefix('"'));
    name.and_then(|name| name.split_once('"')).is_some_and(|(_, rest)| rest.trim_start().starts_with(':'))
}

pub(super) fn read_each(
    text: &str,
    encoding: Option<&str>,
    mut add: impl FnMut(FiledMatch) -> Result<(), RecordError>,
) -> Result<(), RecordError> {
    let text = text.trim_end().trim_end_matches(DOS_END_OF_FILE);
    let mut line = 1;
    let mut counted = 0;
    for value in serde_json::Deserializer::from_str(text).into_iter::<&RawValue>() {
        let malformed = |error| format!("this JSON is damaged or cut short: {}", without_place(error));
        let value = value.map_err(|error| RecordError::at(error.line(), malformed(error)))?;
        for item in matches_in(value) {
            let offset = item.get().as_ptr().addr() - text.as_ptr().addr();
            line += text[counted..offset].matches('\n').count();
            counted = offset;
            add(read_match(item.get(), line, encoding)?)?;
        }
    }
    Ok(())
}

fn matches_in(value: &RawValue) -> Vec<&RawValue> {
    let json = value.get();
    let list = match json.starts_with('[') {
        true => serde_json::from_str(json),
        false => serde_json::from_str::<Download>(json).map(|download| download.matches),
    };
    list.unwrap_or_else(|_| vec![value])
}

/// The parser ends its messages with a line and a column.
fn without_place(error: impl ToString) -> String {
    let message = error.to_string();
    message.rsplit_once(" at line ").map_or(message.as_str(), |(cause, _)| cause).to_owned()
}

fn read_match(json: &str, line: usize, encoding: Option<&str>) -> Result<FiledMatch, RecordError> {
    let exported: Exported = serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_str(json))
        .map_err(|error| RecordError::at(line + error.inner().line().saturating_sub(1), without_place(error)))?;
    let Exported { id, game, rules, start, clock, players, moves, given_moves, result, imported, created_at } =
        exported;
    let token = |text: &str| Token { line, text: text.to_owned() };

    let setup = Setup::of(game, rules, start).resolved().map_err(|error| RecordError::at(line, error))?;
    let mut game = Game::new(&setup).map_err(|error| RecordError::at(line, error))?;
    for (ply, &SeatMove { seat, mv }) in (1..).zip(&moves) {
        let illegal = |error| RecordError::at(line, format!("move {ply}: seat {seat} can't play {mv}: {error}"));
        game.play(seat, mv).map_err(illegal)?;
    }
    if game.secret().is_some() {
        return Err(RecordError::at(line, "both seats choose at once after these moves, and one choice is missing"));
    }
    check_given_moves(given_moves, moves.len(), line)?;
    let score = token(Score::of(result).text());
    let reason = result.map(|result| token(result.reason.name()));
    let result = result::resolve(game.outcome(), [Some(&score), None], reason.as_ref())?;

    let said = imported.unwrap_or_else(|| Imported {
        names: players.map(|player| player.map(|player| player.name)),
        date: created_at.map(|time| time.strftime("%Y-%m-%d").to_string()),
        guessed_encoding: None,
    });
    let checked = |text: &Option<String>| {
        let text = text.as_deref().map(|text| read_text(&token(text))).transpose()?;
        Ok::<_, RecordError>(text.filter(|text| !text.is_empty()))
    };
    let imported = Imported {
        names: [checked(&said.names[0])?, checked(&said.names[1])?],
        date: checked(&said.date)?,
        guessed_encoding: encoding.map(str::to_owned),
    };
    Ok(FiledMatch { line, id, record: Record { setup, clock, moves, given_moves, result, imported } })
}
