use std::time::Instant;

/// Where a search stops. It always looks one move ahead.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Budget {
    /// See [`Node::TURN_DEPTH`](super::Node::TURN_DEPTH).
    pub(crate) depth: u8,
    pub(crate) nodes: u64,
    pub(crate) deadline: Option<Instant>,
}

impl Budget {
    pub(crate) const fn nodes(nodes: u64) -> Budget {
        Budget { depth: 120, nodes, deadline: None }
    }

    pub(crate) fn is_overdue(self) -> bool {
        self.deadline.is_some_and(|end| Instant::now() >= end)
    }

    /// One of so many equal parts of the time that is left.
    pub(crate) fn share(self, parts: u32) -> Budget {
        let now = Instant::now();
        Budget { deadline: self.deadline.map(|end| now + end.saturating_duration_since(now) / parts), ..self }
    }

    /// Leaves half of the time for what follows.
    pub(crate) fn half_time(self) -> Budget {
        self.share(2)
    }

    pub(super) fn depths(self) -> impl Iterator<Item = i32> {
        1..=self.depth.into()
    }
}
