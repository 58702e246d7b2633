//! The rules of each game, and the list of games at the end of this file.

pub(crate) mod kalah;
pub(crate) mod mancala;
pub(crate) mod sungka;
pub(crate) mod watermelon;

use serde::Serialize;
use utoipa::ToSchema;

use super::{OptionSpec, ResolvedOptions, Rules, SetupError, Start};

/// Defines all that has a case for each game: [`GameKind`], [`Variant`] and `dispatch!`.
macro_rules! games {
    ($($(#[$doc:meta])* $module:ident::$name:ident,)*) => {
        /// Which game is played. The set may grow.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, ToSchema)]
        #[serde(rename_all = "snake_case")]
        #[non_exhaustive]
        pub enum GameKind {
            $($(#[$doc])* $name,)*
        }

        impl GameKind {
            /// Every game.
            pub const ALL: &[GameKind] = &[$(GameKind::$name),*];

            /// The name on the wire.
            pub const fn name(self) -> &'static str {
                match self {
                    $(GameKind::$name => stringify!($module),)*
                }
            }

            /// The name for people.
            pub const fn title(self) -> &'static str {
                match self {
                    $(GameKind::$name => $module::$name::TITLE,)*
                }
            }

            /// The options that every resolved setup of this game spells out.
            pub const fn options(self) -> &'static [OptionSpec] {
                match self {
                    $(GameKind::$name => $module::$name::OPTIONS,)*
                }
            }

            /// The further options that a setup may set. A resolved setup leaves out each that has its default, since
            /// a program refuses an option that it doesn't know.
            pub const fn opt_in_options(self) -> &'static [OptionSpec] {
                match self {
                    $(GameKind::$name => $module::$name::OPT_IN_OPTIONS,)*
                }
            }
        }

        /// The state of any one game.
        #[derive(Clone, Debug, PartialEq, Eq)]
        pub(crate) enum Variant {
            $($name($module::$name),)*
        }

        impl Variant {
            pub(super) fn new(
                kind: GameKind,
                options: &ResolvedOptions,
                start: Option<&Start>,
            ) -> Result<Variant, SetupError> {
                match kind {
                    $(GameKind::$name => $module::$name::new(options, start).map(Variant::$name),)*
                }
            }

            pub(super) const fn kind(&self) -> GameKind {
                match self {
                    $(Variant::$name(_) => GameKind::$name,)*
                }
            }
        }

        /// Evaluates `$body` with `$game` bound to the state inside a [`Variant`].
        macro_rules! dispatch {
            ($variant:expr, $game:ident => $body:expr) => {
                match $variant {
                    $(Variant::$name($game) => $body,)*
                }
            };
        }
        pub(super) use dispatch;
    };
}

// Each line names a module and its type that implements `Rules`. The module's name is the game's name on the wire, so
// it is the type's in snake case. A new game goes last, since the order of `GameKind` is public.
games! {
    /// The game sold as "Mancala".
    kalah::Kalah,
    /// The Philippine mancala.
    sungka::Sungka,
    /// Watermelon Chess.
    watermelon::Watermelon,
}
