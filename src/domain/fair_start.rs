//! Which games can have a fair start: a board that is a proved draw.

use crate::{
    rules::{GameKind, Setup},
    wire::{Code, Problem},
};

/// The rules for which the boards are proved. Either capture will do.
const SIZE: [(&str, i64); 2] = [("pits", 6), ("seeds", 4)];

/// Whether this resolved setup can have one.
pub(crate) fn check(setup: &Setup) -> Result<(), Problem> {
    if setup.game != GameKind::Kalah {
        return Err(refusal(format!("fair_start is for kalah, not {}", setup.game.name())));
    }
    for (name, needed) in SIZE {
        if setup.rules[name] != needed.into() {
            return Err(refusal(format!("fair_start needs {name} to be {needed}, not {}", setup.rules[name])));
        }
    }
    if setup.rules.contains_key("swap") {
        return Err(refusal("fair_start and swap each make the game even: ask for only one".to_owned()));
    }
    match setup.start {
        Some(_) => Err(clash_with("start")),
        None => Ok(()),
    }
}

/// For a field of a request that would say how the game begins.
pub(crate) fn clash_with(field: &str) -> Problem {
    refusal(format!("fair_start draws the board by lot, so {field} must be left out"))
}

fn refusal(detail: String) -> Problem {
    Code::BadRequest.because(detail).with_cause("no_fair_start")
}
