//! The host's settings, which change with no restart. A flag that was given wins over what is stored.

use std::sync::Arc;

use serde_json::{Map, Value, json};
use tokio::sync::{Mutex, watch};

use crate::{
    config::GivenSettings,
    domain::{
        names::{LONGEST_NAME, as_one_line, is_control},
        staff::Actor,
    },
    services::player_changes::{Changed, Follower},
    store::{Change, Store},
    wire::{AuditAction, Code, Problem, SettingsInForce, SiteSettings},
};

const LONGEST_CONTACT: usize = 200;
const LONGEST_RULES: usize = 20_000;
const MOST_DAYS_KEPT: u32 = 3650;

type Fields = Map<String, Value>;

pub(crate) struct Settings {
    store: Store,
    given: GivenSettings,
    current: watch::Sender<Arc<SiteSettings>>,
    /// Held from a read until it is in force, so that an older read can't replace a newer one.
    reading: Mutex<()>,
}

impl Follower for Settings {
    async fn on_player_changes(&self, changed: &Changed) -> Result<(), Problem> {
        if changed.settings { self.reload().await } else { Ok(()) }
    }
}

fn fields_of(settings: &SiteSettings) -> Fields {
    match json!(settings) {
        Value::Object(fields) => fields,
        _ => unreachable!("a struct is an object"),
    }
}

fn from_fields(fields: Fields) -> Result<SiteSettings, Problem> {
    serde_path_to_error::deserialize(Value::Object(fields)).map_err(|error| Code::BadRequest.because(error))
}

fn check_length(setting: &str, text: &str, most: usize) -> Result<(), Problem> {
    match text.chars().count() {
        length if length <= most => Ok(()),
        length => Err(Code::BadRequest
            .because(format!("{setting} has at most {most} characters, not {length}"))
            .with_cause("setting_too_long")
            .with_value("most", most)),
    }
}

/// Trims the texts, and keeps line breaks only in the rules.
fn checked(mut settings: SiteSettings) -> Result<SiteSettings, Problem> {
    settings.name = as_one_line(&settings.name);
    settings.contact = as_one_line(&settings.contact);
    let indented_line = |line: &str| line.replace(is_control, " ").trim_end().to_owned();
    settings.rules = Vec::from_iter(settings.rules.trim().lines().map(indented_line)).join("\n");
    check_length("name", &settings.name, LONGEST_NAME)?;
    check_length("contact", &settings.contact, LONGEST_CONTACT)?;
    check_length("rules", &settings.rules, LONGEST_RULES)?;
    let times_to_keep = [settings.keep_idle_guests_s, settings.keep_aborted_games_s, settings.keep_agent_games_s];
    if times_to_keep.into_iter().flatten().any(|seconds| !(1..=MOST_DAYS_KEPT * 86_400).contains(&seconds)) {
        let detail = format!("a time to keep is from 1 s to {MOST_DAYS_KEPT} days; null keeps for ever");
        return Err(Code::BadRequest.because(detail));
    }
    Ok(settings)
}

impl Settings {
    pub(crate) async fn load(store: Store, given: GivenSettings) -> Result<Arc<Settings>, Problem> {
        let settings = Settings { given, ..Settings::defaults(store) };
        settings.reload().await?;
        Ok(Arc::new(settings))
    }

    /// For the host's commands, which no setting binds.
    pub(crate) fn defaults(store: Store) -> Settings {
        Settings { store, given: GivenSettings::default(), current: watch::Sender::default(), reading: Mutex::new(()) }
    }

    pub(crate) fn current(&self) -> Arc<SiteSettings> {
        self.current.borrow().clone()
    }

    /// Resolves at once if it holds now.
    pub(crate) async fn wait_until(&self, holds: fn(&SiteSettings) -> bool) {
        self.current.subscribe().wait_for(|settings| holds(settings)).await.ok();
    }

    pub(crate) fn in_force(&self) -> SettingsInForce {
        let flags = self.given.iter().map(|given| (given.setting.to_owned(), given.flag.to_owned()));
        SettingsInForce { settings: (*self.current()).clone(), flags: flags.collect() }
    }

    async fn reload(&self) -> Result<(), Problem> {
        let _reading = self.reading.lock().await;
        let mut stored = self.store.settings().await?;
        // A newer node may have stored more.
        let known = fields_of(&SiteSettings::default());
        stored.retain(|name, _| known.contains_key(name));
        stored.extend(self.given.iter().map(|given| (given.setting.to_owned(), given.value.clone())));
        self.current.send_replace(Arc::new(from_fields(stored)?));
        Ok(())
    }

    /// Stores only what differs, so that two administrators can change different settings at once.
    pub(crate) async fn change(&self, actor: Actor, wanted: Fields) -> Result<SettingsInForce, Problem> {
        // Another node's change may not have arrived yet.
        self.reload().await?;
        let before = fields_of(&self.current());
        let mut changes = fields_of(&checked(from_fields(before.clone().into_iter().chain(wanted).collect())?)?);
        changes.retain(|name, value| before[name] != *value);
        if let Some(given) = self.given.iter().find(|given| changes.contains_key(given.setting)) {
            return Err(Code::Forbidden
                .because(format!("the server was started with {}, which wins", given.flag))
                .with_cause("set_by_flag")
                .with_value("flag", given.flag));
        }
        if !changes.is_empty() {
            let mut tx = self.store.begin().await?;
            for (name, value) in &changes {
                tx.set_setting(name, value).await?;
            }
            tx.record_change(Change::Settings, self.store.now()).await?;
            tx.audit(actor, AuditAction::ChangeSettings, None, changes.into(), self.store.now()).await?;
            tx.commit().await?;
            self.reload().await?;
        }
        Ok(self.in_force())
    }
}
