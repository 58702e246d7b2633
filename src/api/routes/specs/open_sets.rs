//! Lets a client that was generated today read the names and the kinds of object that a later server adds.
//!
//! A named set lists what is known. Wherever the server sends one, it becomes `anyOf` that set and a fallback. `anyOf`
//! is used for nothing else, so whoever wants the exact set takes its first member.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::{
    schemas::{Schemas, add_named, target, walk},
    unions::tag,
};

/// In every other set, `other` is how the Rust client reads a name that it doesn't know.
const SETS_WITH_A_REAL_OTHER: [&str; 1] = ["ReportReason"];

pub(super) fn drop_placeholders(schemas: &mut Schemas) {
    let is_placeholder = |member: &Value| {
        let mut fields = member["properties"].as_object().into_iter().flatten();
        member == "other" || fields.any(|(_, field)| field["enum"] == json!(["other"]))
    };
    for (_, schema) in schemas.iter_mut().filter(|(name, _)| !SETS_WITH_A_REAL_OTHER.contains(&name.as_str())) {
        for keyword in ["enum", "oneOf"] {
            if let Some(Value::Array(members)) = schema.get_mut(keyword) {
                members.retain(|member| !is_placeholder(member));
            }
        }
    }
}

/// What may come in place of a known member, by the name of its set.
pub(super) struct Fallbacks(BTreeMap<String, Value>);

impl Fallbacks {
    /// For the sets among the schemas that the server sends.
    pub(super) fn add(schemas: &mut Schemas, sent: &BTreeSet<String>) -> Fallbacks {
        let mut fallbacks = BTreeMap::new();
        for name in sent {
            let set = &schemas[name];
            if set["type"] == "string" && set["enum"].is_array() {
                fallbacks.insert(name.clone(), json!({"type": "string"}));
            } else if let Some(unknown) = unknown_member(schemas, name) {
                fallbacks.insert(name.clone(), add_named(schemas, &format!("Unknown{name}"), unknown));
            }
        }
        Fallbacks(fallbacks)
    }

    /// Opens each use of a set in this schema.
    pub(super) fn open(&self, schema: &mut Value) {
        walk(schema, &mut |schema| {
            if let Some(fallback) = schema.get("$ref").and_then(target).and_then(|name| self.0.get(name)) {
                let known = schema.remove("$ref");
                schema.insert("anyOf".into(), json!([{"$ref": known}, fallback]));
            }
        });
    }
}

/// For a union of objects. It lists no fields, since a tag of type `string` would keep TypeScript from narrowing.
fn unknown_member(schemas: &Schemas, union: &str) -> Option<Value> {
    let members = schemas[union]["oneOf"].as_array()?.iter().map(|member| schemas.get(target(&member["$ref"])?));
    let members = members.collect::<Option<Vec<_>>>()?;
    let about = format!("A `{union}` of a kind that a later server has added. Pass over it.");
    let mut unknown = json!({"type": "object", "description": about});
    let (fields, names): (Vec<_>, Vec<_>) = members.into_iter().filter_map(tag).unzip();
    if let Some(field) = fields.first() {
        unknown["required"] = json!([field]);
        unknown["not"] = json!({"properties": {field: {"enum": names}}});
    }
    Some(unknown)
}
