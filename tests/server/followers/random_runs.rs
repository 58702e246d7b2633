//! After any run of changes, a follower holds what a fresh read gives, and that is a part of the whole tournament.

use futures_util::future::join_all;
use rand::{RngExt, SeedableRng, rngs::StdRng, seq::IndexedRandom};
use serde_json::{Value, json};

use super::{Follower, enter};
use crate::{
    players::{Nodes, text},
    specs::Spec,
    support::{Database, Guest, Server},
    tournaments::{Cup, list},
};

on_both_databases!(a_follower_holds_what_a_fresh_read_gives);

const RUNS: usize = 4;
const CHANGES_IN_A_RUN: usize = 6;

async fn a_follower_holds_what_a_fresh_read_gives(database: Database) {
    let nodes = Nodes::start(&database, &["--no-rate-limits"]).await;
    let formats = [
        json!({"format": "swiss", "rounds": 5}),
        json!({"format": "round_robin"}),
        json!({"format": "knockout"}),
        json!({"format": "arena", "minutes": 60}),
    ];
    let runs = formats.into_iter().zip(1..).map(|(format, seed)| follow_a_tournament(&nodes, format, seed));
    let spec = Spec::of(nodes.both()[0], "asyncapi").await;
    let frames = spec.validator(&json!({"$ref": "#/components/schemas/FollowerFrame"}));
    for frame in join_all(runs).await.concat() {
        frames.validate(&frame).unwrap_or_else(|error| panic!("{error}"));
    }
}

/// Gives some frames, to check against the specs.
async fn follow_a_tournament(nodes: &Nodes, mut settings: Value, seed: u64) -> Vec<Value> {
    let [here, there] = nodes.both();
    let rng = &mut StdRng::seed_from_u64(seed);
    settings["show_up_s"] = json!(3600);
    let cup = Cup::create(here, settings).await;
    let mut guests = vec![enter(here, &cup, "Li").await];
    let mut followers = Vec::new();
    for player in [None, Some(&guests[0]), Some(&cup.organiser)] {
        let follower = Follower::open(there, &cup, player, random_showing(rng)).await;
        followers.push((player.map(|player| player.id.clone()), follower));
    }
    for name in ["Bo", "Li", "Cy", "Di", "Ed", "Flo"] {
        guests.push(enter(here, &cup, name).await);
    }
    cup.start(here).await;

    for _ in 0..RUNS {
        for _ in 0..CHANGES_IN_A_RUN {
            make_a_change(here, &cup, &mut guests, rng).await;
        }
        for (player, follower) in &mut followers {
            let whole = loop {
                follower.assert_catches_up(there, &cup).await;
                let whole = here.get(&cup.path("")).await.ok();
                if whole["version"] == follower.view["tournament"]["version"] {
                    break whole;
                }
            };
            assert_is_part_of(&whole, follower, player.as_deref());
            if rng.random_bool(0.5) {
                follower.show(random_showing(rng)).await;
            }
        }
    }
    let last_view = |follower: &Follower| json!({"type": "view", "id": 0, "countdowns": {}, "view": follower.view});
    followers.iter().flat_map(|(_, each)| [each.socket.frames.last().unwrap().clone(), last_view(each)]).collect()
}

fn random_showing(rng: &mut StdRng) -> Value {
    let mut showing = json!({});
    for part in ["standings", "games", "chart"] {
        if rng.random_bool(0.8) {
            showing[part] = json!({"from": rng.random_range(0..3), "count": rng.random_range(1..7)});
        }
    }
    if showing["games"].is_object() && rng.random_bool(0.3) {
        showing["games"]["round"] = json!(rng.random_range(0..3));
    }
    showing
}

/// Some of these are refused, such as an entry after a knockout's draw.
async fn make_a_change(server: &Server, cup: &Cup, guests: &mut Vec<Guest>, rng: &mut StdRng) {
    let whole = server.get(&cup.path("")).await.ok();
    let guest = guests.choose(rng).unwrap().clone();
    let games = list(&whole["games"]);
    let in_play = Vec::from_iter(games.iter().filter(|game| game["result"].is_null()));
    let winner = [Some(0), Some(1), None].choose(rng);
    let ruling = json!({"winner": winner});
    let name = ["Li", "Jo"].choose(rng);
    let rule_on = async |game: &Value| {
        cup.ask(server, "PUT", &format!("/games/{}/result", text(&game["id"])), ruling.clone()).await
    };
    let answer = match (rng.random_range(0..12), in_play.choose(rng)) {
        (0, _) => cup.ask(server, "DELETE", &format!("/entrants/{}", guest.id), json!({})).await,
        (1, _) => server.post(&cup.path("/entrants"), json!({})).by(&guest).await,
        (2, _) => server.api("PATCH", "/me").json(json!({"name": name})).by(&guest).await,
        (3, _) => {
            guests.push(server.guest("Late").await);
            server.post(&cup.path("/entrants"), json!({})).by(guests.last().unwrap()).await
        }
        (4, _) | (_, None) => rule_on(games.choose(rng).unwrap()).await,
        (_, Some(game)) => rule_on(game).await,
    };
    assert!(answer.status < 500, "{}", answer.text);
}

fn cut(all: &[Value], span: &Value) -> Vec<Value> {
    let [from, count] = ["from", "count"].map(|name| span[name].as_u64().unwrap_or(0) as usize);
    all.iter().skip(from).take(count).cloned().collect()
}

/// With each one's rank and line put back.
fn rows(ranked: &Value) -> Vec<Value> {
    let row = |(at, number): (usize, &Value)| {
        let mut row = ranked["rows"][number.to_string()].clone();
        row["rank"] = ranked["ranks"][at].clone();
        row["line"] = ranked["lines"][at].clone();
        row
    };
    ranked["numbers"].as_array().into_iter().flatten().enumerate().map(row).collect()
}

fn board_key(of: &Value) -> String {
    format!("{}.{}", of["round"], of["board"])
}

fn assert_is_part_of(whole: &Value, Follower { view, request, .. }: &Follower, player: Option<&str>) {
    let show = &request["show"];
    for (name, value) in whole.as_object().unwrap() {
        let is_left_out = ["standings", "pairings", "games"].contains(&name.as_str())
            || (name.ends_with("_in_ms") && value.is_number());
        assert_eq!(view["tournament"].get(name), (!is_left_out).then_some(value), "{name}");
    }

    let mut standings = list(&whole["standings"]).to_vec();
    for (placing, line) in standings.iter_mut().zip(1..) {
        placing["line"] = json!(line);
    }
    let leaders = standings.iter().filter(|placing| placing["rank"] == 1);
    assert_eq!(view["counts"]["leaders"], leaders.clone().count());
    assert_eq!(rows(&view["leaders"]), Vec::from_iter(leaders.take(3).cloned()));
    assert_eq!(rows(&view["standings"]), cut(&standings, &show["standings"]));

    let games_of = |pairing: &Value| {
        Vec::from_iter(list(&whole["games"]).iter().filter(|game| board_key(game) == board_key(pairing)))
    };
    let mut pairings = list(&whole["pairings"]).to_vec();
    for pairing in &mut pairings {
        pairing["room"] = json!(games_of(pairing).last().map(|game| &game["id"]));
    }
    let by_board = |pairings: &[Value]| Value::from_iter(pairings.iter().map(|each| (board_key(each), each.clone())));
    let pairings_where = |is_wanted: &dyn Fn(&Value) -> bool| {
        Vec::from_iter(pairings.iter().filter(|pairing| is_wanted(pairing)).cloned())
    };
    let mut named = Vec::new();
    if show["games"].is_object() {
        let boards = match show["games"].get("round") {
            None if whole["format"] == "arena" => {
                let mut over = pairings_where(&|pairing| pairing["finished"] == true);
                over.reverse();
                [pairings_where(&|pairing| pairing["finished"] == false), over].concat()
            }
            round => pairings_where(&|pairing| &pairing["round"] == round.unwrap_or(&whole["round"])),
        };
        named = cut(&boards, &show["games"]);
        let order = Vec::from_iter(named.iter().map(board_key));
        let games = Value::from_iter(named.iter().map(|pairing| (board_key(pairing), json!(games_of(pairing)))));
        let expected = json!({"total": boards.len(), "order": order, "pairings": by_board(&named), "games": games});
        assert_eq!(view["games"], expected);
    }
    if show["chart"].is_object() {
        let is_knockout = whole["format"] == "knockout";
        let lines = if is_knockout { Vec::new() } else { cut(&standings, &show["chart"]) };
        let first_round = cut(&pairings_where(&|pairing| pairing["round"] == 1), &show["chart"]);
        let charted = pairings_where(&|pairing| {
            let number = |of: &Value, name: &str| of[name].as_u64().unwrap();
            let next_board = |board, rounds| (0..rounds).fold(board, |board: u64, _| board.div_ceil(2));
            let meets = |first: &Value| {
                next_board(number(first, "board"), number(pairing, "round")) == next_board(number(pairing, "board"), 1)
            };
            match is_knockout {
                true => first_round.iter().any(meets),
                false => lines.iter().any(|line| list(&pairing["player_ids"]).contains(&line["player"]["id"])),
            }
        });
        assert_eq!((rows(&view["chart"]["standings"]), &view["chart"]["pairings"]), (lines, &by_board(&charted)));
        named.extend(charted);
    }

    let mut entrants = standings.clone();
    entrants.retain(|placing| named.iter().any(|each| list(&each["player_ids"]).contains(&placing["player"]["id"])));
    entrants.sort_by_key(|placing| placing["number"].as_u64());
    let brief =
        |of: &Value| json!({"id": of["player"]["id"], "label": of["label"], "rank": of["rank"], "line": of["line"]});
    assert_eq!(rows(&view["entrants"]), Vec::from_iter(entrants.iter().map(brief)));

    let me = standings.iter().position(|placing| placing["player"]["id"].as_str() == player).map(|place| {
        let own = pairings_where(&|pairing| list(&pairing["player_ids"]).contains(&json!(player)));
        let game = own.iter().flat_map(games_of).find(|game| game["result"].is_null());
        json!({"placing": whole["standings"][place], "line": place + 1, "pairing": own.last(), "game": game})
    });
    assert_eq!(view["me"], json!(me));
}
