//! Uploads and downloads. Generators know JSON, `text/*` answers and `application/octet-stream`, and leave the rest out.

use serde_json::{Value, json};

use super::schemas::values_mut;

const BYTES: &str = "application/octet-stream";

pub(super) fn describe_files(operation: &mut Value) {
    let file = json!({"type": "string", "format": "binary"});
    if let Some(upload) = operation.pointer_mut("/requestBody/content").and_then(|content| content.get_mut(BYTES)) {
        upload["schema"] = file.clone();
    }
    for response in values_mut(operation.get_mut("responses")) {
        let Some(Value::Object(content)) = response.get_mut("content") else { continue };
        if content.keys().any(|media| media != "application/json" && !media.starts_with("text/")) {
            content.insert(BYTES.into(), json!({}));
            content.values_mut().for_each(|media| media["schema"] = file.clone());
        }
    }
}
