//! Writes a match as a record.

use super::{result::Score, start};
use crate::{
    rules::{Game, Seat, SeatMove},
    wire::{Clock, Match},
};

pub(crate) fn write(played: &Match) -> String {
    let game = Game::new(&played.setup()).ok();
    let score = Score::of(played.result).text();
    let name = |seat: Seat| match &played.imported {
        Some(imported) => imported.names[seat].clone(),
        None => played.players[seat].as_ref().map(|player| player.name.clone()),
    };
    let date = match &played.imported {
        Some(imported) => imported.date.clone(),
        None => Some(played.created_at.strftime("%Y-%m-%d").to_string()),
    };
    let rules: Vec<String> = played.rules.iter().map(|(name, value)| format!("{name}={value}")).collect();
    let tags = [
        ("Game", Some(played.game.title().to_owned())),
        ("Date", date),
        ("First", name(Seat::First)),
        ("Second", name(Seat::Second)),
        ("Rules", Some(rules.join(", "))),
        ("Start", played.start.as_ref().and(game.as_ref()).map(|game| start::write(&game.position()))),
        ("ToMove", played.start.as_ref().map(|start| start.seat.to_string())),
        ("GivenMoves", (played.given_moves > 0).then(|| played.given_moves.to_string())),
        ("Clock", played.clock.map(clock)),
        ("Result", Some(score.to_owned())),
        ("Reason", played.result.map(|result| result.reason.name().to_owned())),
    ];
    let tags = tags.into_iter().filter_map(|(name, value)| {
        Some(format!("[{name} \"{}\"]\n", value?.replace('\\', "\\\\").replace('"', "\\\"")))
    });
    format!("{}\n{}{score}\n", tags.collect::<String>(), moves(game, &played.moves))
}

fn clock(clock: Clock) -> String {
    match clock {
        Clock::Live { initial_s, increment_s } => format!("{initial_s}+{increment_s}"),
        Clock::Correspondence { days_per_move: 1 } => "1 day".to_owned(),
        Clock::Correspondence { days_per_move } => format!("{days_per_move} days"),
    }
}

/// A numbered line holds a turn of each seat, or one step of a race. Commas join the moves of one turn.
fn moves(mut game: Option<Game>, moves: &[SeatMove]) -> String {
    let mut lines: Vec<String> = Vec::new();
    // The last mover, if the line has room for more.
    let mut open_after = None;
    for &SeatMove { seat, mv } in moves {
        let racing = game.as_ref().is_none_or(Game::is_racing);
        let answers_secret = game.as_ref().is_some_and(|game| game.secret().is_some());
        let word = if racing { format!("{seat}:{mv}") } else { mv.to_string() };
        match (lines.last_mut(), open_after) {
            (Some(line), _) if answers_secret => *line += &format!(" {word}"),
            (Some(line), Some(last)) if last == seat => *line += &format!(",{word}"),
            (Some(line), Some(Seat::First)) => *line += &format!(" {word}"),
            _ => {
                let dots = if seat == Seat::Second && !racing { "..." } else { "." };
                lines.push(format!("{}{dots} {word}", lines.len() + 1));
            }
        }
        open_after = (!racing).then_some(seat);
        // A damaged match is still written out, with every later move naming its seat.
        game = game.and_then(|mut game| game.play(seat, mv).is_ok().then_some(game));
    }
    lines.into_iter().map(|line| line + "\n").collect()
}
