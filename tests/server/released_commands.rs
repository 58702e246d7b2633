//! The command line since release 0.1.0, whose own is held by the frozen `tests/released/commands.rs`.
//! `tests/fixtures/README.md` describes the lists.

use std::collections::BTreeMap;

use melonpit::server::Config;
use serde::Deserialize;

use crate::support::{fixture_text, melonpit};

const LISTS: [&str; 1] = ["commands-2.jsonl"];

/// A flag or a positional argument.
#[derive(Clone, Deserialize)]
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
    /// The ways to write it, each as the words that follow the command.
    fn spellings(&self) -> Vec<Vec<String>> {
        let with = |values: &[String]| [&self.after[..], self.flag.as_slice(), values].concat();
        let Some(first) = self.samples.first() else { return vec![with(&[])] };
        let mut spellings = Vec::from_iter(self.samples.chunks(1).map(with));
        if self.repeats {
            spellings.push([&spellings[0][..], self.flag.as_slice(), &self.samples[..1]].concat());
        }
        spellings.extend(self.flag.iter().map(|flag| vec![format!("{flag}={first}")]));
        spellings
    }

    /// What a command's help says of it, on one line.
    fn entry_in(&self, help: &str) -> Option<String> {
        let mut entries = help_entries(help).into_iter();
        match &self.flag {
            Some(flag) => entries.find(|entry| {
                let mut names = entry.split(' ').take_while(|word| word.starts_with('-'));
                names.any(|name| name.split([',', '[', '=']).next() == Some(flag.as_str()))
            }),
            None => entries.filter(|entry| entry.starts_with(['<', '['])).nth(self.after.len()),
        }
    }
}

fn arguments_by_command() -> BTreeMap<String, Vec<Argument>> {
    let mut by_command = BTreeMap::<String, Vec<Argument>>::new();
    for line in LISTS.map(fixture_text).concat().lines() {
        let argument: Argument = serde_json::from_str(line).unwrap();
        for command in &argument.commands {
            by_command.entry(command.clone()).or_default().push(argument.clone());
        }
    }
    assert!(!by_command.is_empty());
    by_command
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

/// Lines that hold every spelling between them. Flags share a line, which saves most runs of the program.
fn command_lines(arguments: &[Argument]) -> Vec<Vec<String>> {
    let (mut shared, mut alone) = (Vec::<Vec<String>>::new(), Vec::new());
    for argument in arguments {
        let spellings = argument.spellings();
        if argument.flag.is_none() {
            alone.extend(spellings);
            continue;
        }
        shared.resize(shared.len().max(spellings.len()), Vec::new());
        for (line, words) in shared.iter_mut().zip(spellings) {
            line.extend(words);
        }
    }
    [shared, alone].concat()
}

/// The program checks each argument as it reads it, and stops at `--help`. So nothing here listens or connects.
async fn help_after(command: &str, words: &[String]) -> String {
    let output = melonpit().args(command.split_whitespace()).args(words).arg("--help").output().await.unwrap();
    assert!(output.status.success(), "{command} {words:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[tokio::test]
async fn every_argument_is_accepted_and_keeps_its_variable_and_its_default() {
    for (command, arguments) in arguments_by_command() {
        let mut help = String::new();
        for words in command_lines(&arguments) {
            help = help_after(&command, &words).await;
        }
        for argument in arguments.iter().filter(|argument| argument.variable.is_some() || argument.default.is_some()) {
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
fn a_program_can_give_a_server_every_flag_but_the_one_for_printed_links() {
    let mut arguments = arguments_by_command().remove("serve").unwrap();
    arguments.retain(|argument| argument.flag.as_deref() != Some("--published-at"));
    for words in command_lines(&arguments) {
        assert_eq!(Config::from_flags(&words).err().map(|error| error.to_string()), None, "{words:?}");
    }
}
