//! Which agents may play on a closed site: a member's, and those whose own token is from while the site was open.

use super::{Agents, profile::Profile};
use crate::{
    services::players::ShownToken,
    store::SecretHash,
    wire::{Code, Problem},
};

/// What one connection has shown.
pub(super) struct Admission {
    /// From a WebSocket's upgrade.
    header: ShownToken,
    /// Kept, so that it is looked up once.
    known_agent: Option<SecretHash>,
}

impl Admission {
    pub(super) fn new(header: ShownToken) -> Admission {
        Admission { header, known_agent: None }
    }

    /// Says whether the agent is let in only by a member's token.
    pub(super) async fn check(&mut self, agents: &Agents, profile: &Profile) -> Result<bool, Problem> {
        let own = profile.token();
        if !agents.settings.current().members_only || (own.is_some() && own == self.known_agent) {
            return Ok(false);
        }
        let mut refusal = Code::Forbidden.because("this site is for members: set auth:token to a member's token");
        for token in [self.header, ShownToken::hashed(own)] {
            match agents.players.member(token).await {
                Ok(_) => return Ok(true),
                Err(problem) if problem.code == Code::Unauthorized => {}
                Err(problem) => refusal = problem,
            }
        }
        match own {
            Some(token) if agents.store.is_agent_of_open_site(&token).await? => {
                self.known_agent = own;
                Ok(false)
            }
            _ => Err(refusal),
        }
    }
}
