//! The files of `web/static`: inside a release binary, and read from the source tree by a debug one.

use std::{
    collections::BTreeMap,
    sync::{Arc, LazyLock, OnceLock},
};

use axum::{
    body::Bytes,
    http::{HeaderMap, StatusCode, header},
    response::{IntoResponse, Response},
};
use parking_lot::RwLock;
use rust_embed::Embed;
use sha2::{Digest, Sha256};

use super::reply::{accepts_gzip, gzip, reply};
use crate::wire::{Code, Problem};

#[derive(Embed)]
#[folder = "web/static"]
struct Static;

static CURRENT: LazyLock<RwLock<Arc<Files>>> = LazyLock::new(|| RwLock::new(Arc::new(Files::read())));

pub(super) struct Files {
    /// Changes with any file. It is part of each file's address, which can so be cached for ever.
    pub version: String,
    files: BTreeMap<String, File>,
}

struct File {
    kind: String,
    bytes: Bytes,
    gzipped: OnceLock<Bytes>,
}

impl Files {
    pub(super) fn current() -> Arc<Files> {
        CURRENT.read().clone()
    }

    /// For a new page, which in a debug build picks up any edit.
    pub(super) fn latest() -> Arc<Files> {
        if cfg!(debug_assertions) {
            let (read, mut current) = (Files::read(), CURRENT.write());
            if read.version != current.version {
                *current = Arc::new(read);
            }
        }
        Files::current()
    }

    fn read() -> Files {
        let read_one = |name: &str| {
            let file = Static::get(name)?;
            let kind = match file.metadata.mimetype() {
                text if text.starts_with("text/") => format!("{text}; charset=utf-8"),
                other => other.to_owned(),
            };
            Some((name.to_owned(), File { kind, bytes: file.data.into_owned().into(), gzipped: OnceLock::new() }))
        };
        let files: BTreeMap<_, _> = Static::iter().filter_map(|name| read_one(&name)).collect();
        let hash =
            files.iter().fold(Sha256::new(), |hash, (name, file)| hash.chain_update(name).chain_update(&file.bytes));
        Files { version: hash.finalize()[..5].iter().map(|byte| format!("{byte:02x}")).collect(), files }
    }

    /// Where they are served, under the base path.
    pub(super) fn folder(&self) -> String {
        format!("/static/{}", self.version)
    }

    /// Empty if there is no such text file.
    pub(super) fn text(&self, name: &str) -> &str {
        self.files.get(name).and_then(|file| str::from_utf8(&file.bytes).ok()).unwrap_or_default()
    }

    pub(super) fn reply(&self, name: &str, asked: &HeaderMap, caching: &'static str) -> Result<Response, Problem> {
        let file = self.files.get(name).filter(|_| name != "index.html");
        let file = file.ok_or_else(|| Code::NotFound.because("there is no such file"))?;
        let tag = format!("W/\"{}\"", self.version);
        let mut known = asked.get_all(header::IF_NONE_MATCH).into_iter().filter_map(|tags| tags.to_str().ok());
        if known.any(|tags| tags.contains(&tag[2..])) {
            let headers = [(header::ETAG, &*tag), (header::CACHE_CONTROL, caching), (header::VARY, "accept-encoding")];
            return Ok((StatusCode::NOT_MODIFIED, headers).into_response());
        }
        let is_gzipped = accepts_gzip(asked) && !matches!(&*file.kind, "image/png" | "image/jpeg");
        let body = if is_gzipped { file.gzipped.get_or_init(|| gzip(&file.bytes)) } else { &file.bytes };
        Ok(([(header::ETAG, tag)], reply(&file.kind, caching, is_gzipped, body.clone())).into_response())
    }
}
