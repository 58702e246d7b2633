//! The settings that an administrator has changed.

use serde_json::{Map, Value};

use crate::store::db::{Store, StoreError, Tx, sql, to_json};

impl Store {
    pub(crate) async fn settings(&self) -> Result<Map<String, Value>, StoreError> {
        let mut settings = Map::new();
        for row in self.fetch(sql("SELECT name, value FROM settings")).await? {
            let name: String = row.get("name")?;
            let value = serde_json::from_str(row.get("value")?);
            let value = value.map_err(|_| StoreError::Unknown(format!("the value of the setting {name}")))?;
            settings.insert(name, value);
        }
        Ok(settings)
    }
}

impl Tx {
    pub(crate) async fn set_setting(&mut self, name: &str, value: &Value) -> Result<(), StoreError> {
        let upsert = "INSERT INTO settings (name, value) VALUES ($1, $2) \
                      ON CONFLICT (name) DO UPDATE SET value = excluded.value";
        self.execute(sql(upsert).bind(name).bind(to_json(value))).await.map(drop)
    }
}
