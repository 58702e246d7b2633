//! Each format from start to end, and the results sheet.

use super::*;

fn worst_seat_balance(tournament: &TournamentState) -> i32 {
    let mut balance = vec![0i32; tournament.entrants.len()];
    for (seats, _) in tournament.pairings().flat_map(Pairing::games) {
        balance[seats[0]] += 1;
        balance[seats[1]] -= 1;
    }
    balance.into_iter().map(i32::abs).max().unwrap()
}

fn total_points(tournament: &TournamentState) -> f64 {
    tournament.view(NOW, &Default::default()).standings.iter().map(|placing| placing.points).sum()
}

fn assert_everyone_is_in_each_round(tournament: &TournamentState) {
    for round in &tournament.rounds {
        let mut seen: Vec<usize> = round.iter().flat_map(|p| [Some(p.first), p.second]).flatten().collect();
        seen.sort_unstable();
        assert_eq!(seen, Vec::from_iter(0..tournament.entrants.len()));
    }
}

#[test]
fn a_round_robin_of_any_size_has_everyone_meet_once_in_balanced_seats() {
    for (count, games) in (2..=24).chain([63, 64]).flat_map(|count| [(count, 1), (count, 2)]) {
        let tournament = Trial::start("round_robin", count, json!({"games_per_pairing": games})).play_out();
        let met = pairs(tournament.pairings());
        let expected = count * (count - 1) / 2;
        assert_eq!((met.len(), distinct(&met), tournament.rounds.len()), (expected, expected, count - 1 + count % 2));
        assert_everyone_is_in_each_round(&tournament);
        assert_eq!(worst_seat_balance(&tournament), i32::from(games == 1 && count % 2 == 0));
        assert_eq!(total_points(&tournament), (expected * games) as f64, "a bye scores nothing");
    }
}

#[test]
fn a_swiss_of_any_size_repeats_no_pairing_or_bye_and_balances_seats() {
    for count in 2..=64 {
        let tournament = Trial::start("swiss", count, json!({})).play_out();
        let met = pairs(tournament.pairings());
        assert_eq!(distinct(&met), met.len(), "{count}");
        let byes: HashSet<usize> = tournament.pairings().filter(|p| p.second.is_none()).map(|p| p.first).collect();
        assert_eq!(byes.len(), tournament.rounds.len() * (count % 2));
        assert_everyone_is_in_each_round(&tournament);
        assert!(worst_seat_balance(&tournament) <= if count > 6 { 2 } else { 3 }, "{count}");
        assert_eq!(total_points(&tournament), (met.len() + byes.len()) as f64, "a bye scores a point");
        assert!(1 << tournament.rounds.len() >= count);
    }
}

/// The fewest repeats with which these can be paired, by trying every way. `None` is the bye.
fn fewest_repeats(free: &[Option<usize>], met: &[(usize, usize)]) -> usize {
    let [first, rest @ ..] = free else { return 0 };
    let with = |index: usize| {
        let others = [&rest[..index], &rest[index + 1..]].concat();
        met.iter().filter(|&&pair| Some(pair) == first.zip(rest[index])).count() + fewest_repeats(&others, met)
    };
    (0..rest.len()).map(with).min().unwrap()
}

#[test]
fn a_long_swiss_repeats_only_when_nothing_else_is_possible() {
    for count in 2..=10 {
        let tournament = Trial::start("swiss", count, json!({"rounds": 12})).play_out();
        let field: Vec<_> = (0..count.next_multiple_of(2)).map(|index| (index < count).then_some(index)).collect();
        for (index, round) in tournament.rounds.iter().enumerate() {
            let met = pairs(tournament.rounds[..index].iter().flatten());
            let repeats = pairs(round).iter().map(|pair| met.iter().filter(|old| *old == pair).count()).sum::<usize>();
            assert_eq!(repeats, fewest_repeats(&field, &met), "{count} entrants, round {index}");
        }
    }
}

#[test]
fn a_swiss_pairs_equal_scores_and_leaves_one_winner() {
    let mut trial = Trial::start("swiss", 64, json!({}));
    (0..6).for_each(|_| trial.end_games(|[a, b]| Outcome::win(Seat::BOTH[usize::from(b < a)], Reason::Score)));
    let mut by_points = HashMap::new();
    trial
        .tournament
        .view(NOW, &Default::default())
        .standings
        .iter()
        .for_each(|p| *by_points.entry(p.points as usize).or_insert(0) += 1);
    assert_eq!((by_points[&6], by_points[&5], by_points[&0]), (1, 6, 1));
}

#[test]
fn a_swiss_of_500_repeats_no_pairing() {
    let met = pairs(Trial::start("swiss", 500, json!({})).play_out().pairings());
    assert_eq!((met.len(), distinct(&met)), (9 * 250, 9 * 250));
}

#[test]
fn a_knockout_of_any_size_leaves_one_winner() {
    for (count, games) in (2..=64).flat_map(|count| [(count, 1), (count, 2)]) {
        let tournament = Trial::start("knockout", count, json!({"games_per_pairing": games})).play_out();
        assert_eq!(pairs(tournament.pairings()).len(), count - 1);
        assert!(tournament.rounds[1..].iter().flatten().all(|tie| tie.second.is_some()), "byes are in round 1");
        let view = tournament.view(NOW, &Default::default());
        assert_eq!(view.pairings.last().unwrap().winner_id, Some(view.standings[0].player.id));
        assert_eq!((view.standings[0].rank, view.standings[1].rank), (1, 2));
        assert_eq!(total_points(&tournament), view.games.len() as f64, "a bye scores nothing");
    }
}

#[test]
fn a_drawn_decider_sends_its_second_seat_through() {
    for (decider, seat) in [(DRAW, 1), (FIRST_WINS, 0)] {
        let mut trial = Trial::start("knockout", 2, json!({}));
        trial.end_games(|_| DRAW);
        trial.end_games(|_| decider);
        let view = trial.view();
        assert_eq!((view.games[0].decider, view.games[1].decider), (false, true));
        assert_eq!(view.games[0].players[0], view.games[1].players[1]);
        assert_eq!(view.standings[0].player, view.games[1].players[seat]);
    }
}

#[test]
fn late_entries_and_withdrawals_never_stall_a_tournament_or_seat_the_withdrawn() {
    for (format, count) in ["round_robin", "swiss", "knockout"].iter().flat_map(|f| (5..=16).map(move |n| (*f, n))) {
        let mut trial = Trial::start(format, count, json!({}));
        trial.withdraw(0);
        trial.withdraw(1);
        if format != "knockout" {
            trial.end_games_at_random();
            trial.enter();
        }
        let tournament = trial.play_out();
        let later = tournament.rounds[1..].iter().flatten().flat_map(Pairing::games);
        assert!(later.filter(|(seats, _)| seats.iter().any(|&index| index < 2)).all(|(_, leg)| leg.room.is_none()));
        let met = pairs(tournament.pairings());
        assert!(format == "knockout" || met.iter().any(|pair| pair.1 == count), "the late entrant plays");
        if format == "round_robin" {
            assert_eq!((met.len(), distinct(&met)), (count * (count + 1) / 2, count * (count + 1) / 2));
        }
    }
}

#[test]
fn tie_breaks_match_a_table_worked_out_by_hand() {
    // 0 beats 1 and 2; 1 beats 2 and 3; 3 beats 0; 2 beats 3.
    let beats = [[0, 1], [0, 2], [1, 2], [1, 3], [3, 0], [2, 3]];
    for (format, expected) in [
        (
            "round_robin",
            [("0", [1.0, 3.0, 2.0]), ("1", [0.0, 2.0, 2.0]), ("2", [1.0, 1.0, 1.0]), ("3", [0.0, 2.0, 1.0])],
        ),
        ("swiss", [("0", [4.0, 3.0, 2.0]), ("1", [4.0, 2.0, 2.0]), ("3", [5.0, 2.0, 1.0]), ("2", [5.0, 1.0, 1.0])]),
    ] {
        let mut trial = Trial::start(format, 4, json!({}));
        let result = |seats| Outcome::win(Seat::BOTH[usize::from(!beats.contains(&seats))], Reason::Score);
        (0..3).for_each(|_| trial.end_games(result));
        for (placing, (name, tie_breaks)) in trial.view().standings.iter().zip(expected) {
            assert_eq!((placing.player.name.as_str(), placing.tie_breaks.as_slice()), (name, tie_breaks.as_slice()));
        }
    }
}

#[test]
fn a_break_is_for_people_only_and_a_manual_round_waits() {
    let mut trial = Trial::start("round_robin", 4, json!({"break_s": 10}));
    trial.end_games_at_random();
    for (seconds, rounds) in [(9, 1), (10, 2)] {
        trial.tournament.advance(NOW + seconds * 1000, Uuid::new_v4);
        assert_eq!(trial.tournament.rounds.len(), rounds);
    }
    trial.tournament.entrants.iter_mut().for_each(|entrant| entrant.kind = EntrantKind::Bot);
    trial.end_games_at_random();
    assert_eq!(trial.tournament.rounds.len(), 3);

    let mut trial = Trial::start("round_robin", 4, json!({"manual_rounds": true}));
    trial.end_games_at_random();
    for (round, rounds) in [(1, 1), (2, 2), (2, 2)] {
        trial.begin(Some(round));
        assert_eq!(trial.tournament.rounds.len(), rounds);
    }
}

#[test]
fn a_swiss_withdraws_whoever_misses_two_rounds_until_they_enter_again() {
    let mut trial = Trial::start("swiss", 6, json!({"rounds": 5, "manual_rounds": true}));
    for withdrawn in [false, true, false] {
        trial.end_games(|seats| match seats.iter().position(|&index| index == 0) {
            Some(absent) => Outcome::win(Seat::BOTH[absent].other(), Reason::Abandoned),
            None => DRAW,
        });
        assert_eq!(trial.tournament.entrants[0].withdrawn, withdrawn);
        trial.tournament.enter(trial.tournament.entrants[0].player.clone(), EntrantKind::Person, 0).unwrap();
        trial.tournament.advance(NOW, Uuid::new_v4);
        trial.begin(None);
    }
}

#[test]
fn a_knockout_result_can_be_corrected_until_the_next_round_rests_on_it() {
    let mut trial = Trial::start("knockout", 4, json!({"manual_rounds": true}));
    let late = trial.tournament.enter(Player::guest(Uuid::new_v4(), "Late".into()), EntrantKind::Person, 0);
    assert!(late.unwrap_err().detail.contains("bracket is drawn"));
    trial.end_games(|_| FIRST_WINS);
    trial.rule(0, Some(Seat::Second)).unwrap();
    trial.begin(None);
    let promoted = trial.tournament.rounds[0][0].second.unwrap();
    let last = &trial.tournament.rounds[1][0];
    assert!(last.seats(0).unwrap().contains(&promoted));
    assert!(trial.rule(0, Some(Seat::First)).unwrap_err().contains("who went through from round 1"));
    trial.end_games(|_| FIRST_WINS);
    assert!(trial.rule(1, None).unwrap_err().contains("leave the tie level"));
    trial.rule(1, Some(Seat::Second)).unwrap();
}

#[test]
fn the_results_sheet_keeps_names_as_text() {
    let mut trial = Trial::start("round_robin", 2, json!({}));
    trial.tournament.entrants[0].player.name = "=1+1".into();
    trial.tournament.entrants[1].player.name = "Peña;@x, \"王\"".into();
    trial.end_games(|_| DRAW);
    let sheet = |comma| String::from_utf8(results_sheet(&trial.view(), comma)).unwrap();
    let expected = "\u{feff}Rank,Name,Entry number,Points,Head to head,Sonneborn-Berger,Wins,Draws,Losses,Withdrawn,\
                    Round 1 opponent,Round 1 points\r\n\
                    1,'=1+1,1,0.5,0.5,0.25,0,1,0,no,\"Peña;'@x, \"\"王\"\"\",0.5\r\n\
                    1,\"Peña;'@x, \"\"王\"\"\",2,0.5,0.5,0.25,0,1,0,no,'=1+1,0.5\r\n";
    assert_eq!(sheet(false), expected);
    assert!(sheet(true).contains("\r\n1;'=1+1;1;0,5;0,5;0,25;"));
}

#[test]
fn the_results_sheet_tells_namesakes_apart() {
    let mut trial = Trial::start("round_robin", 2, json!({}));
    trial.tournament.entrants.iter_mut().for_each(|entrant| entrant.player.name = "Ana".into());
    trial.end_games(|seats| Outcome::win(if seats[0] == 1 { Seat::First } else { Seat::Second }, Reason::Score));
    let sheet = String::from_utf8(results_sheet(&trial.view(), false)).unwrap();
    assert!(sheet.contains("\r\n1,Ana (2),2,1,") && sheet.ends_with(",Ana (2),0\r\n"), "{sheet}");
}

#[test]
fn a_pupil_who_is_away_at_the_start_can_be_brought_back() {
    for format in ["round_robin", "swiss", "knockout"] {
        let mut trial = Trial::open(format, 6, json!({}));
        trial.tournament.entrants[..5].iter_mut().for_each(|entrant| entrant.kind = EntrantKind::Pupil);
        let pupils = Vec::from_iter(trial.tournament.entrants.iter().map(|entrant| entrant.player.clone()));
        (1..6).for_each(|index| trial.withdraw(index));
        assert_eq!(trial.tournament.entrants.len(), 5, "only a person is removed");
        assert!(trial.tournament.start(None).unwrap_err().detail.ends_with("this has 1"));

        (1..4).for_each(|index| trial.tournament.enter(pupils[index].clone(), EntrantKind::Pupil, 0).unwrap());
        trial.begin(None);
        assert!(trial.tournament.pairings().all(|pairing| pairing.first != 4 && pairing.second != Some(4)));
        assert!(format != "round_robin" || trial.view().rounds == 3);
        let return_of_last = trial.tournament.enter(pupils[4].clone(), EntrantKind::Pupil, 0);
        let tournament = trial.play_out();
        let has_played =
            tournament.pairings().flat_map(Pairing::games).any(|(seats, leg)| seats.contains(&4) && leg.room.is_some());
        assert_eq!([return_of_last.is_ok(), has_played], [format != "knockout"; 2]);
        if format == "knockout" {
            let view = tournament.view(NOW, &Default::default());
            assert_eq!((view.rounds, view.standings[4].number, view.standings[4].rank), (2, 5, 5));
        }
    }
}
