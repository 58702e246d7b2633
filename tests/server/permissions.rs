//! Every route in the OpenAPI file, tried by each kind of caller. A new route fails this test until it has a row.
//!
//! One world is made, and each row that takes something away runs on a copy of its folder.

use std::collections::{BTreeSet, HashMap};

use futures_util::{StreamExt, stream};
use serde_json::{Value, json};
use walkdir::WalkDir;

use crate::{
    players::{PASSWORD, text},
    push::{PushService, subscription_at},
    specs::Spec,
    support::{Database, Guest, Server, Socket},
};

/// The columns of `permissions.txt`, and then one who must get just what the other player gets.
const CALLERS: [&str; 8] =
    ["stranger", "guest", "other player", "owner", "organiser", "moderator", "administrator", "appointed organiser"];

const SCOPES: [&str; 3] = ["read", "play", "organise"];
/// The callers who have a token of each scope: the owner, the organiser and the administrator.
const WITH_TOKENS: [usize; 3] = [3, 4, 6];

/// What a closed site answers a stranger as an open one does. Its sockets open too, and then send nothing.
const OPEN_TO_STRANGERS: [&str; 7] = [
    "GET /site",
    "GET /about",
    "PUT /cookie",
    "POST /sessions",
    "POST /recoveries",
    "POST /invitations/check",
    "POST /administrators",
];

/// These change nothing that another row needs, and so are spared a server of their own.
const HARMLESS: [&str; 14] = [
    "/cookie",
    "/me/push",
    "/me/bots/{id}/token",
    "/rooms/{id}/chat/read",
    "/admin/settings",
    "/admin/invitations/{id}",
    "/admin/players/{id}/name-lock",
    "/classes/{id}/teachers/{player}",
    "/classes/{id}/games",
    "PATCH /classes/{id}",
    "PATCH /classes/{id}/pupils/{player}",
    "PATCH /tournaments/{id}",
    "DELETE /me/blocks/{id}",
    "DELETE /admin/players/{id}/ban",
];

#[derive(Clone)]
struct Row {
    method: String,
    /// As OpenAPI writes it.
    route: String,
    /// With `$` before each name.
    path: String,
    /// Those that may do this.
    scopes: Vec<String>,
    statuses: [u16; CALLERS.len()],
    body: String,
}

impl Row {
    fn name(&self) -> String {
        format!("{} {}", self.method, self.route)
    }

    /// With `--members-only --organisers appointed`.
    fn on_closed_site(&self) -> Row {
        let mut statuses = self.statuses;
        match self.name().as_str() {
            route if OPEN_TO_STRANGERS.contains(&route) || statuses[0] == 101 => {}
            // These rows have no invitation.
            "POST /guests" => statuses.fill(403),
            "POST /accounts" => statuses[0] = 403,
            "POST /tournaments" | "POST /classes" => statuses[1..=4].fill(403),
            _ => statuses[0] = 401,
        }
        Row { statuses, ..self.clone() }
    }

    fn allows(&self, scope: &str) -> bool {
        self.scopes.iter().any(|allowed| allowed == scope)
    }

    fn is_destructive(&self) -> bool {
        if HARMLESS.contains(&self.route.as_str()) || HARMLESS.contains(&self.name().as_str()) {
            return false;
        }
        ["DELETE", "PUT", "PATCH"].contains(&self.method.as_str())
            || ["/accounts", "/accept", "/token", "/start", "/finish", "/commands", "/password"]
                .iter()
                .any(|end| self.route.ends_with(end))
    }
}

fn rows() -> Vec<Row> {
    let table = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/server/permissions.txt")).unwrap();
    let rows = table.lines().filter(|line| !line.is_empty() && !line.starts_with('#')).map(|line| {
        let mut words = line.split_whitespace();
        let (method, written) = (words.next().unwrap().to_owned(), words.next().unwrap());
        let (route, path): (Vec<_>, Vec<_>) = (written.split('/'))
            .map(|part| match part.strip_suffix('}').and_then(|part| part.split_once('=')) {
                Some((parameter, value)) => (format!("{parameter}}}"), format!("${value}")),
                None => (part.to_owned(), part.to_owned()),
            })
            .unzip();
        let scopes = match words.next().unwrap() {
            "-" => Vec::new(),
            "read" => SCOPES.map(str::to_owned).to_vec(),
            listed @ ("play" | "organise" | "play,organise") => listed.split(',').map(str::to_owned).collect(),
            _ => panic!("{method} {written} names no scope: `-` is for none"),
        };
        let mut statuses =
            Vec::from_iter(words.by_ref().take(CALLERS.len() - 1).map(|word| word.parse::<u16>().unwrap()));
        statuses.push(statuses[2]);
        let statuses = statuses.try_into().unwrap();
        let route = route.join("/").split('?').next().unwrap().to_owned();
        Row { method, route, path: path.join("/"), scopes, statuses, body: Vec::from_iter(words).join(" ") }
    });
    rows.collect()
}

/// The callers, and one of everything that a route can name.
struct World {
    callers: [Option<Guest>; CALLERS.len()],
    /// By caller and scope.
    scoped: HashMap<(usize, &'static str), Guest>,
    things: Vec<(&'static str, String)>,
}

fn fresh() -> String {
    uuid::Uuid::new_v4().to_string()
}

impl World {
    async fn new(server: &Server, push_origin: &str) -> World {
        let (name, guest) = (fresh(), server.guest("Guest").await);
        let [owner, other, organiser] =
            [server.account(&name).await, server.account(&fresh()).await, server.account(&fresh()).await];
        let bot = server.bot_account(&owner, &fresh()).await;
        let make = async |path: &str, body: Value, by: &Guest| server.post(path, body).by(by).await.ok();
        let quick_to_review = json!({"game": "kalah", "rules": {"pits": 3, "seeds": 2}});
        let mut finished = server.table_for([owner.clone(), bot.clone()], quick_to_review).await;
        finished.act(1, json!({"type": "resign"})).await;

        let mut things = vec![
            ("device", text(&server.get("/me/devices").by(&owner).await.ok()["devices"][0]["id"])),
            ("room", server.open_room(&owner, json!({"game": "kalah"})).await),
            ("record", server.get(&format!("/matches/{}/record", finished.id)).await.text),
            ("challenge", text(&make("/challenges", json!({"to": owner.id, "game": "kalah"}), &bot).await["id"])),
            ("match", finished.id),
        ];
        things.push(("token", text(&make("/me/tokens", json!({"name": "Old", "scope": "read"}), &owner).await["id"])));
        let import = server.api("POST", "/matches/import").body("[Game kalah] 3").by(&owner).await.ok();
        things.push(("import", text(&import["id"])));
        for stage in ["open", "running"] {
            let cup = json!({"name": "Cup", "format": "round_robin", "game": "kalah", "show_up_s": 3600});
            let id = text(&make("/tournaments", cup, &organiser).await["id"]);
            let path = format!("/tournaments/{id}");
            make(&format!("{path}/entrants"), json!({}), &owner).await;
            let pupils = make(&format!("{path}/pupils"), json!({"names": ["Bo"]}), &organiser).await;
            if stage == "open" {
                things.push(("pupil", text(&pupils["players"][0]["id"])));
            } else {
                make(&format!("{path}/start"), json!({}), &organiser).await;
                things.push(("board", text(&server.get(&path).await.ok()["games"][0]["id"])));
            }
            things.push((stage, id));
        }
        let series = json!({"name": "Bots", "format": "swiss", "game": "kalah", "rules": {"capture": "needs_opposite"},
                            "clock": {"initial_s": 60}, "later_boards": [{"pits": 8, "seeds": 8}]});
        things.push(("series", text(&make("/tournaments", series, &organiser).await["id"])));
        let fixture = json!({"game": "kalah", "reserved": [owner.id, bot.id]});
        things.push(("fixture", text(&make("/rooms", fixture, &organiser).await["id"])));
        let class = make("/classes", json!({"name": "7B", "names": ["Di", "Ed"]}), &organiser).await;
        things.extend([
            ("class", text(&class["id"])),
            ("listed", text(&class["pupils"][0]["player"]["id"])),
            ("name", name),
            ("owner", owner.id.clone()),
            ("bot", bot.id),
            ("password", PASSWORD.to_owned()),
            ("subscription", subscription_at(push_origin).to_string()),
            ("puzzle", "1-1".to_owned()),
            ("colleague", "Colleague".to_owned()),
        ]);
        let [moderator, administrator] = [server.account(&fresh()).await, server.account(&fresh()).await];
        for (account, role) in [(&moderator, "moderator"), (&administrator, "administrator")] {
            assert!(server.command(&["players", "appoint", &account.id, role]).await.status.success());
        }
        make("/reports", json!({"kind": "name", "subject": owner.id, "reason": "spam"}), &guest).await;
        things.push(("report", text(&server.get("/admin/reports").by(&moderator).await.ok()["reports"][0]["id"])));
        server.account("Colleague").await;
        let appointed = server.account(&fresh()).await;
        assert!(server.command(&["players", "appoint", &appointed.id, "organiser"]).await.status.success());
        let invitation = server.invite(&administrator, json!({})).await;
        things.extend([("invitation", text(&invitation["id"])), ("secret", text(&invitation["secret"]))]);
        let players = [guest, other, owner, organiser, moderator, administrator, appointed];
        let callers = std::array::from_fn(|caller| caller.checked_sub(1).map(|player| players[player].clone()));
        let mut scoped = HashMap::new();
        for caller in WITH_TOKENS {
            for scope in SCOPES {
                scoped.insert((caller, scope), server.scoped(&players[caller - 1], scope).await);
            }
        }
        World { callers, scoped, things }
    }

    fn fill(&self, template: &str) -> String {
        let filled = template.replace("$fresh", &fresh());
        let filled = self.things.iter().fold(filled, |text, (name, thing)| text.replace(&format!("${name}"), thing));
        // What is left stands for itself.
        filled.replace('$', "")
    }

    /// Says what differs from the row.
    async fn try_row(&self, server: &Server, spec: &Spec, row: &Row) -> Vec<String> {
        // Those who are refused go first, while there is still something to refuse.
        let (mut order, mut faults) = (Vec::from_iter(0..CALLERS.len()), Vec::new());
        order.sort_by_key(|caller| row.statuses[*caller] < 400);
        for caller in order {
            let (status, said) = self.try_as(server, spec, row, self.callers[caller].as_ref()).await;
            if status != row.statuses[caller] {
                faults.push(format!("{} as the {}: {status} {said:.200}", row.name(), CALLERS[caller]));
            }
        }
        faults
    }

    /// Tries each scope's token of a caller whom the row lets through. It must get what they get, or a refusal of its scope.
    async fn try_scopes(&self, server: &Server, spec: &Spec, row: &Row) -> Vec<String> {
        let mut faults = Vec::new();
        for scope in SCOPES {
            let mut callers = WITH_TOKENS;
            if scope == "organise" {
                callers.swap(0, 1);
            }
            let caller = callers.into_iter().find(|caller| row.statuses[*caller] < 400).unwrap_or(callers[0]);
            let (status, said) = self.try_as(server, spec, row, Some(&self.scoped[&(caller, scope)])).await;
            let is_out_of_scope = status == 403 && said.contains(&format!("has the scope {scope}"));
            let is_right =
                if row.allows(scope) { status == row.statuses[caller] && !is_out_of_scope } else { is_out_of_scope };
            if !is_right {
                faults.push(format!("{} as the {}, with {scope}: {status} {said:.200}", row.name(), CALLERS[caller]));
            }
        }
        faults
    }

    async fn try_as(&self, server: &Server, spec: &Spec, row: &Row, caller: Option<&Guest>) -> (u16, String) {
        let path = self.fill(&row.path);
        // A socket opens for anyone, and its token comes in a frame.
        if row.statuses == [101; CALLERS.len()]
            && Socket::try_open(&format!("{}/api/v1{path}", server.url)).await.is_some()
        {
            return (101, String::new());
        }
        let request = server.api(&row.method, &path).body(self.fill(&row.body));
        let answer = caller.into_iter().fold(request, |request, caller| request.by(caller)).await;
        let outcome = (answer.status, answer.text.clone());
        if answer.status != 204 {
            spec.check(&row.method.to_lowercase(), &row.route, answer);
        }
        outcome
    }
}

#[tokio::test]
async fn the_table_has_every_route_and_agrees_on_which_need_a_token() {
    let spec = Server::start(&Database::sqlite()).await.get("/openapi.json").await.ok();
    let described = spec["paths"].as_object().unwrap().iter().flat_map(|(route, methods)| {
        let needs_token = |operation: &Value| operation["security"] == json!([{"token": []}]);
        let methods = methods.as_object().unwrap().iter();
        methods.map(move |(method, operation)| (method.to_uppercase(), route.clone(), needs_token(operation)))
    });
    // A route that is 401 for everyone refuses the body, and not the lack of a token.
    let needs_token = |statuses: [u16; CALLERS.len()]| statuses[0] == 401 && statuses != [401; CALLERS.len()];
    let listed = BTreeSet::from_iter(rows().into_iter().map(|row| (row.method, row.route, needs_token(row.statuses))));
    let described = BTreeSet::from_iter(described);
    let (missing, stale) = (Vec::from_iter(&described - &listed), Vec::from_iter(&listed - &described));
    assert!(missing.is_empty() && stale.is_empty(), "missing from the table: {missing:?}\nonly in it: {stale:?}");
}

#[tokio::test]
async fn the_description_gives_each_route_the_scopes_of_its_rows() {
    let spec = Server::start(&Database::sqlite()).await.get("/openapi.json").await.ok();
    let rows = rows();
    for row in &rows {
        let is_allowed = |scope: &&str| rows.iter().any(|other| other.name() == row.name() && other.allows(scope));
        let allowed = Vec::from_iter(SCOPES.into_iter().filter(is_allowed));
        assert_eq!(spec["paths"][&row.route][row.method.to_lowercase()]["x-scopes"], json!(allowed), "{}", row.name());
    }
}

/// Starts a server on a copy of a stopped server's folder.
async fn start_on_copy(original: &Database, flags: &[&str]) -> Server {
    let (from, copy) = (original.path(""), Database::sqlite());
    for entry in WalkDir::new(&from).min_depth(1).into_iter().map(Result::unwrap) {
        let to = copy.path("").join(entry.path().strip_prefix(&from).unwrap());
        match entry.file_type().is_dir() {
            true => std::fs::create_dir(to).unwrap(),
            false => drop(std::fs::copy(entry.path(), to).unwrap()),
        }
    }
    Server::start_with(&copy, flags).await
}

#[tokio::test]
async fn every_caller_gets_what_the_table_says_on_an_open_site_and_a_closed_one() {
    let push = PushService::start().await;
    let flags = vec!["--no-rate-limits", "--push-origins", &push.origin];
    let mut original = Server::start_with(&Database::sqlite(), &flags).await;
    let spec = &Spec::of(&original, "openapi").await;
    let world = &World::new(&original, &push.origin).await;
    original.terminate().await;

    let try_rows = async |rows: Vec<Row>, flags: Vec<&str>| {
        let start = async || start_on_copy(&original.database, &flags).await;
        let shared = start().await;
        let tries = rows.iter().map(async |row| match row.is_destructive() {
            true => world.try_row(&start().await, spec, row).await,
            false => world.try_row(&shared, spec, row).await,
        });
        stream::iter(tries).buffer_unordered(2).concat().await.join("\n")
    };
    let closed_flags = [&flags[..], &["--members-only", "--organisers", "appointed"]].concat();
    let closed_rows = rows().iter().map(Row::on_closed_site).collect();
    let (open, closed) = tokio::join!(try_rows(rows(), flags.clone()), try_rows(closed_rows, closed_flags));
    assert!(open.is_empty() && closed.is_empty(), "on an open site:\n{open}\non a closed site:\n{closed}");

    // A row that refuses every scope takes nothing away.
    let (shared, mut faults) = (start_on_copy(&original.database, &flags).await, Vec::new());
    for row in &rows() {
        faults.extend(match row.is_destructive() && !row.scopes.is_empty() {
            true => world.try_scopes(&start_on_copy(&original.database, &flags).await, spec, row).await,
            false => world.try_scopes(&shared, spec, row).await,
        });
    }
    assert!(faults.is_empty(), "with scoped tokens:\n{}", faults.join("\n"));
}
