use super::*;

#[test]
fn an_agent_that_a_swiss_dropped_for_being_away_is_back_on_the_next_board() {
    let mut trial = Trial::open("swiss", 0, json!({"rounds": 3, "later_boards": [{"pits": 8, "seeds": 8}]}));
    for lot in 0..6 {
        trial.tournament.enter(Player::guest(Uuid::new_v4(), lot.to_string()), EntrantKind::Agent, lot).unwrap();
    }
    trial.begin(None);
    for _ in 0..2 {
        trial.end_games(|seats| match seats {
            [0, _] => Outcome::win(Seat::Second, Reason::Abandoned),
            [_, 0] => Outcome::win(Seat::First, Reason::Abandoned),
            _ => DRAW,
        });
    }
    trial.withdraw(1);
    assert_eq!(trial.tournament.present(), [2, 3, 4, 5]);
    let running = trial.tournament.clone();
    assert_eq!(running.next_in_series(&running, Uuid::new_v4(), NOW, || 0), None);

    let finished = trial.play_out();
    let next = finished.next_in_series(&running, Uuid::new_v4(), NOW, || 0).unwrap();
    assert_eq!(next.present(), [0, 2, 3, 4, 5]);
    assert_eq!((next.series, next.wake_at(), next.settings.rounds), (Some(finished.id), Some(NOW), Some(3)));
    assert_eq!(finished.next_in_series(&finished, Uuid::new_v4(), NOW, || 0), None);
}
