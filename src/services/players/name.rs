//! The names that the server gives out, and when two accounts' names are the same.

use unicode_normalization::UnicodeNormalization;

use crate::{
    domain::names::{checked_name, is_invisible, look_alike},
    wire::{Code, Problem},
};

/// What a deleted player is called.
pub(super) const ANONYMOUS: &str = "Anonymous";

/// The names that the server gives out, in each language that `web/static/lib/i18n.js` shows them in.
const GIVEN_NAMES: [&str; 3] = [ANONYMOUS, "Di-kilala", "匿名"];
const GIVEN_BEFORE_A_NUMBER: [&str; 5] = ["Guest", "Bisita", "访客", "Bot", "电脑"];

pub(crate) fn random_guest_name() -> String {
    format!("Guest {}", rand::random_range(1000..10_000))
}

/// The same for names that differ only by case, Unicode form, spacing or invisible characters. It is stored.
pub(crate) fn name_key(name: &str) -> String {
    let visible = name.nfkd().filter(|c| !is_invisible(*c) && (c.is_whitespace() || !c.is_control()));
    // By way of capitals, so that ß meets SS, and ς meets σ.
    let folded = visible.flat_map(char::to_lowercase).flat_map(char::to_uppercase).flat_map(char::to_lowercase);
    folded.nfkc().collect::<String>().split_whitespace().collect::<Vec<_>>().join(" ")
}

fn passes_for_a_given_name(name: &str) -> bool {
    let is_numbered = |(word, number): (&str, &str)| {
        name_key(number).parse::<u32>().is_ok() && GIVEN_BEFORE_A_NUMBER.iter().any(|given| look_alike(given, word))
    };
    let mut at_each_space = name.match_indices(char::is_whitespace).map(|(index, _)| name.split_at(index));
    GIVEN_NAMES.iter().any(|given| look_alike(given, name)) || at_each_space.any(is_numbered)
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
