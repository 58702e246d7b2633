use serde::{Deserialize, Deserializer, Serialize, de::DeserializeOwned};
use utoipa::ToSchema;

use super::{Game, GameKind, OptionValue, Options, Position, Seat, options::Resolved};

/// A game, its options and where it starts, as asked for. [`Game::new`] checks it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
pub struct Setup {
    /// Which game.
    pub game: GameKind,
    /// Options by name. Those left out take their defaults.
    #[serde(default, deserialize_with = "null_as_empty")]
    #[schema(value_type = std::collections::BTreeMap<String, OptionValue>)]
    pub rules: Options,
    /// A position to start from, in place of the usual one.
    #[serde(default)]
    pub start: Option<Start>,
}

fn null_as_empty<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Options, D::Error> {
    Ok(Option::deserialize(deserializer)?.unwrap_or_default())
}

impl Setup {
    /// From a request's fields. It can't hold a whole `Setup`, because serde can't refuse unknown fields beside one.
    pub(crate) fn of(game: GameKind, rules: Option<Options>, start: Option<Start>) -> Setup {
        Setup { game, rules: rules.unwrap_or_default(), start }
    }
    /// The game with its default rules and usual start.
    pub fn new(game: GameKind) -> Setup {
        Setup { game, rules: Options::new(), start: None }
    }

    /// Sets one option.
    #[must_use]
    pub fn with_rule(mut self, name: &str, value: impl Into<OptionValue>) -> Setup {
        self.rules.insert(name.to_owned(), value.into());
        self
    }

    /// Starts from `position`, with `seat` to move.
    #[must_use]
    pub fn with_start(mut self, position: &Position, seat: Seat) -> Setup {
        self.start = Some(Start::new(position, seat));
        self
    }

    /// The same setup, checked, with every option spelled out and the start position in full.
    pub fn resolved(&self) -> Result<Setup, SetupError> {
        let rules = Resolved::new(self.game, &self.rules)?.0;
        let start = match &self.start {
            Some(start) => Some(Start::new(&Game::new(self)?.position(), start.seat)),
            None => None,
        };
        Ok(Setup { game: self.game, rules, start })
    }
}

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
    fn new(position: &Position, seat: Seat) -> Start {
        Start { position: serde_json::to_value(position).expect("a position is plain data"), seat }
    }

    pub(super) fn position<P: DeserializeOwned>(&self) -> Result<P, SetupError> {
        if !self.position.is_object() {
            return Err(SetupError::start("it must be an object"));
        }
        serde_path_to_error::deserialize(&self.position).map_err(SetupError::start)
    }
}

/// Why a setup can't be played. The message names the option or the fault in the position.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct SetupError(pub(super) String);

impl SetupError {
    pub(super) fn start(cause: impl std::fmt::Display) -> SetupError {
        SetupError(format!("start position: {cause}"))
    }
}
