//! Who an agent says that it is.

use uuid::Uuid;

use super::Agents;
use crate::{
    domain::names::{LONGEST_NAME, cut_to_one_line, is_visible},
    services::players::agent_token_hash,
    store::{PlayerKind, SecretHash, Store, StoreError},
    support::net::Address,
    wire::{Player, Problem},
};

const LONGEST_DETAIL: usize = 200;

#[derive(Clone, Default, PartialEq)]
pub(super) struct Profile {
    name: String,
    authors: String,
    description: String,
    token: Option<SecretHash>,
}

impl Profile {
    /// `option` is in lower case. One that means nothing here is ignored. Text is cut to fit, since clients can't be
    /// expected to act on a refusal.
    pub fn set(&mut self, option: &str, value: &str) {
        match option {
            "info:name" => self.name = cut_to_one_line(value, LONGEST_NAME),
            "info:authors" | "info:author" => self.authors = cut_to_one_line(value, LONGEST_DETAIL),
            "info:description" => self.description = cut_to_one_line(value, LONGEST_DETAIL),
            "auth:token" => self.token = Some(agent_token_hash(value)),
            _ => {}
        }
    }

    /// Deletes the agent that has this token, if any, unless it is banned. A connection that used it goes on with none.
    /// Each try counts as a guess, since a right one can't be undone.
    pub async fn forget(&mut self, agents: &Agents, token: &str, address: Address) -> Result<(), Problem> {
        agents.limits.agent_tokens.admit(&address)?;
        let token = agent_token_hash(token);
        self.token.take_if(|own| *own == token);
        match agents.store.unbanned_agent_with_token(&token).await? {
            Some(agent) => agents.departures.delete(agent).await,
            None => Ok(()),
        }
    }

    pub fn has_token(&self) -> bool {
        self.token.is_some()
    }

    pub fn token(&self) -> Option<SecretHash> {
        self.token
    }

    /// With no token an agent is a new player, unless it was `earlier` on this connection.
    pub async fn sign_in(
        &self,
        store: &Store,
        earlier: Option<Uuid>,
        needs_member: bool,
    ) -> Result<Player, StoreError> {
        let name = Some(self.name.as_str()).filter(|name| is_visible(name));
        let made_up_name = format!("Agent {}", rand::random_range(1000..10_000));
        if let Some(token) = &self.token {
            let details = [self.authors.as_str(), &self.description];
            return store.agent_with_token(token, name, &made_up_name, details, needs_member).await;
        }
        let mut player = Player::guest(earlier.unwrap_or_else(Uuid::new_v4), name.map_or(made_up_name, str::to_owned));
        let mut tx = store.begin().await?;
        if earlier.is_none() {
            tx.add_player(&player, PlayerKind::Agent, store.now()).await?;
        } else if let Some(kept) = tx.rename_agent(player.id, Some(&player.name), store.now()).await? {
            player.name = kept;
        }
        tx.commit().await?;
        Ok(player)
    }
}
