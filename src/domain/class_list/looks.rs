//! What the text of a cell looks like.

use std::collections::HashSet;

use unicode_normalization::char::is_combining_mark;

/// What follows the "12." or the bullet of a list's item.
pub(super) fn unnumbered(item: &str) -> Option<&str> {
    let number = item.trim_start_matches(['#', '(', '（']);
    let after_number = number.trim_start_matches(char::is_numeric);
    let rest = match after_number.len() < number.len() {
        true if after_number.starts_with(is_character) => after_number,
        true => after_number.strip_prefix(['.', ')', '）', '．', ' ', '-'])?,
        false => item.strip_prefix(['•', '-', '*', '–'])?,
    };
    Some(rest.trim_start_matches([' ', '.', ')', '-', '–']))
}

pub(super) fn without_number(item: &str) -> &str {
    unnumbered(item).unwrap_or(item)
}

pub(super) fn is_chinese(text: &str) -> bool {
    text.chars().all(is_character)
}

fn is_character(letter: char) -> bool {
    matches!(letter, '\u{3400}'..='\u{9fff}' | '\u{20000}'..='\u{323af}')
}

pub(super) fn is_number(text: &str) -> bool {
    text.starts_with(char::is_numeric)
}

pub(super) fn has_digit(text: &str) -> bool {
    text.contains(char::is_numeric)
}

/// Whether there is more of a word than an initial, or an "M" for male.
pub(super) fn has_word(text: &str) -> bool {
    text.chars().filter(|letter| letter.is_alphabetic()).count() > usize::from(text.is_ascii())
}

pub(super) fn is_caption(text: &str) -> bool {
    text.ends_with([':', '：'])
}

fn fits_a_name(c: char) -> bool {
    c.is_alphabetic() || is_combining_mark(c) || " ,.-'’‘\"“”()（）·•\u{200c}\u{200d}".contains(c)
}

/// Words, and only the punctuation that names have.
pub(super) fn could_be_name(text: &str) -> bool {
    has_word(text) && text.chars().all(fits_a_name)
}

/// As [`could_be_name`], or a whole name with a mark or a remark after it.
pub(super) fn could_hold_name(text: &str) -> bool {
    let start = text.split(|c| c == '(' || !fits_a_name(c)).next().unwrap_or(text).trim_end();
    could_be_name(text) || (looks_like_name(start) && is_whole(start))
}

/// As [`could_be_name`], and neither a phrase, such as "What to write", nor as long as several names.
pub(super) fn looks_like_name(text: &str) -> bool {
    let last_word = text.rsplit(' ').next().unwrap_or(text);
    let is_phrase = text.starts_with(char::is_uppercase) && last_word.starts_with(char::is_lowercase);
    let characters = text.chars().filter(|&letter| is_character(letter)).count();
    let is_several = characters > 3 + usize::from(!text.contains([' ', ','])) && !text.contains(['·', '•']);
    could_be_name(text) && !is_phrase && !is_several && text.split(' ').count() <= 7
}

/// Whether there is more than a given name or a family name alone.
pub(super) fn is_whole(name: &str) -> bool {
    name.contains([' ', ',', '·']) || (is_chinese(name) && name.chars().count() > 1)
}

/// Names vary, unlike a column of sections, or of "Yes" and "No".
pub(super) fn varies<'a>(cells: impl Iterator<Item = &'a str> + Clone) -> bool {
    let kinds = HashSet::<&str>::from_iter(cells.clone()).len();
    kinds > 8 || 2 * kinds > cells.count()
}
