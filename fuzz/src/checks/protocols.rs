//! What programs send: frames, cursors, agents' lines, and the endpoints of push subscriptions.

use serde::{Serialize, de::DeserializeOwned};

use crate::{
    domain::push::services::PushServices,
    kgp_line::{Line, quoted},
    support::paging::{read_cursor, write_cursor},
    wire,
};

/// Whatever is read as a frame or a request is written so that it reads the same again.
pub fn frames(bytes: &[u8]) {
    fn is_stable<T: Serialize + DeserializeOwned>(bytes: &[u8]) {
        let Ok(first) = serde_json::from_slice::<T>(bytes) else { return };
        let written = serde_json::to_value(&first).unwrap();
        let second: T = serde_json::from_value(written.clone()).unwrap();
        assert_eq!(serde_json::to_value(&second).unwrap(), written);
    }
    is_stable::<wire::Command>(bytes);
    is_stable::<wire::NewRoom>(bytes);
    is_stable::<wire::Line>(bytes);
    is_stable::<wire::NewChallenge>(bytes);
    is_stable::<wire::NewSeek>(bytes);
    is_stable::<wire::NewChatLine>(bytes);
    // A cause may quote any text, and is cut to length on a character's edge.
    assert!(wire::Code::BadRequest.because(String::from_utf8_lossy(bytes)).detail.len() < 500);
}

/// A cursor that is accepted is the one that the server writes for its place, and that place is at a real time.
pub fn cursors(bytes: &[u8]) {
    let cursor = String::from_utf8_lossy(bytes);
    let Ok((at, id)) = read_cursor(&cursor) else { return };
    assert_eq!(write_cursor((at, id)), cursor);
    assert!(jiff::Timestamp::from_millisecond(at).is_ok());
}

/// A line that is read reads the same with each word quoted, and no text can end its quotes or its line.
pub fn kgp_lines(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let without_controls = |text: &str| text.replace(char::is_control, " ");
    let error = format!("error {}", quoted(&text));
    assert!(!error.contains(['\r', '\n']));
    assert_eq!(Line::parse(&error).unwrap().arguments, [without_controls(&text)]);

    let Ok(line) = Line::parse(&text) else { return };
    let [id, answers] = [line.id, line.answers].map(|id| id.map(|id| id.to_string()).unwrap_or_default());
    let words = Vec::from_iter([&line.name].into_iter().chain(&line.arguments).map(|word| quoted(word)));
    let name = without_controls(&line.name);
    let arguments = line.arguments.iter().map(|word| without_controls(word)).collect();
    assert_eq!(Line::parse(&format!("{id}@{answers} {}", words.join(" "))), Ok(Line { name, arguments, ..line }));
}

/// An endpoint that is accepted is stored as text that plainly begins with its service, and is accepted again.
/// Nothing is sent.
pub fn push_endpoints(bytes: &[u8]) {
    const NAMED: &str = "http://127.0.0.1:9000";
    let services = PushServices(vec![NAMED.to_owned()]);
    let Ok((url, service)) = services.check(&String::from_utf8_lossy(bytes)) else { return };
    let (scheme, rest) = url.as_str().split_once("://").unwrap();
    let (host, _) = rest.split_once('/').unwrap();
    assert!(!host.contains(['@', '\\', '?', '#']), "{url}");
    match service {
        NAMED => assert_eq!(format!("{scheme}://{host}"), NAMED),
        _ if service.starts_with('.') => assert!(scheme == "https" && host.ends_with(service), "{url}"),
        _ => assert_eq!((scheme, host), ("https", service)),
    }
    assert_eq!(services.check(url.as_str()).map(|(_, service)| service), Ok(service));
}
