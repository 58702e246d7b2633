//! Entering agents, which can't enter themselves: who may, and many at once.

use std::collections::HashSet;

use uuid::Uuid;

use super::Tournaments;
use crate::{
    domain::tournament::MOST_ENTRANTS,
    services::{idempotency::replay_or, players::Identity},
    store::{IdempotencyClaim, PlayerKind},
    wire::{AgentChoice, AgentGroup, Code, EnteredAgents, EntrantKind, Organisers, Player, Problem},
};

/// One more than fits, so that too large a field is refused, and never cut short.
const MOST_READ: u32 = MOST_ENTRANTS as u32 + 1;

impl Tournaments {
    pub(super) async fn check_may_enter_agents(&self, caller: &Identity) -> Result<(), Problem> {
        match self.settings.current().agent_organisers {
            Organisers::Accounts if !matches!(caller.kind, PlayerKind::Account | PlayerKind::Bot) => {
                Err(Code::Forbidden
                    .because("on this site, entering agents needs an account")
                    .with_cause("agents_need_account"))
            }
            Organisers::Appointed if self.store.role_of(caller.player.id).await?.is_none() => Err(Code::Forbidden
                .because("on this site, only those whom the host has appointed may enter agents")
                .with_cause("agents_need_appointment")),
            _ => Ok(()),
        }
    }

    /// Enters all of them or none, but for those that refuse the organiser.
    pub(crate) async fn enter_agents(
        &self,
        id: Uuid,
        caller: &Identity,
        choice: &AgentChoice,
        claim: Option<&IdempotencyClaim>,
    ) -> Result<EnteredAgents, Problem> {
        replay_or(&self.store, claim, self.add_agents(id, caller, choice, claim)).await
    }

    async fn add_agents(
        &self,
        id: Uuid,
        caller: &Identity,
        choice: &AgentChoice,
        claim: Option<&IdempotencyClaim>,
    ) -> Result<EnteredAgents, Problem> {
        self.limits.entrants.admit(&caller.player.id)?;
        self.check_may_enter_agents(caller).await?;
        let organiser = self.summary(id).await?.organiser.id;
        let agents = self.chosen_agents(choice).await?;
        let refusing = self.store.agents_refusing(organiser, &ids_of(&agents)).await?;
        self.change(id, claim, |tournament| {
            tournament.require_organiser(caller.player.id)?;
            tournament.require_more_games()?;
            tournament.settings.check_for_agents()?;
            let first = tournament.entrants.len();
            let mut entered = EnteredAgents { added: Vec::new(), refused: Vec::new() };
            for agent in &agents {
                let stays_as_it_is = |index: usize| choice.all.is_some() || !tournament.entrants[index].withdrawn;
                if tournament.entrant(agent.id).is_some_and(stays_as_it_is) {
                    continue;
                }
                if refusing.contains(&agent.id) {
                    entered.refused.push(agent.clone());
                } else {
                    tournament.enter(agent.clone(), EntrantKind::Agent, rand::random())?;
                    entered.added.push(agent.id);
                }
            }
            self.pay_for_entries(caller.player.id, tournament, first)?;
            Ok(entered)
        })
        .await
    }

    async fn chosen_agents(&self, choice: &AgentChoice) -> Result<Vec<Player>, Problem> {
        let agents = match (choice.all, &choice.players) {
            (Some(AgentGroup::Ladder), None) => self.store.agents_to_enter(None, MOST_READ).await?,
            (Some(AgentGroup::Connected), None) => self.store.connected_agents_to_enter(MOST_READ).await?,
            (None, Some(ids)) => self.named_agents(ids).await?,
            _ => return Err(Code::BadRequest.because("give either all or players")),
        };
        match agents.len() <= MOST_ENTRANTS {
            true => Ok(agents),
            false => Err(Code::RoomFull
                .because(format!("those are over {MOST_ENTRANTS} agents, which is more than a tournament holds"))
                .with_cause("tournament_full")
                .with_value("most", MOST_ENTRANTS)),
        }
    }

    async fn named_agents(&self, ids: &[Uuid]) -> Result<Vec<Player>, Problem> {
        if ids.len() > MOST_ENTRANTS {
            return Err(Code::BadRequest.because(format!("players has at most {MOST_ENTRANTS} ids, not {}", ids.len())));
        }
        let agents = self.store.agents_to_enter(Some(ids), MOST_READ).await?;
        let found: HashSet<Uuid> = agents.iter().map(|agent| agent.id).collect();
        match ids.iter().find(|id| !found.contains(id)) {
            Some(id) => Err(Code::NotFound.because(format!("{id} is no agent on the ladder")).with_cause("agent_gone")),
            None => Ok(agents),
        }
    }
}

fn ids_of(players: &[Player]) -> Vec<Uuid> {
    players.iter().map(|player| player.id).collect()
}
