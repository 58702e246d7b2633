//! The binary embeds these folders, and cargo can't see that a file was added to one.

fn main() {
    println!("cargo::rerun-if-changed=migrations");
}
