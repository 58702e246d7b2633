//! A game's name, written and read, and the list of its options.

use std::{borrow::Cow, fmt, str::FromStr};

use serde::{Deserialize, Deserializer, de};

use super::{GameKind, OptionSpec, SetupError, options::canonical};

impl GameKind {
    /// Every option that a setup may set: [`GameKind::options`], then [`GameKind::opt_in_options`].
    pub fn all_options(self) -> impl Iterator<Item = &'static OptionSpec> {
        self.options().iter().chain(self.opt_in_options())
    }
}

impl fmt::Display for GameKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.name().fmt(f)
    }
}

impl FromStr for GameKind {
    type Err = SetupError;

    /// Takes the name or the title, in any letter case.
    fn from_str(text: &str) -> Result<GameKind, SetupError> {
        let name = canonical(text);
        let is_named = |game: &GameKind| game.name() == name || canonical(game.title()) == name;
        GameKind::ALL.iter().copied().find(is_named).ok_or_else(|| {
            let known = GameKind::ALL.iter().map(|game| game.name()).collect::<Vec<_>>().join(", ");
            SetupError(format!("unknown game {text:?}: the games are {known}"))
        })
    }
}

impl<'de> Deserialize<'de> for GameKind {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<GameKind, D::Error> {
        Cow::<str>::deserialize(deserializer)?.parse().map_err(de::Error::custom)
    }
}
