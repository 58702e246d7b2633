//! The WebSockets, and the schemas of their frames.

use serde_json::{Value, json};
use utoipa::ToSchema;

use super::schemas::{Schemas, add_named, add_type, reference};
use crate::{
    rules::Setup,
    wire::{
        Command, EmbedCommand, EmbedFrame, FollowerCommand, FollowerFrame, Frame, Notice, SharedCommand, SharedFrame,
        StreamCommand,
    },
};

pub(super) struct Socket {
    pub name: &'static str,
    pub route: &'static str,
    pub description: &'static str,
    /// The name of the union that a client sends.
    pub commands: String,
    /// The name of the union that the server sends.
    pub frames: String,
}

impl Socket {
    fn add<In: ToSchema, Out: ToSchema>(
        schemas: &mut Schemas,
        name: &'static str,
        route: &'static str,
        description: &'static str,
    ) -> Socket {
        Socket { name, route, description, commands: add_type::<In>(schemas), frames: add_type::<Out>(schemas) }
    }

    /// Generators for Python make no parser for a union, unless it is a field. Returns a reference to the wrapper.
    pub(super) fn add_wrapper(&self, schemas: &mut Schemas) -> Value {
        let about = format!("Never sent. Put a frame of `{}` in it, to read that with a generated client.", self.route);
        let fields = json!({"frame": reference(&self.frames)});
        let wrapper = json!({"type": "object", "description": about, "properties": fields, "required": ["frame"]});
        add_named(schemas, &format!("Received{}", self.frames), wrapper)
    }
}

/// Lists the sockets, and adds their frames' schemas.
pub(super) fn add_all(schemas: &mut Schemas) -> Vec<Socket> {
    let room = "One room. A client's first frame is `join` or `watch`.";
    let events = "A player's events, and the live lobby. A client's first frame is `listen` or `watch_lobby`.";
    let tournament = "One tournament. A client's first frame is `follow`.";
    let embed = "One board, for a page of any site. It needs no first frame.";
    let shared = "Rooms, event streams and tournaments on one socket. A client's first frame is `open`. Each part has \
        the commands and frames of its own route, with its number added as `part`.";
    let sockets = vec![
        Socket::add::<Command, Frame>(schemas, "room", "/rooms/{id}/ws", room),
        Socket::add::<StreamCommand, Notice>(schemas, "events", "/events/ws", events),
        Socket::add::<FollowerCommand, FollowerFrame>(schemas, "tournament", "/tournaments/{id}/ws", tournament),
        Socket::add::<EmbedCommand, EmbedFrame>(schemas, "embed", "/matches/{id}/embed/ws", embed),
        Socket::add::<SharedCommand, SharedFrame>(schemas, "shared", "/ws", shared),
    ];
    complete_commands(&mut schemas["Command"]);
    complete_joined(schemas);
    sockets
}

/// `Command` is public, and so its variants can't gain these fields.
fn complete_commands(commands: &mut Value) {
    for command in commands["oneOf"].as_array_mut().into_iter().flatten() {
        let fields = &mut command["properties"];
        fields["id"] = json!({"type": ["integer", "string"], "description": "On a socket, an `error` repeats it."});
        if fields["type"]["enum"] == json!(["watch"]) {
            let about = "A member's token, for a closed site. One on the upgrade does as well.";
            fields["token"] = json!({"type": ["string", "null"], "description": about});
        }
    }
}

/// Nor can `Frame::Joined` gain this one.
fn complete_joined(schemas: &mut Schemas) {
    let mut setup = reference(&add_type::<Setup>(schemas));
    setup["description"] = json!("The room's game, its rules and any start.");
    let mut frames = schemas["Frame"]["oneOf"].as_array_mut().into_iter().flatten();
    let joined = frames.find(|frame| frame["properties"]["type"]["enum"] == json!(["joined"]));
    let joined = joined.expect("joined is a frame");
    joined["properties"]["setup"] = setup;
    joined["required"].as_array_mut().expect("its type is required").push(json!("setup"));
}
