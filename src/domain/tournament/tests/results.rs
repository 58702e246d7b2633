//! Only what was decided counts. Tournaments of every format are played with withdrawals, corrections and early ends.
//! After each step the standings must equal a reckoning from the test's own ledger of results.

use proptest::{prelude::*, test_runner::RngSeed};

use super::*;
use crate::wire::{Format, Placing, TieBreak};

/// A pairing as the ledger knows it.
struct Meeting {
    round: usize,
    first: usize,
    second: Option<usize>,
    games: Vec<Game>,
}

#[derive(Clone, Copy)]
struct Game {
    room: Option<Uuid>,
    seats: [usize; 2],
    result: Option<Outcome>,
    /// Whether it was still being played at the end.
    is_cut: bool,
}

impl Game {
    /// None unless it was decided, and this entrant was in it.
    fn score(&self, entrant: usize) -> Option<f64> {
        let result = self.result.filter(|result| result.reason != Reason::Aborted && self.seats.contains(&entrant))?;
        Some(result.winner.map_or(0.5, |seat| f64::from(self.seats[seat] == entrant)))
    }
}

impl Meeting {
    fn score(&self, entrant: usize) -> Option<f64> {
        self.games.iter().filter_map(|game| game.score(entrant)).reduce(|a, b| a + b)
    }

    /// Who has won a knockout tie.
    fn winner(&self, scheduled: usize) -> Option<usize> {
        let second = self.second?;
        let games = self.games.get(..scheduled)?;
        if self.games.iter().any(|game| game.result.is_none()) || games.iter().any(|game| game.is_cut) {
            return None;
        }
        let lead: f64 = games.iter().filter_map(|game| Some(game.score(self.first)? - 0.5)).sum();
        if lead != 0.0 {
            return Some(if lead > 0.0 { self.first } else { second });
        }
        let decider = self.games.get(scheduled)?;
        Some(decider.seats[usize::from(decider.score(decider.seats[0])? < 1.0)])
    }
}

struct Run {
    trial: Trial,
    ledger: Vec<Meeting>,
    now: i64,
}

impl Run {
    fn games(&mut self) -> impl Iterator<Item = &mut Game> {
        self.ledger.iter_mut().flat_map(|meeting| &mut meeting.games)
    }

    fn is_withdrawn(&self, index: usize) -> bool {
        self.trial.tournament.entrants[index].withdrawn
    }

    fn any_room(&mut self, is_wanted: fn(&Game) -> bool) -> Option<Game> {
        let games: Vec<Game> =
            self.games().map(|game| *game).filter(|game| game.room.is_some() && is_wanted(game)).collect();
        (!games.is_empty()).then(|| games[self.trial.rng.random_range(..games.len())])
    }

    fn note(&mut self, room: Option<Uuid>, result: Outcome) {
        let game = self.games().find(|game| game.room == room).unwrap();
        game.result = Some(result);
        game.is_cut &= result == ABORTED;
    }

    fn end_a_game(&mut self) {
        let Some(game) = self.any_room(|game| game.result.is_none()) else { return };
        let no_show = Outcome::win(Seat::Second, Reason::Abandoned);
        let results = [FIRST_WINS, FIRST_WINS, SECOND_WINS, SECOND_WINS, DRAW, DRAW, ABORTED, no_show];
        let result = results[self.trial.rng.random_range(..results.len())];
        let is_knockout = self.trial.tournament.settings.format == Format::Knockout;
        let is_void = is_knockout && result == no_show && game.seats.iter().all(|&index| self.is_withdrawn(index));
        self.trial.tournament.record(&HashMap::from([(game.room.unwrap(), result)]));
        self.note(game.room, if is_void { ABORTED } else { result });
    }

    fn correct_a_game(&mut self) {
        let Some(game) = self.any_room(|_| true) else { return };
        let result = [FIRST_WINS, SECOND_WINS, DRAW, ABORTED][self.trial.rng.random_range(..4_usize)];
        let ruling = Ruling { winner: result.winner, aborted: result == ABORTED };
        if self.command(|tournament| tournament.rule(game.room.unwrap(), ruling).is_ok()) {
            self.note(game.room, result);
        }
    }

    fn stop(&mut self) {
        self.trial.tournament.stop();
        for game in self.games().filter(|game| game.result.is_none()) {
            game.result = Some(ABORTED);
            game.is_cut = true;
        }
    }

    /// A refused command is not stored.
    fn command(&mut self, command: impl FnOnce(&mut TournamentState) -> bool) -> bool {
        let mut changed = self.trial.tournament.clone();
        let is_accepted = command(&mut changed);
        if is_accepted {
            self.trial.tournament = changed;
        }
        is_accepted
    }

    fn step(&mut self) {
        let entrants = &self.trial.tournament.entrants;
        let someone = entrants[self.trial.rng.random_range(..entrants.len())].player.clone();
        let newcomer = Player::guest(Uuid::new_v4(), "Late".into());
        let lot = self.trial.rng.random();
        match self.trial.rng.random_range(0..100) {
            0 => self.stop(),
            1 => self.trial.tournament.stop_after_games(),
            2..12 => _ = self.command(|tournament| tournament.withdraw(someone.id).is_ok()),
            12..17 => _ = self.command(|tournament| tournament.enter(someone, EntrantKind::Person, lot).is_ok()),
            17..19 => _ = self.command(|tournament| tournament.enter(newcomer, EntrantKind::Person, lot).is_ok()),
            19..34 => self.correct_a_game(),
            _ => self.end_a_game(),
        }
        self.advance();
    }

    /// Copies who meets whom into the ledger, but no result.
    fn advance(&mut self) {
        self.now += 1500;
        let was_ending = self.trial.tournament.is_ending;
        self.trial.tournament.advance(self.now, Uuid::new_v4);
        let rounds = self.trial.tournament.rounds.iter().enumerate();
        let pairings = rounds.flat_map(|(round, pairings)| pairings.iter().map(move |pairing| (round, pairing)));
        for (index, (round, pairing)) in pairings.enumerate() {
            if index == self.ledger.len() {
                self.ledger.push(Meeting { round, first: pairing.first, second: pairing.second, games: Vec::new() });
            }
            for (seats, leg) in pairing.games().skip(self.ledger[index].games.len()) {
                let result = match seats.map(|index| self.is_withdrawn(index)) {
                    [false, false] => None,
                    [false, true] => Some(FIRST_WINS),
                    [true, false] => Some(SECOND_WINS),
                    [true, true] => Some(ABORTED),
                };
                assert!(!was_ending && leg.room.is_some() == result.is_none());
                self.ledger[index].games.push(Game { room: leg.room, seats, result, is_cut: false });
            }
        }
    }

    /// Each opponent with whom anything was decided, and the points scored. A bye is a meeting with oneself.
    fn scores_of(&self, entrant: usize) -> Vec<(usize, f64)> {
        let settings = &self.trial.tournament.settings;
        let was_played =
            |round| self.ledger.iter().any(|other| other.round == round && other.score(other.first).is_some());
        let win = if settings.format == Format::Arena { 2.0 } else { 1.0 };
        let score = |meeting: &Meeting| match meeting.second {
            Some(second) => {
                Some((if second == entrant { meeting.first } else { second }, win * meeting.score(entrant)?))
            }
            None => (settings.format == Format::Swiss && meeting.first == entrant && was_played(meeting.round))
                .then_some((entrant, settings.games_per_pairing.into())),
        };
        self.ledger.iter().filter_map(score).collect()
    }

    fn check(&self) {
        let mut view = self.trial.view();
        view.standings.sort_by_key(|placing| placing.number);
        let scores = Vec::from_iter((0..view.standings.len()).map(|entrant| self.scores_of(entrant)));
        let points: Vec<f64> = scores.iter().map(|own| own.iter().map(|(_, score)| score).sum()).collect();
        let mut keys = Vec::new();
        for (entrant, placing) in view.standings.iter().enumerate() {
            let games = || self.ledger.iter().flat_map(|meeting| &meeting.games);
            let count = |score: f64| games().filter(|game| game.score(entrant) == Some(score)).count() as u32;
            let meetings = || scores[entrant].iter().map(|&(other, score)| (points[other], score));
            let tie_break = |kind: &TieBreak| match kind {
                TieBreak::HeadToHead => {
                    meetings().filter(|&(theirs, _)| theirs == points[entrant]).map(|(_, own)| own).sum()
                }
                TieBreak::Buchholz => meetings().map(|(theirs, _)| theirs).sum(),
                TieBreak::SonnebornBerger => meetings().map(|(theirs, own)| theirs * own).sum(),
                TieBreak::Wins => f64::from(count(1.0)),
            };
            let tie_breaks: Vec<f64> = view.tie_breaks.iter().map(tie_break).collect();
            assert_eq!((placing.points, &placing.tie_breaks), (points[entrant], &tie_breaks));
            assert_eq!([placing.wins, placing.draws, placing.losses], [1.0, 0.5, 0.0].map(count));
            keys.push((points[entrant], tie_breaks));
        }
        if view.summary.format == Format::Knockout {
            return self.check_knockout(&view);
        }
        for (placing, own) in view.standings.iter().zip(&keys) {
            assert_eq!(placing.rank as usize, 1 + keys.iter().filter(|&other| other > own).count());
        }
    }

    fn check_knockout(&self, view: &Tournament) {
        let scheduled = view.games_per_pairing as usize;
        let rank = |entrant: usize| view.standings[entrant].rank;
        let plays_on = |entrant: usize, round: usize| {
            let mut later = self.ledger.iter().filter(|later| later.round > round).flat_map(|later| &later.games);
            later.any(|game| game.seats.contains(&entrant) && (game.room.is_some() || game.score(entrant) == Some(1.0)))
        };
        let mut beaten = Vec::new();
        let mut gave_up = Vec::new();
        for (tie, shown) in self.ledger.iter().zip(&view.pairings) {
            let Some(second) = tie.second else { continue };
            let is_shown_winner = |placing: &Placing| Some(placing.player.id) == shown.winner_id;
            let shown_winner = view.standings.iter().position(is_shown_winner);
            let winner = tie.winner(scheduled);
            assert!(shown_winner == winner || winner.is_none() && plays_on(shown_winner.unwrap(), tie.round));
            let has_walkover = tie.games.iter().any(|game| game.room.is_none());
            for (own, other) in [(tie.first, second), (second, tie.first)] {
                let took_part = tie.round == 0 || plays_on(own, tie.round - 1);
                if winner == Some(other) {
                    assert!(rank(other) < rank(own), "the winner of a tie ranks above its loser");
                    if !has_walkover && !self.is_withdrawn(own) {
                        beaten.push((tie.round, own));
                    }
                } else if shown_winner.is_none() && took_part && !has_walkover && !self.is_withdrawn(own) {
                    assert!(rank(own) <= rank(other) || plays_on(other, tie.round), "an open tie favours neither");
                }
                let gives_up = |game: &Game| game.room.is_none() && game.score(own) != Some(1.0);
                if tie.games.iter().any(gives_up) && winner != Some(own) && !plays_on(own, tie.round) {
                    gave_up.push((tie.round, own));
                }
            }
        }
        for (&(round, leaver), &(_, loser)) in
            gave_up.iter().flat_map(|a| beaten.iter().filter(|b| b.0 >= a.0).map(move |b| (a, b)))
        {
            assert!(rank(loser) < rank(leaver), "whoever gave up round {round} ranks below those who played it");
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn the_standings_follow_from_what_was_decided(
        format in prop::sample::select(vec!["round_robin", "swiss", "knockout", "knockout", "arena"]),
        count in 2..=9_usize,
        games in 1..=2,
        steps in 0..50,
        seed: u64,
    ) {
        let more = if format == "arena" { json!({"minutes": 1}) } else { json!({"games_per_pairing": games}) };
        let mut run = Run { trial: Trial::seeded(format, count, more, seed), ledger: Vec::new(), now: NOW };
        run.trial.tournament.start(None).unwrap();
        run.advance();
        for _ in 0..steps {
            run.step();
            run.check();
        }
        run.stop();
        run.check();
        run.correct_a_game();
        run.check();
    }
}
