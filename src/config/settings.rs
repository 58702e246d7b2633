//! The flags for what can also be set on the admin page.

use clap::{ArgMatches, Args, Command, FromArgMatches, builder::FalseyValueParser, parser::ValueSource};
use serde_json::{Value, json};

use super::values::parse_length;
use crate::{
    support::time::SECOND,
    wire::{ChatMode, Organisers},
};

#[derive(Args)]
#[command(next_help_heading = "Also on the admin page (a flag that is given wins)")]
struct SettingFlags {
    /// Let people in only by an invitation or a class's card. Everything but signing in needs a member
    #[arg(long, env = "MELONPIT_MEMBERS_ONLY", value_parser = FalseyValueParser::new())]
    members_only: bool,
    /// Refuse new accounts and bots. Guests still play, and `melonpit players add` still makes accounts
    #[arg(long, env = "MELONPIT_NO_REGISTRATION", value_parser = FalseyValueParser::new())]
    no_registration: bool,
    /// Who may make a tournament or a class [default: anyone]
    #[arg(long, env = "MELONPIT_ORGANISERS", ignore_case = true, value_name = "WHO")]
    organisers: Option<Organisers>,
    /// Refuse programs that speak the Kalah Game Protocol
    #[arg(long, env = "MELONPIT_NO_AGENTS", value_parser = FalseyValueParser::new())]
    no_agents: bool,
    /// Who may enter such programs in a tournament [default: anyone]
    #[arg(long, env = "MELONPIT_AGENT_ORGANISERS", ignore_case = true, value_name = "WHO")]
    agent_organisers: Option<Organisers>,
    /// What may be said in rooms
    #[arg(long, env = "MELONPIT_CHAT", default_value = "on", ignore_case = true)]
    chat: ChatMode,
    /// Refuse analysis and reviews to everyone, as during a competition
    #[arg(long, env = "MELONPIT_NO_ANALYSIS", value_parser = FalseyValueParser::new())]
    no_analysis: bool,
    /// List every finished match, not only public and rated ones
    #[arg(long, env = "MELONPIT_LIST_ALL_MATCHES", value_parser = FalseyValueParser::new())]
    list_all_matches: bool,
    /// Delete a guest who never played after this long
    #[arg(long, env = "MELONPIT_KEEP_IDLE_GUESTS", value_name = "TIME", value_parser = seconds)]
    keep_idle_guests: Option<u32>,
    /// Delete an aborted game after this long
    #[arg(long, env = "MELONPIT_KEEP_ABORTED_GAMES", value_name = "TIME", value_parser = seconds)]
    keep_aborted_games: Option<u32>,
    /// Delete an agent's game of free play after this long
    #[arg(long, env = "MELONPIT_KEEP_AGENT_GAMES", value_name = "TIME", value_parser = seconds)]
    keep_agent_games: Option<u32>,
}

fn seconds(text: &str) -> Result<u32, String> {
    parse_length(text).map(|length| (length / SECOND).max(1) as u32)
}

/// A flag that was given, or its variable.
#[derive(Clone)]
pub(crate) struct GivenSetting {
    /// Its field of `SiteSettings`.
    pub setting: &'static str,
    pub flag: &'static str,
    pub value: Value,
}

#[derive(Clone, Default)]
pub(crate) struct GivenSettings(Vec<GivenSetting>);

impl GivenSettings {
    pub(crate) fn iter(&self) -> impl Iterator<Item = &GivenSetting> {
        self.0.iter()
    }
}

// By hand, because only the matches tell `--chat on` from no `--chat`.
impl FromArgMatches for GivenSettings {
    fn from_arg_matches(matches: &ArgMatches) -> Result<GivenSettings, clap::Error> {
        let flags = SettingFlags::from_arg_matches(matches)?;
        let has_chat = matches.value_source("chat") != Some(ValueSource::DefaultValue);
        let all = [
            ("members_only", "--members-only", json!(flags.members_only.then_some(true))),
            ("registration", "--no-registration", json!(flags.no_registration.then_some(false))),
            ("organisers", "--organisers", json!(flags.organisers)),
            ("agents", "--no-agents", json!(flags.no_agents.then_some(false))),
            ("agent_organisers", "--agent-organisers", json!(flags.agent_organisers)),
            ("chat", "--chat", json!(has_chat.then_some(flags.chat))),
            ("analysis", "--no-analysis", json!(flags.no_analysis.then_some(false))),
            ("lists_all_matches", "--list-all-matches", json!(flags.list_all_matches.then_some(true))),
            ("keep_idle_guests_s", "--keep-idle-guests", json!(flags.keep_idle_guests)),
            ("keep_aborted_games_s", "--keep-aborted-games", json!(flags.keep_aborted_games)),
            ("keep_agent_games_s", "--keep-agent-games", json!(flags.keep_agent_games)),
        ];
        let given = all.into_iter().filter(|(.., value)| !value.is_null());
        Ok(GivenSettings(given.map(|(setting, flag, value)| GivenSetting { setting, flag, value }).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        GivenSettings::from_arg_matches(matches).map(|given| *self = given)
    }
}

impl Args for GivenSettings {
    fn augment_args(command: Command) -> Command {
        SettingFlags::augment_args(command)
    }

    fn augment_args_for_update(command: Command) -> Command {
        SettingFlags::augment_args_for_update(command)
    }
}
