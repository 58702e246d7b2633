//! The shape of `src/`, as `docs/contributors/architecture.md` draws it.

mod imports;

use std::collections::BTreeSet;

use imports::Crate;

/// Each layer, and the layers that it may import. None may import one that stands before it.
const LAYERS: [(&str, &[&str]); 12] = [
    ("cli", &["server", "services", "store", "config", "client", "domain", "support", "wire", "engine", "rules"]),
    ("server", &["api", "services", "store", "config", "support"]),
    ("api", &["services", "config", "domain", "support", "wire", "rules"]),
    ("services", &["store", "config", "domain", "support", "wire", "engine", "rules"]),
    ("store", &["domain", "support", "wire", "engine", "rules"]),
    ("config", &["domain", "support", "wire"]),
    ("client", &["support", "wire", "rules"]),
    ("domain", &["support", "wire", "rules"]),
    ("support", &["wire"]),
    ("wire", &["rules"]),
    ("engine", &["rules"]),
    ("rules", &[]),
];

/// Libraries that only some layers may use.
const CONFINED: [(&str, &[&str]); 3] =
    [("sqlx", &["store"]), ("axum", &["api"]), ("clap", &["cli", "server", "config", "wire"])];

const PURE_LAYERS: [&str; 2] = ["domain", "rules"];
/// The parts of `support` that a pure layer may use.
const PURE_SUPPORT: [&str; 2] = ["time", "text"];
/// A path with any of these in it leads to I/O, a clock or randomness.
const IMPURE: [&str; 14] = [
    "tokio",
    "rand",
    "fs",
    "env",
    "net",
    "process",
    "thread",
    "tracing",
    "Instant",
    "SystemTime",
    "now",
    "now_v7",
    "new_v4",
    "system_now",
];

fn source() -> Crate {
    let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let paths = walkdir::WalkDir::new(&root).into_iter().map(|entry| entry.unwrap().into_path());
    let read = |path: std::path::PathBuf| {
        let name = path.strip_prefix(&root).unwrap().to_str().unwrap().replace('\\', "/");
        (name, std::fs::read_to_string(path).unwrap())
    };
    Crate::parse(paths.filter(|path| path.extension().is_some_and(|extension| extension == "rs")).map(read))
}

fn layer_faults(source: &Crate) -> BTreeSet<String> {
    let mut faults = BTreeSet::new();
    for (module, file) in &source.0 {
        let Some(layer) = module.first() else { continue };
        let Some((_, allowed)) = LAYERS.iter().find(|(name, _)| name == layer) else {
            faults.insert(format!("{} is in no layer", file.name));
            continue;
        };
        for imported in file.uses.iter().chain(&file.re_exports).filter_map(|path| path.first()) {
            if imported != layer && !allowed.contains(&imported.as_str()) {
                faults.insert(format!("{} imports {imported}", file.name));
            }
        }
        for (library, layers) in CONFINED {
            if !layers.contains(&layer.as_str()) && file.other_paths.iter().any(|path| path[0] == library) {
                faults.insert(format!("{} uses {library}", file.name));
            }
        }
    }
    faults
}

fn purity_faults(source: &Crate) -> BTreeSet<String> {
    let is_impure = |path: &&imports::Path| match path.as_slice() {
        // A variable, such as a `now` that was handed in.
        [_] => false,
        [layer, part, ..] if layer == "support" && !PURE_SUPPORT.contains(&part.as_str()) => true,
        _ => path.iter().any(|segment| IMPURE.contains(&segment.as_str())),
    };
    let is_pure = |module: &imports::Path| module.first().is_some_and(|layer| PURE_LAYERS.contains(&layer.as_str()));
    let mut faults = BTreeSet::new();
    for (_, file) in source.0.iter().filter(|(module, _)| is_pure(module)) {
        let impure = file.uses.iter().chain(&file.other_paths).filter(is_impure);
        faults.extend(impure.map(|path| format!("{} uses {}", file.name, path.join("::"))));
    }
    faults
}

#[track_caller]
fn assert_faults(found: BTreeSet<String>, expected: &[&str]) {
    assert_eq!(Vec::from_iter(found).join("\n"), expected.join("\n"));
}

#[test]
fn imports_point_down_the_layers() {
    for (index, (layer, allowed)) in LAYERS.iter().enumerate() {
        let is_below = |other: &&str| LAYERS[index + 1..].iter().any(|(below, _)| below == other);
        assert!(allowed.iter().all(is_below), "{layer} may import only the layers below it");
    }
    assert_faults(layer_faults(&source()), &[]);
}

#[test]
fn no_files_import_each_other() {
    assert_faults(source().cycles(), &[]);
}

#[test]
fn the_domain_and_the_rules_are_pure() {
    assert_faults(purity_faults(&source()), &[]);
}

#[test]
fn each_kind_of_fault_is_found() {
    let files = [
        ("lib.rs", "mod api; mod domain; mod store; mod stray;"),
        ("stray.rs", ""),
        ("api/mod.rs", "fn handler() { crate::store::Store::open(); }"),
        ("store/mod.rs", "mod a; mod b; mod c; pub use a::Store; pub use b::*; use c::C; pub struct Shared(C);"),
        ("store/a.rs", "use super::Row; pub struct Store(Row);"),
        ("store/b.rs", "pub struct Row(super::Store);"),
        ("store/c.rs", "use super::Shared; pub struct C; #[cfg(test)] mod tests { use crate::api::*; }"),
        (
            "domain/mod.rs",
            "use crate::support::id::draw; #[derive(clap::Args)] struct A; fn f(now: i64) { vec![Uuid::new_v4(), now]; }",
        ),
    ];
    let source = Crate::parse(files.map(|(name, text)| (name.to_owned(), text.to_owned())));
    assert_faults(
        layer_faults(&source),
        &["api/mod.rs imports store", "domain/mod.rs uses clap", "stray.rs is in no layer"],
    );
    assert_faults(source.cycles(), &["store/a.rs -> store/b.rs", "store/mod.rs -> store/c.rs"]);
    assert_faults(purity_faults(&source), &["domain/mod.rs uses Uuid::new_v4", "domain/mod.rs uses support::id::draw"]);
}
