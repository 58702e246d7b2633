use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

#[derive(Serialize, ToSchema)]
pub(crate) struct BackupStatus {
    /// Whether the server was started with `--backups`.
    pub scheduled: bool,
    pub every_s: u32,
    /// How many are kept at most.
    pub kept: u32,
    /// Those in the folder of the node that answers, newest first.
    pub backups: Vec<Backup>,
    /// Whether that node is taking one now.
    pub running: bool,
    /// Null unless the latest attempt of some node has failed.
    #[schema(required)]
    pub failure: Option<BackupFailure>,
}

#[derive(Serialize, ToSchema)]
pub(crate) struct Backup {
    pub name: String,
    #[schema(value_type = String, format = DateTime)]
    pub taken_at: Timestamp,
    pub bytes: u64,
}

#[derive(Serialize, ToSchema)]
pub(crate) struct BackupFailure {
    #[schema(value_type = String, format = DateTime)]
    pub at: Timestamp,
    /// The cause, in English.
    pub detail: String,
}

#[derive(Deserialize, ToSchema)]
#[schema(examples(json!({"password": "correct horse battery"})))]
#[serde(deny_unknown_fields)]
pub(crate) struct PermitRequest {
    /// The caller's own.
    pub password: String,
}
