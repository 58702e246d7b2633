//! Web Push: what each player is told of, in which words, and where a push may be sent.

mod language;
mod occasions;
mod services;
mod wording;

pub(crate) use language::Language;
pub(crate) use occasions::{NewPush, PUSH_DELAY, is_current, offer_kind, pushes_for, reminder, reminder_time};
pub(crate) use services::{PushServices, is_apple};
pub(crate) use wording::{News, Wording};
