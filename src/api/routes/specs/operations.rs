//! An operation's words, its need of a token, and its refusals.

use serde_json::{Value, json};

use super::schemas::{items, paragraphs, values_mut};

pub(super) fn complete(operation: &mut Value) {
    shorten_summary(operation);
    inherit_optional_token(operation);
    for response in values_mut(operation.get_mut("responses")) {
        if response["description"].as_str().is_none_or(str::is_empty) {
            response["description"] = json!("Done.");
        }
    }
    operation["responses"]["default"] = json!({"$ref": "#/components/responses/Refusal"});
}

/// What any operation may answer.
pub(super) fn refusal(problem: Value) -> Value {
    let wait = json!({"description": "The seconds to wait before trying again.", "schema": {"type": "integer"}});
    json!({
        "description": "A refusal. Its `code` says what kind, and its `detail` names the cause.",
        "headers": {"Retry-After": wait},
        "content": {"application/problem+json": {"schema": problem}},
    })
}

fn description(operation: &Value) -> &str {
    operation["description"].as_str().unwrap_or_default()
}

/// utoipa takes a doc comment's whole first paragraph. All but its first sentence belongs to the description.
fn shorten_summary(operation: &mut Value) {
    let mut summary = operation["summary"].as_str().unwrap_or_default().replace('\n', " ");
    if let Some(stop) = summary.find(". ") {
        let rest = summary.split_off(stop + 1);
        operation["description"] = paragraphs(&rest, description(operation));
    }
    operation["summary"] = summary.into();
}

/// The whole API's default is an optional token. Generators demand one of each operation that has a `security` itself.
fn inherit_optional_token(operation: &mut Value) {
    if items(&operation["security"]).contains(&json!({})) {
        operation["description"] = paragraphs(description(operation), "A token is optional. It says who asks.");
        operation.as_object_mut().expect("it has a description").remove("security");
    }
}
