use super::Verdict;
use crate::rules::{Game, Position, Seat};

/// What a position or a move is worth to one seat.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Valuation {
    /// How perfect play ends. None unless that is proved, and where secret choices leave it to chance.
    pub outcome: Option<Verdict>,
    /// Whether every number here is proved. If not, `margin` is an estimate, and so is `score` without an `outcome`.
    pub exact: bool,
    /// In a mancala: the final difference of the stores, or that of this round if more may follow. None for a
    /// choice that both seats make at once.
    pub margin: Option<i32>,
    /// If tables give a win or a loss: the steps of both seats up to and including the next capture.
    pub to_capture: Option<u8>,
    /// The points to expect: 1 for a win, a half for a draw.
    pub score: f64,
}

impl Valuation {
    pub(crate) fn proved(outcome: Verdict) -> Valuation {
        Valuation { outcome: Some(outcome), exact: true, margin: None, to_capture: None, score: outcome.points() }
    }

    /// The proved points to expect where secret choices leave the result to chance. They never look like a win.
    pub(crate) fn mixed(points: f64) -> Valuation {
        let score = rounded(points.clamp(0.0, 0.999));
        Valuation { outcome: None, exact: true, margin: None, to_capture: None, score }
    }

    /// A guess never looks as certain as a proof.
    pub(crate) fn guessed(points: f64) -> Valuation {
        let score = rounded(points.clamp(0.01, 0.99));
        Valuation { outcome: None, exact: false, margin: None, to_capture: None, score }
    }

    /// For `seat`, if the game is over.
    pub(crate) fn at_end(game: &Game, seat: Seat) -> Option<Valuation> {
        let outcome = Verdict::for_seat(seat, game.outcome()?);
        let margin = match game.position() {
            Position::Mancala(board) => Some(i32::from(board.stores[seat]) - i32::from(board.stores[seat.other()])),
            Position::Watermelon(_) | Position::Other(_) => None,
        };
        Some(Valuation { margin, ..Valuation::proved(outcome) })
    }

    /// Turns seat 0's value into this seat's, or back.
    pub(crate) fn for_seat(self, seat: Seat) -> Valuation {
        if seat == Seat::First {
            return self;
        }
        let outcome = self.outcome.map(Verdict::reversed);
        let margin = self.margin.map(|margin| -margin);
        Valuation { outcome, margin, score: rounded(1.0 - self.score), ..self }
    }

    /// The greater is the better: by points, then by a wider margin, a quicker win or a slower loss.
    pub(crate) fn sort_key(self) -> (i32, i32, i32) {
        let steps = self.to_capture.map_or(0, i32::from);
        ((self.score * 1000.0).round() as i32, self.margin.unwrap_or(0), if self.score > 0.5 { -steps } else { steps })
    }
}

fn rounded(points: f64) -> f64 {
    (points * 1000.0).round() / 1000.0
}
