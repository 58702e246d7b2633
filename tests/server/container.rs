//! What a start prints in a container, whose own addresses nobody can reach.

use crate::{
    support::{Database, melonpit},
    terminal::Terminal,
};

#[tokio::test]
async fn printed_links_name_the_published_port() {
    for (published_at, public_url, site) in [
        ("9000", "", "http://127.0.0.1:9000/games"),
        ("192.0.2.7:81", "", "http://192.0.2.7:81/games"),
        ("0.0.0.0:9000", "", "http://localhost:9000/games"),
        ("9000", "https://example.org", "https://example.org/games"),
    ] {
        let (database, mut command) = (Database::sqlite(), melonpit());
        command.args(["--listen", "0.0.0.0:0", "--base-path", "/games", "--public-url", public_url]);
        command.env("MELONPIT_PUBLISHED_AT", published_at).current_dir(database.path(""));
        let mut server = Terminal::run(command.stderr(std::process::Stdio::null()));
        let mut addresses = Vec::new();
        while !addresses.last().is_some_and(|address: &String| address.contains("/setup#")) {
            addresses.push(server.expect("://").await);
        }
        let site = site.split_once("://").unwrap().1;
        let [_listening, offered, link] = &addresses[..] else { panic!("{addresses:?}") };
        assert!(offered == site && link.starts_with(&format!("{site}/setup#")), "{addresses:?}");
    }
}
