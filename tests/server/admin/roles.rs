//! Who has power over whom.

use serde_json::{Value, json};

use crate::{
    players::{Nodes, PASSWORD},
    support::{Answer, Database, Guest, Server},
};

on_both_databases!(a_moderator_has_no_power_over_the_staff_or_their_bots, the_last_administrator_stays_even_in_a_race);

impl Server {
    /// `act` is a method and the rest of a path, such as `PUT /ban`.
    pub(super) async fn act_on(&self, player: &Guest, act: &str, body: Value, by: &Guest) -> Answer {
        let (method, rest) = act.split_once(' ').unwrap_or((act, ""));
        self.api(method, &format!("/admin/players/{}{rest}", player.id)).json(body).by(by).await
    }

    /// An administrator whose password is `PASSWORD`.
    pub(super) async fn host(&self, name: &str) -> Guest {
        let account = self.account(name).await;
        assert!(self.command(&["players", "appoint", name, "administrator"]).await.status.success());
        account
    }
}

async fn a_moderator_has_no_power_over_the_staff_or_their_bots(database: Database) {
    let nodes = Nodes::start(&database, &[]).await;
    let [here, there] = nodes.both();
    let (host, ana, bo) = (here.host("Host").await, here.account("Ana").await, here.account("Bo").await);
    let bot = here.bot_account(&host, "Hostbot").await;
    for moderator in [&ana, &bo] {
        here.act_on(moderator, "PUT /role", json!({"role": "moderator"}), &host).await.ok();
    }
    assert_eq!(here.act_on(&bot, "PUT /role", json!({"role": "moderator"}), &host).await.status, 400);
    for player in [&host, &bot, &bo] {
        assert_eq!(there.act_on(player, "GET", json!({}), &ana).await.ok()["may_change"], false);
        for act in ["PUT /name", "DELETE /name-lock", "PUT /ban", "DELETE /ban"] {
            assert_eq!(there.act_on(player, act, json!({}), &ana).await.json["cause"], "no_power_over_staff", "{act}");
        }
    }

    // A borrowed device is not enough to take the site, or an account.
    for (password, status) in [(json!(null), 400), (json!("a guess"), 403)] {
        let appointment = json!({"role": "administrator", "password": password});
        assert_eq!(here.act_on(&bo, "PUT /role", appointment, &host).await.status, status);
        assert_eq!(here.act_on(&bo, "POST /password", json!({"password": password}), &host).await.status, status);
    }
    for act in ["POST /password", "PUT /ban", "DELETE"] {
        assert_eq!(
            here.act_on(&host, act, json!({"password": PASSWORD}), &host).await.json["cause"],
            "not_to_yourself"
        );
    }

    // Neither waits for the other node to hear of it.
    here.act_on(&ana, "DELETE /role", json!({}), &host).await.ok();
    assert_eq!(there.get("/admin/log").by(&ana).await.status, 403);
    there.get("/admin/log").by(&bo).await.ok();
    here.act_on(&bo, "PUT /ban", json!({}), &host).await.ok();
    assert_eq!(there.get("/admin/log").by(&bo).await.status, 403);
}

async fn the_last_administrator_stays_even_in_a_race(database: Database) {
    let nodes = Nodes::start(&database, &["--no-rate-limits"]).await;
    let [here, there] = nodes.both();
    let mut host = here.host("Host").await;
    let leave = async |node: &Server, host: &Guest| {
        node.api("DELETE", "/me").json(json!({"password": PASSWORD})).by(host).await
    };
    assert_eq!(leave(here, &host).await.json["cause"], "last_administrator");
    let demotion = here.act_on(&host, "PUT /role", json!({"role": "moderator"}), &host).await;
    assert_eq!(demotion.json["cause"], "last_administrator");

    for (round, act) in ["DELETE /role", "PUT /ban", "DELETE", "leave"].repeat(2).into_iter().enumerate() {
        let rival = there.account(&format!("Rival {round}")).await;
        here.act_on(&rival, "PUT /role", json!({"role": "administrator", "password": PASSWORD}), &host).await.ok();
        let remove = async |node: &Server, player: &Guest, by: &Guest| match act {
            "leave" => leave(node, player).await.status,
            _ => node.act_on(player, act, json!({}), by).await.status,
        };
        let (of_rival, of_host) = tokio::join!(remove(here, &rival, &host), remove(there, &host, &rival));
        assert!((of_rival == 204) != (of_host == 204), "{act}: {of_rival} and {of_host}");
        if of_host == 204 {
            host = rival;
        }
        here.get("/admin/settings").by(&host).await.ok();
    }
}
