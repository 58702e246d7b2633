//! Each database's migrations, as `build.rs` has listed them.

use std::sync::LazyLock;

use sqlx::{
    SqlSafeStr,
    migrate::{Migration, MigrationType, Migrator},
};

pub(super) static SQLITE_MIGRATIONS: LazyLock<Migrator> =
    LazyLock::new(|| migrator(&include!(concat!(env!("OUT_DIR"), "/sqlite_migrations.rs"))));
pub(super) static POSTGRES_MIGRATIONS: LazyLock<Migrator> =
    LazyLock::new(|| migrator(&include!(concat!(env!("OUT_DIR"), "/postgres_migrations.rs"))));

fn migrator(files: &[(&str, &'static str)]) -> Migrator {
    let migration = |&(name, text): &(&str, &'static str)| {
        let (version, description) = name.split_once('_').expect("a migration is named VERSION_DESCRIPTION");
        let version = version.parse().expect("a migration's version is a number");
        Migration::new(version, description.replace('_', " ").into(), MigrationType::Simple, text.into_sql_str(), false)
    };
    Migrator::with_migrations(files.iter().map(migration).collect())
}
