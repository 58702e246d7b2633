//! The client and `melonpit play`, against a mock that has a game, a status and more that they don't know.

use melonpit::{
    client::{Action, ChallengeStatus, Client, Code, Error, Event, Notice, Room, State, Status, Unknown, Uuid},
    rules::{Move, Position, Reason, Seat, Step},
};
use serde_json::{Value, json};

use super::{
    mock::{Mock, MockSocket},
    next_event, next_notice, state_where,
};
use crate::{support::melonpit, terminal::Terminal};

const ROOM: Uuid = Uuid::from_u128(7);

fn player() -> Value {
    json!({"id": Uuid::from_u128(1), "name": "Ana"})
}

fn joined() -> Value {
    json!({"type": "joined", "seat": 0, "setup": {"game": "hex", "rules": {"size": [3, 3]}, "start": null}})
}

/// Seat 0 is to move, unless `changes` say otherwise.
fn state(seq: u32, changes: Value) -> Value {
    let mut state = json!({
        "type": "state", "seq": seq, "turn": seq, "status": "playing", "position": {"cells": "x.."}, "to_move": [0],
        "legal": [["3", "b2", "c3"], []], "result": null, "clocks_ms": null, "players": [player(), player()],
        "ply": 1, "last": [{"seat": 1, "move": "a1"}], "steps": [], "may": [[], []],
    });
    state.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    state
}

fn paused(seq: u32) -> Value {
    state(seq, json!({"status": "paused", "to_move": [], "legal": [[], []], "offers": [{"kind": "resume", "seat": 1}]}))
}

fn won(seq: u32) -> Value {
    let result = json!({"winner": 0, "reason": "connection"});
    state(seq, json!({"status": "finished", "to_move": [], "legal": [[], []], "result": result}))
}

async fn newer_server() -> Mock {
    let mock = Mock::start().await;
    mock.answer("/guests", json!({"token": "mp_secret", "player": player()}));
    mock.answer(&format!("/rooms/{ROOM}"), state(1, json!({})));
    mock.answer(&format!("/matches/{ROOM}"), json!({"id": ROOM, "game": "hex"}));
    mock
}

async fn join(mock: &mut Mock, first_state: Value) -> (Room, MockSocket) {
    let client = Client::new(&mock.url).unwrap().with_token("mp_secret");
    let frames = vec![json!({"type": "welcome"}), joined(), first_state];
    let (room, (socket, _)) = tokio::join!(client.join(ROOM), mock.greet(frames));
    (room.unwrap(), socket)
}

async fn next_unknown(room: &mut Room) -> Unknown {
    match next_event(room).await {
        Event::Unknown(unknown) => unknown,
        other => panic!("{other:?}"),
    }
}

/// A state must follow what is unknown in it.
async fn next_state(room: &mut Room, unknown_fields: &[&str]) -> Box<State> {
    assert_eq!(Vec::from_iter(next_unknown(room).await.fields()), unknown_fields);
    match next_event(room).await {
        Event::State(state) => state,
        other => panic!("{other:?}"),
    }
}

#[tokio::test]
async fn a_room_plays_a_game_that_it_does_not_know_to_the_end() {
    let mut mock = newer_server().await;
    let steps = json!([{"step": "flip"}, {"step": "place", "seat": 1, "point": "a1"}]);
    let (mut room, mut socket) = join(&mut mock, state(1, json!({"steps": steps, "may": [["pause"], []]}))).await;
    assert_eq!((room.seat(), room.setup()), (Some(Seat::First), None));
    assert!(!format!("{room:?}").contains("secret"));

    let first = next_state(&mut room, &["position", "legal", "last", "steps", "may"]).await;
    assert_eq!(first.position, Position::Other(json!({"cells": "x.."})));
    assert_eq!(json!(first.position), json!({"cells": "x.."}));
    assert_eq!(first.legal[0], [Move::Sow(3)]);
    assert_eq!(first.steps, [Step::Other, Step::Other]);
    assert_eq!(first.may[0], [Action::Other]);
    let refusal = room.game(&first).await.unwrap_err().to_string();
    assert!(refusal.contains(r#"game: unknown game "hex""#), "{refusal}");

    room.play_text(&first, "b2").unwrap();
    let command = socket.receive().await;
    assert_eq!((&command["turn"], &command["move"]), (&json!(1), &json!("b2")));
    socket.send(json!({"type": "error", "code": "too_bold", "detail": "no", "id": command["id"]})).await;
    assert!(matches!(next_event(&mut room).await, Event::Refused(problem) if problem.code == Code::Other));

    for frame in [json!({"type": "weather", "sky": "clear"}), json!({"type": "chat", "circle": "coaches"})] {
        socket.send(frame.clone()).await;
        assert_eq!(next_unknown(&mut room).await.frame(), &frame);
    }

    drop(socket);
    assert!(matches!(next_event(&mut room).await, Event::Disconnected(_)));
    let (mut socket, _) = mock.greet(vec![joined(), paused(2)]).await;
    assert!(matches!(next_event(&mut room).await, Event::Reconnected(_)));
    assert_eq!(next_state(&mut room, &["status", "position", "last", "offers"]).await.status, Status::Other);

    socket.send(won(3)).await;
    let last = next_state(&mut room, &["position", "result", "last"]).await;
    assert_eq!(last.result.map(|result| (result.winner, result.reason)), Some((Some(Seat::First), Reason::Other)));
}

#[tokio::test]
async fn a_state_that_breaks_the_protocol_ends_the_room_and_names_its_field() {
    let mut mock = newer_server().await;
    let (mut room, mut socket) = join(&mut mock, state(1, json!({}))).await;
    state_where(&mut room, |_| true).await;
    socket.send(state(2, json!({"to_move": [2]}))).await;
    let error = room.next().await.unwrap_err();
    assert!(matches!(&error, Error::Unexpected(cause) if cause.starts_with("to_move[0]: a seat is 0 or 1")), "{error}");
}

#[tokio::test]
async fn a_stream_and_the_lists_pass_over_what_they_do_not_know() {
    let mut mock = newer_server().await;
    let client = Client::new(&mock.url).unwrap().with_token("mp_secret");
    let challenge = |game: &str, status: &str| {
        json!({
            "id": ROOM, "from": player(), "to": player(), "game": game, "rules": {}, "start": null, "clock": null,
            "rated": false, "seat": null, "status": status, "bot": null, "room": null,
            "created_at": "2026-01-01T00:00:00Z",
        })
    };
    mock.answer("/challenges", json!({"challenges": [challenge("hex", "open"), challenge("kalah", "postponed")]}));
    let listed = client.challenges().await.unwrap();
    assert_eq!(Vec::from_iter(listed.iter().map(|challenge| challenge.status)), [ChallengeStatus::Other]);

    let frames = vec![
        json!({"type": "weather"}),
        json!({"type": "challenge", "challenge": challenge("hex", "open")}),
        json!({"type": "game_started", "room": ROOM, "seat": 1, "summary": {"game": "hex"}}),
    ];
    let (events, _socket) = tokio::join!(client.events(), mock.greet(frames.clone()));
    let mut events = events.unwrap();
    for (frame, quote) in frames.iter().zip([r#"type "weather""#, r#"type "challenge""#, r#"summary {"game":"hex"}"#]) {
        let Notice::Unknown(unknown) = next_notice(&mut events).await else { panic!("{frame} is unknown") };
        assert_eq!(unknown.frame(), frame);
        assert!(unknown.to_string().ends_with(quote), "{unknown}");
    }
    let started = next_notice(&mut events).await;
    assert!(matches!(started, Notice::GameStarted { room, summary: None, .. } if room == ROOM), "{started:?}");
}

#[tokio::test]
async fn the_terminal_plays_a_game_that_it_does_not_know_and_says_so() {
    let mut mock = newer_server().await;
    let profiles = tempfile::tempdir().unwrap();
    let link = format!("{}/r/{ROOM}", mock.url);
    let mut terminal = Terminal::run(melonpit().args(["play", &link, "--profiles"]).arg(profiles.path()));
    let (mut socket, _) = mock.greet(vec![joined(), state(1, json!({}))]).await;
    terminal.expect(r#"can't describe the game (game: unknown game "hex""#).await;
    terminal.expect("Update melonpit, or open the link in a browser.").await;
    terminal.expect(r#"{"cells":"x.."}"#).await;
    terminal.expect("Ana played a1.").await;
    assert_eq!(terminal.expect("Your move: ").await, "3 b2 c3");

    terminal.enter("B2").await;
    assert_eq!(socket.receive().await["move"], "b2");
    socket.send(paused(2)).await;
    terminal.expect(r#"offers [{"kind":"resume","seat":1}]"#).await;
    terminal.expect("The game's status is: paused.").await;
    socket.send(won(3)).await;
    terminal.expect("Game over: you win by connection.").await;
}
