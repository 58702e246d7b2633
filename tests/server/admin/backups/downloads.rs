use serde_json::json;

use super::{audited, listed, names_with};
use crate::support::{Database, Guest, Server};

#[tokio::test]
async fn a_permit_is_for_one_device_one_file_and_one_minute() {
    let database = Database::sqlite();
    let mut server = Server::start_with(&database, &["--backups", ".", "--base-path", "/games"]).await;
    let (host, password) = server.appointed("Host", "administrator").await;
    let name = &listed(&server.first_backup(&host).await)[0];
    let fetch = |by: &Guest, name: &str, cookie: &str| {
        server.get(&format!("/admin/backups/{name}")).by(by).header("cookie", cookie)
    };
    fetch(&host, name, "").await.assert_refused(403, "forbidden", "password again");
    server.ask_for_permit(&host, "a wrong guess", name).await.assert_refused(403, "forbidden", "password is wrong");
    for other in ["melonpit.db", "..%2Fmelonpit.db", &format!(".%2F{name}"), "%00"] {
        server.ask_for_permit(&host, &password, other).await.assert_refused(404, "not_found", "no such backup");
    }

    let granted = server.ask_for_permit(&host, &password, name).await;
    let (permit, scope) = granted.headers["set-cookie"].to_str().unwrap().split_once("; ").unwrap();
    assert_eq!(scope, format!("Path=/games/api/v1/admin/backups/{name}; Max-Age=60; SameSite=Strict; HttpOnly"));
    let other_device = server.post("/sessions", json!({"name": "Host", "password": password})).await.ok();
    let extended = permit.replacen('=', "=9", 1);
    for (by, name, cookie) in
        [(&Guest::from_session(&other_device), &name[..], permit), (&host, "new", permit), (&host, name, &extended)]
    {
        fetch(by, name, cookie).await.assert_refused(403, "forbidden", "password again");
    }
    assert_eq!(audited(&database, "download_backup").await, 0);
    assert!(server.download_backup(&host, permit, name).await == std::fs::read(database.path(name)).unwrap());
    assert_eq!(audited(&database, "download_backup").await, 1);

    assert!(server.command(&["players", "appoint", "Host", "moderator"]).await.status.success());
    fetch(&host, name, permit).await.assert_refused(403, "forbidden", "only an administrator");
    assert!(server.command(&["players", "appoint", "Host", "administrator"]).await.status.success());
    server.restart().await;
    server.download_backup(&host, permit, name).await;

    // The server's time moves on by a minute.
    server.kill().await;
    database.execute("UPDATE heartbeat SET at = at + 61000").await;
    server.restart().await;
    let late = server.get(&format!("/admin/backups/{name}")).by(&host).header("cookie", permit).await;
    late.assert_refused(403, "forbidden", "expired");
}

#[tokio::test]
async fn guesses_at_the_password_are_limited() {
    let database = Database::sqlite();
    let server = Server::start(&database).await;
    let (host, password) = server.appointed("Host", "administrator").await;
    let permit = server.permit(&host, &password, "new").await;
    assert!(server.download_backup(&host, &permit, "new").await.starts_with(b"SQLite"));
    assert_eq!(names_with(&database, "draft"), [""; 0]);
    let mut statuses = Vec::new();
    for _ in 0..12 {
        statuses.push(server.ask_for_permit(&host, "a wrong guess", "new").await.status);
    }
    assert!(statuses[0] == 403 && statuses.contains(&429), "{statuses:?}");
}
