use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::ChatMode;

/// What the host has chosen. In a change, whatever is left out stays as it is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(examples(json!({"name": "Our club", "registration": false})))]
#[serde(default, deny_unknown_fields)]
pub(crate) struct SiteSettings {
    /// Shown in place of "Melonpit". Up to 64 characters, or empty.
    pub name: String,
    /// How to reach the host. Up to 200 characters, shown as text.
    pub contact: String,
    /// The site's rules and its word on privacy. Up to 20,000 characters, shown as text.
    pub rules: String,
    /// Whether anyone may make an account or a bot.
    pub registration: bool,
    /// Whether everything but signing in needs a member.
    pub members_only: bool,
    pub organisers: Organisers,
    /// Whether programs may connect by the Kalah Game Protocol.
    pub agents: bool,
    /// Who may enter agents in a tournament that they run.
    pub agent_organisers: Organisers,
    pub chat: ChatMode,
    /// Whether analysis and reviews are given.
    pub analysis: bool,
    /// Whether lists hold every finished match, not only public and rated ones.
    pub lists_all_matches: bool,
    /// How long a guest who never played is kept. Null is for ever.
    #[schema(minimum = 1, maximum = 315_360_000)]
    pub keep_idle_guests_s: Option<u32>,
    /// How long an aborted game is kept. Null is for ever.
    #[schema(minimum = 1, maximum = 315_360_000)]
    pub keep_aborted_games_s: Option<u32>,
    /// How long an agent's game of free play is kept. Null is for ever.
    #[schema(minimum = 1, maximum = 315_360_000)]
    pub keep_agent_games_s: Option<u32>,
}

impl Default for SiteSettings {
    fn default() -> SiteSettings {
        SiteSettings {
            name: String::new(),
            contact: String::new(),
            rules: String::new(),
            registration: true,
            members_only: false,
            organisers: Organisers::Anyone,
            agents: true,
            agent_organisers: Organisers::Anyone,
            chat: ChatMode::On,
            analysis: true,
            lists_all_matches: false,
            keep_idle_guests_s: None,
            keep_aborted_games_s: None,
            keep_agent_games_s: None,
        }
    }
}

impl SiteSettings {
    pub(crate) fn shown_name(&self) -> &str {
        if self.name.is_empty() { "Melonpit" } else { &self.name }
    }
}

/// Who may make a tournament or a class, or enter agents.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Organisers {
    /// Guests too
    Anyone,
    /// Whoever has an account
    Accounts,
    /// Organisers, moderators and administrators
    Appointed,
}

#[derive(Serialize, ToSchema)]
pub(crate) struct SettingsInForce {
    pub settings: SiteSettings,
    /// The settings that can't be changed here, each with the flag that this node was given for it.
    pub flags: BTreeMap<String, String>,
}
