//! The command line, through the real program. `tests/fixtures/commands-1.jsonl` lists every argument.

use std::{
    path::Path,
    process::{Output, Stdio},
};

use melonpit::{
    client::{Client, Clock},
    server::Config,
};
use serde::Deserialize;
use serde_json::Value;
use tokio::{
    io::{AsyncBufReadExt, BufReader},
    process::{Child, Command},
    time::timeout,
};

use crate::support::PATIENCE;

/// A flag or a positional argument. The fixtures' README explains the fields.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Argument {
    commands: Vec<String>,
    flag: Option<String>,
    #[serde(default)]
    after: Vec<String>,
    #[serde(default)]
    samples: Vec<String>,
    #[serde(default)]
    repeats: bool,
    variable: Option<String>,
    default: Option<String>,
}

impl Argument {
    fn all() -> Vec<Argument> {
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/commands-1.jsonl");
        let list = std::fs::read_to_string(path).unwrap();
        let arguments: Vec<Argument> = list.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        assert_eq!(arguments.len(), 66, "the list of arguments is frozen");
        arguments
    }

    /// The ways to write it, each as the words that follow the command.
    fn spellings(&self) -> Vec<Vec<String>> {
        let lead = [&self.after[..], self.flag.as_slice()].concat();
        let Some(first) = self.samples.first() else { return vec![lead] };
        let mut spellings: Vec<_> = self.samples.iter().map(|sample| [&lead[..], &[sample.clone()]].concat()).collect();
        spellings.extend(self.flag.iter().map(|flag| vec![format!("{flag}={first}")]));
        if self.repeats {
            spellings.push([&spellings[0][..], self.flag.as_slice(), &[first.clone()]].concat());
        }
        spellings
    }

    /// What a command's help says of it, on one line.
    fn entry_in(&self, help: &str) -> Option<String> {
        let mut entries = help_entries(help).into_iter();
        match &self.flag {
            Some(flag) => entries.find(|entry| {
                let mut names = entry.split(' ').take_while(|word| word.starts_with('-'));
                names.any(|name| name.split([',', '[', '=']).next() == Some(flag))
            }),
            None => entries.filter(|entry| entry.starts_with(['<', '['])).nth(self.after.len()),
        }
    }
}

/// An entry starts within six columns of the margin, and its description is indented further.
fn help_entries(help: &str) -> Vec<String> {
    let mut entries: Vec<Vec<&str>> = Vec::new();
    for line in help.lines().filter(|line| !line.trim().is_empty()) {
        match entries.last_mut() {
            Some(entry) if line.starts_with("       ") => entry.extend(line.split_whitespace()),
            _ => entries.push(line.split_whitespace().collect()),
        }
    }
    entries.iter().map(|words| words.join(" ")).collect()
}

/// The program, with no variable set, and `line` split into its arguments.
fn melonpit(line: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_melonpit"));
    command.args(line.split_whitespace()).env_clear().stdin(Stdio::null()).kill_on_drop(true);
    command
}

async fn run(command: &mut Command) -> Output {
    timeout(PATIENCE, command.output()).await.unwrap_or_else(|_| panic!("{command:?} didn't end")).unwrap()
}

/// The standard output of a command that must succeed.
async fn succeed(command: &mut Command) -> String {
    let output = run(command).await;
    assert!(output.status.success(), "{:?}: {}", command.as_std(), String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// Starts a server, and gives its process and its URL.
async fn serve(command: &mut Command, folder: &Path) -> (Child, String) {
    let mut child = command.current_dir(folder).stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.as_mut().unwrap()).lines();
    let line = timeout(PATIENCE, lines.next_line()).await.unwrap().unwrap().expect("the server didn't start");
    let url = line.split_whitespace().find(|word| word.starts_with("http://")).expect("it names its address");
    (child, url.to_owned())
}

/// The program checks each argument as it reads it, and stops at `--help`. So nothing here listens or connects.
#[tokio::test]
async fn every_argument_is_accepted() {
    for argument in Argument::all() {
        for command in &argument.commands {
            for words in argument.spellings() {
                succeed(melonpit(command).args(words).arg("--help")).await;
            }
        }
    }
}

/// Without this, the test above would prove nothing.
#[tokio::test]
async fn a_wrong_argument_is_refused_even_before_help() {
    for line in ["no-such-command", "tables no-such-command", "--no-such-flag", "serve --chat=7", "arena kalah no-one"]
    {
        let output = run(melonpit(line).arg("--help")).await;
        assert_eq!(output.status.code(), Some(2), "melonpit {line} --help");
    }
}

#[tokio::test]
async fn every_argument_keeps_its_variable_and_its_default() {
    for argument in Argument::all().iter().filter(|argument| argument.variable.is_some() || argument.default.is_some())
    {
        for command in &argument.commands {
            let help = succeed(melonpit(command).arg("--help")).await;
            let entry = argument.entry_in(&help);
            let entry = entry.unwrap_or_else(|| panic!("the help of {command:?} lacks {:?}", argument.flag));
            if let Some(variable) = &argument.variable {
                let is_named = ["=", "]"].iter().any(|end| entry.contains(&format!("[env: {variable}{end}")));
                assert!(is_named, "{command:?} must read {variable}: {entry}");
            }
            if let Some(default) = &argument.default {
                assert!(entry.contains(&format!("[default: {default}]")), "{command:?} must assume {default}: {entry}");
            }
        }
    }
}

#[test]
fn a_program_can_give_a_server_every_flag_but_those_for_logs() {
    let is_for_config = |argument: &Argument| {
        let is_for_logs = matches!(argument.flag.as_deref(), Some("--log" | "--log-format"));
        argument.commands.iter().any(|command| command == "serve") && argument.variable.is_some() && !is_for_logs
    };
    for words in Argument::all().into_iter().filter(is_for_config).flat_map(|argument| argument.spellings()) {
        assert_eq!(Config::from_flags(&words).err().map(|error| error.to_string()), None, "{words:?}");
    }
}

#[tokio::test]
async fn help_and_version_answer() {
    for command in ["", "serve", "players", "players add", "tables build"] {
        let help = succeed(melonpit(command).arg("--help")).await;
        assert_eq!(succeed(&mut melonpit(&format!("help {command}"))).await, help);
    }
    assert!(succeed(&mut melonpit("players help add")).await.contains("--database"));
    assert!(succeed(&mut melonpit("tables help build")).await.contains("--pieces"));
    for flag in ["--version", "-V"] {
        assert!(succeed(&mut melonpit(flag)).await.starts_with(concat!("melonpit ", env!("CARGO_PKG_VERSION"))));
    }
}

#[tokio::test]
async fn with_no_command_it_serves_as_its_variables_say() {
    let folder = tempfile::tempdir().unwrap();
    let variables = [
        ("DATABASE_URL", "sqlite://from-variable.db"),
        ("MELONPIT_TABLES", "tables"),
        ("MELONPIT_BASE_PATH", "/games"),
        ("MELONPIT_LOG", "error"),
        // A switch's variable may hold any of these, and a compose file leaves unset variables blank.
        ("MELONPIT_NO_REGISTRATION", "1"),
        ("MELONPIT_NO_ANALYSIS", "yes"),
        ("MELONPIT_NO_RATE_LIMITS", "false"),
        ("MELONPIT_LIST_ALL_MATCHES", ""),
        ("MELONPIT_DATABASE", ""),
        ("MELONPIT_NATS", ""),
    ];
    let (_server, url) = serve(melonpit("--listen 127.0.0.1:0").envs(variables), folder.path()).await;
    assert!(url.ends_with("/games"), "{url}");
    assert!(folder.path().join("from-variable.db").exists());
    assert_eq!(Client::new(&url).unwrap().create_guest(Some("Ana")).await.unwrap().player.name, "Ana");
}

/// Real runs, which would notice a newly required argument.
#[tokio::test]
async fn the_commands_for_a_server_and_its_database_run() {
    let folder = tempfile::tempdir().unwrap();
    let command = |line: &str| {
        let mut command = melonpit(line);
        command.current_dir(folder.path()).env("MELONPIT_DATABASE", "sqlite://games.db");
        command
    };
    let (_server, url) =
        serve(&mut command("serve --listen 127.0.0.1:0 --tables tables --log error"), folder.path()).await;
    let address = url.strip_prefix("http://").unwrap();
    assert!(address.parse::<std::net::SocketAddr>().is_ok(), "there is no base path unless one is set: {url}");
    succeed(&mut command(&format!("health --listen {address}"))).await;

    let play = format!("play --server {url} --profiles profiles");
    succeed(&mut command(&format!("{play} kalah --name Ana --rule pits=4 --clock 5+3 --seat 1 --public"))).await;
    let client = Client::new(&url).unwrap();
    let room = client.public_rooms(None).await.unwrap().rooms.remove(0);
    assert_eq!(room.players[1].as_ref().unwrap().name, "Ana");
    assert_eq!(room.rules["pits"], 4.into());
    assert_eq!(room.clock, Some(Clock::live(300, 3)));
    assert!(succeed(&mut command(&play)).await.contains(&client.link(room.id)));

    for line in ["add Bea", "reset-password Bea", "rename Bea Carla", "ban Carla", "unban Carla"] {
        succeed(&mut command(&format!("players {line}"))).await;
    }
    assert!(succeed(&mut command("players find Car")).await.contains("Carla"));

    let bench = format!("bench --server {url} --games 1 --interval 50ms --duration 200ms --json");
    let report = succeed(&mut command(&bench)).await;
    let summary: Value = serde_json::from_str(report.lines().last().unwrap()).unwrap();
    assert_eq!(summary["offered_per_s"], 20.0);

    succeed(&mut command("backup backup.db")).await;
    succeed(&mut command("check --database sqlite://backup.db")).await;
    let exported = succeed(&mut command("export")).await;
    assert!(exported.contains(&room.id.to_string()), "{exported}");

    // A copy needs Postgres. Status 1 is the command's own refusal, where a wrong argument would give 2.
    let copied = run(&mut command("copy --from sqlite://backup.db --to not-a-url")).await;
    assert_eq!(copied.status.code(), Some(1));
}

#[tokio::test]
async fn the_commands_for_the_engine_run() {
    let folder = tempfile::tempdir().unwrap();
    let command = |line: &str| {
        let mut command = melonpit(line);
        command.current_dir(folder.path()).env("MELONPIT_TABLES", "tables");
        command
    };
    succeed(&mut command("tables build --game kalah --seeds 2")).await;
    assert!(folder.path().join("tables").is_dir());
    succeed(&mut command("tables verify --game kalah")).await;

    std::fs::write(folder.path().join("setups"), r#"{"game":"kalah","rules":{"pits":4,"seeds":1}}"#).unwrap();
    let answer: Value = serde_json::from_str(&succeed(&mut command("solve setups --memory 1")).await).unwrap();
    assert_eq!(answer["exact"], true);
    assert_eq!(answer["outcome"], "win");

    assert!(succeed(&mut command("arena kalah 1 2 --games 2")).await.contains("level 2"));
}
