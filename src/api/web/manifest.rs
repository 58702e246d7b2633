//! The client's pages, and the files that each needs. `npm run bundle` writes this from the client's source.

use std::collections::HashMap;

use serde::Deserialize;

use crate::rules::GameKind;

pub(super) struct Manifest {
    /// What every page needs.
    pub shell: Assets,
    pages: matchit::Router<Assets>,
    games: HashMap<String, Assets>,
}

/// Files to preload, so that they arrive together and not one import after another.
#[derive(Deserialize)]
pub(super) struct Assets {
    pub modules: Vec<String>,
    pub styles: Vec<String>,
}

#[derive(Deserialize)]
struct ManifestFile {
    shell: Assets,
    /// By a pattern such as `/r/{id}`.
    pages: HashMap<String, Assets>,
    games: HashMap<String, Assets>,
}

impl Manifest {
    pub(super) fn parse(json: &[u8]) -> anyhow::Result<Manifest> {
        let file: ManifestFile = serde_json::from_slice(json)?;
        let mut pages = matchit::Router::new();
        for (pattern, assets) in file.pages {
            pages.insert(pattern, assets)?;
        }
        Ok(Manifest { shell: file.shell, pages, games: file.games })
    }

    /// The page at this path, if the client has one. Slashes at the end are ignored.
    pub(super) fn page(&self, path: &str) -> Option<&Assets> {
        let path = path.trim_end_matches('/');
        let found = self.pages.at(if path.is_empty() { "/" } else { path }).ok()?;
        // matchit lets a parameter be empty, and the client's router doesn't.
        found.params.iter().all(|(_, value)| !value.is_empty()).then_some(found.value)
    }

    /// A game's record and its board.
    pub(super) fn game(&self, game: GameKind) -> Option<&Assets> {
        self.games.get(&game.to_string())
    }
}
