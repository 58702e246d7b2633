//! The puzzles and tables of every game, looked up by its kind.

use std::path::Path;

use rand::SeedableRng;

use super::{
    Rng, TableError, Tables,
    game_engine::GameEngine,
    games::{with_engine_type, with_state},
    puzzle::Puzzle,
    tables::{TableLimits, TableSpec},
};
use crate::rules::{Game, GameKind};

/// None if the game has no puzzles. `difficulty` is one of [`DIFFICULTIES`](super::puzzle::DIFFICULTIES).
pub(crate) fn puzzle(game: GameKind, difficulty: u8, number: u32, tables: &Tables) -> Option<Puzzle> {
    let mut rng = Rng::seed_from_u64(u64::from(difficulty) << 32 | u64::from(number));
    let generate = with_engine_type!(game, Engine => Engine::PUZZLES)?;
    Some(generate(difficulty, tables, &mut rng))
}

pub(crate) fn has_puzzles(game: GameKind) -> bool {
    with_engine_type!(game, Engine => Engine::PUZZLES.is_some())
}

pub(crate) fn has_solver(game: GameKind) -> bool {
    with_engine_type!(game, Engine => Engine::SOLVER.is_some())
}

/// The game's tables that have files. Each depends only on earlier ones.
pub(crate) fn tables_of(game: GameKind) -> Vec<Box<dyn TableSpec>> {
    with_engine_type!(game, Engine => Engine::tables())
}

/// The tables that can help with the game from this position on. Each depends only on earlier ones.
pub(crate) fn tables_for(game: &Game) -> Vec<Box<dyn TableSpec>> {
    if game.to_move().next().is_none() {
        return Vec::new();
    }
    with_state!(game, (Engine, game) => Engine::tables_for(game))
}

/// Whether all of those are here at their usual size, and none has been found damaged.
pub(crate) fn has_tables_for(game: &Game, tables: &Tables) -> bool {
    tables_for(game).iter().all(|table| !table.is_wanted(TableLimits::DEFAULT, tables.length(table.id())))
}

/// How much of them is here. It grows whenever one arrives, or a larger one replaces it.
pub(crate) fn table_bytes_for(game: &Game, tables: &Tables) -> usize {
    tables_for(game).iter().filter_map(|table| tables.length(table.id())).sum()
}

/// Every table that has a file, in the order of building: the last game's first.
pub(crate) fn all_tables() -> impl Iterator<Item = Box<dyn TableSpec>> {
    GameKind::ALL.iter().rev().flat_map(|game| tables_of(*game))
}

/// Lines of text about what the game's tables hold. This may read all of them.
pub(crate) fn table_statistics(game: GameKind, tables: &Tables) -> Vec<String> {
    with_engine_type!(game, Engine => Engine::table_statistics(tables))
}

impl Tables {
    /// Opens the tables that `dir` holds, reading only their headers. A missing file or directory is no error.
    ///
    /// Each table is read into memory on its first use, and from then on no change to its file matters. One whose
    /// checksum fails counts as absent.
    ///
    /// ```
    /// use melonpit::engine::Tables;
    ///
    /// let folder = tempfile::tempdir()?;
    /// assert!(Tables::open(folder.path()).is_ok());
    /// std::fs::write(folder.path().join("kalah-6-always.table"), "no table")?;
    /// assert!(Tables::open(folder.path()).unwrap_err().to_string().contains("kalah-6-always.table"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn open(dir: impl AsRef<Path>) -> Result<Tables, TableError> {
        let (tables, unusable) = Tables::open_usable(dir.as_ref());
        unusable.into_iter().next().map_or(Ok(tables), Err)
    }

    /// No tables yet. Unlike [`Tables::none`], it can be given files.
    pub(crate) fn awaiting_files() -> Tables {
        Tables::expecting(all_tables().map(|spec| spec.id()))
    }

    /// As [`Tables::open`], but goes on without the tables that it refuses.
    pub(crate) fn open_usable(dir: &Path) -> (Tables, Vec<TableError>) {
        let tables = Tables::awaiting_files();
        let unusable = all_tables().filter_map(|spec| tables.add_file(dir, &*spec).err()).collect();
        (tables, unusable)
    }

    /// Whether every table that `melonpit tables build` writes is here.
    pub(crate) fn is_complete(&self) -> bool {
        all_tables().all(|spec| self.contains(spec.id()))
    }
}
