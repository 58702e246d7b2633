use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// What an account has been appointed to. Each role can do all that those before it can.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub(crate) enum StaffRole {
    /// Holds tournaments and classes where only the appointed may
    Organiser,
    /// Deals with reports, players and what they post
    Moderator,
    /// Also changes the settings, appoints others, and has the backups
    Administrator,
}

/// An act of power. The set may grow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum AuditAction {
    SetRole,
    AddAccount,
    RenamePlayer,
    UnlockName,
    BanPlayer,
    UnbanPlayer,
    DeletePlayer,
    ResetPassword,
    TakeDownTournament,
    TakeDownGame,
    TakeDownChatLine,
    CloseReport,
    ChangeSettings,
    MakeInvitation,
    RevokeInvitation,
    TakeBackup,
    DownloadBackup,
    RestoreBackup,
}
