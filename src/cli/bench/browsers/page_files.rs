//! Which files a browser fetches. The server's own answers say so, so a change to the client needs none here.

use std::collections::BTreeSet;

use serde::Deserialize;

/// The paths of the scripts, styles and pictures that a page's HTML names.
pub(super) fn named_in(html: &str) -> BTreeSet<String> {
    let is_fetched = |tag: &&str| {
        ["link ", "script ", "img "].iter().any(|name| tag.starts_with(name)) && !tag.contains("apple-touch-icon")
    };
    let tags = html.split('<').filter_map(|rest| Some(rest.split_once('>')?.0)).filter(is_fetched);
    let addresses =
        tags.filter_map(|tag| tag.split_once(" href=\"").or(tag.split_once(" src=\""))?.1.split('"').next());
    addresses.filter(|address| address.starts_with('/')).map(str::to_owned).collect()
}

/// `/offline.json`.
#[derive(Deserialize)]
pub(super) struct OfflineList {
    version: String,
    files: Vec<String>,
}

impl OfflineList {
    /// The paths that the service worker keeps for a reader of English.
    pub(super) fn paths(&self, base_path: &str) -> BTreeSet<String> {
        let is_wanted = |file: &&String| !file.contains("/strings/") || file.ends_with("/en.js");
        let path = |file| format!("{base_path}/static/{}/{file}", self.version);
        self.files.iter().filter(is_wanted).map(path).collect()
    }
}
