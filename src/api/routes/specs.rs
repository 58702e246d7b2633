//! OpenAPI and AsyncAPI, made from the routes and the wire types. `proto/` holds copies, which a test keeps fresh.

use axum::{Router, extract::State, http::header, response::IntoResponse, routing::get};
use serde_json::{Map, Value, json};
use utoipa::ToSchema;

use crate::{
    api::{API, App, transport::error::HttpProblem},
    wire::{Command, FollowerCommand, FollowerFrame, Frame, Notice, StreamCommand},
};

pub(crate) fn routes() -> Router<App> {
    let serve = |spec: fn(&str) -> Value| {
        get(async move |State(app): State<App>| {
            ([(header::CONTENT_TYPE, "application/json")], format!("{:#}\n", spec(&app.site.base_path))).into_response()
        })
    };
    Router::new().route("/openapi.json", serve(openapi)).route("/asyncapi.json", serve(asyncapi))
}

/// Adds a type's schema, and those of all that it refers to, and returns a reference to it.
fn add_schema<T: ToSchema>(schemas: &mut Map<String, Value>) -> Value {
    let mut found = vec![(T::name().into_owned(), T::schema())];
    T::schemas(&mut found);
    schemas.extend(found.into_iter().map(|(name, schema)| (name, json!(schema))));
    json!({"$ref": format!("#/components/schemas/{}", T::name())})
}

fn info(description: &str) -> Value {
    let license = json!({"name": "MIT", "url": "https://opensource.org/license/mit"});
    json!({"title": "Melonpit", "version": env!("CARGO_PKG_VERSION"), "description": description, "license": license})
}

fn openapi(base_path: &str) -> Value {
    let mut spec = json!(super::documented_routes().into_openapi());
    spec["info"] = info("Rooms and history. Ignore fields that you don't know; every set of names may grow.");
    spec["servers"] = json!([{"url": format!("{base_path}{API}")}]);
    spec["components"]["securitySchemes"] = json!({"token": {"type": "http", "scheme": "bearer"}});
    let schemas = spec["components"]["schemas"].as_object_mut().expect("the routes have schemas");
    let problem = add_schema::<HttpProblem>(schemas);
    // Types that only stand in for a map's values or a parameter are not collected from the routes.
    add_schema::<crate::rules::OptionValue>(schemas);
    // No route gives it: it goes to a push service.
    add_schema::<crate::wire::PushMessage>(schemas);
    let refusal = json!({"description": "A refusal.", "content": {"application/problem+json": {"schema": problem}}});
    spec["components"]["responses"] = json!({"Refusal": refusal});
    let paths = spec["paths"].as_object_mut().into_iter().flat_map(Map::values_mut);
    for operation in paths.filter_map(Value::as_object_mut).flat_map(Map::values_mut) {
        for response in operation["responses"].as_object_mut().into_iter().flat_map(Map::values_mut) {
            if response["description"].as_str().is_none_or(str::is_empty) {
                response["description"] = json!("Done.");
            }
        }
        operation["responses"]["default"] = json!({"$ref": "#/components/responses/Refusal"});
    }
    crate::api::scopes::describe(&mut spec);
    spec
}

/// One WebSocket route, with the frames of each direction.
fn add_channel<In: ToSchema, Out: ToSchema>(spec: &mut Value, name: &str, address: String, description: &str) {
    let schemas = spec["components"]["schemas"].as_object_mut().expect("it starts as an object");
    let directions =
        [("receive", In::name(), add_schema::<In>(schemas)), ("send", Out::name(), add_schema::<Out>(schemas))];
    let mut channel = json!({"address": address, "description": description});
    if address.contains("{id}") {
        channel["parameters"] = json!({"id": {"description": format!("The {name}'s id.")}});
    }
    for (action, message, payload) in directions {
        channel["messages"][&*message] = json!({"payload": payload});
        spec["operations"][format!("{action}_{name}")] = json!({
            "action": action,
            "channel": {"$ref": format!("#/channels/{name}")},
            "messages": [{"$ref": format!("#/channels/{name}/messages/{message}")}],
        });
    }
    spec["channels"][name] = channel;
}

/// `Command::Watch` is public, and so can't gain the field.
fn describe_watch_token(spec: &mut Value) {
    let mut commands = spec["components"]["schemas"]["Command"]["oneOf"].as_array_mut().into_iter().flatten();
    let watch = commands.find(|command| command["properties"]["type"]["enum"] == json!(["watch"]));
    watch.expect("watch is a command")["properties"]["token"] =
        json!({"type": ["string", "null"], "description": "A member's token. One on the upgrade does as well."});
}

fn asyncapi(base_path: &str) -> Value {
    let mut spec = json!({
        "asyncapi": "3.0.0",
        "info": info("JSON text frames over WebSocket, from the server's side. Ignore frames and fields that you don't know."),
        "defaultContentType": "application/json",
        "components": {"schemas": {}},
    });
    let room = format!("{base_path}{API}/rooms/{{id}}/ws");
    add_channel::<Command, Frame>(&mut spec, "room", room, "One room. A client's first frame is `join` or `watch`.");
    describe_watch_token(&mut spec);
    let events = format!("{base_path}{API}/events/ws");
    add_channel::<StreamCommand, Notice>(&mut spec, "events", events, "A player's events, and the live lobby.");
    let tournament = format!("{base_path}{API}/tournaments/{{id}}/ws");
    let about = "One tournament. A client's first frame is `follow`.";
    add_channel::<FollowerCommand, FollowerFrame>(&mut spec, "tournament", tournament, about);
    spec
}
