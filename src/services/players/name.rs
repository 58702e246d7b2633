//! The names that the server gives out, and when two accounts' names are the same.

use unicode_normalization::UnicodeNormalization;

use crate::{
    domain::names::checked_name,
    wire::{Code, Problem},
};

/// What a deleted player is called.
pub(super) const ANONYMOUS: &str = "Anonymous";

pub(crate) fn random_guest_name() -> String {
    format!("Guest {}", rand::random_range(1000..10_000))
}

/// Unicode's default-ignorable characters, and the blank Braille cell: they draw nothing.
fn is_invisible(c: char) -> bool {
    matches!(c, '\u{AD}' | '\u{34F}' | '\u{61C}' | '\u{115F}' | '\u{1160}' | '\u{17B4}' | '\u{17B5}' | '\u{2800}')
        || matches!(c, '\u{180B}'..='\u{180F}' | '\u{200B}'..='\u{200F}' | '\u{2060}'..='\u{206F}' | '\u{3164}')
        || matches!(c, '\u{FE00}'..='\u{FE0F}' | '\u{FEFF}' | '\u{FFA0}' | '\u{FFF0}'..='\u{FFF8}')
        || matches!(c, '\u{1BCA0}'..='\u{1BCA3}' | '\u{1D173}'..='\u{1D17A}' | '\u{E0000}'..='\u{E0FFF}')
}

/// The same for names that differ only by case, Unicode form, spacing or invisible characters. It is stored.
pub(crate) fn name_key(name: &str) -> String {
    let visible = name.nfkd().filter(|c| !is_invisible(*c) && (c.is_whitespace() || !c.is_control()));
    // By way of capitals, so that ß meets SS, and ς meets σ.
    let folded = visible.flat_map(char::to_lowercase).flat_map(char::to_uppercase).flat_map(char::to_lowercase);
    folded.nfkc().collect::<String>().split_whitespace().collect::<Vec<_>>().join(" ")
}

/// An account's name and its key.
pub(super) fn account_name(typed: &str) -> Result<(&str, String), Problem> {
    let name = checked_name(typed)?.unwrap_or_default();
    let key = name_key(typed);
    let is_numbered = |word| key.strip_prefix(word).is_some_and(|number| number.parse::<u32>().is_ok());
    if key.is_empty() {
        return Err(Code::BadRequest.because("an account needs a name").with_cause("name_missing"));
    }
    if key == name_key(ANONYMOUS) || is_numbered("guest ") || is_numbered("bot ") {
        let detail = format!("{name:?} is a name that the server gives out: choose another");
        return Err(Code::BadRequest.because(detail).with_cause("name_reserved"));
    }
    Ok((name, key))
}
