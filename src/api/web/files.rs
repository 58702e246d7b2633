//! The files of `web/static` and `web/bundle`: inside a release binary, and read from the source tree by a debug one.

use std::{
    collections::BTreeMap,
    io::Read,
    sync::{Arc, LazyLock, OnceLock},
};

use axum::{
    body::Bytes,
    http::{HeaderMap, StatusCode, header},
    response::{IntoResponse, Response},
};
use flate2::{Compression, read::GzEncoder};
use headers::{ETag, HeaderMapExt, IfNoneMatch};
use parking_lot::RwLock;
use rust_embed::{Embed, EmbeddedFile};
use serde_json::json;
use sha2::{Digest, Sha256};

use super::manifest::Manifest;
use crate::{
    api::transport::compression::accepts_gzip,
    wire::{Code, Problem},
};

/// Values of `Cache-Control`.
pub(super) const IMMUTABLE: &str = "public, max-age=31536000, immutable";
pub(super) const REVALIDATE: &str = "no-cache";

const MANIFEST: &str = "manifest.json";
/// What the service worker keeps, so that the app opens with no connection. It is derived from the other files.
pub(super) const OFFLINE_LIST: &str = "offline.json";
const JSON: &str = "application/json";
/// How the names begin of the files that only the browser itself, a link's preview or another site's frame asks for.
const NOT_FOR_PAGES: [&str; 7] =
    ["worker", "embed/", "bundle/embed.js", "bundle/reference-", "reference/", "images/preview-", "images/icon-512"];

#[derive(Embed)]
#[folder = "web/static"]
struct Static;

/// What `npm run bundle` makes of the modules. A browser loads these in their place.
#[derive(Embed)]
#[folder = "web/bundle"]
#[prefix = "bundle/"]
struct Bundle;

static CURRENT: LazyLock<RwLock<Arc<Files>>> = LazyLock::new(|| RwLock::new(Arc::new(Files::new(read_all()))));

pub(super) struct Files {
    /// Changes with any file. It is part of each file's address, which can so be cached for ever.
    pub version: String,
    pub manifest: Manifest,
    files: BTreeMap<String, File>,
}

struct File {
    content_type: String,
    bytes: Bytes,
    /// Made when it is first asked for, since a class asks for the same files all at once.
    gzipped: OnceLock<Bytes>,
}

impl File {
    fn new(file: EmbeddedFile) -> File {
        let content_type = match file.metadata.mimetype() {
            text if text.starts_with("text/") => format!("{text}; charset=utf-8"),
            other => other.to_owned(),
        };
        File { content_type, bytes: file.data.into_owned().into(), gzipped: OnceLock::new() }
    }

    fn json(text: String) -> File {
        File { content_type: JSON.to_owned(), bytes: text.into(), gzipped: OnceLock::new() }
    }

    fn body(&self, request: &HeaderMap) -> Response {
        let content_type = [(header::CONTENT_TYPE, &*self.content_type)];
        let is_text = self.content_type.starts_with("text/") || ["image/svg+xml", JSON].contains(&&*self.content_type);
        if !is_text || !accepts_gzip(request) {
            return (content_type, self.bytes.clone()).into_response();
        }
        let gzipped = self.gzipped.get_or_init(|| {
            let mut gzipped = Vec::new();
            GzEncoder::new(&self.bytes[..], Compression::best()).read_to_end(&mut gzipped).expect("it is in memory");
            gzipped.into()
        });
        (content_type, [(header::CONTENT_ENCODING, "gzip")], gzipped.clone()).into_response()
    }
}

impl Files {
    pub(super) fn current() -> Arc<Files> {
        CURRENT.read().clone()
    }

    /// For a new page, which in a debug build picks up any edit.
    pub(super) fn latest() -> Arc<Files> {
        if cfg!(debug_assertions) {
            let files = read_all();
            if version_of(&files) != Files::current().version {
                *CURRENT.write() = Arc::new(Files::new(files));
            }
        }
        Files::current()
    }

    fn new(mut files: BTreeMap<String, File>) -> Files {
        let version = version_of(&files);
        let json = files.remove(MANIFEST).map(|file| file.bytes).unwrap_or_default();
        let manifest = Manifest::parse(&json).expect("web/static/manifest.json is as `npm run bundle` writes it");
        let used = Vec::from_iter(files.keys().filter(|name| is_used_by_pages(name)));
        let list = File::json(json!({"version": version, "files": used}).to_string());
        files.insert(OFFLINE_LIST.to_owned(), list);
        Files { version, manifest, files }
    }

    /// Where they are served, under the base path.
    pub(super) fn folder(&self) -> String {
        format!("/static/{}", self.version)
    }

    pub(super) fn reply(&self, name: &str, request: &HeaderMap, caching: &'static str) -> Result<Response, Problem> {
        let file = self.files.get(name).ok_or_else(|| Code::NotFound.because("there is no such file"))?;
        let etag: ETag = format!("W/\"{}\"", self.version).parse().expect("a version is hexadecimal");
        let is_cached = request.typed_get::<IfNoneMatch>().is_some_and(|known| !known.precondition_passes(&etag));
        // A 304 must carry the 200's `Vary`, and the compression layer adds none to an empty body.
        let headers = [(header::CACHE_CONTROL, caching), (header::VARY, "accept-encoding")];
        let mut response = match is_cached {
            true => (StatusCode::NOT_MODIFIED, headers).into_response(),
            false => (headers, file.body(request)).into_response(),
        };
        response.headers_mut().typed_insert(etag);
        Ok(response)
    }
}

fn is_used_by_pages(name: &str) -> bool {
    !is_source(name) && !NOT_FOR_PAGES.iter().any(|prefix| name.starts_with(prefix))
}

/// Whether it is code that pages get only from the bundle.
fn is_source(name: &str) -> bool {
    let is_loaded_as_it_is = name.starts_with("bundle/") || name.contains("/strings/") || name == "old-browser.js";
    (name.ends_with(".js") || name.ends_with(".d.ts")) && !is_loaded_as_it_is
}

fn read_all() -> BTreeMap<String, File> {
    let sources = Static::iter().filter_map(|name| Some((name.to_string(), Static::get(&name)?)));
    let bundle = Bundle::iter().filter_map(|name| Some((name.to_string(), Bundle::get(&name)?)));
    sources.chain(bundle).map(|(name, file)| (name, File::new(file))).collect()
}

fn version_of(files: &BTreeMap<String, File>) -> String {
    let hash = files.iter().fold(Sha256::new(), |hash, (name, file)| hash.chain_update(name).chain_update(&file.bytes));
    hash.finalize()[..5].iter().map(|byte| format!("{byte:02x}")).collect()
}
