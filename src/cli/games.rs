//! Lists of games for help texts and errors, so that none has to be kept by hand.

use crate::rules::GameKind;

/// Such as `kalah, sungka or watermelon`.
pub(super) fn names(include: fn(GameKind) -> bool) -> String {
    list(include, GameKind::name, "or")
}

/// Such as `Kalah and Watermelon Chess`.
pub(super) fn titles(include: fn(GameKind) -> bool) -> String {
    list(include, GameKind::title, "and")
}

fn list(include: fn(GameKind) -> bool, word: fn(GameKind) -> &'static str, conjunction: &str) -> String {
    let words: Vec<&str> = GameKind::ALL.iter().copied().filter(|game| include(*game)).map(word).collect();
    match words.as_slice() {
        [others @ .., last] if !others.is_empty() => format!("{} {conjunction} {last}", others.join(", ")),
        _ => words.concat(),
    }
}
