//! The binary embeds these folders, and cargo can't see that a file was added to one.

fn main() {
    println!("cargo::rerun-if-changed=migrations");
    // A debug build reads the browser client from disk.
    if std::env::var_os("CARGO_CFG_DEBUG_ASSERTIONS").is_none() {
        println!("cargo::rerun-if-changed=web/static");
        println!("cargo::rerun-if-changed=web/bundle");
    }
}
