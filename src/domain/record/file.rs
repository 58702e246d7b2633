//! Reads a file of any number of matches: records one after another, or an export as JSON.

use super::{
    error::RecordError,
    json, lex,
    model::FiledMatch,
    read::{record_of, text_of},
};
use crate::support::text::decode;

const MOST_MATCHES: usize = 10_000;
/// Enough of a file to tell its format.
const HEAD_BYTES: usize = 512;

/// Whether the file is JSON, and not a record.
pub(crate) fn is_json(bytes: &[u8]) -> bool {
    json::begins(&decode(&bytes[..bytes.len().min(HEAD_BYTES)]).text)
}

/// There is at least one match. A fault in any of them refuses the whole file.
pub(crate) fn read_file(bytes: &[u8]) -> Result<Vec<FiledMatch>, RecordError> {
    let decoded = decode(bytes);
    let text = text_of(&decoded)?;
    let encoding = decoded.guessed_encoding().map(|encoding| encoding.name());
    let mut matches = Vec::new();
    let mut add = |filed: FiledMatch| {
        if matches.len() == MOST_MATCHES {
            return Err(RecordError::at(filed.line, format!("a file may hold {MOST_MATCHES} matches: split it here")));
        }
        matches.push(filed);
        Ok(())
    };
    if json::begins(&text) {
        json::read_each(&text, encoding, add)?;
    } else if !text.trim().is_empty() {
        let mut add_record = |parts: lex::Parts| {
            add(FiledMatch { line: parts.first_line(), id: None, record: record_of(&parts, encoding)? })
        };
        let last = lex::split_each(&text, |parts, _| add_record(parts))?;
        add_record(last)?;
    }
    if matches.is_empty() {
        return Err(RecordError::at(1, "the file holds no match"));
    }
    Ok(matches)
}
