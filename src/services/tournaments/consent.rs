//! The one check that an organiser enters no agent that has refused them.

use std::collections::HashSet;

use uuid::Uuid;

use crate::{
    domain::tournament::TournamentState,
    store::Tx,
    wire::{Code, EntrantKind, Problem},
};

fn present_agents(tournament: &TournamentState) -> HashSet<Uuid> {
    let agents = tournament.entrants.iter().filter(|entrant| entrant.kind == EntrantKind::Agent && !entrant.withdrawn);
    agents.map(|entrant| entrant.player.id).collect()
}

/// For the commit of every change, so that no way of entering an agent gets round its refusal.
pub(super) async fn check_consent(
    tx: &mut Tx,
    before: &TournamentState,
    after: &TournamentState,
) -> Result<(), Problem> {
    let arrivals = Vec::from_iter(&present_agents(after) - &present_agents(before));
    if !arrivals.is_empty() && tx.is_any_refusing(after.organiser.id, &arrivals).await? {
        return Err(Code::Forbidden
            .because("the agent has withdrawn from a tournament of this organiser, and only its token can undo that")
            .with_cause("agent_refuses"));
    }
    Ok(())
}
