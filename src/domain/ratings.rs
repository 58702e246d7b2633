//! Glicko-2 ratings, with each match as a rating period of its own.

use skillratings::{
    Outcomes,
    glicko2::{Glicko2Config, Glicko2Rating, decay_deviation, glicko2_rating_period},
};

use crate::{
    rules::{GameKind, Setup},
    support::time::{DAY, Millis},
    wire::{Code, GameRating, Player, Problem},
};

/// Time without a rated match counts as an empty period this often, and widens the deviation.
const IDLE_PERIOD: Millis = 7 * DAY;
/// The deviation above which a rating is provisional.
pub(crate) const PROVISIONAL_ABOVE: f64 = 110.0;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Rating {
    pub glicko: Glicko2Rating,
    pub games: i64,
    pub rated_at: Millis,
}

fn after_period(player: &Glicko2Rating, results: &[(Glicko2Rating, Outcomes)]) -> Glicko2Rating {
    glicko2_rating_period(player, results, &Glicko2Config::new())
}

impl Rating {
    /// Both seats' ratings after a match in which seat 0 took `half_points`.
    pub(crate) fn after_match(before: [Rating; 2], half_points: u8, at: Millis) -> [Rating; 2] {
        let outcomes = match half_points {
            0 => [Outcomes::LOSS, Outcomes::WIN],
            1 => [Outcomes::DRAW; 2],
            _ => [Outcomes::WIN, Outcomes::LOSS],
        };
        let current = before.map(|rating| rating.as_of(at));
        [0, 1].map(|seat| Rating {
            glicko: after_period(&current[seat], &[(current[1 - seat], outcomes[seat])]),
            games: before[seat].games + 1,
            rated_at: at,
        })
    }

    /// The rating with its deviation widened for the idle time up to `now`.
    fn as_of(&self, now: Millis) -> Glicko2Rating {
        let idle_periods = if self.games == 0 { 0 } else { (now - self.rated_at) / IDLE_PERIOD };
        (0..idle_periods).fold(self.glicko, |rating, _| decay_deviation(&rating))
    }

    /// The rating as players see it.
    pub(crate) fn shown(&self) -> i64 {
        self.glicko.rating.round() as i64
    }

    fn is_provisional(&self) -> bool {
        self.glicko.deviation > PROVISIONAL_ABOVE
    }

    /// The leaderboard's sort key. Provisional ratings come last, so that one lucky win can't put a newcomer on top.
    pub(crate) fn standing(&self) -> i64 {
        self.shown() + if self.is_provisional() { 0 } else { 1_000_000 }
    }

    pub(crate) fn view(&self, game: GameKind, now: Millis) -> GameRating {
        let deviation = self.as_of(now).deviation.round() as i64;
        GameRating { game, rating: self.shown(), deviation, provisional: self.is_provisional(), games: self.games }
    }
}

/// Whether these players may have a rated game of this resolved setup.
pub(crate) fn check_settings<'a>(setup: &Setup, players: impl IntoIterator<Item = &'a Player>) -> Result<(), Problem> {
    if *setup != Setup::new(setup.game).resolved()? {
        return Err(Code::BadRequest
            .because("a rated game has the default rules and the usual start")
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
}
