//! Agents in tournaments: an organiser enters them, and each can be withdrawn by its own token.

use axum::{Json, extract::State};
use utoipa_axum::{router::OpenApiRouter, routes};

use crate::{
    api::{
        App,
        transport::{
            body::{Body, Idempotent},
            extract::{Address, Caller, Id},
            reply::{Created, created},
        },
    },
    wire::{AgentChoice, AgentConsent, AgentEntries, AgentSecret, AgentWithdrawal, EnteredAgents, Problem},
};

pub(super) fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(enter_agents))
        .routes(routes!(list_agent_entries))
        .routes(routes!(withdraw_agent))
        .routes(routes!(allow_organiser))
}

/// Enter many agents at once. For the organiser.
///
/// They are entered in one commit, or none is. Those that are playing in it already stay as they are, so the call is
/// safe to repeat. The tournament needs Kalah with the capture rule `needs_opposite`, and a clock. `agent_organisers`
/// in `GET /site` says whom the host lets enter agents.
#[utoipa::path(
    post, path = "/tournaments/{id}/agents", tag = "tournaments", request_body = AgentChoice, security(("token" = [])),
    params(("id" = Uuid, Path), ("Idempotency-Key" = Option<String>, Header, nullable = false, description = "A repeat within a day enters nobody more.")),
    responses((status = 201, body = EnteredAgents)),
)]
async fn enter_agents(
    State(app): State<App>,
    caller: Caller,
    Id(id): Id,
    Idempotent(body, key): Idempotent<AgentChoice>,
) -> Result<Created<EnteredAgents>, Problem> {
    app.tournaments.enter_agents(id, &caller, &body, key.claim_for(&caller).as_ref()).await.map(created)
}

/// The tournaments that an agent is in, by its own token.
///
/// It changes nothing. It is a POST so that the `auth:token` travels in the body. A token that no agent has gets
/// `forbidden`, and tries are limited for each address.
#[utoipa::path(post, path = "/agents/entries", tag = "tournaments", request_body = AgentSecret, responses((status = 200, body = AgentEntries)))]
async fn list_agent_entries(
    State(app): State<App>,
    address: Address,
    Body(body): Body<AgentSecret>,
) -> Result<Json<AgentEntries>, Problem> {
    let agent = app.tournaments.identify_agent(&body.auth_token, address).await?;
    app.tournaments.entries_of_agent(agent).await.map(Json)
}

/// Withdraw an agent from a tournament, by its own token.
///
/// It forfeits any game that it is playing there, and takes no part in later boards. The organiser can't enter it in
/// any tournament until `POST /agents/consents`. Its other entries stay. The call is safe to repeat.
#[utoipa::path(post, path = "/agents/withdrawals", tag = "tournaments", request_body = AgentWithdrawal, responses((status = 200, body = AgentEntries)))]
async fn withdraw_agent(
    State(app): State<App>,
    address: Address,
    Body(body): Body<AgentWithdrawal>,
) -> Result<Json<AgentEntries>, Problem> {
    let agent = app.tournaments.identify_agent(&body.auth_token, address).await?;
    app.tournaments.withdraw_agent(agent.id, body.tournament).await?;
    app.tournaments.entries_of_agent(agent).await.map(Json)
}

/// Let an organiser enter an agent again, by its own token.
///
/// This lifts the refusal that a withdrawal made. The agent plays again once the organiser has entered it.
#[utoipa::path(post, path = "/agents/consents", tag = "tournaments", request_body = AgentConsent, responses((status = 200, body = AgentEntries)))]
async fn allow_organiser(
    State(app): State<App>,
    address: Address,
    Body(body): Body<AgentConsent>,
) -> Result<Json<AgentEntries>, Problem> {
    let agent = app.tournaments.identify_agent(&body.auth_token, address).await?;
    app.tournaments.allow_organiser(agent.id, body.organiser).await?;
    app.tournaments.entries_of_agent(agent).await.map(Json)
}
