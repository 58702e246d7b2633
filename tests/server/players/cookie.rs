use serde_json::{Value, json};

use super::{Nodes, text};
use crate::support::{Answer, Database, Server};

on_both_databases!(the_cookie_brings_players_back_until_they_sign_out);

fn set_cookie_lines(answer: &Answer) -> Vec<&str> {
    answer.headers.get_all("set-cookie").iter().map(|line| line.to_str().unwrap()).collect()
}

/// What a browser would send back: the token cookie, and the one that scripts can write.
fn cookies(answer: &Answer) -> [String; 2] {
    let pairs = set_cookie_lines(answer).into_iter().map(|line| line.split(';').next().unwrap().to_owned());
    Vec::from_iter(pairs).try_into().unwrap()
}

async fn sync(server: &Server, cookie: &str, body: Value) -> Answer {
    server.api("PUT", "/cookie").header("cookie", cookie).json(body).await
}

fn names(answer: &Answer) -> Vec<String> {
    answer.json["sessions"].as_array().unwrap().iter().map(|session| text(&session["player"]["name"])).collect()
}

async fn the_cookie_brings_players_back_until_they_sign_out(database: Database) {
    let nodes = Nodes::start(&database, &[]).await;
    let [here, there] = nodes.both();
    let newcomer = sync(here, "", json!({})).await;
    assert_eq!(newcomer.json, json!({"sessions": [], "current": null, "was_signed_out": false}));
    assert!(set_cookie_lines(&newcomer).is_empty());

    let ana = here.account("Ana").await;
    let bo = here.guest("Bo").await;
    let [tokens, marks] = cookies(&sync(here, "", json!({"current": ana.token, "tokens": [bo.token, "junk"]})).await);
    let both = format!("{tokens}; {marks}");
    for cookie in [&both, &tokens] {
        let restored = sync(there, cookie, json!({})).await;
        assert_eq!(names(&restored), ["Ana", "Bo"]);
        assert_eq!(restored.json["current"], ana.id);
        assert_eq!(restored.json["sessions"][0]["token"], ana.token);
    }
    assert_eq!(there.get("/me/devices").by(&ana).await.ok()["devices"].as_array().unwrap().len(), 1);
    assert!(!(database.dump().await + &here.log()).contains(&ana.token));

    // An account is not kept while another plays, nor if the browser may have lost the mark of its sign-out.
    assert_eq!(names(&sync(there, &both, json!({"current": bo.token})).await), ["Bo"]);
    let long_ago = format!("melonpit=1.{}.{}", ana.token, bo.token);
    assert_eq!(names(&sync(there, &long_ago, json!({})).await), ["Bo"]);
    assert_eq!(names(&sync(there, &format!("{long_ago}; {marks}"), json!({})).await), ["Ana", "Bo"]);

    // Ana signed out with no connection, and then the page's storage was cleared.
    let mut events = here.listen(&ana, None).await;
    let marked = format!("{tokens}; melonpit_signed_out={}", &ana.token[ana.token.len() - 8..]);
    let after = sync(there, &marked, json!({})).await;
    assert_eq!(names(&after), ["Bo"]);
    assert_eq!((&after.json["current"], &after.json["was_signed_out"]), (&Value::Null, &json!(false)));
    here.comes_to_refuse(&ana, 401).await;
    assert_eq!(events.hear("error").await["code"], "unauthorized");
    let copy = sync(here, &both, json!({})).await;
    assert_eq!((names(&copy), &copy.json["was_signed_out"]), (vec!["Bo".to_owned()], &json!(true)));

    there.get("/me").by(&bo).await.ok();
    let last = sync(here, &cookies(&after).join("; "), json!({"signed_out": [bo.token]})).await;
    assert_eq!(set_cookie_lines(&last).iter().filter(|line| line.contains("Max-Age=0;")).count(), 2);
    there.comes_to_refuse(&bo, 401).await;
    sync(here, "", json!({"tokens": vec!["x"; 51]})).await.assert_refused(400, "bad_request", "at most 50");
}

#[tokio::test]
async fn the_cookie_serves_only_the_servers_own_pages() {
    let flags = ["--base-path", "/games", "--allowed-origins", "*", "--public-url", "https://play.example.org"];
    let server = Server::start_with(&Database::sqlite(), &flags).await;
    let ana = server.guest("Ana").await;
    let from = |origin: &str| server.api("PUT", "/cookie").header("origin", origin);
    let plain = from(&format!("http://{}", server.address)).json(json!({"current": ana.token})).await;
    assert!(set_cookie_lines(&plain)[0].ends_with("; Path=/games/; Max-Age=34560000; SameSite=Lax; HttpOnly"));
    let cookie = cookies(&plain).join("; ");
    let secure = from("https://play.example.org").header("cookie", &cookie).await;
    assert_eq!(names(&secure), ["Ana"]);
    assert!(set_cookie_lines(&secure)[0].ends_with("; Secure; HttpOnly"));

    let sibling = from("https://blog.example.org");
    let other_port = from("https://play.example.org").header("sec-fetch-site", "same-site");
    for request in [sibling, other_port, from("null")] {
        let answer = request.header("cookie", &cookie).await;
        assert!(names(&answer).is_empty() && set_cookie_lines(&answer).is_empty(), "{answer:?}");
        assert!(!answer.headers.contains_key("access-control-allow-credentials"));
    }
    assert_eq!(server.get("/me").header("cookie", &cookie).await.status, 401);

    let at_root = Server::start(&Database::sqlite()).await;
    let body = json!({"current": at_root.guest("Bo").await.token});
    let answer = at_root.api("PUT", "/cookie").header("x-forwarded-proto", "https").json(body).await;
    assert!(set_cookie_lines(&answer)[0].starts_with("__Host-melonpit="));
}
