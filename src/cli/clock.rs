//! A time control as people type it.

use serde_json::json;

use crate::wire::Clock;

/// Minutes plus seconds of increment (`5+3`), seconds (`30s+1`), or days for each move (`2d`).
pub(super) fn parse(text: &str) -> Result<Clock, String> {
    let text = text.to_lowercase().replace(char::is_whitespace, "");
    let (first, increment) = text.split_once(['+', '|']).unwrap_or((&text, "0"));
    let (amount, unit) = first.split_at(first.find(char::is_alphabetic).unwrap_or(first.len()));
    let malformed = || "write minutes plus seconds of increment (5+3), seconds (30s+1), or days a move (2d)".to_owned();
    let amount: f64 = amount.replace(',', ".").parse().map_err(|_| malformed())?;
    let increment: u32 = increment.trim_end_matches('s').parse().map_err(|_| malformed())?;
    let live = |seconds: f64| json!({ "initial_s": seconds.round() as i64, "increment_s": increment });
    let fields = match unit {
        "" | "m" | "min" => live(amount * 60.0),
        "s" => live(amount),
        "d" | "day" | "days" if increment == 0 && amount.fract() == 0.0 => json!({ "days_per_move": amount as i64 }),
        _ => return Err(malformed()),
    };
    serde_json::from_value(fields).map_err(|error| error.to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn clocks_are_read_as_typed() {
        let live = |initial_s, increment_s| Ok(Clock::Live { initial_s, increment_s });
        assert_eq!(parse("5 + 3"), live(300, 3));
        assert_eq!(parse("0.5"), live(30, 0));
        assert_eq!(parse("30S+1s"), live(30, 1));
        assert_eq!(parse("2 days"), Ok(Clock::Correspondence { days_per_move: 2 }));
        assert_eq!(parse("0+1").unwrap_err(), "initial_s must be from 1 to 86400, not 0");
        assert!(parse("2d+1").unwrap_err().starts_with("write minutes"));
    }
}
