use serde::{Deserialize, Serialize, de::DeserializeOwned};
use utoipa::ToSchema;

use super::{Position, Seat, SetupError};

/// A position to start from.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Start {
    /// Its shape depends on the game, so it is read only once the game is known.
    #[schema(value_type = Position)]
    position: serde_json::Value,
    /// The seat to move.
    pub seat: Seat,
}

impl Start {
    pub(super) fn new(position: &Position, seat: Seat) -> Start {
        Start { position: serde_json::to_value(position).expect("a position is plain data"), seat }
    }

    pub(super) fn position<P: DeserializeOwned>(&self) -> Result<P, SetupError> {
        if !self.position.is_object() {
            return Err(SetupError::start("it must be an object"));
        }
        serde_path_to_error::deserialize(&self.position).map_err(SetupError::start)
    }
}
