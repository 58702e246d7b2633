//! Results that were once wrong.

use super::*;

/// Each entrant's rank, points and tie-breaks, in order of entry.
fn lines(trial: &Trial) -> Vec<(u32, f64, Vec<f64>)> {
    let mut standings = trial.view().standings;
    standings.sort_by_key(|placing| placing.number);
    standings.into_iter().map(|placing| (placing.rank, placing.points, placing.tie_breaks)).collect()
}

fn ranks<const N: usize>(trial: &Trial, entrants: [usize; N]) -> [u32; N] {
    entrants.map(|index| lines(trial)[index].0)
}

#[test]
fn ending_a_swiss_as_a_round_opens_leaves_the_standings_of_the_round_before() {
    for (count, rounds_played, seed) in (0..12).flat_map(|seed| [(5, 1, seed), (13, 3, seed)]) {
        let mut trial = Trial::seeded("swiss", count, json!({"manual_rounds": true}), seed);
        for _ in 0..rounds_played {
            trial.begin(None);
            trial.end_games_at_random();
        }
        let before = lines(&trial);
        trial.begin(None);
        assert_eq!(lines(&trial), before);
        trial.tournament.stop();
        assert_eq!(lines(&trial), before);
    }
}

#[test]
fn a_final_that_is_ended_before_it_is_decided_has_no_winner() {
    for (games, first_game) in [(1, DRAW), (2, FIRST_WINS)] {
        let mut trial = Trial::start("knockout", 2, json!({"games_per_pairing": games}));
        trial.end_games(|_| first_game);
        trial.tournament.stop();
        assert_eq!((trial.view().pairings[0].winner_id, ranks(&trial, [0, 1])), (None, [1, 1]));

        // The organiser can still decide it.
        let Pairing { first, legs, .. } = trial.tournament.rounds[0][0].clone();
        trial.tournament.rule(legs[1].room.unwrap(), Ruling { winner: Some(Seat::Second), aborted: false }).unwrap();
        assert_eq!(ranks(&trial, [first, 1 - first]), [1, 2]);
    }
}

#[test]
fn a_bye_wins_no_knockout_in_which_no_tie_was_decided() {
    let mut trial = Trial::start("knockout", 3, json!({}));
    trial.end_games(|_| DRAW);
    trial.tournament.stop();
    assert_eq!(ranks(&trial, [0, 1, 2]), [1, 1, 1]);
}

#[test]
fn two_who_withdraw_from_a_semi_final_rank_below_the_loser_of_the_other() {
    for has_round_begun in [false, true] {
        let mut trial = Trial::start("knockout", 8, json!({"manual_rounds": true}));
        trial.end_games(|_| FIRST_WINS);
        let leavers = [0, 1].map(|board| trial.tournament.rounds[0][board].first);
        if has_round_begun {
            trial.begin(None);
        }
        leavers.into_iter().for_each(|index| trial.withdraw(index));
        trial.begin(None);
        let no_show = Outcome::win(Seat::Second, Reason::Abandoned);
        trial.end_games(|seats| if leavers.contains(&seats[0]) { no_show } else { FIRST_WINS });
        let [winner, loser] = trial.tournament.rounds[1][1].seats(0).unwrap();
        trial.begin(None);
        assert_eq!(trial.tournament.status, TournamentStatus::Finished);
        assert_eq!(ranks(&trial, [winner, loser, leavers[0], leavers[1]]), [1, 2, 3, 3]);
    }
}

#[test]
fn whoever_gives_up_a_tie_ranks_below_that_rounds_losers_and_leaving_after_a_defeat_costs_nothing() {
    let mut trial = Trial::start("knockout", 8, json!({"manual_rounds": true}));
    trial.end_games(|_| FIRST_WINS);
    let Pairing { first: leaver, second: Some(beaten), .. } = trial.tournament.rounds[0][0] else { panic!("a bye") };
    trial.withdraw(leaver);
    trial.begin(None);
    trial.end_games(|_| FIRST_WINS);
    let loser = trial.tournament.rounds[1][1].second.unwrap();
    trial.withdraw(loser);
    assert_eq!(ranks(&trial, [loser, leaver, beaten]), [3, 4, 5]);
}

#[test]
fn a_game_that_ended_before_it_could_be_called_off_counts() {
    let mut trial = Trial::start("knockout", 2, json!({}));
    trial.tournament.stop();
    trial.end_games(|_| SECOND_WINS);
    assert_eq!(ranks(&trial, trial.tournament.rounds[0][0].seats(0).unwrap()), [2, 1]);
}

#[test]
fn a_knockout_that_the_release_ended_during_a_decider_has_no_winner() {
    let mut trial = Trial::start("knockout", 2, json!({}));
    let leg =
        |played: Outcome, ruling: Option<Outcome>| json!({"room": Uuid::new_v4(), "played": played, "ruling": ruling});
    let stored = json!([[{"first": 0, "second": 1, "legs": [leg(DRAW, None), leg(ABORTED, Some(ABORTED))]}]]);
    trial.tournament.rounds = serde_json::from_value(stored).unwrap();
    trial.tournament.status = TournamentStatus::Finished;
    assert_eq!(ranks(&trial, [0, 1]), [1, 1]);
}

#[test]
fn those_who_miss_a_set_start_together_are_drawn_together() {
    let mut trial = Trial::open("knockout", 0, json!({"starts_at": "1970-01-01T00:01:00Z"}));
    for now in 90_000..90_008 {
        let before = trial.tournament.clone();
        trial.enter();
        trial.tournament.put_off_missed_start(&before, now);
        trial.tournament.advance(now, Uuid::new_v4);
    }
    assert_eq!(trial.tournament.wake_at(), Some(150_001));
    trial.tournament.advance(150_001, Uuid::new_v4);
    assert_eq!(trial.view().games.len(), 4);
}
