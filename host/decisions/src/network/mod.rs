//! Which requests a spec may send. Only the operator can allow any.

mod http;
mod path;
#[cfg(feature = "http")]
mod tls;

use std::str::FromStr;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use greenflag_project::truncate_bytes;
pub use http::Http;
use url::Url;

use crate::Limits;

const QUOTED_BYTES: usize = 200;

/// Carries out requests that have been allowed.
pub trait Network: Sync {
    /// Sends one request, within its limits and without following redirects. An error says why there is no reply.
    fn send(&self, request: &Request<'_>) -> Result<Reply, String>;
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Request<'a> {
    pub url: &'a str,
    /// The JSON of a POST. A GET has none.
    pub body: Option<String>,
    pub time_limit: Duration,
    pub reply_bytes: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reply {
    pub status: u16,
    pub body: Vec<u8>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NetworkError {
    #[error("\"{0}\" is not a web address")]
    UrlSyntax(String),
    #[error("addresses that start with \"{0}:\" are not allowed")]
    SchemeNotAllowed(String),
    #[error("the server {0} has not been allowed with --allow-server")]
    ServerNotAllowed(String),
    #[error("the server's name must not depend on the project or on flags")]
    ServerNotFixed,
    #[error("there have been too many requests")]
    TooManyRequests,
    #[error("the request is too large")]
    BodyTooLarge,
    #[error("the request failed: {0}")]
    External(String),
    #[error("the server replied with the status {0}")]
    StatusDisallowed(u16),
    #[error("the server's reply is not JSON")]
    NotJson,
}

/// A scheme, host and port that requests may go to, and the path that they must stay under.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AllowedServer(Url);

/// From an address such as `http://localhost:8080/api`. Without a scheme, it is `https`.
impl FromStr for AllowedServer {
    type Err = NetworkError;

    fn from_str(address: &str) -> Result<Self, NetworkError> {
        let scheme = if address.contains("://") { "" } else { "https://" };
        web_address(&format!("{scheme}{address}")).map(Self)
    }
}

impl AllowedServer {
    /// Whether a request may go to that address.
    pub fn allows(&self, address: &str) -> bool {
        web_address(address).is_ok_and(|url| self.covers(&url))
    }
    fn covers(&self, url: &Url) -> bool {
        url.origin() == self.0.origin() && path::stays_under(url.path(), self.0.path())
    }
}

fn web_address(address: &str) -> Result<Url, NetworkError> {
    let url = Url::parse(address).map_err(|_| NetworkError::UrlSyntax(truncate_bytes(address, QUOTED_BYTES)))?;
    match url.scheme() {
        "http" | "https" => Ok(url),
        other => Err(NetworkError::SchemeNotAllowed(truncate_bytes(other, QUOTED_BYTES))),
    }
}

/// Applies the operator's rules to the requests for one project.
pub(crate) struct Gate<'a> {
    allowed: &'a [AllowedServer],
    network: &'a dyn Network,
    sent: AtomicUsize,
}

impl<'a> Gate<'a> {
    pub(crate) fn new(allowed: &'a [AllowedServer], network: &'a dyn Network) -> Self {
        Self { allowed, network, sent: AtomicUsize::new(0) }
    }

    /// The address that was asked, and its reply. A refused request makes no connection and no name look-up.
    pub(crate) fn request(
        &self,
        server: &str,
        route: &str,
        body: Option<String>,
        server_is_fixed: impl FnOnce() -> bool,
        limits: &Limits,
    ) -> Result<(String, Reply), NetworkError> {
        // `server` must name the host by itself: after a bare `http:`, the route would get to choose it.
        let origin = web_address(server)?.origin();
        let url = web_address(&format!("{}/{}", server.trim_end_matches('/'), route.trim_start_matches('/')))?;
        if url.origin() != origin || !self.allowed.iter().any(|allowed| allowed.covers(&url)) {
            let only_the_path_is_wrong = self.allowed.iter().any(|allowed| allowed.0.origin() == origin);
            let refused = origin.ascii_serialization() + if only_the_path_is_wrong { url.path() } else { "" };
            return Err(NetworkError::ServerNotAllowed(truncate_bytes(&refused, QUOTED_BYTES)));
        }
        if !server_is_fixed() {
            return Err(NetworkError::ServerNotFixed);
        }
        if url.as_str().len() + body.as_ref().map_or(0, String::len) > limits.body_bytes {
            return Err(NetworkError::BodyTooLarge);
        }
        if self.sent.fetch_add(1, Ordering::Relaxed) >= limits.requests {
            return Err(NetworkError::TooManyRequests);
        }
        let request =
            Request { url: url.as_str(), body, time_limit: limits.request_time, reply_bytes: limits.body_bytes };
        let reply =
            self.network.send(&request).map_err(|why| NetworkError::External(truncate_bytes(&why, QUOTED_BYTES)))?;
        Ok((url.into(), reply))
    }
}
