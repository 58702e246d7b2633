//! The result that a record states, checked against its moves.

use super::error::{RecordError, Token};
use crate::rules::{Outcome, Reason, Seat};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Score {
    Win(Seat),
    Draw,
    /// Unfinished, or aborted.
    None,
}

impl Score {
    pub(super) fn of(result: Option<Outcome>) -> Score {
        match result {
            Some(Outcome { winner: Some(seat), .. }) => Score::Win(seat),
            Some(Outcome { reason: Reason::Aborted, .. }) | None => Score::None,
            Some(_) => Score::Draw,
        }
    }

    pub(super) fn parse(text: &str) -> Option<Score> {
        match text.to_lowercase().replace(' ', "").replace(['–', '—', '−'], "-").as_str() {
            "1-0" => Some(Score::Win(Seat::First)),
            "0-1" => Some(Score::Win(Seat::Second)),
            "1/2-1/2" | "½-½" | "draw" => Some(Score::Draw),
            "*" => Some(Score::None),
            _ => None,
        }
    }

    pub(super) const fn text(self) -> &'static str {
        match self {
            Score::Win(Seat::First) => "1-0",
            Score::Win(Seat::Second) => "0-1",
            Score::Draw => "1/2-1/2",
            Score::None => "*",
        }
    }
}

/// The record's result, from the board's, the `Result` tag, the score after the moves and the `Reason` tag.
pub(super) fn resolve(
    board: Option<Outcome>,
    scores: [Option<&Token>; 2],
    reason: Option<&Token>,
) -> Result<Option<Outcome>, RecordError> {
    let score = stated_score(scores)?;
    let reason = reason.map(|tag| read_reason(tag).map(|reason| (reason, tag))).transpose()?;
    if let Some(outcome) = board {
        let on_board = format!("the moves end the game {} by {}", Score::of(board).text(), outcome.reason.name());
        return match (score, reason) {
            (Some((score, at)), _) if score != Score::of(board) => {
                Err(at.refuse(format!("{on_board}, not {}", at.text)))
            }
            (_, Some((reason, at))) if reason != outcome.reason => {
                Err(at.refuse(format!("{on_board}, not {}", at.text)))
            }
            _ => Ok(board),
        };
    }
    let Some((reason, at)) = reason else {
        let cause = "the moves don't end the game: add the rest, or a tag such as [Reason \"resignation\"]";
        return score.map_or(Ok(None), |(_, at)| Err(at.refuse(cause)));
    };
    match (reason, score.map_or(Score::None, |(score, _)| score)) {
        _ if reason.is_from_board() => {
            Err(at.refuse(format!("the moves don't end the game by {}: some may be missing", reason.name())))
        }
        (Reason::Resignation | Reason::Timeout | Reason::Abandoned, score @ (Score::Draw | Score::None))
        | (Reason::Agreement, score @ Score::Win(_))
        | (Reason::Aborted, score @ (Score::Win(_) | Score::Draw)) => {
            Err(at.refuse(format!("the result {} can't be by {}", score.text(), reason.name())))
        }
        (_, Score::Win(seat)) => Ok(Some(Outcome::win(seat, reason))),
        (_, Score::Draw | Score::None) => Ok(Some(Outcome::no_winner(reason))),
    }
}

/// The win or draw that is stated, if one is.
fn stated_score(scores: [Option<&Token>; 2]) -> Result<Option<(Score, &Token)>, RecordError> {
    let mut stated: Option<(Score, &Token)> = None;
    for at in scores.into_iter().flatten() {
        let unknown = || at.refuse(format!("a result is 1-0, 0-1, 1/2-1/2 or *, not {:?}", at.text));
        match (Score::parse(&at.text).ok_or_else(unknown)?, stated) {
            (Score::None, _) => {}
            (score, Some((earlier, tag))) if score != earlier => {
                return Err(at.refuse(format!("the result is {} here, but {} on line {}", at.text, tag.text, tag.line)));
            }
            (score, _) => stated = stated.or(Some((score, at))),
        }
    }
    Ok(stated)
}

fn read_reason(tag: &Token) -> Result<Reason, RecordError> {
    Reason::from_name(&tag.text.trim().to_lowercase().replace([' ', '-'], "_")).ok_or_else(|| {
        tag.refuse(format!("unknown reason {:?}: write one such as resignation, timeout or agreement", tag.text))
    })
}
