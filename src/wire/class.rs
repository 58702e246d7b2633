use std::collections::HashSet;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use uuid::Uuid;

use super::{Player, TournamentSummary};

/// Pupils to enter. Each name becomes a new player, so two may be alike.
#[derive(Clone, Serialize, Deserialize, ToSchema)]
#[schema(examples(json!({"names": ["Ana", "Bo"]})))]
#[serde(deny_unknown_fields)]
pub(crate) struct NewPupils {
    pub names: Vec<String>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub(crate) struct Pupils {
    /// In the order of the names.
    pub players: Vec<Player>,
}

/// Whose cards to issue. Each one's old card stops working, and the devices that used it are signed out.
#[derive(Deserialize, ToSchema)]
#[schema(examples(json!({"players": ["7c9e6679-7425-40de-944b-e07fc1f90ae7"]})))]
#[serde(deny_unknown_fields)]
pub(crate) struct NewCards {
    /// One who is named twice gets one card.
    #[schema(value_type = Vec<Uuid>)]
    pub players: HashSet<Uuid>,
}

#[derive(Serialize, ToSchema)]
pub(crate) struct Cards {
    pub cards: Vec<Card>,
    /// When these codes stop working.
    #[schema(value_type = String, format = DateTime)]
    pub expires_at: Timestamp,
}

/// A pupil's way in.
#[derive(Serialize, ToSchema)]
pub(crate) struct Card {
    pub player: Player,
    /// For `POST /sessions`, any number of times. Shown once: the server keeps only its hash.
    pub code: String,
}

/// Whose cards to print.
#[derive(Deserialize, ToSchema)]
#[schema(examples(json!({"players": ["7c9e6679-7425-40de-944b-e07fc1f90ae7"], "revoke": true})))]
#[serde(deny_unknown_fields)]
pub(crate) struct NewClassCards {
    /// Left out, every pupil who can have a card.
    #[serde(default)]
    pub players: Option<Vec<Uuid>>,
    /// Whether these pupils' earlier codes stop working, and their devices are signed out.
    #[serde(default)]
    pub revoke: bool,
}

#[derive(Deserialize, ToSchema)]
#[schema(examples(json!({"codes": ["CODE"]})))]
#[serde(deny_unknown_fields)]
pub(crate) struct CodesToCheck {
    pub codes: Vec<String>,
}

#[derive(Serialize, ToSchema)]
pub(crate) struct CheckedCodes {
    /// In the order of the codes: whether each would sign in one of the caller's own pupils.
    pub good: Vec<bool>,
}

/// A class to create, with the caller as its teacher. Give `names` or `tournament`, or neither for an empty class.
#[derive(Serialize, Deserialize, ToSchema)]
#[schema(examples(json!({"name": "7B", "names": ["Ana", "Bo"]})))]
#[serde(deny_unknown_fields)]
pub(crate) struct NewClass {
    /// Up to 64 characters.
    pub name: String,
    /// Each becomes a new player, so two may be alike.
    #[serde(default)]
    pub names: Vec<String>,
    /// A tournament that the caller created. Its pupils of no class become this class, and their cards go on working.
    #[serde(default)]
    pub tournament: Option<Uuid>,
}

/// The pupils who have just joined a class, each with a new code.
#[derive(Serialize, ToSchema)]
pub(crate) struct Enrolment {
    /// The class's id.
    pub id: Uuid,
    /// In the order of the names.
    pub pupils: Vec<Card>,
    /// When these codes stop working.
    #[schema(value_type = String, format = DateTime)]
    pub expires_at: Timestamp,
}

/// What a class's pupils may say.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum ClassChat {
    /// Only the ready phrases.
    Phrases,
    /// Whatever the host allows.
    Free,
    Off,
}

/// A class's name and settings.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub(crate) struct ClassSettings {
    /// It opens nothing: only the class's teachers can read it.
    pub id: Uuid,
    pub name: String,
    /// An archived class takes no new pupils, tournaments or friendly games, and its pupils may make accounts.
    pub archived: bool,
    pub chat: ClassChat,
    /// Whether its pupils may play people outside the class.
    pub open_play: bool,
}

/// A class, as its teachers see it.
#[derive(Serialize, ToSchema)]
pub(crate) struct Class {
    #[serde(flatten)]
    pub settings: ClassSettings,
    pub teachers: Vec<Player>,
    /// In the order in which they joined.
    pub pupils: Vec<ClassPupil>,
    /// Those who were removed, and can be taken back or erased.
    pub removed: Vec<ClassPupil>,
    /// The latest that it has entered, newest first.
    pub tournaments: Vec<TournamentSummary>,
}

/// A line of the teacher's list.
#[derive(Serialize, ToSchema)]
pub(crate) struct ClassPupil {
    /// Under the teacher's name for them.
    pub player: Player,
    /// The teacher's name for them, whatever they have done since.
    pub name: String,
    /// The name to show. Pupils of one name are numbered: `Li (1)`, `Li (2)`.
    pub label: String,
    /// Whether they have used a card since their last was revoked.
    pub signed_in: bool,
    pub status: PupilStatus,
}

/// What has become of a listed pupil. Only a `pupil` gets cards, entries and games.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum PupilStatus {
    Pupil,
    /// They have made an account.
    Account,
    /// They have deleted themself.
    Deleted,
    /// The host has banned them.
    Banned,
}

/// A class, in a list.
#[derive(Serialize, ToSchema)]
pub(crate) struct ClassSummary {
    pub id: Uuid,
    pub name: String,
    pub archived: bool,
    /// How many are on its list.
    pub pupils: u32,
}

#[derive(Serialize, ToSchema)]
pub(crate) struct MyClasses {
    /// Newest first.
    pub classes: Vec<ClassSummary>,
}

/// A field that is left out stays as it is.
#[derive(Deserialize, ToSchema)]
#[schema(examples(json!({"name": "7B", "chat": "phrases"})))]
#[serde(deny_unknown_fields)]
pub(crate) struct ClassChange {
    #[serde(default)]
    pub name: Option<String>,
    #[serde(default)]
    pub archived: Option<bool>,
    #[serde(default)]
    pub chat: Option<ClassChat>,
    #[serde(default)]
    pub open_play: Option<bool>,
}

#[derive(Deserialize, ToSchema)]
#[schema(examples(json!({"name": "Bo"})))]
#[serde(deny_unknown_fields)]
pub(crate) struct NewTeacher {
    /// The name of a person's account.
    pub name: String,
}

/// A field that is left out stays as it is.
#[derive(Deserialize, ToSchema)]
#[schema(examples(json!({"name": "Ana Cruz"})))]
#[serde(deny_unknown_fields)]
pub(crate) struct PupilChange {
    #[serde(default)]
    pub name: Option<String>,
    /// Another of the caller's classes, to move the pupil with their cards. This class takes back one who was removed.
    #[serde(default)]
    pub class: Option<Uuid>,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
pub(crate) struct PupilRemoval {
    /// Also erase the pupil, with their name and chat, for good.
    #[serde(default)]
    pub erase: bool,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
pub(crate) struct ActivityOptions {
    /// False leaves `classmates` empty, for a page that polls.
    pub classmates: Option<bool>,
}

/// What a pupil should do now.
#[derive(Serialize, ToSchema)]
pub(crate) struct MyClass {
    /// Null for a pupil who belongs to a tournament alone.
    #[schema(required)]
    pub class: Option<ClassSettings>,
    pub classmates: Vec<Player>,
    /// The unfinished tournament to wait at.
    #[schema(required)]
    pub tournament: Option<TournamentSummary>,
    /// The game to go to: a tournament's or a teacher's pairing, in which something has lately happened.
    #[schema(required)]
    pub room: Option<Uuid>,
}
