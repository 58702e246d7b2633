use serde_json::json;

use crate::{
    support::{Database, Guest, Server, eventually},
    tournaments::text,
};

on_both_databases!(only_what_the_host_names_is_deleted);

async fn has_match(server: &Server, id: &str) -> bool {
    server.get(&format!("/matches/{id}")).await.status == 200
}

async fn is_known(server: &Server, player: &Guest) -> bool {
    server.get("/me").by(player).await.status == 200
}

async fn only_what_the_host_names_is_deleted(database: Database) {
    let server = Server::start(&database).await;
    let host = server.administrator().await;
    let make = async |path: &str, body, by: &Guest| server.post(path, body).by(by).await.ok();

    let idle = server.guest("Idle").await;
    let invited = server.member(&host).await;
    let waiting = server.guest("Waiting").await;
    server.open_room(&waiting, json!({"game": "kalah"})).await;
    let teacher = server.guest("Teacher").await;
    let class = make("/classes", json!({"name": "7B", "names": ["Di"]}), &teacher).await;
    let pupil = Guest::from_session(&server.post("/sessions", json!({"code": class["pupils"][0]["code"]})).await.ok());

    let organiser = server.guest("Organiser").await;
    let cup = make("/tournaments", json!({"name": "Cup", "format": "swiss", "game": "kalah"}), &organiser).await;
    let cup = format!("/tournaments/{}", text(&cup["id"]));
    let entrants = [server.guest("Eva").await, server.guest("Fe").await];
    for entrant in &entrants {
        make(&format!("{cup}/entrants"), json!({}), entrant).await;
    }
    make(&format!("{cup}/start"), json!({}), &organiser).await;
    let board = text(&server.get(&cup).await.ok()["games"][0]["id"]);
    make(&format!("{cup}/finish"), json!({}), &organiser).await;
    let is_aborted = async || server.get(&format!("/matches/{board}")).await.ok()["result"]["reason"] == "aborted";
    eventually("the board to be called off", async || is_aborted().await.then_some(())).await;

    let mut played = server.table(json!({"game": "kalah"})).await;
    played.play(0, "1").await;
    played.play(1, "1").await;
    played.act(0, json!({"type": "resign"})).await;
    let mut left_open = server.table_for(played.guests.clone(), json!({"game": "kalah"})).await;
    left_open.act(0, json!({"type": "abort"})).await;
    let mut aborted =
        server.table_for([played.guests[0].clone(), server.guest("Gil").await], json!({"game": "kalah"})).await;
    aborted.act(0, json!({"type": "abort"})).await;
    let (aborted_id, [_, gil]) = (aborted.id.clone(), aborted.guests.clone());

    // Guests are deleted last in each round, so by then the games have been passed over.
    let day = 24 * 3600;
    server.change_settings(&host, json!({"keep_idle_guests_s": 1, "keep_aborted_games_s": day})).await.ok();
    eventually("the idle guest to go", async || (!is_known(&server, &idle).await).then_some(())).await;
    assert!(has_match(&server, &aborted_id).await && is_known(&server, &gil).await);

    server.change_settings(&host, json!({"keep_aborted_games_s": 1, "keep_agent_games_s": 1})).await.ok();
    eventually("the guest of the aborted game to go", async || (!is_known(&server, &gil).await).then_some(())).await;
    eventually("the aborted game to go", async || (!has_match(&server, &aborted_id).await).then_some(())).await;
    assert!(has_match(&server, &played.id).await && has_match(&server, &board).await);
    for kept in
        [&host, &invited, &waiting, &teacher, &pupil, &organiser].into_iter().chain(&entrants).chain(&played.guests)
    {
        assert!(is_known(&server, kept).await);
    }
    let history = server.get(&format!("/matches?player={}", played.guests[0].id)).by(&played.guests[0]).await.ok();
    assert_eq!(history["matches"].as_array().unwrap().len(), 1);
    // A tab that was left open is closed, and raises no alarm.
    let offer = json!({"type": "offer", "kind": "rematch"});
    server.post(&format!("/rooms/{}/commands", left_open.id), offer).by(&left_open.guests[0]).await;
    while left_open.sockets[0].try_next().await.is_some() {}
    assert_eq!(server.metric("rewound_rooms_total").await, 0.0);
    assert!(server.command(&["check"]).await.status.success());
}
