use std::collections::HashSet;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

use super::Player;

/// Pupils to enter. Each name becomes a new player, so two may be alike.
#[derive(Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct NewPupils {
    pub names: Vec<String>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub(crate) struct Pupils {
    /// In the order of the names.
    pub players: Vec<Player>,
}

/// Whose cards to issue. Each one's old card stops working, and the devices that used it are signed out.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct NewCards {
    pub players: HashSet<Uuid>,
}

#[derive(Serialize, ToSchema)]
pub(crate) struct Cards {
    pub cards: Vec<Card>,
}

/// A pupil's way in.
#[derive(Serialize, ToSchema)]
pub(crate) struct Card {
    pub player: Player,
    /// For `POST /sessions`, any number of times. Shown once: the server keeps only its hash.
    pub code: String,
}
