//! Collecting schemas, and finding one's way among them.

use std::collections::BTreeSet;

use serde_json::{Map, Value, json};
use utoipa::ToSchema;

const PREFIX: &str = "#/components/schemas/";

/// The named schemas.
pub(super) type Schemas = Map<String, Value>;
/// The keywords of one schema.
pub(super) type Schema = Map<String, Value>;

pub(super) fn reference(name: &str) -> Value {
    json!({"$ref": format!("{PREFIX}{name}")})
}

/// The name that a `$ref`'s value points to.
pub(super) fn target(pointer: &Value) -> Option<&str> {
    pointer.as_str()?.strip_prefix(PREFIX)
}

/// Adds a type's schema, and those of all that it refers to, and returns its name.
pub(super) fn add_type<T: ToSchema>(schemas: &mut Schemas) -> String {
    let mut found = vec![(T::name().into_owned(), T::schema())];
    T::schemas(&mut found);
    for (name, schema) in found {
        schemas.entry(name).or_insert_with(|| json!(schema));
    }
    T::name().into_owned()
}

/// Adds a schema that no Rust type stands for, and returns a reference to it.
pub(super) fn add_named(schemas: &mut Schemas, name: &str, schema: Value) -> Value {
    assert!(schemas.insert(name.to_owned(), schema).is_none(), "two schemas are called {name}");
    reference(name)
}

/// Visits each schema inside this one, and then this one.
pub(super) fn walk(schema: &mut Value, visit: &mut dyn FnMut(&mut Schema)) {
    let Value::Object(schema) = schema else { return };
    for (keyword, value) in schema.iter_mut() {
        match (keyword.as_str(), value) {
            ("properties", Value::Object(fields)) => fields.values_mut().for_each(|field| walk(field, visit)),
            ("oneOf" | "anyOf" | "allOf", Value::Array(parts)) => parts.iter_mut().for_each(|part| walk(part, visit)),
            ("items" | "additionalProperties", inner) => walk(inner, visit),
            _ => {}
        }
    }
    visit(schema);
}

/// The names of the schemas that these values refer to, directly or through others.
pub(super) fn reachable<'a>(schemas: &'a Schemas, mut unread: Vec<&'a Value>) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    while let Some(value) = unread.pop() {
        match value {
            Value::Array(items) => unread.extend(items),
            Value::Object(fields) => unread.extend(fields.values()),
            _ => {}
        }
        if let Some(name) = target(&value["$ref"])
            && let Some(schema) = schemas.get(name)
            && names.insert(name.to_owned())
        {
            unread.push(schema);
        }
    }
    names
}

/// The items of an array, and none for anything else.
pub(super) fn items(array: &Value) -> &[Value] {
    array.as_array().map_or(&[], Vec::as_slice)
}

/// The values of an object that may be missing.
pub(super) fn values_mut(object: Option<&mut Value>) -> impl Iterator<Item = &mut Value> {
    object.and_then(Value::as_object_mut).into_iter().flat_map(Map::values_mut)
}

/// Two texts as one, either of which may be empty.
pub(super) fn paragraphs(first: &str, second: &str) -> Value {
    json!(format!("{first}\n\n{second}").trim())
}
