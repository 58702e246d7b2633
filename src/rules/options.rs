use std::{collections::BTreeMap, fmt};

use serde::{Deserialize, Deserializer, Serialize, de};
use utoipa::ToSchema;

use super::SetupError;

/// The value of one rule option: a number or a named choice.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(untagged)]
#[non_exhaustive]
pub enum OptionValue {
    /// Such as the `6` of `pits`.
    Number(i64),
    /// Such as the `always` of `capture`.
    Choice(String),
}

impl From<i64> for OptionValue {
    fn from(number: i64) -> OptionValue {
        OptionValue::Number(number)
    }
}

impl From<&str> for OptionValue {
    /// Digits become a number, as when the value was typed in a record or on a command line.
    fn from(text: &str) -> OptionValue {
        text.trim().parse().map_or_else(|_| OptionValue::Choice(text.to_owned()), OptionValue::Number)
    }
}

impl fmt::Display for OptionValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            OptionValue::Number(number) => number.fmt(f),
            OptionValue::Choice(choice) => choice.fmt(f),
        }
    }
}

impl<'de> Deserialize<'de> for OptionValue {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<OptionValue, D::Error> {
        match serde_json::Value::deserialize(deserializer)? {
            serde_json::Value::String(choice) => Ok(OptionValue::Choice(choice)),
            other => other
                .as_i64()
                .map(OptionValue::Number)
                .ok_or_else(|| de::Error::custom("an option's value is a whole number or a name")),
        }
    }
}

/// Rule options by name.
pub type Options = BTreeMap<String, OptionValue>;

/// One option of a game, with the values that it may take.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(untagged)]
#[non_exhaustive]
pub enum OptionSpec {
    /// A whole number from `min` to `max`.
    #[non_exhaustive]
    #[schema(title = "RangeOption")]
    Range {
        /// The option's key in `rules`.
        name: &'static str,
        /// The smallest value.
        min: u8,
        /// The largest value.
        max: u8,
        /// The value when none is given.
        default: u8,
    },
    /// One of `choices`. The first is the default.
    #[non_exhaustive]
    #[schema(title = "ChoiceOption")]
    Choice {
        /// The option's key in `rules`.
        name: &'static str,
        /// The values that it may take.
        #[schema(value_type = Vec<String>)]
        choices: &'static [&'static str],
    },
}

impl OptionSpec {
    /// The option's key in `rules`.
    pub const fn name(&self) -> &'static str {
        match self {
            OptionSpec::Range { name, .. } | OptionSpec::Choice { name, .. } => name,
        }
    }

    fn default_value(&self) -> OptionValue {
        match *self {
            OptionSpec::Range { default, .. } => i64::from(default).into(),
            OptionSpec::Choice { choices, .. } => choices[0].into(),
        }
    }

    /// The value in its one canonical spelling, or the default if none is given.
    fn resolve(&self, given: Option<&OptionValue>) -> Result<OptionValue, SetupError> {
        let refuse = |allowed: String, value: &OptionValue| {
            let shown = match value {
                OptionValue::Number(number) => number.to_string(),
                OptionValue::Choice(choice) => format!("{choice:?}"),
            };
            SetupError(format!("{} must be {allowed}, not {shown}", self.name()))
        };
        match (*self, given) {
            (_, None) => Ok(self.default_value()),
            (OptionSpec::Range { min, max, .. }, Some(value)) => match value {
                OptionValue::Number(number) if (min.into()..=max.into()).contains(number) => Ok(value.clone()),
                _ => Err(refuse(format!("a number from {min} to {max}"), value)),
            },
            (OptionSpec::Choice { choices, .. }, Some(value)) => {
                let choice = canonical(&value.to_string());
                if choices.contains(&choice.as_str()) {
                    Ok(OptionValue::Choice(choice))
                } else {
                    Err(refuse(format!("one of {}", choices.join(", ")), value))
                }
            }
        }
    }
}

/// `Needs Opposite` and `needs-opposite` both mean `needs_opposite`.
pub(super) fn canonical(name: &str) -> String {
    name.trim().to_lowercase().replace([' ', '-'], "_")
}

/// Every option of one game, checked, with the defaults filled in. An opt-in option at its default is left out.
pub(crate) struct ResolvedOptions(pub(super) Options);

impl ResolvedOptions {
    pub(super) fn new(
        game: &str,
        usual: &[OptionSpec],
        opt_in: &[OptionSpec],
        given: &Options,
    ) -> Result<ResolvedOptions, SetupError> {
        let specs = || usual.iter().chain(opt_in);
        let mut named = BTreeMap::new();
        for (name, value) in given {
            let Some(spec) = specs().find(|spec| spec.name() == canonical(name)) else {
                let known = specs().map(OptionSpec::name).collect::<Vec<_>>().join(", ");
                return Err(SetupError(format!("{game} has no option {name:?}: it has {known}")));
            };
            if named.insert(spec.name(), value).is_some() {
                return Err(SetupError(format!("the option {} is given twice", spec.name())));
            }
        }
        let mut resolved = Options::new();
        for spec in specs() {
            let value = spec.resolve(named.get(spec.name()).copied())?;
            if usual.contains(spec) || value != spec.default_value() {
                resolved.insert(spec.name().to_owned(), value);
            }
        }
        Ok(ResolvedOptions(resolved))
    }

    pub(super) fn defaults(specs: &[OptionSpec]) -> ResolvedOptions {
        ResolvedOptions(specs.iter().map(|spec| (spec.name().to_owned(), spec.default_value())).collect())
    }

    /// Whether an opt-in option was asked for.
    pub(super) fn has(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    pub(super) fn number(&self, name: &str) -> u8 {
        match self.0[name] {
            OptionValue::Number(number) => number as u8,
            OptionValue::Choice(_) => unreachable!("{name} is declared as a range"),
        }
    }

    pub(super) fn choice(&self, name: &str) -> &str {
        match &self.0[name] {
            OptionValue::Choice(choice) => choice,
            OptionValue::Number(_) => unreachable!("{name} is declared as a choice"),
        }
    }
}
