//! Which seeks go together. It is pure.

use std::collections::HashMap;

use uuid::Uuid;

use crate::{
    domain::bots::BOT_LEVELS,
    rules::GameKind,
    store::Seek,
    support::time::{Millis, SECOND},
    wire::{Clock, Wish},
};

/// The gap in rating that is allowed at once, and what each second of waiting adds to it.
const FIRST_GAP: i64 = 150;
const GAP_PER_SECOND: i64 = 50;
/// Each seek is weighed against this many of those rated next above it.
const NEIGHBOURS: usize = 16;

/// All that a seek can ask for. Only seeks that agree in it are paired.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct PoolKey {
    pub game: GameKind,
    pub clock: Option<Clock>,
    pub rated: bool,
    pub fair_start: bool,
}

pub(super) fn pools(seeks: &[Seek]) -> HashMap<PoolKey, Vec<&Seek>> {
    let mut pools: HashMap<_, Vec<_>> = HashMap::new();
    for seek in seeks {
        let Wish { clock, rated, fair_start, .. } = seek.wish;
        pools.entry(PoolKey { game: seek.wish.setup.game, clock, rated, fair_start }).or_default().push(seek);
    }
    pools
}

/// The closest ratings are paired first, and of equals, those who have waited longest.
pub(super) fn pair(seeks: &[Seek], has_blocked: impl Fn(Uuid, Uuid) -> bool, now: Millis) -> Vec<[&Seek; 2]> {
    let mut candidates = Vec::new();
    for mut pool in pools(seeks).into_values() {
        pool.sort_by_key(|seek| (seek.rating, seek.created_at));
        for (index, &low) in pool.iter().enumerate() {
            for &high in pool[index + 1..].iter().take(NEIGHBOURS) {
                let gap = high.rating - low.rating;
                let since = low.created_at.min(high.created_at);
                let are_apart =
                    low.maker == high.maker || has_blocked(low.maker, high.maker) || has_blocked(high.maker, low.maker);
                if !are_apart && gap <= FIRST_GAP + GAP_PER_SECOND * (now - since).max(0) / SECOND {
                    candidates.push(((gap, since), [low, high]));
                }
            }
        }
    }
    candidates.sort_by_key(|(order, _)| *order);
    let mut taken = std::collections::HashSet::new();
    let pairs = candidates.into_iter().map(|(_, pair)| pair).filter(|pair| {
        let is_free = pair.iter().all(|seek| !taken.contains(&seek.maker));
        taken.extend(pair.iter().filter(|_| is_free).map(|seek| seek.maker));
        is_free
    });
    pairs.collect()
}

/// A newcomer, at 1500, is offered level 3.
pub(super) fn bot_for(rating: i64) -> u8 {
    ((rating - 1000) / 150).clamp((*BOT_LEVELS.start()).into(), (*BOT_LEVELS.end()).into()) as u8
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::rules::Setup;

    fn seek(maker: u128, game: GameKind, rating: i64) -> Seek {
        let wish =
            Wish { setup: Setup::new(game), clock: None, rated: false, fair_start: false, public: false, seat: None };
        let id = Uuid::new_v4();
        let maker = Uuid::from_u128(maker);
        Seek { id, maker, wish, rating, has_bot_offer: false, created_at: 0, expires_at: Millis::MAX }
    }

    #[test]
    fn close_ratings_meet_first_and_far_ones_after_a_wait() {
        let seeks = [1000, 1480, 1600, 1610].map(|rating| seek(rating as u128, GameKind::Kalah, rating));
        let ratings =
            |now| Vec::from_iter(pair(&seeks, |_, _| false, now).iter().map(|pair| pair.map(|seek| seek.rating)));
        assert_eq!(ratings(6 * SECOND), [[1600, 1610]]);
        assert_eq!(ratings(7 * SECOND), [[1600, 1610], [1000, 1480]]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(6), ..ProptestConfig::default() })]

        #[test]
        fn nobody_is_paired_twice_or_wrongly_and_no_good_pair_is_left(
            wanted in prop::collection::vec((0..12_u128, 0..3_usize, 800..2400_i64), 0..16),
        ) {
            let seeks: Vec<_> = wanted.iter().map(|&(maker, game, rating)| seek(maker, GameKind::ALL[game], rating)).collect();
            let has_blocked = |one: Uuid, other: Uuid| one.as_u128() == 2 * other.as_u128() + 1;
            let fits = |one: &Seek, other: &Seek| {
                one.maker != other.maker && one.wish == other.wish
                    && !has_blocked(one.maker, other.maker) && !has_blocked(other.maker, one.maker)
            };
            let pairs = pair(&seeks, has_blocked, 60 * SECOND);
            let paired: std::collections::HashSet<_> = pairs.iter().flatten().map(|seek| seek.maker).collect();
            prop_assert_eq!(paired.len(), 2 * pairs.len());
            prop_assert!(pairs.iter().all(|[one, other]| fits(one, other)));
            let left: Vec<_> = seeks.iter().filter(|seek| !paired.contains(&seek.maker)).collect();
            prop_assert!(left.iter().all(|one| left.iter().all(|other| !fits(one, other))));
        }
    }
}
