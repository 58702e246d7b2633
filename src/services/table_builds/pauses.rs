//! After a failure a table is left alone, for twice as long each time.

use std::{
    collections::BTreeMap,
    time::{Duration, Instant},
};

use crate::engine::tables::TableId;

const FIRST: Duration = Duration::from_secs(60);
const LONGEST: Duration = Duration::from_secs(16 * 60);

/// When each table last failed, and how long its pause lasts.
#[derive(Default)]
pub(super) struct Pauses(BTreeMap<TableId, (Instant, Duration)>);

impl Pauses {
    pub(super) fn holds(&self, table: TableId, now: Instant) -> bool {
        self.0.get(&table).is_some_and(|&(began, length)| now < began + length)
    }

    pub(super) fn is_first_failure(&self, table: TableId) -> bool {
        !self.0.contains_key(&table)
    }

    pub(super) fn begin(&mut self, table: TableId, now: Instant) {
        let length = self.0.get(&table).map_or(FIRST, |&(_, last)| LONGEST.min(2 * last));
        self.0.insert(table, (now, length));
    }

    pub(super) fn forget(&mut self, table: TableId) {
        self.0.remove(&table);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::GameKind;

    #[test]
    fn pauses_double_up_to_a_limit_and_end_with_a_success() {
        let [table, other] = [0, 1].map(|number| TableId { game: GameKind::Kalah, number });
        let mut pauses = Pauses::default();
        let mut now = Instant::now();
        for minutes in [1, 2, 4, 8, 16, 16] {
            assert_eq!(pauses.is_first_failure(table), minutes == 1);
            pauses.begin(table, now);
            assert!(!pauses.holds(other, now));
            assert!(pauses.holds(table, now + Duration::from_secs(60 * minutes - 1)));
            now += Duration::from_secs(60 * minutes);
            assert!(!pauses.holds(table, now));
        }
        pauses.forget(table);
        assert!(pauses.is_first_failure(table));
    }
}
