//! A plain enum is stored under the name that it has on the wire.

use serde::{Serialize, de::DeserializeOwned};

use super::sql::Row;
use crate::store::{StoreError, journal::append::to_json};

pub(in crate::store) fn name_of(value: impl Serialize) -> String {
    to_json(&value).trim_matches('"').to_owned()
}

impl Row {
    pub(in crate::store) fn named<T: DeserializeOwned>(&self, column: usize) -> Result<T, StoreError> {
        let name: &str = self.get(column)?;
        serde_json::from_value(name.into()).map_err(|_| StoreError::Unknown(format!("the name {name:?}")))
    }
}
