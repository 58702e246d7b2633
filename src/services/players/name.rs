//! The names that the server gives out, when two accounts' names are the same, and when a name may change.

use unicode_normalization::UnicodeNormalization;
use uuid::Uuid;

use crate::{
    domain::names::{GIVEN_NAMES, checked_name, is_invisible, look_alike},
    store::Tx,
    wire::{Code, Problem},
};

const NEUTRAL_NUMBERS: std::ops::Range<u32> = 100_000..1_000_000;

pub(crate) fn random_guest_name() -> String {
    format!("Guest {}", rand::random_range(1000..10_000))
}

/// In place of a name that is taken down. Unlike a guest's, an account may have it.
pub(super) fn random_neutral_name() -> String {
    format!("Player {}", rand::random_range(NEUTRAL_NUMBERS))
}

pub(super) fn is_neutral_name(name: &str) -> bool {
    name.strip_prefix("Player ")
        .and_then(|number| number.parse::<u32>().ok())
        .is_some_and(|number| NEUTRAL_NUMBERS.contains(&number))
}

/// The same for names that differ only by case, Unicode form, spacing or invisible characters. It is stored.
pub(crate) fn name_key(name: &str) -> String {
    let visible = name.nfkd().filter(|c| !is_invisible(*c) && (c.is_whitespace() || !c.is_control()));
    // By way of capitals, so that ß meets SS, and ς meets σ.
    let folded = visible.flat_map(char::to_lowercase).flat_map(char::to_uppercase).flat_map(char::to_lowercase);
    folded.nfkc().collect::<String>().split_whitespace().collect::<Vec<_>>().join(" ")
}

fn passes_for_a_given_name(name: &str) -> bool {
    let is_numbered = |word: &str| {
        let mut at_each_space = name.match_indices(char::is_whitespace).map(|(index, _)| name.split_at(index));
        at_each_space.any(|(start, number)| name_key(number).parse::<u32>().is_ok() && look_alike(word, start))
    };
    let passes_for = |given: &&str| given.strip_suffix(" #").map_or_else(|| look_alike(given, name), is_numbered);
    GIVEN_NAMES.as_flattened().iter().any(passes_for)
}

/// An account's name and its key.
pub(super) fn account_name(typed: &str) -> Result<(&str, String), Problem> {
    let Some(name) = checked_name(typed)? else {
        return Err(Code::BadRequest.because("an account needs a name").with_cause("name_missing"));
    };
    if passes_for_a_given_name(name) {
        let detail = format!("{name:?} is a name that the server gives out: choose another");
        return Err(Code::BadRequest.because(detail).with_cause("name_reserved"));
    }
    Ok((name, name_key(name)))
}

/// Refuses any other name than one that the staff have locked. Call it with the player locked.
pub(crate) async fn check_name_lock(tx: &mut Tx, player: Uuid, name: &str) -> Result<(), Problem> {
    match tx.locked_name(player).await? {
        Some(locked) if locked != name => Err(Code::Forbidden
            .because(format!("a moderator has set the name {locked:?}, and only a moderator can change it"))
            .with_cause("name_locked")
            .with_value("name", locked)),
        _ => Ok(()),
    }
}
