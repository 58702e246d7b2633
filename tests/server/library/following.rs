//! `Room::game`, against a game that the test plays beside the server.

use melonpit::{
    client::{Client, Room, State, Uuid},
    rules::{Game, SeatMove, Setup},
};
use rand::{RngExt, SeedableRng, rngs::StdRng, seq::IteratorRandom};
use serde_json::{Value, json};

use super::{mock::Mock, state_where};
use crate::{
    client::{Fault, faulty_network},
    support::{Database, PATIENCE, Server, Table},
};

on_both_databases!(a_game_goes_back_with_the_database);

/// A room, and every move in it, a secret one too.
struct Played {
    table: Table,
    id: Uuid,
    setup: Setup,
    moves: Vec<SeatMove>,
}

impl Played {
    async fn open(server: &Server, room: Value) -> Played {
        let moves = serde_json::from_value(room["moves"].clone()).unwrap_or_default();
        let table = server.table(room).await;
        let setup = serde_json::from_value(server.get(&format!("/matches/{}", table.id)).await.ok()).unwrap();
        Played { id: table.id.parse().unwrap(), table, setup, moves }
    }

    fn game(&self) -> Game {
        let mut game = Game::new(&self.setup).unwrap();
        self.moves.iter().for_each(|played| game.play(played.seat, played.mv).unwrap());
        game
    }

    /// Does nothing once the game is over.
    async fn play_at_random(&mut self, rng: &mut StdRng) {
        let game = self.game();
        let Some(seat) = game.to_move().choose(rng) else { return };
        let mv = game.legal(seat).choose(rng).unwrap();
        self.table.play(seat as usize, &mv.to_string()).await;
        self.moves.push(SeatMove::new(seat, mv));
    }

    /// False if the seat may not ask for it.
    async fn take_back(&mut self, seat: usize) -> bool {
        if !self.table.state()["may"][seat].as_array().unwrap().contains(&json!("takeback")) {
            return false;
        }
        self.table.act(seat, json!({"type": "offer", "kind": "takeback"})).await;
        self.table.act(1 - seat, json!({"type": "accept", "kind": "takeback"})).await;
        self.moves.truncate(self.moves.iter().rposition(|played| played.seat as usize == seat).unwrap());
        true
    }

    async fn latest_state(&self, room: &mut Room) -> Box<State> {
        state_where(room, |state| self.table.state()["seq"] == state.seq).await
    }

    async fn assert_is_followed(&self, room: &mut Room) {
        let game = self.game();
        let is_own_secret = game.secret().is_some_and(|secret| Some(secret.seat) == room.seat());
        let expected = if is_own_secret { game } else { game.without_secret() };
        let state = self.latest_state(room).await;
        assert_eq!(room.game(&state).await.unwrap(), Some(expected), "{:?} {:?}", self.setup, self.moves);
        assert_eq!(room.setup(), Some(&self.setup));
    }
}

fn client(address: &str) -> Client {
    Client::new(address).unwrap().with_patience(PATIENCE)
}

fn fixed_watermelon() -> Value {
    json!({"game": "watermelon", "rules": {"setup": "fixed"}})
}

#[tokio::test]
async fn a_game_follows_its_room_through_late_arrivals_takebacks_and_missed_states() {
    let seed = std::env::var("MELONPIT_TEST_SEED").map_or(1, |seed| seed.parse().unwrap());
    let rng = &mut StdRng::seed_from_u64(seed);
    let server = Server::start_with(&Database::sqlite(), &["--no-rate-limits"]).await;
    let (faulty, faults) = faulty_network(&server).await;
    let mut takebacks = 0;
    for room in [
        json!({"game": "kalah", "fair_start": true}),
        json!({"game": "kalah", "rules": {"swap": "on"}, "moves": [{"seat": 0, "move": "1"}]}),
        json!({"game": "sungka"}),
        json!({"game": "sungka", "rules": {"pits": 5, "seeds": 1, "rounds": 9}, "moves": [{"seat": 1, "move": "5"}]}),
        fixed_watermelon(),
    ] {
        let mut played = Played::open(&server, room).await;
        let mut rooms = vec![client(&faulty).watch(played.id).await.unwrap()];
        for guest in &played.table.guests {
            rooms.push(client(&server.url).with_token(&guest.token).join(played.id).await.unwrap());
        }
        let outage_at = rng.random_range(0..10);
        for step in 0..24 {
            for room in &mut rooms {
                played.assert_is_followed(room).await;
            }
            if rng.random_bool(0.2) {
                played.assert_is_followed(&mut client(&server.url).watch(played.id).await.unwrap()).await;
            }
            if played.game().outcome().is_some() {
                break;
            } else if step == outage_at {
                faults.send_replace(Fault::LoseAnswers);
                played.play_at_random(rng).await;
                played.take_back(rng.random_range(0..2)).await;
                played.play_at_random(rng).await;
                faults.send_replace(Fault::HangUp);
            } else if rng.random_bool(0.2) && played.take_back(rng.random_range(0..2)).await {
                takebacks += 1;
            } else {
                played.play_at_random(rng).await;
            }
        }
    }
    assert!(takebacks > 0);
}

#[tokio::test]
async fn an_old_state_has_its_own_game_unless_its_moves_were_taken_back() {
    let server = Server::start(&Database::sqlite()).await;
    let rng = &mut StdRng::seed_from_u64(1);
    let mut played = Played::open(&server, fixed_watermelon()).await;
    played.play_at_random(rng).await;
    played.play_at_random(rng).await;
    let mut early = client(&server.url).watch(played.id).await.unwrap();
    let (state, game) = (played.latest_state(&mut early).await, played.game());

    played.play_at_random(rng).await;
    assert_eq!(early.game(&state).await.unwrap(), Some(game));
    assert!(played.take_back(1).await);
    played.play_at_random(rng).await;
    let mut late = client(&server.url).watch(played.id).await.unwrap();
    assert_eq!(late.game(&state).await.unwrap(), None);
    played.assert_is_followed(&mut late).await;
}

async fn a_game_goes_back_with_the_database(database: Database) {
    let mut server = Server::start(&database).await;
    let rng = &mut StdRng::seed_from_u64(1);
    let mut played = Played::open(&server, fixed_watermelon()).await;
    let mut room = client(&server.url).watch(played.id).await.unwrap();
    for _ in 0..4 {
        played.play_at_random(rng).await;
        played.assert_is_followed(&mut room).await;
    }
    let lost = client(&server.url).state(played.id).await.unwrap();
    server.kill().await;
    database.execute(&format!("DELETE FROM events WHERE seq > {}", lost.seq - 2)).await;
    played.moves.truncate(2);
    server.restart().await;

    played.table.rejoin(&server).await;
    played.assert_is_followed(&mut room).await;
    assert_eq!(room.game(&lost).await.unwrap(), None);
    played.play_at_random(rng).await;
    played.assert_is_followed(&mut room).await;
}

/// Release 0.1.0 sends no setup in `joined`, and a match with fewer fields.
#[tokio::test]
async fn an_older_server_is_asked_for_the_match_once() {
    let server = Server::start(&Database::sqlite()).await;
    let rng = &mut StdRng::seed_from_u64(1);
    let mut played = Played::open(&server, fixed_watermelon()).await;
    let mut mock = Mock::start().await;
    let path = format!("/matches/{}", played.id);
    let mut old_match = server.get(&path).await.ok();
    let fields = "id game rules start clock public rated players moves status result imported created_at finished_at";
    old_match.as_object_mut().unwrap().retain(|name, _| fields.split(' ').any(|field| field == name));
    mock.answer(&path, old_match);
    mock.answer(&format!("/rooms/{}", played.id), played.table.state().clone());
    let client = client(&mock.url);
    let frames = vec![json!({"type": "joined", "seat": null}), played.table.state().clone()];
    let (room, (mut socket, _)) = tokio::join!(client.watch(played.id), mock.greet(frames));
    let mut room = room.unwrap();
    assert_eq!(room.setup(), None);
    for _ in 0..5 {
        let state = played.latest_state(&mut room).await;
        assert_eq!(room.game(&state).await.unwrap(), Some(played.game()));
        mock.forget_answers();
        played.play_at_random(rng).await;
        socket.send(played.table.state().clone()).await;
    }
}
