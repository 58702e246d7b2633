//! The solver's tables, while they are being built.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// The server is building tables that will make estimates exact. Ask again in a second or two.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
pub struct TableBuild {
    /// Roughly how much of the work is done.
    #[schema(maximum = 99)]
    pub percent: u8,
}
