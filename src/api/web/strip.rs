//! Takes comments and indentation out of scripts and styles, which makes them a quarter smaller after gzip.
//!
//! It works on whole lines and parses nothing, so a string must not span lines. `web/tests/served.spec.js` checks that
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
            stripped.push_str(code);
        }
        stripped.push('\n');
    }
    stripped
}
