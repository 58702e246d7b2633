//! Reads a record, checking its setup and every move.

use serde_json::json;

use super::{
    Record,
    error::{RecordError, Token},
    lex::{self, Parts},
    result::{self, Score},
    start,
};
use crate::{
    domain::names::checked_name,
    rules::{Game, GameKind, IllegalMove, Seat, SeatMove, Setup},
    support::text::{Decoded, decode},
    wire::{Clock, Imported},
};

pub(crate) fn read(bytes: &[u8]) -> Result<Record, RecordError> {
    let decoded = decode(bytes);
    record_of(&lex::split(&text_of(&decoded)?)?, decoded.guessed_encoding().map(|encoding| encoding.name()))
}

pub(super) fn record_of(parts: &Parts, guessed_encoding: Option<&str>) -> Result<Record, RecordError> {
    let (setup, mut game) = read_setup(parts)?;
    let (words, last_score) = match parts.words.split_last() {
        Some((last, words)) if Score::parse(&last.text).is_some() => (words, Some(last)),
        _ => (&parts.words[..], None),
    };
    let moves = words.iter().map(|word| play(&mut game, word)).collect::<Result<_, _>>()?;
    if let (Some(secret), Some(last)) = (game.secret(), words.last()) {
        let missing = secret.seat.other();
        return Err(last.refuse(format!("both seats choose at once here, and seat {missing}'s choice is missing")));
    }
    let text = |names: &[&str]| names.iter().find_map(|name| tag(parts, name)).map(read_text).transpose();
    Ok(Record {
        setup,
        clock: tag(parts, "clock").map(read_clock).transpose()?.flatten(),
        moves,
        given_moves: tag(parts, "givenmoves").map_or(Ok(0), |tag| read_given_moves(tag, words.len()))?,
        result: result::resolve(game.outcome(), [tag(parts, "result"), last_score], tag(parts, "reason"))?,
        imported: Imported {
            names: [text(&["first", "white"])?, text(&["second", "black"])?],
            date: text(&["date"])?,
            guessed_encoding: guessed_encoding.map(str::to_owned),
        },
    })
}

/// The record's text, with its lines ending in `\n`.
pub(super) fn text_of(decoded: &Decoded) -> Result<String, RecordError> {
    let Decoded { text, encoding, is_malformed } = decoded;
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    if *is_malformed {
        let line = 1 + text.lines().position(|line| line.contains(char::REPLACEMENT_CHARACTER)).unwrap_or(0);
        return Err(RecordError::at(line, format!("this is not {} text: save the record as UTF-8", encoding.name())));
    }
    Ok(text)
}

/// A blank tag is the same as none.
fn tag<'a>(parts: &'a Parts, name: &str) -> Option<&'a Token> {
    parts.tags.get(name).filter(|tag| !tag.text.trim().is_empty())
}

/// Checks the setup again as each tag adds to it, so that a refusal names that tag's line.
fn read_setup(parts: &Parts) -> Result<(Setup, Game), RecordError> {
    let missing = || {
        RecordError::at(parts.first_line(), "the record names no game: begin it with a tag such as [Game \"Kalah\"]")
    };
    let mut latest = tag(parts, "game").ok_or_else(missing)?;
    let kind: GameKind = latest.text.parse().map_err(|error| latest.refuse(error))?;
    let mut setup = Setup::new(kind);
    let mut set_rule = |at: &Token, name: &str, value: &str| {
        if setup.rules.insert(name.trim().to_lowercase(), value.into()).is_some() {
            return Err(at.refuse(format!("the option {} is given twice", name.trim())));
        }
        setup.resolved().map(drop).map_err(|error| at.refuse(error))
    };
    if let Some(rules) = tag(parts, "rules") {
        for rule in rules.text.split([',', ';']).filter(|rule| !rule.trim().is_empty()) {
            let malformed = || rules.refuse("rules are written \"pits=6, seeds=4\"");
            let (name, value) = rule.split_once(['=', ':']).ok_or_else(malformed)?;
            set_rule(rules, name, value)?;
        }
    }
    for option in kind.all_options() {
        if let Some(own_tag) = tag(parts, option.name()) {
            set_rule(own_tag, option.name(), &own_tag.text)?;
        }
    }
    let to_move = tag(parts, "tomove").map(|tag| read_seat(&tag.text, tag).map(|seat| (seat, tag))).transpose()?;
    if let Some(position) = tag(parts, "start") {
        let seat = to_move.map_or(Seat::First, |(seat, _)| seat);
        setup.start = Some(start::read(kind, &position.text, seat).map_err(|cause| position.refuse(cause))?);
        latest = position;
    } else if let Some((Seat::Second, tag)) = to_move {
        return Err(tag.refuse("seat 1 can move first only from a Start position"));
    }
    setup.resolved().and_then(|resolved| Ok((resolved, Game::new(&setup)?))).map_err(|error| latest.refuse(error))
}

fn read_seat(text: &str, at: &Token) -> Result<Seat, RecordError> {
    match text.trim().to_lowercase().as_str() {
        "0" | "first" => Ok(Seat::First),
        "1" | "second" => Ok(Seat::Second),
        _ => Err(at.refuse(format!("a seat is 0 or 1, not {text:?}"))),
    }
}

fn play(game: &mut Game, word: &Token) -> Result<SeatMove, RecordError> {
    if Score::parse(&word.text).is_some() {
        return Err(word.refuse(format!("the result {} must come last", word.text)));
    }
    let (seat, text) = match word.text.split_once(':') {
        Some((seat, text)) => (read_seat(seat, word)?, text),
        None => (game.to_move().next().unwrap_or(Seat::First), word.text.as_str()),
    };
    let mv = text.parse().map_err(|error| word.refuse(error))?;
    game.play(seat, mv).map_err(|error| match error {
        IllegalMove::GameOver => word.refuse(format!("the game is over before the move {mv}")),
        _ => word.refuse(format!("seat {seat} can't play {mv}: {error}")),
    })?;
    Ok(SeatMove { seat, mv })
}

/// A date gets the checks of a name, since both are shown as written.
pub(super) fn read_text(tag: &Token) -> Result<String, RecordError> {
    checked_name(&tag.text).map(|text| text.unwrap_or_default().to_owned()).map_err(|cause| tag.refuse(cause))
}

fn read_given_moves(tag: &Token, moves: usize) -> Result<usize, RecordError> {
    let malformed = |_| tag.refuse(format!("GivenMoves is a number of moves, not {:?}", tag.text));
    let given = tag.text.trim().parse().map_err(malformed)?;
    check_given_moves(given, moves, tag.line).map(|()| given)
}

pub(super) fn check_given_moves(given: usize, moves: usize, line: usize) -> Result<(), RecordError> {
    match given <= moves {
        true => Ok(()),
        false => Err(RecordError::at(line, format!("{given} moves are said to be given, but there are only {moves}"))),
    }
}

fn read_clock(tag: &Token) -> Result<Option<Clock>, RecordError> {
    let text = tag.text.to_lowercase().replace(char::is_whitespace, "");
    if text == "-" || text == "none" {
        return Ok(None);
    }
    let malformed = |_| tag.refuse("a clock is seconds plus increment, such as \"300+3\", or \"2 days\"");
    let number = |digits: &str| digits.parse::<u32>().map_err(malformed);
    let fields = match text.strip_suffix("days").or(text.strip_suffix("day")) {
        Some(days) => json!({ "days_per_move": number(days)? }),
        None => {
            let (initial, increment) = text.split_once('+').unwrap_or((&text, "0"));
            json!({ "initial_s": number(initial)?, "increment_s": number(increment)? })
        }
    };
    // Deserialising a `Clock` checks its limits.
    serde_json::from_value(fields).map(Some).map_err(|error| tag.refuse(error))
}
