//! Checks that the compiler makes, and a server to test against.

use std::{path::Path, time::Duration};

use melonpit::server::{Config, Server};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;

/// How long to wait for what must happen. It only keeps a failure from hanging.
pub const PATIENCE: Duration = Duration::from_secs(60);

/// The traits that the compiler implements by itself, and which a change to a private field can take away.
pub trait Auto: Send + Sync + Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + 'static {}
impl<T: Send + Sync + Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe + 'static> Auto for T {}

/// Can be written and read with serde.
pub trait Serde: Serialize + DeserializeOwned {}
impl<T: Serialize + DeserializeOwned> Serde for T {}

/// Compiles only if each type has these traits.
macro_rules! implements {
    ($($type:ty),+ => $($bounds:tt)+) => {
        const _: () = {
            const fn check<T: $($bounds)+>() {}
            $(check::<$type>();)+
        };
    };
}

/// Compiles only if the struct has these public fields, of exactly these types.
macro_rules! has_fields {
    ($struct:ty { $($field:ident: $type:ty),+ $(,)? }) => {
        $(const _: fn($struct) -> $type = |value| value.$field;)+
    };
}

/// Compiles only if the enum's variant has these fields, of exactly these types.
macro_rules! has_variant {
    ($enum:ident::$variant:ident { $($field:ident: $type:ty),+ $(,)? }) => {
        $(const _: fn($enum) -> Option<$type> = |value| match value {
            $enum::$variant { $field, .. } => Some($field),
            _ => None,
        };)+
    };
}

/// Compiles only if the future can move between threads, as `tokio::spawn` needs.
pub fn sendable<F: Future + Send>(future: F) -> F {
    future
}

/// The value that this JSON stands for. It is how a program makes the types that it may not construct.
pub fn read<T: DeserializeOwned>(json: Value) -> T {
    serde_json::from_value(json).unwrap()
}

/// Checks that each variant has its name on the wire, and that `as` gives its place in the list.
macro_rules! assert_variants {
    ($($variant:path => $name:literal),+ $(,)?) => {
        for (place, (variant, name)) in [$(($variant, $name)),+].into_iter().enumerate() {
            assert_eq!(serde_json::json!(variant), name);
            assert_eq!(variant, $crate::support::read(serde_json::json!(name)));
            assert_eq!(variant as usize, place, "{name}: new variants go last");
        }
    };
}

/// Flags that keep a server to a free port and to this folder, whatever the environment holds.
pub fn flags_in(folder: &Path) -> Vec<String> {
    vec![
        "--listen=127.0.0.1:0".to_owned(),
        format!("--database=sqlite://{}", folder.join("games.db").display()),
        format!("--tables={}", folder.join("tables").display()),
        "--nats=".to_owned(),
    ]
}

pub async fn start_server(folder: &Path) -> Server {
    Server::start(Config::from_flags(flags_in(folder)).unwrap()).await.unwrap()
}
