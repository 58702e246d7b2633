//! The checks on every name: a player's, a tournament's, or one in an imported record.

use crate::wire::{Code, Problem};

pub(crate) const LONGEST_NAME: usize = 64;

/// Whether a character could break a line, or change the direction of the text around it.
pub(crate) fn is_control(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

/// Whether a character is one of the invisible two that pasting and joining files leave in a text.
pub(crate) fn is_zero_width_space(c: char) -> bool {
    matches!(c, '\u{200B}' | '\u{FEFF}')
}

/// The name as typed, without its outer spaces. None if it is blank.
pub(crate) fn checked_name(typed: &str) -> Result<Option<&str>, Problem> {
    if let Some(control) = typed.chars().find(|c| is_control(*c)) {
        let detail = format!("a name can't hold the control character U+{:04X}", u32::from(control));
        return Err(Code::BadRequest.because(detail).with_cause("name_control"));
    }
    match typed.trim().chars().count() {
        0 => Ok(None),
        1..=LONGEST_NAME => Ok(Some(typed.trim())),
        length => Err(Code::BadRequest
            .because(format!("a name has at most {LONGEST_NAME} characters, not {length}"))
            .with_cause("name_too_long")
            .with_value("most", LONGEST_NAME)),
    }
}
