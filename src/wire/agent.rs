use serde::Serialize;
use utoipa::ToSchema;
use uuid::Uuid;

use super::Player;

/// One page of the agents that have an `auth:token`, best first.
#[derive(Serialize, ToSchema)]
pub(crate) struct Ladder {
    pub agents: Vec<Agent>,
    /// The `cursor` of the next page, or null after the last.
    #[schema(required)]
    pub next: Option<String>,
    pub freeplay: FreePlay,
}

/// A program that speaks the Kalah Game Protocol.
#[derive(Serialize, ToSchema)]
pub(crate) struct Agent {
    /// From 1, by the rating less twice its deviation. Agents with no games come last.
    pub rank: u32,
    pub player: Player,
    /// Its `info:authors`.
    pub authors: String,
    /// Its `info:description`.
    pub description: String,
    /// Glicko-2.
    pub rating: i32,
    /// Whether the rating is still uncertain.
    pub provisional: bool,
    /// How many games the rating rests on.
    pub games: u64,
    /// Whether it is connected now.
    pub connected: bool,
    /// A public game that it is playing now.
    #[schema(required)]
    pub room: Option<Uuid>,
}

/// What the host has chosen for agents.
#[derive(Serialize, ToSchema)]
pub(crate) struct FreePlay {
    pub pits: u8,
    pub seeds: u8,
    /// The time for each move.
    pub move_s: f64,
    /// Null if agents can connect only by WebSocket.
    #[schema(required)]
    pub tcp_port: Option<u16>,
}
