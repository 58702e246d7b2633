//! Each game's [`GameEngine`](super::game_engine::GameEngine), and the list of them at the end of this file.

pub(super) mod kalah;
mod mancala;
pub(super) mod sungka;
#[cfg(test)]
mod tests;
pub(super) mod watermelon;

/// Defines [`Engines`], and three macros that go from any game to code that is compiled for that game alone.
macro_rules! engines {
    ($($name:ident => $module:ident::$type:ident,)*) => {
        /// One engine for each game.
        #[derive(Default)]
        pub(super) struct Engines {
            $(pub(super) $module: $module::$type,)*
        }

        /// Evaluates `$body` with `$engine` bound to the game's engine in `$engines`, and `$state` to its state.
        macro_rules! with_engine {
            ($engines:expr, $game:expr, ($engine:ident, $state:ident) => $body:expr) => {
                match &$game.0 {
                    $($crate::rules::Variant::$name($state) => {
                        let $engine = &mut $engines.$module;
                        $body
                    })*
                }
            };
        }

        /// Evaluates `$body` with `$alias` naming the type of the engine for a `GameKind`.
        macro_rules! with_engine_type {
            ($kind:expr, $alias:ident => $body:expr) => {
                match $kind {
                    $($crate::rules::GameKind::$name => {
                        type $alias = $crate::engine::games::$module::$type;
                        $body
                    })*
                }
            };
        }

        /// Evaluates `$body` with `$alias` naming the type of the game's engine, and `$state` bound to its state.
        macro_rules! with_state {
            ($game:expr, ($alias:ident, $state:ident) => $body:expr) => {
                match &$game.0 {
                    $($crate::rules::Variant::$name($state) => {
                        type $alias = $crate::engine::games::$module::$type;
                        $body
                    })*
                }
            };
        }
        pub(super) use {with_engine, with_engine_type, with_state};
    };
}

// A game that the rules list and this doesn't is a compile error.
engines! {
    Kalah => kalah::KalahEngine,
    Sungka => sungka::SungkaEngine,
    Watermelon => watermelon::WatermelonEngine,
}
