//! The boards, drawn in text.

use crate::rules::{MancalaPosition, Point, Position, Seat, WatermelonPosition};

/// The mark of each seat's pieces.
pub(super) const PIECES: [char; 2] = ['●', '○'];

/// A piece's mark takes the place of the space before its point's letter.
const WATERMELON: &str = "  ╭───────── l ──── a ──── b ─────────╮
  │          │      │      │          │
  │          ╰───── m ─────╯          │
  │                 │                 │
  k ────╮    ╭───── q ─────╮    ╭──── c
  │     │    │      │      │    │     │
  j ─── p ── t ──── u ──── r ── n ─── d
  │     │    │      │      │    │     │
  i ────╯    ╰───── s ─────╯    ╰──── e
  │                 │                 │
  │          ╭───── o ─────╮          │
  │          │      │      │          │
  ╰───────── h ──── g ──── f ─────────╯";

/// A mancala board is turned so that the `near` seat's row is at the bottom, with its store on the right.
pub(super) fn draw(position: &Position, near: Seat) -> String {
    match position {
        Position::Mancala(board) => mancala(board, near),
        Position::Watermelon(board) => watermelon(board),
        Position::Other(board) => format!("  {board}"),
    }
}

fn mancala(board: &MancalaPosition, near: Seat) -> String {
    let count = board.pits[near].len();
    let along = |seat: Seat| (1..=count).map(move |pit| if seat == near { pit } else { count + 1 - pit });
    let numbers = |seat: Seat| format!("       {}", along(seat).map(|pit| format!("{pit:>4} ")).collect::<String>());
    let row = |seat: Seat| {
        let is_burnt = |pit: usize| board.burnt.as_ref().is_some_and(|burnt| burnt[seat].contains(&(pit as u16)));
        let cell = |pit: usize| match board.pits[seat].get(pit - 1) {
            _ if is_burnt(pit) => "░░░░│".to_owned(),
            Some(0) | None => "  · │".to_owned(),
            Some(seeds) => format!("{seeds:>3} │"),
        };
        format!("  │    │{}    │", along(seat).map(cell).collect::<String>())
    };
    let rule = |pits: usize, joint: &str| vec!["────"; pits].join(joint);
    let lines = [
        numbers(near.other()),
        format!("  ╭{}╮", rule(count + 2, "┬")),
        row(near.other()),
        format!("  │{:>3} ├{}┤{:>3} │", board.stores[near.other()], rule(count, "┼"), board.stores[near]),
        row(near),
        format!("  ╰{}╯", rule(count + 2, "┴")),
        numbers(near),
    ];
    lines.each_ref().map(|line| line.trim_end()).join("\n")
}

fn watermelon(board: &WatermelonPosition) -> String {
    let mut drawn = String::new();
    for c in WATERMELON.chars() {
        let owner = Point::from_letter(c).and_then(|point| board.board.chars().nth(point.index())?.to_digit(2));
        if let Some(seat) = owner {
            drawn.pop();
            drawn.push(PIECES[seat as usize]);
        }
        drawn.push(c);
    }
    drawn
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mancala_board_faces_its_viewer() {
        let position = r#"{"pits": [[0, 2, 13], [4, 5, 0]], "stores": [7, 108], "burnt": [[1], []]}"#;
        let expected = "          3    2    1
  ╭────┬────┬────┬────┬────╮
  │    │ 13 │  2 │░░░░│    │
  │  7 ├────┼────┼────┤108 │
  │    │  4 │  5 │  · │    │
  ╰────┴────┴────┴────┴────╯
          1    2    3";
        assert_eq!(draw(&serde_json::from_str(position).unwrap(), Seat::Second), expected);
    }

    #[test]
    fn pieces_stand_before_their_points() {
        let position = r#"{"board": ".........1..........0", "to_place": [5, 5]}"#;
        let drawn = draw(&serde_json::from_str(position).unwrap(), Seat::First);
        assert_eq!(drawn.lines().nth(6), Some(" ○j ─── p ── t ────●u ──── r ── n ─── d"));
    }
}
