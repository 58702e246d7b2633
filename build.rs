//! Lists the migrations, and tells cargo of the folders that the binary embeds.

use std::{env, fs, io, path::Path};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=migrations");
    // A debug build reads the browser client from disk.
    if env::var_os("CARGO_CFG_DEBUG_ASSERTIONS").is_none() {
        println!("cargo::rerun-if-changed=web/static");
        println!("cargo::rerun-if-changed=web/bundle");
    }
    list_migrations("sqlite")?;
    list_migrations("postgres")
}

/// Writes an array of each file's name and text. `sqlx::migrate!` would have all of sqlx and SQLite compiled twice.
fn list_migrations(database: &str) -> io::Result<()> {
    let mut items = String::new();
    for file in fs::read_dir(Path::new("migrations").join(database))? {
        let file = file?;
        if let Some(name) = file.file_name().to_string_lossy().strip_suffix(".sql") {
            items += &format!("({name:?}, {:?}),\n", fs::read_to_string(file.path())?);
        }
    }
    let folder = env::var_os("OUT_DIR").expect("cargo sets it");
    fs::write(Path::new(&folder).join(format!("{database}_migrations.rs")), format!("[{items}]"))
}
