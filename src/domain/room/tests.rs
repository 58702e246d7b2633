use proptest::{prelude::*, test_runner::RngSeed};
use rand::{RngExt, SeedableRng, rngs::StdRng, seq::IteratorRandom};
use serde_json::{Value, from_value, json};

use super::*;
use crate::{
    rules::{GameKind, Setup},
    support::time::{DAY, SECOND},
    wire::{Code, Command},
};

const TIMEOUTS: RoomTimeouts =
    RoomTimeouts { expire_invitations: 7 * DAY, expire_games: 30 * DAY, claim_after: 120 * SECOND, upgraded_at: 0 };

/// A room with its log and its own time.
struct Played {
    room: Room,
    log: Vec<Entry>,
    now: Millis,
    outages: Outages,
    lag_ms: [u16; 2],
    connected: [bool; 2],
    timeouts: RoomTimeouts,
}

impl Played {
    fn new(room: Value) -> Played {
        let setup = from_value::<Setup>(room.clone()).unwrap().resolved().unwrap();
        let players = [1, 2].map(|id| Some(Uuid::from_u128(id)));
        let settings =
            RoomSettings { clock: from_value(room["clock"].clone()).unwrap(), ..RoomSettings::new(setup, players) };
        let log = vec![Entry { seq: 0, at: 0, event: Event::Open(Box::new(settings.clone())) }];
        Played {
            room: Room::open(Uuid::nil(), settings, 0).unwrap(),
            log,
            now: 0,
            outages: Outages::default(),
            lag_ms: [0; 2],
            connected: [true; 2],
            timeouts: TIMEOUTS,
        }
    }

    fn moment(&self) -> Moment<'_> {
        Moment { now: self.now, outages: &self.outages, timeouts: &self.timeouts }
    }

    fn append(&mut self, event: Event) {
        self.log.push(self.room.entry(event, self.now));
        self.room.apply(self.log.last().unwrap()).unwrap();
    }

    fn wait(&mut self, time: Millis) -> &mut Played {
        self.now += time;
        while let Some(event) = self.room.due(self.moment(), 0, self.connected) {
            self.append(event);
        }
        self
    }

    fn go_down_for(&mut self, time: Millis) -> &mut Played {
        self.outages.0.push(self.now..self.now + time);
        self.wait(time)
    }

    fn try_send(&mut self, seat: usize, command: Value) -> Result<(), Code> {
        let command: Command = from_value(command).unwrap();
        let other_is_back = self.connected[1 - seat] && self.room.has_hold(Seat::BOTH[1 - seat], self.now);
        let context = CommandContext { lag_ms: self.lag_ms, other_is_back, ..Default::default() };
        let event = self.room.judge(Seat::BOTH[seat], &command, context).map_err(|problem| problem.code)?;
        event.into_iter().for_each(|event| self.append(event));
        Ok(())
    }

    fn play(&mut self, seat: usize, mv: &str) -> &mut Played {
        self.try_send(seat, json!({"type": "move", "turn": self.room.turn, "move": mv})).unwrap();
        self
    }

    fn say(&mut self, seat: usize, verb: &str, kind: &str) -> Result<(), Code> {
        self.try_send(seat, json!({"type": verb, "kind": kind}))
    }

    fn give_time(&mut self, seat: usize) -> Result<(), Code> {
        self.try_send(seat, json!({"type": "give_time", "given": self.room.gifts[seat]}))
    }

    fn state(&self) -> Value {
        json!(self.room.state(None, [None, None], self.moment()))
    }
}

fn timed_kalah() -> Played {
    let mut game = Played::new(json!({"game": "kalah", "clock": {"initial_s": 10, "increment_s": 2}}));
    game.wait(DAY).play(0, "1").wait(DAY).play(1, "1");
    game
}

#[test]
fn a_clock_runs_after_its_own_first_move_and_its_allowance() {
    let mut game = timed_kalah();
    // A lift and four drops, at 60 ms each.
    assert_eq!(
        json!([game.state()["clocks_ms"], game.state()["allowance_ms"]]),
        json!([[12_000, 12_000], [300, null]])
    );
    game.lag_ms = [0, 5000];
    game.wait(3300).play(0, "6");
    assert_eq!(
        json!([game.state()["clocks_ms"], game.state()["allowance_ms"]]),
        json!([[11_000, 12_000], [null, 1300]])
    );
    assert_eq!(game.wait(13_300).state()["result"], Value::Null);
    assert_eq!(game.wait(1).state()["result"], json!({"winner": 0, "reason": "timeout"}));
    assert_eq!(game.wait(DAY).state()["clocks_ms"], json!([11_000, 0]));
}

#[test]
fn a_swap_is_a_first_move_and_the_clocks_stay_with_their_seats() {
    let clock = json!({"initial_s": 10, "increment_s": 2});
    let mut game = Played::new(json!({"game": "kalah", "rules": {"swap": "on"}, "clock": clock}));
    // Pit 3 earns another move, which is on the clock after 360 ms of animation.
    game.play(0, "3").wait(3360).play(0, "6").wait(DAY).play(1, "swap");
    assert_eq!(
        json!([game.state()["clocks_ms"], game.state()["allowance_ms"]]),
        json!([[11_000, 12_000], [480, null]])
    );
    assert_eq!(game.try_send(1, json!({"type": "abort"})), Err(Code::Forbidden));
    assert_eq!(game.wait(11_481).state()["result"], json!({"winner": 1, "reason": "timeout"}));
}

#[test]
fn each_outage_is_credited_once() {
    let mut game = timed_kalah();
    game.wait(1300).go_down_for(DAY).wait(1000);
    game.say(1, "offer", "draw").unwrap();
    game.go_down_for(5000).go_down_for(7000).wait(1000);
    assert_eq!(game.state()["clocks_ms"], json!([9000, 12_000]));
}

#[test]
fn after_an_outage_a_clock_stands_until_its_seat_is_back() {
    let mut game = timed_kalah();
    game.wait(8300).connected = [false, true];
    game.go_down_for(20 * SECOND).wait(9 * SECOND);
    assert_eq!(json!([game.state()["clocks_ms"][0], game.state()["allowance_ms"][0]]), json!([4000, 6000]));
    game.connected = [true; 2];
    game.wait(0).connected = [false; 2];
    assert_eq!(game.wait(1000).state()["clocks_ms"][0], 3000);
}

#[test]
fn a_seat_that_stays_away_gets_fifteen_seconds_for_each_outage_whenever_the_room_is_read() {
    for is_read_meanwhile in [true, false] {
        let mut game = timed_kalah();
        game.wait(8300).connected = [false; 2];
        // The second outage cuts the first wait short.
        for (down, up) in [(20 * SECOND, 5 * SECOND), (SECOND, 16 * SECOND), (DAY, 17 * SECOND)] {
            game.outages.0.push(game.now..game.now + down);
            game.now += down;
            if is_read_meanwhile {
                game.wait(0);
            }
            game.now += up;
        }
        assert_eq!(game.wait(0).state()["clocks_ms"], json!([1000, 12_000]));
        assert_eq!(game.wait(1001).state()["result"], json!({"winner": 1, "reason": "timeout"}));
    }
}

#[test]
fn a_clock_that_starts_after_an_outage_is_held_too() {
    let mut game = Played::new(json!({"game": "kalah", "clock": {"initial_s": 3}}));
    game.play(0, "1").connected = [false, true];
    game.go_down_for(5 * SECOND).wait(SECOND).play(1, "1");
    assert_eq!(game.wait(15 * SECOND).state()["clocks_ms"][0], 2000);
}

#[test]
fn a_seat_that_is_back_before_its_turn_needs_no_event_of_its_own() {
    let mut game = timed_kalah();
    game.connected = [true, false];
    let seq = game.go_down_for(5 * SECOND).room.seq;
    game.connected = [true; 2];
    let state = game.wait(SECOND).play(0, "6").wait(0).state();
    assert_eq!(json!([state["seq"], state["allowance_ms"]]), json!([seq + 1, [null, 300]]));
}

#[test]
fn a_credit_of_format_1_still_replays() {
    let mut game = timed_kalah();
    game.now += 6300;
    game.append(from_value(json!({"credit": 5000})).unwrap());
    assert_eq!(game.state()["clocks_ms"], json!([11_000, 12_000]));
}

#[test]
fn a_first_move_by_correspondence_has_the_same_days_and_no_running_clock() {
    let aborted = json!({"winner": null, "reason": "aborted"});
    let mut game = Played::new(json!({"game": "kalah", "clock": {"days_per_move": 2}}));
    let state = game.wait(DAY).go_down_for(5 * DAY).state();
    assert_eq!(json!([state["first_move_ms"], state["allowance_ms"]]), json!([DAY, [null, null]]));
    assert_eq!(game.play(0, "1").wait(2 * DAY - 1).state()["clocks_ms"], json!([2 * DAY, 2 * DAY]));
    assert_eq!(game.wait(1).state()["result"], aborted);

    // One seat's secret choice gives the other no more time.
    let mut race = Played::new(json!({"game": "sungka", "clock": {"days_per_move": 2}}));
    assert_eq!(race.wait(DAY).play(0, "1").wait(DAY).state()["result"], aborted);

    let mut stored = Played::new(json!({"game": "kalah", "clock": {"days_per_move": 1}}));
    stored.timeouts.upgraded_at = 20 * DAY;
    assert_eq!(stored.wait(21 * DAY - 1).state()["result"], Value::Null);
    assert_eq!(stored.wait(1).state()["result"], aborted);
}

#[test]
fn correspondence_gives_the_same_days_for_each_move() {
    let mut game = Played::new(json!({"game": "watermelon", "clock": {"days_per_move": 3}}));
    game.play(0, "a").play(1, "b").wait(2 * DAY).play(0, "c");
    assert_eq!(game.state()["clocks_ms"], json!([3 * DAY, 3 * DAY]));
    assert_eq!(game.room.claim_wait(Seat::First, &TIMEOUTS), None);
    assert_eq!(game.wait(3 * DAY + SECOND).state()["result"], json!({"winner": 0, "reason": "timeout"}));
}

#[test]
fn two_flags_that_fall_together_abort_the_game() {
    let mut game = Played::new(json!({"game": "sungka", "clock": {"initial_s": 5}}));
    game.lag_ms = [20, 300];
    assert_eq!(game.play(0, "1").wait(900).play(1, "1").state()["to_move"], json!([0, 1]));
    assert_eq!(game.wait(60 * SECOND).state()["result"], json!({"winner": null, "reason": "aborted"}));
}

#[test]
fn a_forgotten_game_expires_but_not_by_an_outage() {
    let mut game = Played::new(json!({"game": "kalah"}));
    assert_eq!(game.play(0, "1").wait(30 * DAY).state()["result"], json!({"winner": null, "reason": "aborted"}));
    let mut game = Played::new(json!({"game": "kalah"}));
    assert_eq!(game.play(0, "1").play(1, "1").wait(29 * DAY).go_down_for(90 * DAY).state()["result"], Value::Null);
    assert_eq!(game.wait(DAY).state()["result"], json!({"winner": 1, "reason": "abandoned"}));
}

#[test]
fn a_takeback_undoes_one_move_of_an_extra_turn_and_all_after_it() {
    let mut game = Played::new(json!({"game": "kalah"}));
    let before = game.play(0, "3").state();
    game.play(0, "1").play(1, "3").play(1, "1");
    game.say(0, "offer", "takeback").unwrap();
    game.say(1, "accept", "takeback").unwrap();
    let after = game.state();
    assert_eq!(
        json!([after["position"], after["to_move"], after["ply"], after["turn"]]),
        json!([before["position"], [0], 1, 5])
    );
    // The move that was taken back is still known as a resend, and is not played again.
    game.try_send(0, json!({"type": "move", "turn": 1, "move": "1"})).unwrap();
    assert_eq!(game.state(), after);
}

#[test]
fn a_takeback_never_reaches_into_the_race() {
    let mut game = Played::new(json!({"game": "sungka"}));
    while game.room.game.is_racing() {
        game.play_any();
        assert_eq!([0, 1].map(|seat| game.say(seat, "offer", "takeback")), [Err(Code::Forbidden); 2]);
    }
    let mover = game.play_any();
    assert_eq!(game.say(1 - mover, "offer", "takeback"), Err(Code::Forbidden));
    assert_eq!(game.say(mover, "offer", "takeback"), Ok(()));
}

impl Played {
    fn play_any(&mut self) -> usize {
        let seat = self.room.game.to_move().next().unwrap();
        self.play(seat as usize, &self.room.game.legal(seat).next().unwrap().to_string());
        seat as usize
    }
}

#[test]
fn offers_lapse_and_cannot_pester() {
    let mut game = Played::new(json!({"game": "watermelon"}));
    assert_eq!(game.say(0, "offer", "draw"), Err(Code::Forbidden));
    game.play(0, "a").play(1, "b");
    for _ in 0..3 {
        game.say(0, "offer", "draw").unwrap();
        assert_eq!(game.say(0, "accept", "draw"), Err(Code::Forbidden));
        game.say(1, "decline", "draw").unwrap();
        assert_eq!(game.say(0, "offer", "draw"), Err(Code::Forbidden));
        game.play_any();
    }
    assert_eq!(game.say(0, "offer", "draw"), Err(Code::Forbidden));
    game.say(1, "offer", "draw").unwrap();
    game.play_any();
    assert_eq!(game.say(0, "accept", "draw"), Err(Code::Forbidden));
    game.say(1, "offer", "draw").unwrap();
    game.say(0, "offer", "draw").unwrap();
    assert_eq!(game.state()["result"], json!({"winner": null, "reason": "agreement"}));
}

#[test]
fn time_that_was_given_outlasts_an_outage_and_is_bounded() {
    let mut game = timed_kalah();
    game.wait(10_300).give_time(1).unwrap();
    game.try_send(1, json!({"type": "give_time", "given": 0})).unwrap();
    assert_eq!(game.try_send(1, json!({"type": "give_time", "given": 2})), Err(Code::BadRequest));
    assert_eq!(game.go_down_for(DAY).state()["clocks_ms"], json!([32_000, 12_000]));
    assert_eq!(game.state()["more_time"], json!({"ms": 30_000, "given": [0, 1], "most": 20}));
    assert_eq!((0..30).filter(|_| game.give_time(0).is_ok()).count(), 20);
    assert_eq!(game.wait(32_000).state()["result"], Value::Null);
    assert_eq!(game.wait(1).state()["result"], json!({"winner": 1, "reason": "timeout"}));
    assert_eq!(game.give_time(1), Err(Code::NotPlaying));
}

#[test]
fn a_day_that_was_given_is_for_the_next_move_even_the_first() {
    let mut game = Played::new(json!({"game": "kalah", "clock": {"days_per_move": 1}}));
    game.give_time(1).unwrap();
    game.give_time(0).unwrap();
    assert_eq!(game.state()["first_move_ms"], 2 * DAY);
    game.wait(2 * DAY - 1).play(0, "1").wait(2 * DAY - 1).play(1, "1");
    assert_eq!(game.state()["clocks_ms"], json!([DAY, DAY]));
}

#[test]
fn no_time_is_given_without_a_clock_in_a_tournament_or_to_a_bot() {
    let [mut in_tournament, mut against_a_bot] = [timed_kalah(), timed_kalah()];
    Arc::make_mut(&mut in_tournament.room.settings).tournament = Some(Uuid::max());
    against_a_bot.room.players[1] = Some(crate::domain::bots::bot_id(1));
    for mut game in [Played::new(json!({"game": "kalah"})), in_tournament, against_a_bot] {
        assert_eq!((game.give_time(0), &game.state()["more_time"]), (Err(Code::Forbidden), &Value::Null));
    }
}

#[test]
fn a_state_says_what_an_offer_would_do_and_how_it_ended() {
    let mut game = Played::new(json!({"game": "kalah"}));
    assert_eq!(game.play(0, "1").state()["claim_aborts"], true);
    assert_eq!(game.play(1, "3").play(1, "2").state()["claim_aborts"], Value::Null);
    game.say(0, "offer", "takeback").unwrap();
    assert_eq!(game.state()["takeback_moves"], 3);
    game.say(1, "decline", "takeback").unwrap();
    assert_eq!(game.state()["ended_offer"], json!({"kind": "takeback", "seat": 0, "how": "declined"}));
    game.say(1, "offer", "draw").unwrap();
    assert_eq!(game.state()["ended_offer"], Value::Null);
    game.say(1, "withdraw", "draw").unwrap();
    assert_eq!(game.state()["ended_offer"], json!({"kind": "draw", "seat": 1, "how": "withdrawn"}));

    game.say(0, "offer", "draw").unwrap();
    game.append(from_value(json!({"dismiss": "draw"})).unwrap());
    assert_eq!(json!([game.state()["offers"], game.state()["ended_offer"]]), json!([null, null]));
}

#[test]
fn a_log_that_does_not_add_up_is_refused() {
    let mut game = Played::new(json!({"game": "kalah"}));
    game.play(0, "1").play(1, "1");
    let refusal = |change: fn(&mut Vec<Entry>)| {
        let mut log = game.log.clone();
        change(&mut log);
        Room::replay(Uuid::nil(), log).unwrap_err().to_string()
    };
    assert_eq!(refusal(Vec::clear), "event 0 is missing");
    assert_eq!(refusal(|log| drop(log.remove(1))), "event 1 is missing");
    assert_eq!(
        refusal(|log| log[2].event = log[1].event.clone()),
        "event 2 is an illegal move: it is not seat 0's turn"
    );
    assert_eq!(refusal(|log| log[2].event = log[0].event.clone()), "event 2 can't follow those before it");
    let from_the_future = |log: &mut Vec<Entry>| {
        if let Event::Open(settings) = &mut log[0].event {
            settings.version += 1;
        }
    };
    assert!(refusal(from_the_future).contains("needs a newer Melonpit"));
}

/// Random commands, good and bad, with waits and outages between. `see` gets the room before and after each step.
fn live_a_life(seed: u64, mut see: impl FnMut(&Room, &Played)) -> Played {
    let rng = &mut StdRng::seed_from_u64(seed);
    let clock =
        [Value::Null, json!({"initial_s": 20, "increment_s": 1}), json!({"days_per_move": 1})].into_iter().choose(rng);
    let mut game = Played::new(json!({"game": GameKind::ALL.iter().choose(rng), "clock": clock}));
    for _ in 0..150 {
        let before = game.room.clone();
        let seat = rng.random_range(0..2);
        game.lag_ms = rng.random();
        game.connected = rng.random();
        game.wait(0);
        let mv = game.room.game.legal(Seat::BOTH[seat]).choose(rng).map_or("1".to_owned(), |mv| mv.to_string());
        let verb = ["offer", "offer", "accept", "decline", "withdraw"].into_iter().choose(rng).unwrap();
        let kind = ["draw", "takeback", "takeback", "takeback", "rematch"].into_iter().choose(rng).unwrap();
        match rng.random_range(0..20) {
            0 => drop(game.go_down_for(rng.random_range(2000..60_000))),
            1..5 => drop(game.wait(rng.random_range(0..4000))),
            5..10 => drop(game.say(seat, verb, kind)),
            10 => drop(game.give_time(seat)),
            _ => drop(game.try_send(seat, json!({"type": "move", "turn": game.room.turn, "move": mv}))),
        }
        see(&before, &game);
    }
    game
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_replayed_log_equals_the_live_state(seed: u64) {
        let game = live_a_life(seed, |_, _| ());
        let stored = game.log.iter().map(|entry| Entry { event: from_value(json!(entry.event)).unwrap(), ..*entry });
        prop_assert_eq!(Room::replay(Uuid::nil(), stored).unwrap(), game.room);
    }

    #[test]
    fn after_any_takebacks_the_game_is_what_its_moves_give(seed: u64) {
        let Played { room, .. } = live_a_life(seed, |_, _| ());
        let mut game = Game::new(&room.settings.setup).unwrap();
        room.moves().for_each(|SeatMove { seat, mv }| game.play(seat, mv).unwrap());
        prop_assert_eq!(game, room.game.without_secret());
    }

    #[test]
    fn the_turn_rises_exactly_when_the_moves_change(seed: u64) {
        live_a_life(seed, |before, Played { room, .. }| {
            assert_eq!(room.turn, before.turn + u32::from(!before.moves().eq(room.moves())));
        });
    }

    #[test]
    fn a_stored_wake_is_never_late(seed: u64) {
        let mut stored = 0;
        live_a_life(seed, |before, game| {
            if game.now >= stored || game.room.may_wake_sooner_than(before) {
                stored = game.room.wake_at(game.moment()).unwrap_or(Millis::MAX);
            }
            // A nearly empty clock may sleep through its flag by half a second.
            let just_before = Moment { now: stored.saturating_sub(502).clamp(game.now, 400 * DAY), ..game.moment() };
            let due = game.room.due(just_before, FLAG_GRACE, [false; 2]);
            assert_eq!(due, None);
        });
    }
}

#[test]
fn an_untimed_tournament_game_is_lost_by_whoever_leaves_it_or_never_moves() {
    let minutes = |count: Millis| count * 60 * SECOND;
    let lost = Outcome::win(Seat::Second, Reason::Abandoned);
    for (show_up_s, wait) in [(60, minutes(10)), (86_400, DAY)] {
        let mut game = Played::new(json!({"game": "kalah"}));
        let settings = Arc::make_mut(&mut game.room.settings);
        settings.tournament = Some(Uuid::max());
        settings.show_up_s = Some(show_up_s);
        game.room.players[1] = Some(crate::domain::bots::bot_id(1));
        game.play(0, "1").play(1, "1");
        assert_eq!(game.room.wake_at(game.moment()), Some(minutes(10)));

        let forfeit = |game: &Played, claim_in| game.room.forfeit(game.moment(), [None, claim_in]);
        assert_eq!(forfeit(game.wait(wait - 1), Some(0)), None);
        game.wait(1);
        assert_eq!(
            [None, Some(1), Some(0)].map(|claim_in| forfeit(&game, claim_in)),
            [None, None, Some(Event::End(lost))]
        );
        assert_eq!(game.wait(5 * wait - 1).room.result, None);
        assert_eq!(game.wait(1).room.result, Some(lost));
    }
}

#[test]
fn an_excused_wait_costs_neither_the_time_to_show_up_nor_the_clock() {
    let mut game = Played::new(json!({"game": "kalah", "clock": {"initial_s": 10, "increment_s": 0}}));
    Arc::make_mut(&mut game.room.settings).show_up_s = Some(5);
    game.wait(4 * SECOND).append(Event::Excuse(Seat::First, 60 * SECOND));
    game.wait(60 * SECOND).play(0, "1").play(1, "1");
    game.append(Event::Excuse(Seat::First, 60 * SECOND));
    assert_eq!(game.wait(60 * SECOND).state()["clocks_ms"], json!([10_000, 10_000]));
    assert_eq!(game.wait(20 * SECOND).room.result, Some(Outcome::win(Seat::Second, Reason::Timeout)));

    // It lasts for one move only.
    let mut game = Played::new(json!({"game": "kalah"}));
    Arc::make_mut(&mut game.room.settings).show_up_s = Some(5);
    game.append(Event::Excuse(Seat::First, 60 * SECOND));
    assert_eq!(game.play(0, "1").wait(5 * SECOND).room.result, Some(Outcome::win(Seat::First, Reason::Abandoned)));
}
