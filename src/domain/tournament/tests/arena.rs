//! Arenas, on a clock of the test's own.

use super::*;
use crate::support::time::{Millis, SECOND};

const TICK: Millis = 500;

fn arena(count: usize, minutes: u32) -> Trial {
    Trial::start("arena", count, json!({"minutes": minutes}))
}

fn end_at(trial: &mut Trial, now: Millis, entrant: usize, result: Outcome) {
    let (room, ..) = trial.tournament.live_games().find(|(_, seats, _)| seats.contains(&entrant)).unwrap();
    trial.tournament.record(&HashMap::from([(room, result)]));
    trial.tournament.advance(now, Uuid::new_v4);
}

#[test]
fn nobody_idles_or_meets_their_last_opponent_while_another_is_free_and_seats_balance() {
    for count in [2, 3, 4, 5, 6, 9, 30] {
        let mut trial = arena(count, 10);
        let mut ends_at = HashMap::new();
        let mut last_opponents = vec![None; count];
        let mut free_since = vec![Some(NOW); count];
        let mut seat_balances = vec![0_i32; count];
        let mut now = NOW;
        while trial.tournament.status == TournamentStatus::Running {
            let live = trial.tournament.live_games().map(|(room, seats, _)| (room, seats));
            let mut rematches = 0;
            for (room, [a, b]) in Vec::from_iter(live.filter(|(room, _)| !ends_at.contains_key(room))) {
                assert!(now < 600 * SECOND, "no game begins once the time is up");
                ends_at.insert(room, now + TICK * trial.rng.random_range(2..60));
                rematches += usize::from(last_opponents[a] == Some(b) || last_opponents[b] == Some(a));
                for (own, other, step) in [(a, b, 1), (b, a, -1)] {
                    assert!(free_since[own].take().is_some(), "someone is at two boards");
                    last_opponents[own] = Some(other);
                    seat_balances[own] += step;
                }
            }
            let waits: Vec<Millis> = free_since.iter().flatten().map(|since| now - since).collect();
            assert!(rematches <= usize::from(waits.is_empty()), "{count}: a rematch, though another was free");
            if !trial.tournament.is_ending {
                let longest = if count <= 6 { 2 * SECOND } else { 20 * SECOND };
                assert!(waits.len() <= 2 && waits.iter().filter(|&&wait| wait >= longest).count() < 2, "{count}");
            }

            now += TICK;
            let ended = trial.tournament.live_games().filter(|(room, ..)| ends_at[room] <= now);
            let ended: Vec<_> = ended.map(|(room, seats, _)| (room, seats)).collect();
            ended.iter().flat_map(|(_, seats)| seats).for_each(|&index| free_since[index] = Some(now));
            trial.tournament.record(&ended.iter().map(|&(room, _)| (room, FIRST_WINS)).collect());
            // As the service does: only when there is cause, and with the finished waves left empty.
            if !ended.is_empty() || trial.tournament.wake_at().is_some_and(|at| at <= now) {
                let waves = trial.tournament.rounds.iter_mut();
                waves.filter(|wave| wave.iter().all(|pairing| pairing.legs[0].played.is_some())).for_each(Vec::clear);
                trial.tournament.advance(now, Uuid::new_v4);
            }
        }
        assert!(now >= 600 * SECOND && ends_at.values().all(|&at| at <= now), "games that have begun are finished");
        assert!(seat_balances.iter().all(|balance| balance.abs() <= 3), "{seat_balances:?}");
    }
}

#[test]
fn a_latecomer_plays_at_once_and_whoever_abandons_a_game_is_paused_until_they_return() {
    let mut trial = arena(2, 10);
    let [leaver, winner] = trial.tournament.rounds[0][0].seats(0).unwrap();
    end_at(&mut trial, 60 * SECOND, leaver, Outcome::win(Seat::Second, Reason::Abandoned));
    let player = trial.tournament.entrants[leaver].player.clone();
    assert!(trial.tournament.is_paused(player.id) && trial.tournament.live_rooms().is_empty());

    trial.enter();
    trial.tournament.advance(61 * SECOND, Uuid::new_v4);
    trial.tournament.enter(player, EntrantKind::Person, 0).unwrap();
    trial.tournament.advance(62 * SECOND, Uuid::new_v4);
    end_at(&mut trial, 70 * SECOND, winner, DRAW);
    assert_eq!(pairs(&trial.tournament.rounds[1..].concat()), [(winner, 2), (leaver, 2)]);
    assert_eq!(Vec::from_iter(trial.view().standings.iter().map(|placing| placing.points)), [3.0, 1.0, 0.0]);

    let sheet = String::from_utf8(results_sheet(&trial.view(), false)).unwrap();
    assert!(sheet.contains("Withdrawn,Game 1 opponent,Game 1 points,Game 2 opponent,Game 2 points\r\n"), "{sheet}");
    assert!(sheet.contains(&format!(",no,{winner},1,{leaver},\r\n")), "{sheet}");
}

#[test]
fn a_set_start_waits_for_its_time_and_for_a_second_entrant() {
    let mut trial = Trial::open("arena", 1, json!({"minutes": 1, "starts_at": "1970-01-01T00:01:00Z"}));
    assert_eq!((trial.view().starts_in_ms, trial.tournament.wake_at()), (Some(60_000), None));
    let mut late = trial.tournament.clone();
    trial.enter();
    for (now, games) in [(59_999, 0), (60_000, 1)] {
        trial.tournament.advance(now, Uuid::new_v4);
        assert_eq!(trial.view().games.len(), games);
    }

    late.advance(90_000, Uuid::new_v4);
    late.enter(Player::guest(Uuid::new_v4(), "Late".into()), EntrantKind::Person, 0).unwrap();
    late.advance(100_000, Uuid::new_v4);
    assert_eq!((late.status, late.ends_at), (TournamentStatus::Running, Some(160_000)));
}
