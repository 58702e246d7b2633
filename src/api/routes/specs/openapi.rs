//! The description of the routes. It holds the frames' schemas too, so that one run of a generator gives every type.

use serde_json::{Value, json};

use super::{
    fields, info, media,
    open_sets::{Fallbacks, drop_placeholders},
    operations, parameters,
    schemas::{Schemas, add_type, reachable, reference, values_mut, walk},
    sockets::{self, Socket},
    unions,
};
use crate::{
    api::{routes::documented_routes, scopes, transport::error::HttpProblem},
    wire::PushMessage,
};

/// What both descriptions are made of.
pub(super) struct Parts {
    pub paths: Value,
    pub schemas: Schemas,
    pub sockets: Vec<Socket>,
    pub fallbacks: Fallbacks,
    problem: Value,
}

pub(super) fn parts() -> Parts {
    let routes = documented_routes().into_openapi();
    let mut paths = json!(routes.paths);
    let named = routes.components.into_iter().flat_map(|components| components.schemas);
    let mut schemas = Schemas::from_iter(named.map(|(name, schema)| (name, json!(schema))));
    let sockets = sockets::add_all(&mut schemas);
    let problem = reference(&add_type::<HttpProblem>(&mut schemas));
    // No route gives it: it goes to a push service.
    let push = reference(&add_type::<PushMessage>(&mut schemas));

    for (route, methods) in paths.as_object_mut().into_iter().flatten() {
        for operation in values_mut(Some(methods)) {
            operations::complete(operation);
            parameters::complete(route, operation, &schemas);
            media::describe_files(operation);
        }
    }
    fields::tidy(&mut schemas);
    drop_placeholders(&mut schemas);
    unions::name_members(&mut schemas);

    let mut sent = vec![problem.clone(), push];
    sent.extend(sockets.iter().map(|socket| socket.add_wrapper(&mut schemas)));
    sent.extend(answers(&mut paths).map(|answer| answer.clone()));
    let sent = reachable(&schemas, sent.iter().collect());
    let fallbacks = Fallbacks::add(&mut schemas, &sent);
    for name in &sent {
        fallbacks.open(&mut schemas[name]);
    }
    for answer in answers(&mut paths) {
        walk(answer, &mut fields::allow_any_fields);
        fallbacks.open(answer);
    }
    Parts { paths, schemas, sockets, fallbacks, problem }
}

/// The schema of each answer of each operation.
fn answers(paths: &mut Value) -> impl Iterator<Item = &mut Value> {
    let operations = values_mut(Some(paths)).flat_map(|methods| values_mut(Some(methods)));
    let responses = operations.flat_map(|operation| values_mut(operation.get_mut("responses")));
    responses.flat_map(|response| values_mut(response.get_mut("content"))).filter_map(|media| media.get_mut("schema"))
}

pub(super) fn describe(api: &str) -> Value {
    let Parts { paths, schemas, problem, .. } = parts();
    let mut spec = json!({
        "openapi": "3.1.0",
        "info": info::info(info::HTTP_GUIDE, api),
        "servers": [{"url": api}],
        "tags": info::tags(),
        // On a closed site, even a route that needs no caller needs a member's token.
        "security": [{}, {"token": []}],
        "components": {
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
            "responses": {"Refusal": operations::refusal(problem)},
        },
    });
    spec["paths"] = paths;
    spec["components"]["schemas"] = schemas.into();
    scopes::describe(&mut spec);
    spec
}
