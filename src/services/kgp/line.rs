//! The lines of the Kalah Game Protocol: `[id][@ref] name arguments`.

use std::fmt::Write;

use crate::rules::{MancalaPosition, Seat};

/// In characters, without the line's end.
pub(super) const LONGEST_LINE: usize = 16_384;

/// A command from an agent.
#[derive(Debug, PartialEq)]
pub(super) struct Line {
    pub id: Option<u64>,
    /// The id of the command that it answers.
    pub answers: Option<u64>,
    /// In lower case.
    pub name: String,
    /// Without their quotes and escapes.
    pub arguments: Vec<String>,
}

impl Line {
    pub fn parse(text: &str) -> Result<Line, &'static str> {
        let text = text.trim();
        let (head, rest) = text.split_at(text.find(|c: char| !c.is_ascii_digit() && c != '@').unwrap_or(text.len()));
        let (id, answers) = head.split_once('@').unwrap_or((head, ""));
        let number = |digits: &str| match digits {
            "" => Ok(None),
            _ => digits.parse().map(Some).map_err(|_| "an id must be a decimal number below 2^64"),
        };
        let mut words = words(rest)?.into_iter();
        let name = words.next().ok_or("a command needs a name")?.to_lowercase();
        Ok(Line { id: number(id)?, answers: number(answers)?, name, arguments: words.collect() })
    }

    /// A line with no reference is about whatever is open.
    pub fn is_about(&self, id: u64) -> bool {
        self.answers.is_none_or(|answers| answers == id)
    }
}

fn words(text: &str) -> Result<Vec<String>, &'static str> {
    let mut words = Vec::new();
    let mut letters = text.chars();
    while let Some(first) = letters.find(|letter| !letter.is_whitespace()) {
        if first != '"' {
            let rest = letters.by_ref().take_while(|letter| !letter.is_whitespace());
            words.push(std::iter::once(first).chain(rest).collect());
            continue;
        }
        let mut word = String::new();
        loop {
            match letters.next().ok_or("a string has no closing quote")? {
                '"' => break,
                '\\' => word.extend(letters.next().map(|escaped| if escaped == 'n' { '\n' } else { escaped })),
                letter => word.push(letter),
            }
        }
        words.push(word);
    }
    Ok(words)
}

/// Text as one argument, on one line.
pub(super) fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"").replace(char::is_control, " "))
}

/// A board from this seat's side.
pub(super) fn board(position: &MancalaPosition, seat: Seat) -> String {
    let stores = [position.stores[seat], position.stores[seat.other()]];
    let pits = &position.pits;
    let mut text = format!("<{}", pits[seat].len());
    for seeds in stores.iter().chain(&pits[seat]).chain(&pits[seat.other()]) {
        let _ = write!(text, ",{seeds}");
    }
    text + ">"
}

#[cfg(test)]
mod tests {
    use super::*;

    fn line(id: Option<u64>, answers: Option<u64>, name: &str, arguments: &[&str]) -> Line {
        Line { id, answers, name: name.to_owned(), arguments: arguments.iter().map(|word| word.to_string()).collect() }
    }

    #[test]
    fn lines_are_read_as_clients_write_them() {
        for (text, expected) in [
            ("5@4 move 3\r\n", line(Some(5), Some(4), "move", &["3"])),
            ("@4 yield\n", line(None, Some(4), "yield", &[])),
            ("  MODE\t\"freeplay\" ", line(None, None, "mode", &["freeplay"])),
            (r#"1 set "info:name" "My \"agent\" \\""#, line(Some(1), None, "set", &["info:name", r#"My "agent" \"#])),
            (r#"set info:comment """#, line(None, None, "set", &["info:comment", ""])),
        ] {
            assert_eq!(Line::parse(text), Ok(expected), "{text}");
        }
    }

    #[test]
    fn a_broken_line_names_its_fault() {
        assert_eq!(Line::parse("7@4"), Err("a command needs a name"));
        assert_eq!(Line::parse("set a \"b"), Err("a string has no closing quote"));
        assert_eq!(Line::parse("1@2@3 move"), Err("an id must be a decimal number below 2^64"));
    }

    #[test]
    fn quoted_text_is_one_argument_on_one_line() {
        let sent = format!("error {}", quoted("a \"b\" \\\r\ngoodbye"));
        assert_eq!(Line::parse(&sent).unwrap().arguments, ["a \"b\" \\  goodbye"]);
    }
}
