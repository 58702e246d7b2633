//! Matches between bots, to measure them.

mod mcts;

use std::{fmt, str::FromStr};

use rand::{RngExt, SeedableRng};

use super::{Bot, Level, Rng, Tables, Verdict};
use crate::rules::{Game, Move, Seat};

/// Who plays in the arena.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Entrant {
    Bot(Level),
    /// The bot, but with this as its first move in every game.
    Opening(Level, Move),
    Mcts,
}

impl FromStr for Entrant {
    type Err = String;

    fn from_str(text: &str) -> Result<Entrant, String> {
        let text = text.trim();
        if text.eq_ignore_ascii_case("mcts") {
            return Ok(Entrant::Mcts);
        }
        let number = text.parse().map_err(|_| "a player is a level from 1 to 8, or mcts")?;
        Level::new(number).map(Entrant::Bot).map_err(|error| error.to_string())
    }
}

impl fmt::Display for Entrant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&match self {
            Entrant::Bot(level) => format!("level {level}"),
            Entrant::Opening(_, mv) => format!("pit {mv}"),
            Entrant::Mcts => "mcts".to_owned(),
        })
    }
}

/// Two entrants, ready to play game after game on one thread.
pub(crate) struct Pairing<'a> {
    start: &'a Game,
    players: [(Entrant, Option<Bot>); 2],
}

impl<'a> Pairing<'a> {
    pub(crate) fn new(start: &'a Game, entrants: [Entrant; 2], tables: &Tables) -> Pairing<'a> {
        let players = entrants.map(|entrant| match entrant {
            Entrant::Bot(level) | Entrant::Opening(level, _) => (entrant, Some(Bot::new(level, tables, 0))),
            Entrant::Mcts => (entrant, None),
        });
        Pairing { start, players }
    }

    /// How a game ends for the first entrant, who has `seat`.
    pub(crate) fn play(&mut self, seat: Seat, seed: u64) -> Verdict {
        let mut game = self.start.clone();
        let mut rng = Rng::seed_from_u64(seed);
        let mut has_moved = [false; 2];
        for bot in self.players.iter_mut().flat_map(|(_, bot)| bot) {
            bot.reseed(rng.random());
        }
        while let Some(mover) = Seat::BOTH.into_iter().find(|seat| game.is_to_move(*seat)) {
            let mv = match &mut self.players[usize::from(mover != seat)] {
                (Entrant::Opening(_, mv), _) if !has_moved[mover] => *mv,
                (_, Some(bot)) => bot.choose(&game, mover, None).expect("the seat is to move"),
                (_, None) => mcts::choose(&game, mover, &mut rng),
            };
            game.play(mover, mv).expect("an entrant plays by the rules");
            has_moved[mover] = true;
        }
        Verdict::for_seat(seat, game.outcome().expect("nobody is to move"))
    }
}

/// One entrant's results against another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Tally {
    pub(crate) wins: u32,
    pub(crate) draws: u32,
    pub(crate) losses: u32,
}

impl FromIterator<Verdict> for Tally {
    fn from_iter<I: IntoIterator<Item = Verdict>>(verdicts: I) -> Tally {
        let mut counts = [0; 3];
        verdicts.into_iter().for_each(|verdict| counts[verdict as usize] += 1);
        let [losses, draws, wins] = counts;
        Tally { wins, draws, losses }
    }
}

impl Tally {
    /// The share of the points.
    pub(crate) fn score(self) -> f64 {
        (f64::from(self.wins) + f64::from(self.draws) / 2.0) / f64::from(self.wins + self.draws + self.losses)
    }

    /// The difference in Elo, and half the width of its 95% interval. Half a win and half a loss are added, which
    /// keeps both finite after a clean sweep.
    pub(crate) fn elo(self) -> (f64, f64) {
        let wins = f64::from(self.wins) + 0.5;
        let draws = f64::from(self.draws);
        let losses = f64::from(self.losses) + 0.5;
        let games = wins + draws + losses;
        let score = (wins + draws / 2.0) / games;
        let variance = (wins + draws / 4.0) / games - score * score;
        let slope = 400.0 / std::f64::consts::LN_10 / (score * (1.0 - score));
        (400.0 * (score / (1.0 - score)).log10(), 1.96 * slope * (variance / games).sqrt())
    }
}
