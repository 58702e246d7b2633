//! Where a push may be sent. Anyone can subscribe, so any other address would let them make the server post to it.

use reqwest::Url;

use crate::wire::{Code, Problem};

const LONGEST_ENDPOINT: usize = 2048;
const APPLE: &str = ".push.apple.com";
/// The hosts of Chrome, Chromium and Chrome's betas, Firefox, Safari and Edge. One that begins with a dot stands for
/// all that end so.
const BROWSER_HOSTS: [&str; 5] =
    ["fcm.googleapis.com", "jmt17.google.com", ".push.services.mozilla.com", APPLE, ".notify.windows.com"];

/// The browsers' push services, and the origins that the host has named.
pub(crate) struct PushServices(pub Vec<String>);

pub(crate) fn is_apple(service: &str) -> bool {
    service == APPLE
}

fn browser_service(url: &Url) -> Option<&'static str> {
    let host = url.domain().filter(|_| url.scheme() == "https" && url.port().is_none())?;
    BROWSER_HOSTS.into_iter().find(|known| if known.starts_with('.') { host.ends_with(known) } else { host == *known })
}

impl PushServices {
    /// The endpoint, and a name for its service.
    pub(crate) fn check(&self, endpoint: &str) -> Result<(Url, &str), Problem> {
        let url = Url::parse(endpoint).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let url = url.filter(|url| url.username().is_empty() && url.password().is_none());
        let url = url.ok_or_else(|| Code::BadRequest.because("endpoint: it must be a web address, with no user"))?;
        if url.as_str().len() > LONGEST_ENDPOINT {
            return Err(Code::BadRequest.because(format!("endpoint: it has at most {LONGEST_ENDPOINT} bytes")));
        }
        let origin = url.origin().ascii_serialization();
        let named = self.0.iter().map(String::as_str).find(|named| *named == origin);
        match browser_service(&url).or(named) {
            Some(service) => Ok((url, service)),
            None => Err(Code::BadRequest
                .because(format!("endpoint: {origin} is no browser's push service, and is not in --push-origins"))),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_browsers_services_and_the_named_origins_pass() {
        let services = PushServices(vec!["http://127.0.0.1:9000".to_owned()]);
        for endpoint in [
            "https://fcm.googleapis.com/fcm/send/a",
            "https://FCM.googleapis.com:443/wp/a",
            "https://updates.push.services.mozilla.com/wpush/v2/a",
            "https://web.push.apple.com/a",
            "https://wns2-par02p.notify.windows.com/w/?token=a",
            "http://127.0.0.1:9000/a",
        ] {
            assert!(services.check(endpoint).is_ok(), "{endpoint}");
        }
        for endpoint in [
            "http://fcm.googleapis.com/a",
            "https://fcm.googleapis.com:8443/a",
            "https://fcm.googleapis.com.example.org/a",
            "https://fcm.googleapis.com@example.org/a",
            "https://user@fcm.googleapis.com/a",
            "https://example.org\\.push.apple.com/a",
            "https://example.org/#.push.apple.com",
            "https://notpush.apple.com/a",
            "http://127.0.0.1:90001/a",
            "http://127.0.0.1:900/a",
            "https://127.0.0.1:9000/a",
            "blob:http://127.0.0.1:9000/a",
            &format!("https://web.push.apple.com/{}", "a".repeat(LONGEST_ENDPOINT)),
            "",
        ] {
            assert!(services.check(endpoint).is_err(), "{endpoint}");
        }
    }
}
