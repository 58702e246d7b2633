use crate::engine::Verdict;

/// What a search proved: the margin is from `at_least` to `at_most`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Margin {
    pub(crate) at_least: i32,
    pub(crate) at_most: i32,
    /// Positions whose moves were generated.
    pub(crate) nodes: u64,
}

impl Margin {
    /// The margin, if the search finished.
    pub(crate) fn exact(&self) -> Option<i32> {
        (self.at_least == self.at_most).then_some(self.at_least)
    }

    /// Who wins, if the search got that far.
    pub(crate) fn verdict(&self) -> Option<Verdict> {
        Some(Verdict::of(self.at_least)).filter(|least| *least == Verdict::of(self.at_most))
    }
}
