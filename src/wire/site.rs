use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// How this server is set up, as far as a page needs to know.
#[derive(Serialize, ToSchema)]
pub(crate) struct SiteInfo {
    /// The address to put in links, base path included. Null if the host has set none.
    #[schema(required)]
    pub public_url: Option<String>,
    /// Whether lists hold every finished match, not only public and rated ones.
    pub lists_all_matches: bool,
    /// Whether new accounts and bots may be made.
    pub registration: bool,
    pub chat: super::ChatMode,
    /// Whether analysis and reviews are given.
    pub analysis: bool,
    /// The `applicationServerKey` to subscribe to pushes with, in base64url.
    pub push_key: String,
    /// What the host calls the site. Empty if they have given it no name.
    pub name: String,
    /// Whether everything but signing in needs a member.
    pub members_only: bool,
    pub organisers: super::Organisers,
    /// Whether programs may connect by the Kalah Game Protocol.
    pub agents: bool,
    /// Who may enter agents in a tournament that they run.
    pub agent_organisers: super::Organisers,
}

/// What the host says of the site, as plain text. What they have left out is empty.
#[derive(Serialize, ToSchema)]
pub(crate) struct About {
    pub name: String,
    /// How to reach the host.
    pub contact: String,
    /// The site's rules and its word on privacy, with line breaks.
    pub rules: String,
}

#[derive(Deserialize, ToSchema)]
#[schema(examples(json!({"text": "https://games.example.org/"})))]
#[serde(deny_unknown_fields)]
pub(crate) struct QrText {
    /// At most 512 bytes of UTF-8.
    #[schema(max_length = 512)]
    pub text: String,
}
