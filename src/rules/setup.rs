use serde::{Deserialize, Deserializer, Serialize};
use utoipa::ToSchema;

use super::{
    GameKind, OptionValue, Options, Position, ResolvedOptions, Rules, Seat, SetupError, Start, Variant, games::dispatch,
};

/// A game, its options and where it starts, as asked for. It is checked when a game is made from it.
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
    ///
    /// ```
    /// use melonpit::rules::{Game, GameKind, OptionValue, Setup};
    ///
    /// let setup = Setup::new(GameKind::Kalah).with_rule("pits", 4);
    /// assert_eq!(setup.resolved()?.rules["seeds"], OptionValue::Number(4));
    /// let refusal = Game::new(&setup.with_rule("pits", 40)).unwrap_err();
    /// assert_eq!(refusal.to_string(), "pits must be a number from 3 to 12, not 40");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    pub fn with_rule(mut self, name: &str, value: impl Into<OptionValue>) -> Setup {
        self.rules.insert(name.to_owned(), value.into());
        self
    }

    /// Starts from `position`, with `seat` to move.
    ///
    /// ```
    /// use melonpit::rules::{Game, GameKind, Position, Seat, Setup};
    ///
    /// let position: Position = serde_json::from_str(r#"{"pits": [[0, 0, 1], [1, 0, 0]], "stores": [9, 1]}"#)?;
    /// let game = Game::new(&Setup::new(GameKind::Kalah).with_rule("pits", 3).with_start(&position, Seat::Second))?;
    /// assert_eq!(game.position(), position);
    /// assert!(game.is_to_move(Seat::Second));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    pub fn with_start(mut self, position: &Position, seat: Seat) -> Setup {
        self.start = Some(Start::new(position, seat));
        self
    }

    /// The same setup, checked, with its options spelled out and the start position in full. Of
    /// [`GameKind::opt_in_options`], those at their defaults are left out.
    pub fn resolved(&self) -> Result<Setup, SetupError> {
        let rules = self.options()?.0;
        let start = match &self.start {
            Some(start) => Some(Start::new(&dispatch!(self.variant()?, game => game.position()), start.seat)),
            None => None,
        };
        Ok(Setup { game: self.game, rules, start })
    }

    fn options(&self) -> Result<ResolvedOptions, SetupError> {
        ResolvedOptions::new(self.game.name(), self.game.options(), self.game.opt_in_options(), &self.rules)
    }

    /// The game's state before its first move.
    pub(super) fn variant(&self) -> Result<Variant, SetupError> {
        Variant::new(self.game, &self.options()?, self.start.as_ref())
    }
}
