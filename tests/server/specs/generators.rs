//! What generators and the reference need of every route and type. `.ci/generated` runs the generators themselves.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use walkdir::WalkDir;

use super::{Spec, entries, items, operations, resolve};
use crate::support::{Database, Server};

const BYTES: &str = "application/octet-stream";

fn has_text(value: &Value) -> bool {
    value.as_str().is_some_and(|text| !text.is_empty())
}

fn is_plain(name: &Value) -> bool {
    has_text(name) && name.as_str().unwrap().chars().all(|letter| letter.is_ascii_lowercase() || letter == '_')
}

fn allows(schema: &Value, kind: &str) -> bool {
    schema["type"] == kind || items(&schema["type"]).contains(&json!(kind))
}

/// The schemas directly inside this one, but for the members of an `anyOf`.
fn inner(schema: &Value) -> impl Iterator<Item = &Value> {
    let parts = ["oneOf", "allOf"].into_iter().flat_map(move |keyword| items(&schema[keyword]));
    let contents = ["items", "additionalProperties"].into_iter().filter_map(move |keyword| schema.get(keyword));
    entries(&schema["properties"]).map(|(_, field)| field).chain(parts).chain(contents)
}

fn operation_faults(spec: &Value, operation: &Value) -> Vec<&'static str> {
    let parameters = items(&operation["parameters"]);
    let is_described =
        |tag: &Value| items(&spec["tags"]).iter().any(|known| known["name"] == *tag && has_text(&known["description"]));
    let is_sendable = |(media, body): (&String, &Value)| {
        (media == "application/json" && body["schema"]["$ref"].is_string())
            || (media == BYTES && body["schema"]["format"] == "binary")
    };
    let is_readable = |(_, response): (&String, &Value)| {
        let is_known = |(media, _): (&String, &Value)| media == "application/json" || media.starts_with("text/");
        entries(&response["content"]).all(is_known) || response["content"][BYTES]["schema"]["format"] == "binary"
    };
    let namesakes = operations(spec).filter(|(_, _, other)| other["operationId"] == operation["operationId"]);
    let needs = [
        (is_plain(&operation["operationId"]), "its id is not in snake case"),
        (namesakes.count() == 1, "another handler has its name"),
        (
            matches!(items(&operation["tags"]), [tag] if is_plain(tag) && is_described(tag)),
            "it needs one described tag",
        ),
        (has_text(&operation["summary"]), "it has no summary"),
        (parameters.iter().all(|parameter| has_text(&parameter["description"])), "a parameter has no description"),
        (!parameters.iter().any(|parameter| allows(&parameter["schema"], "null")), "a parameter is nullable"),
        (!items(&operation["security"]).contains(&json!({})), "its optional token would be demanded"),
        (entries(&operation["requestBody"]["content"]).all(is_sendable), "its body is neither a named type nor bytes"),
        (entries(&operation["responses"]).all(is_readable), "its download can't be read as bytes"),
        (resolve(spec, &operation["responses"]["default"]).is_object(), "it has no refusal"),
    ];
    needs.into_iter().filter(|(is_met, _)| !is_met).map(|(_, fault)| fault).collect()
}

fn schema_faults(spec: &Value, schema: &Value) -> Vec<&'static str> {
    let needs_no_name = |member: &Value| {
        member["$ref"].is_string()
            || member["anyOf"].is_array()
            || (member["type"].is_string() && member["type"] != "object" && member["enum"].is_null())
    };
    let is_nullable_object = schema["type"].is_array() && allows(schema, "object");
    let is_bare_object = schema["type"] == "object"
        && ["properties", "additionalProperties"].iter().all(|keyword| schema[keyword].is_null());
    let text = schema["description"].as_str().unwrap_or_default();
    let needs = [
        (schema["$ref"].is_null() || resolve(spec, schema).is_object(), "it refers to a missing schema"),
        (items(&schema["oneOf"]).iter().all(needs_no_name) && !is_nullable_object, "a union's member has no name"),
        (schema.get("default").is_none() || schema["const"].is_string(), "a client would always send its default"),
        (
            schema["anyOf"].is_null() || matches!(items(&schema["anyOf"]), [set, _] if is_set(resolve(spec, set))),
            "`anyOf` opens no set",
        ),
        (!is_bare_object, "it would be generated as an empty object"),
        (!text.contains("```") && !text.contains("crate::"), "its description is for Rust"),
    ];
    let own = needs.into_iter().filter(|(is_met, _)| !is_met).map(|(_, fault)| fault);
    own.chain(inner(schema).flat_map(|schema| schema_faults(spec, schema))).collect()
}

/// A set of names, or a union of named objects.
fn is_set(schema: &Value) -> bool {
    let is_union =
        schema["oneOf"].is_array() && items(&schema["oneOf"]).iter().all(|member| member["$ref"].is_string());
    is_union || items(&schema["enum"]).iter().any(Value::is_string)
}

/// The places where the server sends a set with no fallback.
fn closed_sets(spec: &Value) -> Vec<String> {
    let mut unread = Vec::new();
    for (method, route, operation) in operations(spec) {
        let responses = entries(&operation["responses"]).flat_map(|(_, response)| [response, resolve(spec, response)]);
        let bodies = responses.flat_map(|response| entries(&response["content"]));
        unread.extend(bodies.map(|(_, body)| (format!("{method} {route}"), &body["schema"])));
    }
    let pushed = entries(&spec["components"]["schemas"])
        .filter(|(name, _)| name.starts_with("Received") || *name == "PushMessage");
    unread.extend(pushed.map(|(name, schema)| (name.clone(), schema)));
    let (mut closed, mut seen) = (Vec::new(), BTreeSet::new());
    while let Some((place, schema)) = unread.pop() {
        if is_set(schema) || is_set(resolve(spec, schema)) {
            closed.push(format!("{place}: it sends a set that can't grow"));
        }
        unread.extend(inner(schema).map(|schema| (place.clone(), schema)));
        for reference in [schema, &schema["anyOf"][0]] {
            if let Some(name) = reference["$ref"].as_str().filter(|name| seen.insert(*name)) {
                unread.extend(inner(resolve(spec, reference)).map(|schema| (name.to_owned(), schema)));
            }
        }
    }
    closed
}

fn faults(spec: &Value) -> Vec<String> {
    let mut faults = closed_sets(spec);
    for (method, route, operation) in operations(spec) {
        let bodies = entries(&operation["responses"]).flat_map(|(_, response)| entries(&response["content"]));
        let parameters = items(&operation["parameters"]).iter();
        let schemas = bodies.map(|(_, body)| body).chain(parameters).map(|holder| &holder["schema"]);
        let found =
            operation_faults(spec, operation).into_iter().chain(schemas.flat_map(|schema| schema_faults(spec, schema)));
        faults.extend(found.map(|fault| format!("{method} {route}: {fault}")));
    }
    // A fallback has no fields, so that TypeScript narrows past it.
    for (name, schema) in entries(&spec["components"]["schemas"]).filter(|(name, _)| !name.starts_with("Unknown")) {
        faults.extend(schema_faults(spec, schema).into_iter().map(|fault| format!("{name}: {fault}")));
    }
    faults
}

async fn served() -> Value {
    Spec::with_fallbacks(&Server::start(&Database::sqlite()).await, "openapi").await.0
}

#[tokio::test]
async fn every_route_and_type_suits_the_generators() {
    let faults = faults(&served().await);
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[tokio::test]
async fn each_fault_is_found() {
    let mut spec = served().await;
    let name = |name: &str| json!({"$ref": format!("#/components/schemas/{name}")});
    spec["paths"]["/new"] = json!({"post": {
        "operationId": "get_me",
        "tags": ["unlisted"],
        "security": [{}, {"token": []}],
        "parameters": [{"name": "Idempotency-Key", "in": "header", "schema": {"type": ["string", "null"]}}],
        "requestBody": {"content": {"text/csv": {"schema": {"type": "string"}}}},
        "responses": {"200": {"content": {"image/gif": {"schema": name("Reason")}}}},
    }});
    spec["components"]["schemas"]["ReceivedNew"] = json!({"properties": {
        "colour": {"type": "string", "enum": ["red"], "default": "red"},
        "lost": name("Lost"),
        "shape": {"oneOf": [{"type": "object"}, {"anyOf": [name("Player"), {}]}]},
    }});
    let found = faults(&spec);
    for fault in [
        "post /new: another handler has its name",
        "post /new: it needs one described tag",
        "post /new: it has no summary",
        "post /new: a parameter has no description",
        "post /new: a parameter is nullable",
        "post /new: its optional token would be demanded",
        "post /new: its body is neither a named type nor bytes",
        "post /new: its download can't be read as bytes",
        "post /new: it has no refusal",
        "post /new: it sends a set that can't grow",
        "ReceivedNew: it sends a set that can't grow",
        "ReceivedNew: a client would always send its default",
        "ReceivedNew: it refers to a missing schema",
        "ReceivedNew: a union's member has no name",
        "ReceivedNew: it would be generated as an empty object",
        "ReceivedNew: `anyOf` opens no set",
    ] {
        assert!(found.iter().any(|found| found == fault), "{fault} is not among {found:#?}");
    }
}

/// An operation's id is its handler's name.
#[tokio::test]
async fn the_routes_that_honour_an_idempotency_key_are_those_that_list_it() {
    let files = WalkDir::new(concat!(env!("CARGO_MANIFEST_DIR"), "/src/api/routes")).into_iter().map(Result::unwrap);
    let files = files.filter(|file| file.file_type().is_file());
    let source = String::from_iter(files.map(|file| std::fs::read_to_string(file.path()).unwrap()));
    for (method, route, operation) in operations(&served().await) {
        let start = format!("async fn {}(", operation["operationId"].as_str().unwrap());
        let arguments = source.split_once(&start).unwrap().1.split_once(") ->").unwrap().0;
        let is_listed = items(&operation["parameters"]).iter().any(|parameter| parameter["name"] == "Idempotency-Key");
        assert_eq!(is_listed, arguments.contains("Idempotent"), "{method} {route}");
    }
}
