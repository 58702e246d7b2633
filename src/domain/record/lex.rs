//! Splits a record into its tags and the words of its moves, leaving out comments and move numbers.

use std::collections::BTreeMap;

use super::error::{RecordError, Token};
use crate::domain::names::is_zero_width_space;

pub(super) const DOS_END_OF_FILE: char = '\u{1a}';
const DASHES: [char; 4] = ['-', '–', '—', '−'];
/// Of tags and words, in one record. It bounds the memory that a large file takes.
const MOST_PARTS: usize = 1 << 17;

#[derive(Default)]
pub(super) struct Parts {
    /// By name, in lower case and with only its letters and digits.
    pub tags: BTreeMap<String, Token>,
    pub words: Vec<Token>,
}

pub(super) fn split(text: &str) -> Result<Parts, RecordError> {
    split_each(text, |_, line| {
        Err(RecordError::at(line, "a tag follows the moves: a record holds one match, with its tags first"))
    })
}

/// A tag that follows moves begins another record. `take` gets each earlier record, with the line of that tag, and the
/// last is returned.
pub(super) fn split_each(
    text: &str,
    mut take: impl FnMut(Parts, usize) -> Result<(), RecordError>,
) -> Result<Parts, RecordError> {
    let mut parts = Parts::default();
    let mut open_comment = None;
    let mut pending_number: Option<Token> = None;
    for (line, mut rest) in (1..).zip(text.lines()) {
        loop {
            if parts.tags.len() + parts.words.len() > MOST_PARTS {
                return Err(RecordError::at(line, "this record is longer than any game"));
            }
            if open_comment.is_some() {
                let Some((_, after)) = rest.split_once('}') else { break };
                open_comment = None;
                rest = after;
            }
            rest = rest.trim_start_matches(is_separator);
            match rest.chars().next() {
                None | Some('#' | '%') => break,
                Some('{') => open_comment = Some(line),
                Some('[') if !parts.words.is_empty() => {
                    take(std::mem::take(&mut parts), line)?;
                    refuse_number_without_move(pending_number.take())?;
                }
                Some('[') => rest = parts.add_tag(line, &rest[1..])?,
                Some(_) => match move_number(rest) {
                    Some(number) => {
                        refuse_number_without_move(pending_number.replace(Token { line, text: number.to_owned() }))?;
                        rest = &rest[number.len()..];
                    }
                    None => {
                        pending_number = None;
                        rest = parts.add_word(line, rest);
                    }
                },
            }
        }
    }
    if let Some(line) = open_comment {
        return Err(RecordError::at(line, "this comment has no closing }"));
    }
    refuse_number_without_move(pending_number)?;
    Ok(parts)
}

fn is_separator(c: char) -> bool {
    c.is_whitespace() || is_zero_width_space(c) || matches!(c, ',' | ';' | DOS_END_OF_FILE)
}

/// The `12.`, `12...` or `12)` that the text begins with.
fn move_number(text: &str) -> Option<&str> {
    let after_digits = text.trim_start_matches(|c: char| c.is_ascii_digit());
    let after_dots = after_digits.trim_start_matches(['.', '…', ')']);
    (after_digits.len() < text.len() && after_dots.len() < after_digits.len())
        .then(|| &text[..text.len() - after_dots.len()])
}

/// A pit with a full stop after it looks like a move number, and must not be dropped silently.
fn refuse_number_without_move(number: Option<Token>) -> Result<(), RecordError> {
    number.map_or(Ok(()), |number| Err(number.refuse(format!("the move number {} has no move after it", number.text))))
}

impl Parts {
    /// That of its first tag, or else the file's.
    pub(super) fn first_line(&self) -> usize {
        self.tags.values().map(|tag| tag.line).min().unwrap_or(1)
    }

    /// Takes one word, ignoring spaces around a dash, and returns what follows it.
    fn add_word<'a>(&mut self, line: usize, mut rest: &'a str) -> &'a str {
        let mut text = String::new();
        loop {
            let end = rest.find(|c| is_separator(c) || c == '{').unwrap_or(rest.len());
            text.extend(rest[..end].chars().map(|c| if DASHES.contains(&c) { '-' } else { c }));
            rest = rest[end..].trim_start();
            if end == 0 || !(text.ends_with('-') || rest.starts_with(DASHES)) {
                break;
            }
        }
        text.truncate(text.trim_end_matches(['!', '?']).len());
        if !text.is_empty() {
            self.words.push(Token { line, text });
        }
        rest
    }

    /// Takes one tag, from after its `[`, and returns what follows it.
    fn add_tag<'a>(&mut self, line: usize, text: &'a str) -> Result<&'a str, RecordError> {
        let (name, value, rest) =
            parse_tag(text).ok_or_else(|| RecordError::at(line, "a tag is written [Name \"value\"]"))?;
        let key = name.to_lowercase().replace(['_', '-'], "");
        match self.tags.insert(key, Token { line, text: value }) {
            Some(first) => Err(RecordError::at(line, format!("the tag {name} is already on line {}", first.line))),
            None => Ok(rest),
        }
    }
}

/// The name and value of the tag that the text begins with, and the text after its `]`.
fn parse_tag(text: &str) -> Option<(&str, String, &str)> {
    let text = text.trim_start();
    let (name, rest) = text.split_at(text.find(|c: char| !c.is_alphanumeric() && c != '_' && c != '-')?);
    let rest = rest.trim_start_matches(|c: char| c.is_whitespace() || c == ':' || c == '=');
    let closers: &[char] = match rest.chars().next().filter(|_| !name.is_empty())? {
        '"' => &['"'],
        '\'' => &['\''],
        '“' | '”' | '„' => &['”', '“', '"'],
        _ => return rest.split_once(']').map(|(value, rest)| (name, value.trim().to_owned(), rest)),
    };
    let mut chars = rest.chars();
    let mut value = String::new();
    chars.next();
    loop {
        match chars.next()? {
            '\\' if chars.as_str().starts_with(['"', '\\']) => value.extend(chars.next()),
            c if closers.contains(&c) => match chars.as_str().trim_start().strip_prefix(']') {
                Some(rest) => return Some((name, value, rest)),
                None => value.push(c),
            },
            c => value.push(c),
        }
    }
}
