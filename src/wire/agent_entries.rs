use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

use super::{Player, TournamentSummary};

/// Which agents to enter. Give exactly one of the fields.
#[derive(Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"all": "connected"})))]
pub(crate) struct AgentChoice {
    /// Entrants who have been withdrawn since the start stay so.
    #[serde(default)]
    pub all: Option<AgentGroup>,
    /// Up to 1,000 ids from `GET /agents`. Any who has been withdrawn is brought back.
    #[serde(default)]
    #[schema(max_items = 1000)]
    pub players: Option<Vec<Uuid>>,
}

/// A group of agents.
#[derive(Clone, Copy, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum AgentGroup {
    /// Every agent on the ladder.
    Ladder,
    /// Those of them that are connected now.
    Connected,
}

/// What came of entering agents.
#[derive(Serialize, Deserialize, ToSchema)]
pub(crate) struct EnteredAgents {
    /// Those who were not playing in it before.
    pub added: Vec<Uuid>,
    /// Those who were left out, since they have withdrawn from a tournament of this organiser.
    pub refused: Vec<Player>,
}

/// The secret of an agent.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"auth_token": "my agent's long secret"})))]
pub(crate) struct AgentSecret {
    /// Its `auth:token`.
    pub auth_token: String,
}

/// The tournament that an agent leaves.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"auth_token": "my agent's long secret", "tournament": "019b5d6e-8a40-7c3e-9f21-5b7d0c4e6a18"})))]
pub(crate) struct AgentWithdrawal {
    /// Its `auth:token`.
    pub auth_token: String,
    /// For a series, any of its tournaments will do.
    pub tournament: Uuid,
}

/// The organiser who may enter an agent again.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"auth_token": "my agent's long secret", "organiser": "7c9e6679-7425-40de-944b-e07fc1f90ae7"})))]
pub(crate) struct AgentConsent {
    /// Its `auth:token`.
    pub auth_token: String,
    pub organiser: Uuid,
}

/// Where an agent has been entered, and who may not enter it.
#[derive(Serialize, ToSchema)]
pub(crate) struct AgentEntries {
    pub agent: Player,
    /// Up to 200 that have not finished, beginning with those that it is playing in.
    pub entries: Vec<AgentEntry>,
    /// The latest 200 organisers from whose tournaments it has withdrawn. They can't enter it.
    pub refused_organisers: Vec<Player>,
}

/// An agent's place in one tournament.
#[derive(Serialize, ToSchema)]
pub(crate) struct AgentEntry {
    pub tournament: TournamentSummary,
    pub withdrawn: bool,
}
