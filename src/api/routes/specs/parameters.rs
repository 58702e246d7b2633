//! What many routes' parameters have in common.

use serde_json::{Value, json};

use super::schemas::{Schemas, reference};

/// What a path's parameter is, by the part of the path that ends with it. A route may say something else.
const IN_PATHS: &[(&str, &str)] = &[
    ("/{game}", "The game, as `GET /games` names it."),
    ("/{player}", "The player's id."),
    ("/{room}", "The `id` of one of the tournament's `games`."),
    ("/{line}", "The `id` of the line of chat."),
    ("/{ply}", "How many moves have been played: 0 is the start."),
    ("/blocks/{id}", "The other player's id."),
    ("/bots/{id}", "The bot's id as a player."),
    ("/challenges/{id}", "The id of the challenge or the seek."),
    ("/classes/{id}", "The class's id."),
    ("/devices/{id}", "The device's id, from `GET /me/devices`."),
    ("/fixtures/{id}", "The fixture's id, which is also its room's."),
    ("/imports/{id}", "The imported match's id."),
    ("/invitations/{id}", "The invitation's id."),
    ("/matches/{id}", "The match's id, which is also its room's."),
    ("/players/{id}", "The player's id."),
    ("/puzzles/{game}/{id}", "The puzzle's id."),
    ("/reports/{id}", "The report's id."),
    ("/rooms/{id}", "The room's id, which is also its match's."),
    ("/series/{id}", "The series' id."),
    ("/tokens/{id}", "The token's `id`, from `GET /me/tokens`, and not the token itself."),
    ("/tournaments/{id}", "The tournament's id."),
];

/// What the parameter `name` of this route is.
pub(super) fn in_path(route: &str, name: &str) -> Option<&'static str> {
    let ending = format!("/{{{name}}}");
    IN_PATHS.iter().find(|(part, _)| part.ends_with(&ending) && route.contains(part)).map(|(_, about)| *about)
}

pub(super) fn complete(route: &str, operation: &mut Value, schemas: &Schemas) {
    for parameter in operation.get_mut("parameters").and_then(Value::as_array_mut).into_iter().flatten() {
        if parameter["in"] == "path"
            && parameter["description"].is_null()
            && let Some(about) = parameter["name"].as_str().and_then(|name| in_path(route, name))
        {
            parameter["description"] = json!(about);
        }
        // A copy of a named set would be generated as another type for each route.
        if let Some(names) = parameter["schema"].get("enum")
            && let Some((set, _)) = schemas.iter().find(|(_, schema)| schema["enum"] == *names)
        {
            parameter["schema"] = reference(set);
        }
    }
}
