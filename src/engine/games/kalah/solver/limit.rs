use std::time::Instant;

/// When a search gives up. The default is never, on one thread.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Limit {
    pub(crate) nodes: Option<u64>,
    pub(crate) deadline: Option<Instant>,
    /// Threads that work beside the caller's.
    pub(crate) helpers: usize,
}

impl Limit {
    pub(crate) fn is_overdue(self) -> bool {
        self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }
}
