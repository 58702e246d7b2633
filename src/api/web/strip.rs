//! Takes comments and indentation out of scripts and styles, which makes them a quarter smaller after gzip, and most
//! other spaces out of scripts.
//!
//! It works line by line and parses nothing, so a string must not span lines. `web/tests/served.spec.js` checks that
//! every script still means the same. Each line keeps its number, for stack traces.

pub(super) fn without_comments(source: &str) -> String {
    let mut stripped = String::with_capacity(source.len());
    let mut is_in_comment = false;
    for line in source.lines() {
        let mut code = line.trim_start();
        if is_in_comment || code.starts_with("/*") {
            let after_comment = code.split_once("*/").map(|(_, rest)| rest);
            is_in_comment = after_comment.is_none();
            code = after_comment.unwrap_or_default().trim_start();
        }
        if !code.starts_with("//") {
            push_without_casts(&mut stripped, code);
        }
        stripped.push('\n');
    }
    stripped
}

/// Leaves out the JSDoc types within a line.
fn push_without_casts(stripped: &mut String, mut code: &str) {
    while let Some((before, cast)) = code.split_once("/** @")
        && let Some((_, after)) = cast.split_once("*/ ")
    {
        stripped.push_str(before);
        code = after;
    }
    stripped.push_str(code);
}

/// Takes out the spaces beside punctuation, in a script that has been through [`without_comments`].
pub(super) fn without_spaces(script: &str) -> Vec<u8> {
    let mut stripped = Vec::with_capacity(script.len());
    for line in script.split_inclusive('\n') {
        push_without_spaces(&mut stripped, line.as_bytes());
    }
    stripped
}

/// From a backtick or a slash on, the line stays as it is: only a parser can tell where a template or a pattern ends.
fn push_without_spaces(stripped: &mut Vec<u8>, line: &[u8]) {
    let mut quote = None;
    let mut is_escaped = false;
    for (at, &byte) in line.iter().enumerate() {
        match (quote, byte) {
            _ if is_escaped => is_escaped = false,
            (Some(_), b'\\') => is_escaped = true,
            (Some(open), _) if byte == open => quote = None,
            (None, b'\'' | b'"') => quote = Some(byte),
            (None, b'`' | b'/') => return stripped.extend_from_slice(&line[at..]),
            (None, b' ') if is_punctuation(stripped.last()) || is_punctuation(line.get(at + 1)) => continue,
            _ => {}
        }
        stripped.push(byte);
    }
}

/// Plus and minus are not here, since `a - -b` needs its space.
fn is_punctuation(byte: Option<&u8>) -> bool {
    byte.is_some_and(|byte| b",;:{}()[]=<>?&|*".contains(byte))
}
