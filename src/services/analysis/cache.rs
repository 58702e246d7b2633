//! The latest analyses, so that a position which many ask about is searched once.

use std::{
    collections::VecDeque,
    time::{Duration, Instant},
};

use parking_lot::Mutex;

use crate::{engine::Analysis, rules::Game};

const MOST_KEPT: usize = 2048;
/// A search with more time, or with what other searches have proved since, may do better.
const ESTIMATES_LAST: Duration = Duration::from_secs(30);

/// The one that was used last is first.
#[derive(Default)]
pub(super) struct AnalysisCache(Mutex<VecDeque<Entry>>);

struct Entry {
    game: Game,
    analysis: Analysis,
    conditions: Conditions,
}

/// What an estimate depends on.
#[derive(Clone, Copy)]
pub(super) struct Conditions {
    /// Of the tables that help with the game.
    pub table_bytes: usize,
    pub time: Instant,
}

pub(super) fn is_exact(analysis: &Analysis) -> bool {
    analysis.moves.iter().all(|valued| valued.value.exact)
}

impl AnalysisCache {
    pub(super) fn get(&self, game: &Game, now: Conditions) -> Option<Analysis> {
        let mut entries = self.0.lock();
        let entry = take(&mut entries, game)?;
        let then = entry.conditions;
        let is_fresh = then.table_bytes == now.table_bytes && now.time < then.time + ESTIMATES_LAST;
        (is_fresh || is_exact(&entry.analysis)).then(|| {
            let analysis = entry.analysis.clone();
            entries.push_front(entry);
            analysis
        })
    }

    /// `conditions` are those from before the search.
    pub(super) fn insert(&self, game: Game, analysis: Analysis, conditions: Conditions) {
        let mut entries = self.0.lock();
        let proved = take(&mut entries, &game).filter(|earlier| is_exact(&earlier.analysis));
        entries.truncate(MOST_KEPT - 1);
        entries.push_front(proved.unwrap_or(Entry { game, analysis, conditions }));
    }
}

fn take(entries: &mut VecDeque<Entry>, game: &Game) -> Option<Entry> {
    let place = entries.iter().position(|entry| entry.game == *game)?;
    entries.remove(place)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::{
        engine::{Valuation, ValuedMove, Verdict},
        rules::{Move, Seat},
    };

    fn game(number: usize) -> Game {
        let position = json!({"pits": [[1, 1, 1], [1, 1, 1]], "stores": [number / 64, number % 64]});
        let setup = json!({"game": "kalah", "rules": {"pits": 3}, "start": {"position": position, "seat": 0}});
        Game::new(&serde_json::from_value(setup).unwrap()).unwrap()
    }

    fn analysis(value: Valuation) -> Analysis {
        Analysis { value, moves: vec![ValuedMove { seat: Seat::First, mv: Move::Sow(1), value, best: true }] }
    }

    #[test]
    fn an_estimate_gives_way_to_time_and_tables_but_a_proof_stays() {
        let cache = AnalysisCache::default();
        let then = Conditions { table_bytes: 0, time: Instant::now() };
        for now in [Conditions { table_bytes: 1, ..then }, Conditions { time: then.time + ESTIMATES_LAST, ..then }] {
            cache.insert(game(0), analysis(Valuation::guessed(0.7)), then);
            cache.insert(game(1), analysis(Valuation::proved(Verdict::Win)), then);
            cache.insert(game(1), analysis(Valuation::guessed(0.7)), then);
            assert!(cache.get(&game(0), then).is_some());
            assert!(cache.get(&game(0), now).is_none());
            assert!(cache.get(&game(1), now).is_some_and(|kept| is_exact(&kept)));
        }
    }

    #[test]
    fn the_analysis_that_was_used_longest_ago_makes_room() {
        let cache = AnalysisCache::default();
        let now = Conditions { table_bytes: 0, time: Instant::now() };
        for number in 0..=MOST_KEPT {
            cache.insert(game(number), analysis(Valuation::proved(Verdict::Win)), now);
            assert!(cache.get(&game(0), now).is_some());
        }
        assert!(cache.get(&game(1), now).is_none() && cache.get(&game(2), now).is_some());
    }
}
