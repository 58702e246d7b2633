//! The description of the WebSockets.

use serde_json::{Value, json};

use super::{
    info,
    openapi::{Parts, parts},
    parameters,
    schemas::{reachable, reference},
};

pub(super) fn describe(api: &str) -> Value {
    let Parts { mut schemas, sockets, fallbacks, .. } = parts();
    let mut spec = json!({
        "asyncapi": "3.0.0",
        "info": info::info(info::SOCKET_GUIDE, api),
        "defaultContentType": "application/json",
    });
    for socket in sockets {
        let name = socket.name;
        let mut channel = json!({"address": format!("{api}{}", socket.route), "description": socket.description});
        if let Some(about) = parameters::in_path(socket.route, "id") {
            channel["parameters"] = json!({"id": {"description": about}});
        }
        let mut frames = reference(&socket.frames);
        fallbacks.open(&mut frames);
        // The actions are the server's.
        let directions = [("receive", &socket.commands, reference(&socket.commands)), ("send", &socket.frames, frames)];
        for (action, message, payload) in directions {
            channel["messages"][message] = json!({"payload": payload});
            spec["operations"][format!("{action}_{name}")] = json!({
                "action": action,
                "channel": {"$ref": format!("#/channels/{name}")},
                "messages": [{"$ref": format!("#/channels/{name}/messages/{message}")}],
            });
        }
        spec["channels"][name] = channel;
    }
    let used = reachable(&schemas, vec![&spec["channels"]]);
    schemas.retain(|name, _| used.contains(name));
    spec["components"]["schemas"] = schemas.into();
    spec
}
