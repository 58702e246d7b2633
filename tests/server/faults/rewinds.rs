//! The database loses its last commits under a server that keeps running.

use melonpit::client::{Client, Code, Event};
use serde_json::{Value, json};
use sqlx::{Connection, PgConnection};
use tokio::time::timeout;

use super::{damage::delete_events, services::Postgres};
use crate::{
    support::{Database, PATIENCE, Server, Socket, Table, eventually},
    table::{running_clock, stored_result},
    tournaments::Cup,
};

on_both_databases!(
    a_move_is_never_stored_after_a_lost_one,
    a_heartbeat_that_has_gone_back_has_every_room_checked,
    a_bot_and_an_event_stream_go_on_from_what_is_stored,
    a_follower_who_is_ahead_gets_the_stored_tournament,
    the_rust_client_drops_a_move_that_answers_a_lost_state,
);

/// Returns the state after them.
async fn play(table: &mut Table, moves: usize) -> Value {
    for _ in 0..moves {
        table.play_any().await;
    }
    table.state().clone()
}

/// It must be shown nothing more first.
async fn assert_is_closed(socket: &mut Socket) {
    while let Some(frame) = socket.try_next().await {
        assert_eq!(frame["type"], "presence", "{frame}");
    }
    assert_eq!(socket.close_code, Some(1012));
}

async fn assert_goes_on_from(stored: &Value, table: &mut Table, server: &Server) {
    table.rejoin(server).await;
    for field in ["seq", "turn", "position"] {
        assert_eq!(table.state()[field], stored[field]);
    }
    let result = table.play_out().await;
    assert_eq!(server.get(&format!("/matches/{}", table.id)).await.ok()["result"], result);
    let check = server.command(&["check"]).await;
    assert!(check.status.success(), "{check:?}");
}

fn any_move(table: &Table) -> (usize, Value) {
    let seat = table.state()["to_move"][0].as_u64().unwrap() as usize;
    (seat, table.sockets[seat].move_frame(table.state()["legal"][seat][0].as_str().unwrap()))
}

async fn a_move_is_never_stored_after_a_lost_one(database: Database) {
    let server = Server::start(&database).await;
    let (mut table, mut neighbour) =
        (server.table(json!({"game": "kalah"})).await, server.table(json!({"game": "kalah"})).await);
    let stored = play(&mut table, 3).await;
    play(&mut table, 2).await;
    let mut spectator = server.watch(&table.id).await;
    delete_events(&database, &table.id, "seq >= 5").await;

    let (seat, next) = any_move(&table);
    // The neighbour's move may well share the commit.
    tokio::join!(table.sockets[seat].send(next), neighbour.play_any());
    for socket in table.sockets.iter_mut().chain([&mut spectator]) {
        assert_is_closed(socket).await;
    }
    assert_eq!(server.metric("rewound_rooms_total").await, 1.0);
    assert!(server.log().contains(&table.id));
    assert_goes_on_from(&stored, &mut table, &server).await;
}

async fn a_heartbeat_that_has_gone_back_has_every_room_checked(database: Database) {
    let server = Server::start(&database).await;
    let mut table = server.table(json!({"game": "kalah"})).await;
    let stored = play(&mut table, 1).await;
    play(&mut table, 2).await;
    delete_events(&database, &table.id, "seq >= 3").await;
    // A heartbeat that is under way may write over the change.
    let is_noticed = async || {
        database.execute("UPDATE heartbeat SET at = at - 100").await;
        server.log().contains("the database has lost its last commits").then_some(())
    };
    eventually("the log line", is_noticed).await;
    assert_is_closed(&mut table.sockets[0]).await;
    assert_goes_on_from(&stored, &mut table, &server).await;
}

#[tokio::test]
#[ignore = "needs Postgres"]
async fn a_move_is_never_stored_after_another_of_the_same_number() {
    let database = Database::postgres().await;
    let (ahead, other) = (Server::start(&database).await, Server::start(&database).await);
    let mut table = ahead.table(json!({"game": "kalah"})).await;
    table.play(0, "1").await;
    table.play(1, "1").await;
    let (seat, next) = any_move(&table);
    // In one step, what another node would do after a failover: seat 1 has played another pit.
    let replace = r#"UPDATE events SET at = at + 1, body = '{"move":[1,"6",[0,0]]}' WHERE seq = 3"#;
    database.execute(replace).await;
    table.sockets[seat].send(next).await;
    assert_is_closed(&mut table.sockets[seat]).await;
    let stored = other.watch(&table.id).await.state;
    assert_eq!(json!([stored["seq"], stored["last"]]), json!([3, [{"seat": 1, "move": "6"}]]));
    assert_goes_on_from(&stored, &mut table, &ahead).await;
}

#[tokio::test]
#[ignore = "needs Postgres"]
async fn a_replica_that_is_two_moves_behind_is_promoted() {
    let primary = Postgres::start().await;
    let server = Server::start(&primary.database).await;
    let mut replica = primary.start_replica().await;
    let mut table = server.table(json!({"game": "kalah"})).await;
    let stored = play(&mut table, 3).await;
    let mut reader = PgConnection::connect(&replica.database.url).await.unwrap();
    let head = async || {
        let seq: Option<i64> = sqlx::query_scalar("SELECT max(seq) FROM events").fetch_one(&mut reader).await.unwrap();
        (json!(seq) == stored["seq"]).then_some(())
    };
    eventually("the replica", head).await;
    replica.stop().await;
    play(&mut table, 2).await;
    let mut lost_table = server.table(json!({"game": "kalah"})).await;

    replica.take_over_from(primary).await;
    // Nobody has to move for the server to notice.
    for socket in table.sockets.iter_mut().chain(&mut lost_table.sockets) {
        assert_is_closed(socket).await;
    }
    assert_eq!(server.get(&format!("/rooms/{}", lost_table.id)).await.status, 404);
    let lost_guest = &lost_table.guests[0];
    eventually("the lost token", async || (server.get("/me").by(lost_guest).await.status == 401).then_some(())).await;
    assert_goes_on_from(&stored, &mut table, &server).await;
}

async fn a_bot_and_an_event_stream_go_on_from_what_is_stored(database: Database) {
    let server = Server::start(&database).await;
    let ana = server.guest("Ana").await;
    let id = server.open_room(&ana, json!({"game": "watermelon", "bot": 1})).await;
    let (mut socket, mut events) = (server.join(&id, &ana).await, server.listen(&ana, None).await);
    for turn in [2, 4] {
        socket.send(socket.move_frame(socket.state["legal"][0][0].as_str().unwrap())).await;
        socket.until(|state| state["turn"] == turn).await;
        events.until(|notice| notice["type"] == "your_turn" && notice["turn"] == turn).await;
    }
    delete_events(&database, &id, "seq >= 2").await;
    socket.send(json!({"type": "resign"})).await;
    assert_is_closed(&mut socket).await;
    assert_eq!(events.hear("your_turn").await["turn"], 2);
    assert_eq!(server.join(&id, &ana).await.state["result"], Value::Null);
}

async fn a_follower_who_is_ahead_gets_the_stored_tournament(database: Database) {
    let server = Server::start(&database).await;
    let cup = Cup::create(&server, json!({})).await;
    for level in [1, 2] {
        cup.ask(&server, "POST", "/entrants", json!({"bot": level})).await.ok();
    }
    let version = server.get(&cup.path("")).await.ok()["version"].as_u64().unwrap();
    let follow = async |after: u64| server.get(&cup.path(&format!("?after={after}"))).await.json["version"].as_u64();
    let (waiting, ()) = tokio::join!(follow(version), database.execute("UPDATE tournaments SET version = version - 2"));
    assert_eq!([waiting, follow(version).await], [Some(version - 2); 2]);
    let (next, _) = tokio::join!(follow(version - 2), cup.ask(&server, "POST", "/entrants", json!({"bot": 3})));
    assert_eq!(next, Some(version - 1));
}

/// The stored game is at the same turn and `seq` as the client's, in another position.
async fn the_rust_client_drops_a_move_that_answers_a_lost_state(database: Database) {
    let mut server = Server::start(&database).await;
    let mut table = server.table(json!({"game": "kalah"})).await;
    table.play(0, "1").await;
    let client = Client::new(&server.url).unwrap().with_token(&table.guests[1].token);
    let mut room = client.join(table.id.parse().unwrap()).await.unwrap();
    let Event::State(lost) = room.next().await.unwrap() else { panic!("a state comes first") };
    server.kill().await;
    room.play(&lost, lost.legal[1][0]).unwrap();
    database.execute(r#"UPDATE events SET body = '{"move":[0,"2",[0,0]]}' WHERE seq = 2"#).await;
    server.restart().await;

    let mut refusals = Vec::new();
    let stored = loop {
        match timeout(PATIENCE, room.next()).await.unwrap().unwrap() {
            Event::Refused(problem) => refusals.push(problem.code),
            Event::State(state) => break state,
            _ => {}
        }
    };
    assert_eq!((refusals, stored.seq), (vec![Code::StaleTurn], lost.seq));
    assert_ne!(stored.position, lost.position);
    room.close(PATIENCE).await.unwrap();
    assert_eq!(server.watch(&table.id).await.state["seq"], lost.seq);
}

#[tokio::test]
#[ignore = "needs Postgres"]
async fn play_goes_on_when_every_table_is_published_for_replication() {
    let database = Database::postgres().await;
    let server = Server::start(&database).await;
    database.execute("CREATE PUBLICATION everything FOR ALL TABLES").await;
    let mut connection = PgConnection::connect(&database.url).await.unwrap();
    let keyless = "SELECT tablename::text FROM pg_tables WHERE schemaname = 'public' AND NOT EXISTS \
                   (SELECT FROM pg_index WHERE indrelid = quote_ident(tablename)::regclass AND indisprimary)";
    assert_eq!(sqlx::query_scalar::<_, String>(keyless).fetch_all(&mut connection).await.unwrap(), [""; 0]);
    let table = running_clock(&server, 2).await;
    assert_eq!(stored_result(&server, &table.id).await["reason"], "timeout");
}
