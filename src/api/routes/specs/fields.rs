//! Rewrites what utoipa says of a type or a field, where a generator or a reader would take it wrongly.

use serde_json::{Value, json};

use super::schemas::{Schema, Schemas, add_named, add_type, reference, walk};
use crate::rules::OptionValue;

pub(super) fn tidy(schemas: &mut Schemas) {
    // The type of a map's values is not collected from the routes.
    let option = reference(&add_type::<OptionValue>(schemas));
    for schema in schemas.values_mut() {
        walk(schema, &mut |schema| {
            drop_rustdoc(schema);
            put_default_in_words(schema);
            name_rules(schema, &option);
            describe_nullable(schema);
            allow_any_fields(schema);
        });
    }
    let about = "A game's options by name, as `GET /games` lists them.";
    add_named(schemas, "Rules", json!({"type": "object", "description": about, "additionalProperties": option}));
}

/// A public type's examples and links are for Rust.
fn drop_rustdoc(schema: &mut Schema) {
    if let Some(Value::String(text)) = schema.get_mut("description") {
        let prose =
            text.split("\n\n").take_while(|paragraph| !paragraph.starts_with('#') && !paragraph.starts_with("```"));
        *text = Vec::from_iter(prose).join("\n\n").replace("[`", "`").replace("`]", "`");
    }
}

/// A generated client sends each default, so its PATCH of one field would reset the others.
fn put_default_in_words(schema: &mut Schema) {
    if let Some(default) = schema.remove("default") {
        let text = schema.get("description").and_then(Value::as_str).unwrap_or_default();
        let text = json!(format!("{text} The default is `{default}`.").trim_start());
        schema.insert("description".into(), text);
    }
}

/// Each field that holds a game's options would otherwise be generated as a type of its own.
fn name_rules(schema: &mut Schema, option: &Value) {
    if schema.get("additionalProperties") != Some(option) {
        return;
    }
    let is_nullable = schema.get("type").is_some_and(Value::is_array);
    schema.retain(|keyword, _| keyword == "description");
    if is_nullable {
        schema.insert("oneOf".into(), json!([reference("Rules"), {"type": "null"}]));
    } else {
        schema.insert("$ref".into(), reference("Rules")["$ref"].take());
    }
}

/// utoipa describes a nullable field on its non-null member, where no generator looks.
fn describe_nullable(schema: &mut Schema) {
    if let Some(Value::Array(members)) = schema.get_mut("oneOf")
        && let [Value::Object(member), null] = members.as_mut_slice()
        && null["type"] == "null"
        && let Some(description) = member.remove("description")
    {
        schema.insert("description".into(), description);
    }
}

/// Generators for TypeScript take an object with no listed fields to be empty.
pub(super) fn allow_any_fields(schema: &mut Schema) {
    if schema.get("type").is_some_and(|kind| kind == "object") && !schema.contains_key("properties") {
        schema.entry("additionalProperties").or_insert(json!(true));
    }
}
