//! Exact answers.

pub(crate) mod kalah;
pub(crate) mod watermelon;

/// How perfect play ends, for the seat to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Verdict {
    Loss,
    Draw,
    Win,
}

impl Verdict {
    /// By the sign of a margin or score.
    pub(crate) fn of(margin: i32) -> Verdict {
        match margin {
            ..0 => Verdict::Loss,
            0 => Verdict::Draw,
            1.. => Verdict::Win,
        }
    }
}
