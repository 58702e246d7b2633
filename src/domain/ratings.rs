//! Glicko-2 ratings, with each match as a rating period of its own.

use std::ops::RangeInclusive;

use skillratings::{
    Outcomes,
    glicko2::{Glicko2Config, Glicko2Rating, glicko2_rating_period},
};

use crate::{
    rules::{GameKind, Setup},
    support::time::{DAY, Millis},
    wire::{Code, GameRating, Player, Problem},
};

const RATINGS: RangeInclusive<f64> = 0.0..=4000.0;
const DEVIATIONS: RangeInclusive<f64> = 30.0..=350.0;
/// With one match to a period, an unbounded volatility creeps up until the rating runs away.
const VOLATILITIES: RangeInclusive<f64> = 0.03..=0.1;

/// Time without a rated match counts as an empty period this often, and widens the deviation.
pub(crate) const IDLE_PERIOD: Millis = 7 * DAY;
/// A newcomer's volatility, in rating points. It is the same for all, so that any rating is provisional in two years.
const IDLE_WIDENING: f64 = 0.06 * 173.7178;
/// The deviation above which a rating is provisional.
pub(crate) const PROVISIONAL_ABOVE: f64 = 110.0;
/// What a rating that is not provisional adds to its standing.
pub(crate) const SETTLED_STANDING: i64 = 1_000_000;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Rating {
    pub glicko: Glicko2Rating,
    pub games: i64,
    pub rated_at: Millis,
}

/// Unlike `clamp`, it turns NaN into the upper bound.
fn within(range: RangeInclusive<f64>, value: f64) -> f64 {
    value.min(*range.end()).max(*range.start())
}

fn bounded(glicko: Glicko2Rating) -> Glicko2Rating {
    Glicko2Rating {
        rating: within(RATINGS, glicko.rating),
        deviation: within(DEVIATIONS, glicko.deviation),
        volatility: within(VOLATILITIES, glicko.volatility),
    }
}

/// A stored rating, as it is used. One that has run away says nothing of its player, who starts again.
pub(crate) fn from_stored(glicko: Glicko2Rating) -> Glicko2Rating {
    if RATINGS.contains(&glicko.rating) { bounded(glicko) } else { Glicko2Rating::new() }
}

/// A rating of the past, which may have been stored before there were bounds.
pub(crate) fn shown_within_bounds(rating: i64) -> i64 {
    within(RATINGS, rating as f64) as i64
}

fn after_period(player: &Glicko2Rating, results: &[(Glicko2Rating, Outcomes)]) -> Glicko2Rating {
    bounded(glicko2_rating_period(player, results, &Glicko2Config::new()))
}

/// Both seats' ratings after a game in which seat 0 took `half_points`.
pub(crate) fn after_game(before: [Glicko2Rating; 2], half_points: u8) -> [Glicko2Rating; 2] {
    let outcomes = match half_points {
        0 => [Outcomes::LOSS, Outcomes::WIN],
        1 => [Outcomes::DRAW; 2],
        _ => [Outcomes::WIN, Outcomes::LOSS],
    };
    [0, 1].map(|seat| after_period(&before[seat], &[(before[1 - seat], outcomes[seat])]))
}

impl Rating {
    /// As [`after_game`], with the idle time before the match counted.
    pub(crate) fn after_match(before: [Rating; 2], half_points: u8, at: Millis) -> [Rating; 2] {
        let after = after_game(before.map(|rating| rating.as_of(at)), half_points);
        [0, 1].map(|seat| Rating { glicko: after[seat], games: before[seat].games + 1, rated_at: at })
    }

    /// The rating with its deviation widened for the idle time up to `now`.
    fn as_of(&self, now: Millis) -> Glicko2Rating {
        let idle_periods = if self.games == 0 { 0 } else { (now - self.rated_at).max(0) / IDLE_PERIOD };
        let deviation = self.glicko.deviation.hypot(IDLE_WIDENING * (idle_periods as f64).sqrt());
        bounded(Glicko2Rating { deviation, ..self.glicko })
    }

    /// The rating as players see it.
    pub(crate) fn shown(&self) -> i64 {
        self.glicko.rating.round() as i64
    }

    pub(crate) fn is_provisional(&self, now: Millis) -> bool {
        self.as_of(now).deviation > PROVISIONAL_ABOVE
    }

    /// The leaderboard's sort key, as of the last match. Provisional ratings come last, so that one lucky win can't put
    /// a newcomer on top.
    pub(crate) fn standing(&self) -> i64 {
        self.shown() + if self.is_provisional(self.rated_at) { 0 } else { SETTLED_STANDING }
    }

    pub(crate) fn view(&self, game: GameKind, now: Millis) -> GameRating {
        let deviation = self.as_of(now).deviation.round() as i64;
        GameRating { game, rating: self.shown(), deviation, provisional: self.is_provisional(now), games: self.games }
    }
}

/// Whether these players may have a rated game of this resolved setup. Any setup that has fair starts will do with one.
pub(crate) fn check_settings<'a>(
    setup: &Setup,
    has_fair_start: bool,
    players: impl IntoIterator<Item = &'a Player>,
) -> Result<(), Problem> {
    let mut without_swap = setup.clone();
    without_swap.rules.remove("swap");
    if !has_fair_start && without_swap != Setup::new(setup.game).resolved()? {
        return Err(Code::BadRequest
            .because("a rated game has the default rules and the usual start, or else a fair_start")
            .with_cause("rated_rules"));
    }
    players.into_iter().try_for_each(check_player)
}

pub(crate) fn check_player(player: &Player) -> Result<(), Problem> {
    let refusal = || {
        Code::Forbidden
            .because(format!("a rated game is between accounts, and {} has none", player.name))
            .with_cause("rated_needs_account")
            .with_value("name", &player.name)
    };
    player.account.map(drop).ok_or_else(refusal)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Mark Glickman, "Example of the Glicko-2 system".
    #[test]
    fn the_worked_example_in_the_paper_comes_out() {
        let rated = |rating, deviation| Glicko2Rating { rating, deviation, volatility: 0.06 };
        let results = [
            (rated(1400.0, 30.0), Outcomes::WIN),
            (rated(1550.0, 100.0), Outcomes::LOSS),
            (rated(1700.0, 300.0), Outcomes::LOSS),
        ];
        let after = after_period(&rated(1500.0, 200.0), &results);
        assert!((after.rating - 1464.06).abs() < 0.01, "{after:?}");
        assert!((after.deviation - 151.52).abs() < 0.01, "{after:?}");
        assert!((after.volatility - 0.05999).abs() < 0.00001, "{after:?}");
    }

    #[test]
    fn a_long_absence_lets_a_rating_move_further() {
        let settled = Rating { glicko: (1500.0, 60.0, 0.06).into(), games: 50, rated_at: 0 };
        let gain = |at| Rating::after_match([settled, Rating { rated_at: at, ..settled }], 2, at)[0].shown() - 1500;
        assert_eq!([gain(DAY), gain(365 * DAY)], [10, 25]);
    }

    /// With no bounds, these results take the ratings past 10,000.
    #[test]
    fn a_quarter_of_a_million_even_games_leave_both_ratings_near_the_start() {
        let mut ratings = [Rating::default(); 2];
        let mut coin = 1_u64;
        for game in 0..250_000 {
            coin = coin.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
            ratings = Rating::after_match(ratings, 2 * (coin >> 63) as u8, 0);
            for rating in &ratings {
                assert!((1200..1800).contains(&rating.shown()), "game {game}: {rating:?}");
                assert!(game < 100 || !rating.is_provisional(0), "game {game}: {rating:?}");
            }
        }
    }

    #[test]
    fn no_result_between_the_most_extreme_ratings_leaves_the_bounds() {
        let ends = |range: RangeInclusive<f64>| <[f64; 2]>::from(range.into_inner());
        let corner = |bits: usize| Glicko2Rating {
            rating: ends(RATINGS)[bits & 1],
            deviation: ends(DEVIATIONS)[(bits >> 1) & 1],
            volatility: ends(VOLATILITIES)[(bits >> 2) & 1],
        };
        for (bits, half_points) in (0..64).flat_map(|bits| (0..=2).map(move |half_points| (bits, half_points))) {
            let before = [corner(bits), corner(bits >> 3)];
            let after = after_game(before, half_points);
            assert_eq!(after.map(from_stored), after, "{before:?}");
            assert!(half_points < 2 || after[0].rating >= before[0].rating - 1e-6, "{before:?} {after:?}");
            assert!(half_points > 0 || after[0].rating <= before[0].rating + 1e-6, "{before:?} {after:?}");
        }
    }

    #[test]
    fn a_stored_rating_that_has_run_away_starts_again() {
        for rating in [85088.0, -4_800_641_774_338.0, f64::NAN, f64::INFINITY] {
            assert_eq!(from_stored((rating, 60.0, 0.06).into()), Glicko2Rating::new());
        }
        assert_eq!(from_stored((1700.0, f64::NAN, 20.0).into()), Glicko2Rating::from((1700.0, 350.0, 0.1)));
    }

    #[test]
    fn the_surest_rating_is_provisional_after_two_idle_years() {
        let glicko = (2000.0, *DEVIATIONS.start(), *VOLATILITIES.start()).into();
        let surest = Rating { glicko, games: 9000, rated_at: 0 };
        assert_eq!([365, 730].map(|days| surest.is_provisional(days * DAY)), [false, true]);
    }
}
