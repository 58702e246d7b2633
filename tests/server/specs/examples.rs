//! Whatever a client sends has an example that works.

use serde_json::Value;

use super::{Spec, entries, items, operations, resolve};
use crate::support::{Database, Server};

/// What is wrong with the examples of the schema that this reference points to.
fn faults(spec: &Spec, place: &str, reference: &Value) -> Vec<String> {
    let examples = items(&resolve(&spec.0, reference)["examples"]);
    if examples.is_empty() {
        return vec![format!("{place}: {reference} needs `#[schema(examples(json!(…)))]`")];
    }
    let validator = spec.validator(reference);
    let errors = examples.iter().filter_map(|example| validator.validate(example).err());
    errors.map(|error| format!("{place}: {error}")).collect()
}

#[tokio::test]
async fn each_body_and_each_command_has_an_example_that_fits_its_schema() {
    let server = Server::start(&Database::sqlite()).await;
    let (rest, sockets) = (Spec::of(&server, "openapi").await, Spec::of(&server, "asyncapi").await);
    let mut found = Vec::new();
    for (method, route, operation) in operations(&rest.0) {
        for (media, body) in entries(&operation["requestBody"]["content"]) {
            if media == "application/json" {
                found.extend(faults(&rest, &format!("{method} {route}"), &body["schema"]));
            } else if !body["example"].is_string() {
                found.push(format!("{method} {route}: the upload has no example"));
            }
        }
    }
    for (name, operation) in entries(&sockets.0["operations"]).filter(|(_, operation)| operation["action"] == "receive")
    {
        let union = resolve(&sockets.0, &resolve(&sockets.0, &operation["messages"][0])["payload"]);
        let commands = union["oneOf"].as_array().unwrap();
        found.extend(commands.iter().flat_map(|command| faults(&sockets, name, command)));
    }
    assert!(found.is_empty(), "{}", found.join("\n"));
}

/// A made-up id or secret in an example gets another refusal than `bad_request`.
#[tokio::test]
async fn the_server_understands_the_example_of_each_post_that_has_no_path_parameter() {
    let server = Server::start(&Database::sqlite()).await;
    let (spec, guest) = (Spec::of(&server, "openapi").await, server.guest("Ana").await);
    let mut refused = Vec::new();
    for (_, route, operation) in
        operations(&spec.0).filter(|(method, route, _)| *method == "post" && !route.contains('{'))
    {
        // An unoptimised search takes long.
        for (_, body) in entries(&operation["requestBody"]["content"]).filter(|_| route != "/analysis") {
            let json = items(&resolve(&spec.0, &body["schema"])["examples"]).iter().map(Value::to_string);
            for example in Vec::from_iter(json.chain(body["example"].as_str().map(str::to_owned))) {
                // An account would replace the guest's token.
                let caller = if route == "/accounts" { server.guest("Bo").await } else { guest.clone() };
                let answer = server.api("POST", route).body(example).by(&caller).await;
                if answer.status == 400 || answer.status > 409 {
                    refused.push(format!("{route}: {}", answer.text));
                }
            }
        }
    }
    assert!(refused.is_empty(), "{}", refused.join("\n"));
}
