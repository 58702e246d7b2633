//! Challenges, the event stream and the server's analysis, through the client.

use melonpit::{
    client::{self, Challenge, ChallengeStatus, Code, Command, EventStream, NewChallenge, Notice, Uuid},
    engine::{self, Analyst, SolveError, Solver, Tables},
    rules::{Game, GameKind, Move, Reason, Seat, SeatMove, Setup},
};
use serde_json::json;

use super::{hear, mock::Mock, next_notice};
use crate::{
    client::{Fault, faulty_network, guest},
    support::{Database, PATIENCE, Server},
};

on_both_databases!(a_stream_tells_of_challenges_and_of_a_game_that_ended_while_it_was_down);

async fn hear_challenge(events: &mut EventStream, id: Uuid, status: ChallengeStatus) -> Box<Challenge> {
    hear(events, |notice| match notice {
        Notice::Challenge(challenge) if challenge.id == id && challenge.status == status => Some(challenge),
        _ => None,
    })
    .await
}

async fn hear_end(events: &mut EventStream) -> (Uuid, Reason) {
    hear(events, |notice| match notice {
        Notice::GameEnded { room, result, .. } => Some((room, result.reason)),
        _ => None,
    })
    .await
}

async fn a_stream_tells_of_challenges_and_of_a_game_that_ended_while_it_was_down(database: Database) {
    let server = Server::start_with(&database, &["--no-rate-limits", "--base-path", "/games"]).await;
    let (faulty, faults) = faulty_network(&server).await;
    let (ana, bea) = (guest(&server.url).await, guest(&format!("{faulty}/games")).await);
    let mut events = bea.events().await.unwrap();
    let Notice::Synced { cursor, .. } = next_notice(&mut events).await else { panic!("there is nothing to tell") };
    let setup = Setup::new(GameKind::Kalah).with_rule("pits", 4);
    let mut new = NewChallenge::new(bea.me().await.unwrap().id, setup.clone());
    new.seat = Some(Seat::Second);

    let id = ana.challenge(&new).await.unwrap().id;
    assert_eq!(hear_challenge(&mut events, id, ChallengeStatus::Open).await.wish.setup, setup.resolved().unwrap());
    assert_eq!(bea.decline_challenge(id).await.unwrap().status, ChallengeStatus::Declined);
    let id = ana.challenge(&new).await.unwrap().id;
    assert_eq!(ana.cancel_challenge(id).await.unwrap().status, ChallengeStatus::Cancelled);
    hear_challenge(&mut events, id, ChallengeStatus::Cancelled).await;
    assert_eq!(bea.accept_challenge(id).await.unwrap_err().code(), Some(Code::NotPlaying));

    let id = ana.challenge(&new).await.unwrap().id;
    assert_eq!(Vec::from_iter(bea.challenges().await.unwrap().iter().map(|open| open.id)), [id]);
    let room = bea.accept_challenge(id).await.unwrap().room.unwrap();
    let started = hear(&mut events, |notice| match notice {
        Notice::GameStarted { room, seat, summary, .. } => Some((room, seat, summary.unwrap().game)),
        _ => None,
    });
    assert_eq!(started.await, (room, Seat::First, GameKind::Kalah));
    hear(&mut events, |notice| matches!(notice, Notice::YourTurn { turn: 0, .. }).then_some(())).await;

    faults.send_replace(Fault::LoseAnswers);
    let leaver = ana.join(room).await.unwrap();
    leaver.send(Command::Abort).unwrap();
    leaver.close(PATIENCE).await.unwrap();
    faults.send_replace(Fault::HangUp);
    hear(&mut events, |notice| matches!(notice, Notice::Disconnected(_)).then_some(())).await;
    assert!(matches!(next_notice(&mut events).await, Notice::Reconnected));
    assert_eq!(hear_end(&mut events).await, (room, Reason::Aborted));
    assert_eq!(hear_end(&mut bea.events_after(&cursor).await.unwrap()).await, (room, Reason::Aborted));

    assert_eq!(ana.events_after("yesterday").await.unwrap_err().code(), Some(Code::BadRequest));
    assert_eq!(ana.with_token("wrong").events().await.unwrap_err().code(), Some(Code::Unauthorized));
}

#[tokio::test]
async fn a_stream_loses_nothing_to_a_slow_reader_and_ends_with_a_final_refusal() {
    let mut mock = Mock::start().await;
    let client = client::Client::new(&mock.url).unwrap().with_token("mp_secret");
    let turns = (0..200).map(|turn| json!({"type": "your_turn", "room": Uuid::nil(), "turn": turn}));
    let frames = turns.chain([json!({"type": "synced", "cursor": "77"}), json!({"type": "restarting"})]).collect();
    let (events, _first) = tokio::join!(client.events(), mock.greet(frames));
    let mut events = events.unwrap();
    assert!(!format!("{client:?} {events:?}").contains("secret"));
    for expected in 0..200 {
        assert!(matches!(next_notice(&mut events).await, Notice::YourTurn { turn, .. } if turn == expected));
    }

    let (_second, hello) = mock.greet(vec![json!({"type": "error", "code": "unauthorized", "detail": "gone"})]).await;
    assert_eq!(hello, json!({"type": "listen", "token": "mp_secret", "cursor": "77"}));
    hear(&mut events, |notice| matches!(notice, Notice::Disconnected(_)).then_some(())).await;
    assert_eq!(events.next().await.unwrap_err().code(), Some(Code::Unauthorized));
    assert!(matches!(events.next().await, Err(client::Error::Closed)));
}

#[tokio::test]
async fn the_solver_the_analyst_and_the_server_value_the_same_moves() {
    let setup = Setup::new(GameKind::Kalah).with_rule("pits", 3).with_rule("seeds", 3);
    let mut game = Game::new(&setup).unwrap();
    let mut solver = Solver::new(&Tables::none()).with_memory(1 << 20);
    let solution = solver.solve(&game, None).unwrap();
    assert_eq!((solution.outcome, solution.margin), (Some(engine::Verdict::Win), Some(2)));
    assert_eq!(solution.best, [Move::Sow(1)]);

    let opening = SeatMove::new(Seat::First, Move::Sow(1));
    game.play(opening.seat, opening.mv).unwrap();
    let analysis = Analyst::new(&Tables::none()).analyse(&game, None);
    assert_eq!((analysis.value.margin, analysis.value.exact), (Some(2), true));

    // How much the server proves depends on its deadline, so only its moves are compared.
    let server = Server::start(&Database::sqlite()).await;
    let client = client::Client::new(&server.url).unwrap().with_patience(PATIENCE);
    let served = client.analyse(&setup, &[opening]).await.unwrap();
    let mut moves = Vec::from_iter(served.moves.iter().map(|valued| valued.mv));
    moves.sort();
    assert_eq!(moves, Vec::from_iter(game.legal(Seat::First)));
    assert_eq!(client.analyse(&setup, &[opening; 2]).await.unwrap_err().code(), Some(Code::IllegalMove));

    let rounds = Game::new(&Setup::new(GameKind::Sungka).with_rule("rounds", 2)).unwrap();
    assert!(matches!(solver.solve(&rounds, None), Err(SolveError::Unsolvable(cause)) if cause.contains("last round")));
}
