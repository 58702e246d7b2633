//! The patch that turns one JSON object into another. A JSON Patch (RFC 6902) would be twice as long, and a merge patch
//! (RFC 7396) can't set a field to null.

use serde_json::{Map, Value};

use crate::wire::Patch;

pub(crate) fn diff(old: &Value, new: &Value) -> Patch {
    let [old, new] = [old, new].map(|value| value.as_object().expect("only objects are compared"));
    let mut remove = Vec::new();
    let merge = changed_fields(&[], old, new, &mut remove);
    Patch { remove, merge }
}

fn changed_fields(
    path: &[String],
    old: &Map<String, Value>,
    new: &Map<String, Value>,
    removed: &mut Vec<Vec<String>>,
) -> Map<String, Value> {
    let path_to = |key: &String| [path, std::slice::from_ref(key)].concat();
    removed.extend(old.keys().filter(|key| !new.contains_key(*key)).map(path_to));
    let mut changed = Map::new();
    for (key, value) in new.iter().filter(|&(key, value)| old.get(key) != Some(value)) {
        let change = match (old.get(key), value) {
            (Some(Value::Object(old)), Value::Object(new)) => changed_fields(&path_to(key), old, new, removed).into(),
            _ => value.clone(),
        };
        changed.insert(key.clone(), change);
    }
    changed
}
