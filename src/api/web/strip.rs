//! Takes comments and indentation out of scripts and styles, which makes them a quarter smaller after gzip.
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
