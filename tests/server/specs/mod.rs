//! `proto/` is what the server serves, and what it really says fits it.

mod examples;
mod generators;

use std::{collections::HashMap, sync::Mutex};

use serde_json::{Value, json};

use crate::support::{Answer, Database, Server};

/// Run with `UPDATE_PROTO=1` after changing a route or a wire type.
#[tokio::test]
async fn the_files_in_proto_are_fresh() {
    let server = Server::start(&Database::sqlite()).await;
    for name in ["openapi.json", "asyncapi.json"] {
        let (served, path) =
            (server.get(&format!("/{name}")).await.text, format!("{}/proto/{name}", env!("CARGO_MANIFEST_DIR")));
        if std::env::var_os("UPDATE_PROTO").is_some() {
            std::fs::write(&path, &served).unwrap();
        }
        let kept = std::fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
        assert!(kept == served, "proto/{name} is stale: run this test with UPDATE_PROTO=1");
    }
}

/// Takes the fallback out of each set that may grow.
fn close_sets(value: &mut Value) {
    if let Some(open) = value.as_object_mut().and_then(|schema| schema.remove("anyOf")) {
        value["$ref"] = open[0]["$ref"].clone();
    }
    match value {
        Value::Array(items) => items.iter_mut().for_each(close_sets),
        Value::Object(fields) => fields.values_mut().for_each(close_sets),
        _ => {}
    }
}

fn entries(object: &Value) -> impl Iterator<Item = (&String, &Value)> {
    object.as_object().into_iter().flatten()
}

fn items(array: &Value) -> &[Value] {
    array.as_array().map_or(&[], Vec::as_slice)
}

/// Each operation, after its method and its route.
fn operations(spec: &Value) -> impl Iterator<Item = (&String, &String, &Value)> {
    let routes = entries(&spec["paths"]);
    routes.flat_map(|(route, methods)| entries(methods).map(move |(method, operation)| (method, route, operation)))
}

/// What a `$ref` points to: null if there is nothing, or if this is no reference.
fn resolve<'a>(spec: &'a Value, schema: &Value) -> &'a Value {
    schema["$ref"].as_str().and_then(|pointer| spec.pointer(&pointer[1..])).unwrap_or(&Value::Null)
}

/// With the validators that `check` has built, since building one takes longer than a request.
pub struct Spec(Value, Mutex<HashMap<String, jsonschema::Validator>>);

impl Spec {
    /// With only the known members of each set, since this server sends no others.
    pub async fn of(server: &Server, name: &str) -> Spec {
        let mut spec = Spec::with_fallbacks(server, name).await;
        close_sets(&mut spec.0);
        spec
    }

    async fn with_fallbacks(server: &Server, name: &str) -> Spec {
        Spec(server.get(&format!("/{name}.json")).await.ok(), Mutex::default())
    }

    pub fn validator(&self, schema: &Value) -> jsonschema::Validator {
        let schema = json!({"allOf": [schema], "components": self.0["components"]});
        let draft =
            if self.0.get("asyncapi").is_some() { jsonschema::Draft::Draft7 } else { jsonschema::Draft::Draft202012 };
        jsonschema::options().with_draft(draft).should_validate_formats(true).build(&schema).unwrap()
    }

    /// `route` is as the spec writes it, with its braces. Returns the answer's JSON.
    pub fn check(&self, method: &str, route: &str, answer: Answer) -> Value {
        let described = &self.0["paths"][route][method]["responses"][answer.status.to_string()];
        let described = if answer.status < 400 { described } else { &self.0["components"]["responses"]["Refusal"] };
        let media = answer.headers["content-type"].to_str().unwrap().split(';').next().unwrap();
        let schema = &described["content"][media]["schema"];
        assert!(schema.is_object(), "{method} {route} has no {} of {media}", answer.status);
        let body = if media.ends_with("/json") || media.ends_with("+json") { answer.json } else { answer.text.into() };
        let mut validators = self.1.lock().unwrap();
        let validator = validators.entry(schema.to_string()).or_insert_with(|| self.validator(schema));
        validator.validate(&body).unwrap_or_else(|error| panic!("{method} {route}: {error}"));
        body
    }
}

#[tokio::test]
async fn real_frames_and_answers_fit_the_specs() {
    let server = Server::start(&Database::sqlite()).await;
    let (rest, sockets) = (Spec::of(&server, "openapi").await, Spec::of(&server, "asyncapi").await);
    let offered = server.get("/games").await.ok();
    let offered = Value::from_iter(offered["games"].as_array().unwrap().iter().map(|offer| offer["game"].clone()));
    assert_eq!(offered, rest.0["components"]["schemas"]["GameKind"]["enum"], "GameKind::ALL must list every game");
    let payload = |name: &str| sockets.validator(&sockets.0["channels"]["room"]["messages"][name]["payload"]);
    let (commands, frames) = (payload("Command"), payload("Frame"));
    assert!(
        !frames.is_valid(&json!({"type": "state", "seq": 1}))
            && !commands.is_valid(&json!({"type": "move", "turn": 1}))
    );

    for room in [
        json!({"game": "kalah", "public": true, "clock": {"initial_s": 600, "increment_s": 2}}),
        json!({"game": "sungka", "public": true, "rules": {"pits": 5, "seeds": 3, "rounds": 3}, "clock": {"days_per_move": 2}}),
        json!({"game": "watermelon", "public": true, "start": {"position": {"board": "0.1..................", "to_place": [5, 5]}, "seat": 0}}),
    ] {
        assert!(rest.validator(&json!({"$ref": "#/components/schemas/NewRoom"})).is_valid(&room));
        let mut table = server.table(room).await;
        let (id, ana) = (table.id.clone(), table.guests[0].clone());
        for route in ["/rooms", "/me/rooms", "/rooms/{id}", "/matches/{id}", "/me", "/games"] {
            rest.check("get", route, server.get(&route.replace("{id}", &id)).by(&ana).await);
        }
        table.sockets[0].assert_refuses(json!({"type": "dance", "id": 4}), "bad_request", "dance").await;
        table.sockets[0].ask(json!({"type": "ping"})).await;
        table.play_out().await;
        for (seat, command) in ["offer", "accept"].into_iter().enumerate() {
            let command = json!({"type": command, "kind": "rematch"});
            assert!(commands.is_valid(&command));
            table.act(seat, command).await;
        }
        for frame in table.sockets.iter().flat_map(|socket| &socket.frames) {
            frames.validate(frame).unwrap_or_else(|error| panic!("{error}"));
        }

        let record = rest.check("get", "/matches/{id}/record", server.get(&format!("/matches/{id}/record")).await);
        rest.check(
            "post",
            "/matches/import",
            server.api("POST", "/matches/import").body(record.as_str().unwrap()).by(&ana).await,
        );
        for route in
            ["/matches", "/matches/export", "/matches/{id}", "/matches/{id}/positions", "/matches/{id}/positions/{ply}"]
        {
            rest.check("get", route, server.get(&route.replace("{id}", &id).replace("{ply}", "3")).by(&ana).await);
        }
        rest.check("get", "/players/{id}/totals", server.get(&format!("/players/{}/totals", ana.id)).await);
        let code = rest.check("post", "/me/codes", server.post("/me/codes", json!({})).by(&ana).await);
        rest.check("post", "/sessions", server.post("/sessions", json!({"code": code["code"]})).await);
        rest.check("post", "/rooms", server.post("/rooms", json!({"game": "kalah"})).by(&ana).await);
    }
    rest.check("post", "/guests", server.post("/guests", json!({})).await);
    rest.check("post", "/positions", server.post("/positions", json!({"game": "sungka"})).await);
    assert_eq!(rest.check("post", "/rooms", server.post("/rooms", json!({})).await)["status"], 401);
}

#[tokio::test]
async fn clients_take_unknown_names_and_these_tests_refuse_them() {
    let server = Server::start(&Database::sqlite()).await;
    let (served, exact) = (Spec::with_fallbacks(&server, "openapi").await, Spec::of(&server, "openapi").await);
    let standing = |position: Value, step: Value| json!({"ply": 1, "position": position, "steps": [step], "to_move": [0], "legal": [[], []], "result": null});
    let (board, step) = (json!({"pits": [[1], [1]], "stores": [0, 0]}), json!({"step": "again", "seat": 0}));
    // A schema, a value, whether a client takes it, and whether this server may send it.
    for (name, value, is_taken, is_known) in [
        ("Outcome", json!({"winner": 0, "reason": "score"}), true, true),
        ("Outcome", json!({"winner": 0, "reason": "earthquake"}), true, false),
        ("Outcome", json!({"winner": 0, "reason": "other"}), true, false),
        ("Outcome", json!({"winner": 0, "reason": 7}), false, false),
        ("Setup", json!({"game": "oware"}), true, false),
        ("NewRoom", json!({"game": "oware"}), false, false),
        ("Problem", json!({"code": "teapot", "detail": ""}), true, false),
        ("Standing", standing(board.clone(), step.clone()), true, true),
        ("Standing", standing(json!({"hexes": []}), step), true, false),
        ("Standing", standing(board.clone(), json!({"step": "spin"})), true, false),
        ("Standing", standing(board, json!({"step": "lift"})), false, false),
        ("ReceivedFrame", json!({"frame": {"type": "pong"}}), true, true),
        ("ReceivedFrame", json!({"frame": {"type": "confetti"}}), true, false),
        ("ReceivedFrame", json!({"frame": {"type": "state"}}), false, false),
        ("ReceivedNotice", json!({"frame": {"type": "confetti"}}), true, false),
    ] {
        let schema = json!({"$ref": format!("#/components/schemas/{name}")});
        let verdicts = [&served, &exact].map(|spec| spec.validator(&schema).is_valid(&value));
        assert_eq!(verdicts, [is_taken, is_known], "{name}: {value}");
    }
}
