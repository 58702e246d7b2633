use proptest::{prelude::*, test_runner::RngSeed};
use uuid::Uuid;

use super::*;
use crate::{
    domain::{bots::bot_id, room::RoomSettings},
    rules::{GameKind, Setup},
    support::time::DAY,
};

const START: Millis = DAY;
/// An untimed game waits five times `claim_after`.
const CLAIM_WAIT: Millis = 60 * SECOND;
const BOTH: Headcount = Headcount { seats: [true, true], spectators: 0 };
const FIRST: Headcount = Headcount { seats: [true, false], spectators: 0 };
const SECOND_SEAT: Headcount = Headcount { seats: [false, true], spectators: 0 };

fn game_against(opponent: Uuid) -> PresenceTracker {
    let setup = Setup::new(GameKind::Kalah).resolved().unwrap();
    let room = Room::open(Uuid::nil(), RoomSettings::new(setup, [Some(Uuid::max()), Some(opponent)]), START).unwrap();
    let mut presence = PresenceTracker::new(START);
    presence.begin_game(START);
    presence.read_room(
        &room,
        &RoomTimeouts { expire_invitations: DAY, expire_games: DAY, claim_after: CLAIM_WAIT / 5, upgraded_at: 0 },
    );
    presence
}

fn game_with(local: Headcount) -> PresenceTracker {
    let mut presence = game_against(Uuid::from_u128(1));
    presence.set_local(local, START);
    presence
}

#[test]
fn the_wait_to_claim_runs_from_when_the_opponent_left() {
    let mut presence = game_with(BOTH);
    assert_eq!(presence.claim_in(START + DAY, None), [None, None]);
    presence.set_local(FIRST, START + 10 * SECOND);
    assert_eq!(presence.claim_in(START + 30 * SECOND, None), [Some(40 * SECOND), None]);
    assert_eq!(presence.claim_in(START + DAY, None), [Some(0), None]);
    presence.set_local(BOTH, START + DAY);
    assert_eq!(presence.claim_in(START + DAY, None), [None, None]);
}

#[test]
fn an_outage_or_a_later_time_in_the_database_restarts_the_wait() {
    let mut presence = game_with(FIRST);
    let now = START + 100 * SECOND;
    assert_eq!(presence.claim_in(now, Some(now - SECOND))[0], Some(59 * SECOND));
    presence.was_seen(Seat::Second, now - 20 * SECOND);
    presence.was_seen(Seat::Second, now - 50 * SECOND);
    assert_eq!(presence.claim_in(now, None)[0], Some(40 * SECOND));
}

#[test]
fn an_untimed_game_is_not_claimable_at_once_after_a_night_away() {
    let mut presence = game_with(BOTH);
    presence.set_local(Headcount::default(), START);
    presence.set_local(FIRST, START + 600 * SECOND);
    assert_eq!(presence.claim_in(START + 600 * SECOND, None)[0], Some(0));

    presence.set_local(Headcount::default(), START + 601 * SECOND);
    presence.set_local(FIRST, START + DAY);
    assert_eq!(presence.claim_in(START + DAY, None)[0], Some(CLAIM_WAIT));
    assert_eq!(presence.take_last_seen(Seat::Second, START + DAY, false), Some(START + DAY));
}

#[test]
fn a_bot_is_always_there() {
    let mut presence = game_against(bot_id(3));
    presence.set_local(FIRST, START);
    let view = presence.view(START + DAY, None);
    assert_eq!((view.connected, view.claim_in_ms), ([true, true], [None, None]));
}

#[test]
fn another_nodes_sockets_count_until_it_falls_silent() {
    let mut presence = game_with(Headcount { spectators: 2, ..FIRST });
    presence.set_remote(7, Headcount { spectators: 3, ..SECOND_SEAT }, START);
    presence.forget_silent_nodes(START + 7 * SECOND);
    let view = presence.view(START + 7 * SECOND, None);
    assert_eq!((view.connected, view.spectators), ([true, true], 5));

    presence.forget_silent_nodes(START + 8 * SECOND);
    let view = presence.view(START + 8 * SECOND, None);
    assert_eq!((view.connected, view.spectators, view.claim_in_ms), ([true, false], 2, [Some(60_000), None]));
}

#[test]
fn a_newcomer_who_saw_a_brief_absence_is_told_that_it_ended() {
    let mut presence = game_with(BOTH);
    assert!(presence.take_update_for_sockets(START));
    presence.set_local(FIRST, START);
    presence.set_local(BOTH, START);
    assert!(!presence.take_update_for_sockets(START), "nobody saw this absence");

    presence.set_local(FIRST, START);
    assert_eq!(presence.view_for_newcomer(START, None).connected, [true, false]);
    presence.set_local(BOTH, START);
    assert!(presence.take_update_for_sockets(START));
    assert!(!presence.take_update_for_sockets(START));
}

#[test]
fn the_size_of_a_crowd_can_wait_but_a_player_leaving_cannot() {
    let mut presence = game_with(Headcount { spectators: 19, ..BOTH });
    assert!(presence.take_update_for_sockets(START));
    presence.set_local(Headcount { spectators: 20, ..BOTH }, START);
    assert!(presence.take_update_for_sockets(START));

    presence.set_local(Headcount { spectators: 21, ..BOTH }, START);
    assert!(!presence.take_update_for_sockets(START + 3 * SECOND - 1));
    assert!(presence.take_update_for_sockets(START + 3 * SECOND));
    presence.set_local(Headcount { spectators: 21, ..FIRST }, START + 3 * SECOND);
    assert!(presence.take_update_for_sockets(START + 3 * SECOND));
}

#[test]
fn a_headcount_is_repeated_only_while_another_node_may_need_it() {
    let mut presence = game_with(FIRST);
    assert_eq!(presence.take_update_for_nodes(START), Some(FIRST));
    assert_eq!(presence.take_update_for_nodes(START + SECOND), None);
    assert_eq!(presence.take_update_for_nodes(START + 2 * SECOND), Some(FIRST));

    presence.set_local(BOTH, START + 2 * SECOND);
    assert_eq!(presence.take_update_for_nodes(START + 2 * SECOND), Some(BOTH));
    assert_eq!(presence.take_update_for_nodes(START + DAY), None);
}

#[test]
fn a_node_that_is_new_to_the_room_is_answered_at_once() {
    let mut presence = game_with(FIRST);
    presence.take_update_for_nodes(START);
    presence.set_remote(7, SECOND_SEAT, START);
    assert_eq!(presence.take_update_for_nodes(START), Some(FIRST));
    presence.set_remote(7, SECOND_SEAT, START);
    assert_eq!(presence.take_update_for_nodes(START), None);
}

#[test]
fn last_seen_is_stored_four_times_a_wait_on_leaving_and_after_a_failure() {
    let mut presence = game_with(BOTH);
    assert_eq!(presence.take_last_seen(Seat::First, START + 15 * SECOND, true), None);
    assert_eq!(presence.take_last_seen(Seat::First, START + 16 * SECOND, true), Some(START + 16 * SECOND));

    presence.set_local(SECOND_SEAT, START + 17 * SECOND);
    assert_eq!(presence.take_last_seen(Seat::First, START + 18 * SECOND, true), Some(START + 17 * SECOND));
    assert_eq!(presence.take_last_seen(Seat::First, START + DAY, true), None);
    presence.retry_last_seen();
    assert_eq!(presence.take_last_seen(Seat::First, START + DAY, true), Some(START + 17 * SECOND));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(12), ..ProptestConfig::default() })]

    /// Each step changes this node's headcount or another's. Then a socket may enter, and an update may be sent.
    #[test]
    fn once_nothing_is_due_every_socket_knows_who_is_there(
        steps in prop::collection::vec((0..2_u64, any::<[bool; 2]>(), 20..23_u32, any::<[bool; 2]>()), 1..30),
    ) {
        let mut presence = game_with(BOTH);
        let shown = |view: Presence| (view.connected, view.spectators);
        let mut sockets = vec![shown(presence.view_for_newcomer(START, None))];
        for (node, seats, spectators, [enters, sends]) in steps {
            match node {
                0 => presence.set_local(Headcount { seats, spectators }, START),
                _ => presence.set_remote(node, Headcount { seats, spectators: 0 }, START),
            }
            if enters {
                sockets.push(shown(presence.view_for_newcomer(START, None)));
            }
            if sends && presence.take_update_for_sockets(START) {
                sockets.fill(shown(presence.view(START, None)));
            }
            let truth = shown(presence.view(START, None));
            prop_assert!(presence.has_update_for_sockets() || sockets.iter().all(|known| *known == truth));
        }
    }
}
