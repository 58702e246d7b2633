//! All that an agent's own token can do over HTTP: list its entries, withdraw it, and let an organiser enter it again.

use uuid::Uuid;

use super::{Tournaments, no_such_tournament};
use crate::{
    domain::tournament::TournamentState,
    services::players::agent_token_hash,
    store::database_is_down,
    support::net::Address,
    wire::{AgentEntries, AgentEntry, Code, Player, Problem, TournamentStatus},
};

const MOST_LISTED: u32 = 200;
/// How often a withdrawal follows a series to a board that has just taken over.
const ATTEMPTS: usize = 20;

impl Tournaments {
    /// Every try counts, so that the limit doesn't tell a right guess from a wrong one.
    pub(crate) async fn identify_agent(&self, token: &str, address: Address) -> Result<Player, Problem> {
        self.limits.agent_tokens.admit(&address)?;
        let unknown = || Code::Forbidden.because("no agent has this auth_token").with_cause("agent_unknown");
        self.store.agent_by_token(&agent_token_hash(token)).await?.ok_or_else(unknown)
    }

    pub(crate) async fn entries_of_agent(&self, agent: Player) -> Result<AgentEntries, Problem> {
        let entries = self.store.unfinished_entries(agent.id, MOST_LISTED).await?;
        Ok(AgentEntries {
            entries: entries.into_iter().map(|(tournament, withdrawn)| AgentEntry { tournament, withdrawn }).collect(),
            refused_organisers: self.store.refused_organisers(agent.id, MOST_LISTED).await?,
            agent,
        })
    }

    /// The refusal is stored first, so that the organiser can't enter the agent again in between.
    pub(crate) async fn withdraw_agent(&self, agent: Uuid, id: Uuid) -> Result<(), Problem> {
        let named = self.store.tournament_head(id).await?.ok_or_else(|| no_such_tournament(id))?;
        let organiser = named.organiser.id;
        let mut current = self.current_board(&named).await?;
        if self.store.is_entrant(id, agent).await? || self.store.is_entrant(current, agent).await? {
            self.store.add_refusal(agent, organiser, self.store.now()).await?;
        } else if self.store.agents_refusing(organiser, &[agent]).await?.is_empty() {
            return Err(Code::NotFound.because("the agent has not been entered in this tournament"));
        }
        for _ in 0..ATTEMPTS {
            let leave = |tournament: &mut TournamentState| match tournament.status {
                TournamentStatus::Finished => Ok(()),
                _ => tournament.withdraw_at_once(agent),
            };
            self.change(current, None, leave).await?;
            match self.current_board(&named).await? {
                latest if latest == current => return Ok(()),
                latest => current = latest,
            }
        }
        Err(database_is_down())
    }

    /// The latest tournament of its series, or else itself.
    async fn current_board(&self, tournament: &TournamentState) -> Result<Uuid, Problem> {
        let Some(series) = tournament.series else { return Ok(tournament.id) };
        Ok(self.store.tournaments_of_series(series).await?.last().map_or(tournament.id, |latest| latest.id))
    }

    /// It enters the agent nowhere: that is still for the organiser to do.
    pub(crate) async fn allow_organiser(&self, agent: Uuid, organiser: Uuid) -> Result<(), Problem> {
        Ok(self.store.remove_refusal(agent, organiser).await?)
    }
}
