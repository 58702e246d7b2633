//! An event as the text of its row: its name, or an object whose only key is its name.
//!
//! Nearly all rows are moves, and the shorter they are, the fewer pages a commit writes. So a move with no marks is an
//! array of its seat, the move and any lag. Format 1 wrote each as an object.

use serde::{Deserialize, Serialize};

use crate::{
    domain::room::{Event, Marks},
    rules::{Move, Seat},
    store::db::to_json,
};

/// A condition on a row of `events`.
macro_rules! is_move {
    () => {
        r#"(body LIKE '[%' OR body LIKE '{"move"%')"#
    };
}
pub(super) use is_move;

#[derive(Serialize, Deserialize)]
struct PlainMove(Seat, Move, #[serde(default, skip_serializing_if = "is_zero")] [u16; 2]);

fn is_zero(lag: &[u16; 2]) -> bool {
    *lag == [0; 2]
}

pub(in crate::store) fn body_of(event: &Event) -> String {
    match *event {
        Event::Move(seat, mv, lag, marks) if marks == Marks::default() => to_json(&PlainMove(seat, mv, lag)),
        _ => to_json(event),
    }
}

pub(super) fn event_of(body: &str) -> serde_json::Result<Event> {
    if !body.starts_with('[') {
        return serde_json::from_str(body);
    }
    let PlainMove(seat, mv, lag) = serde_json::from_str(body)?;
    Ok(Event::Move(seat, mv, lag, Marks::default()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_move_is_written_short_and_read_in_either_form() {
        let played = |lag, marks| Event::Move(Seat::Second, "3".parse().unwrap(), lag, marks);
        let commented = Marks { commented: true, ..Marks::default() };
        for (event, body) in [
            (played([0, 0], Marks::default()), r#"[1,"3"]"#),
            (played([0, 80], Marks::default()), r#"[1,"3",[0,80]]"#),
            (played([0, 0], commented), r#"{"move":[1,"3",[0,0],{"commented":true}]}"#),
        ] {
            assert_eq!(body_of(&event), body);
            assert_eq!(event_of(body).unwrap(), event);
        }
        assert_eq!(event_of(r#"{"move":[1,"3",[0,80]]}"#).unwrap(), played([0, 80], Marks::default()));
        assert!(event_of("[1]").is_err());
    }
}
