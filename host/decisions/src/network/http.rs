//! The real network.

use super::{Network, Reply, Request};

/// An HTTP client. Built without the `http` feature, it fails every request.
#[derive(Clone, Copy, Debug)]
pub struct Http;

#[cfg(feature = "http")]
impl Network for Http {
    fn send(&self, request: &Request<'_>) -> Result<Reply, String> {
        let agent = ureq::Agent::config_builder()
            .tls_config(super::tls::config())
            .max_redirects(0)
            // Only the allowed server is contacted, whatever the environment names.
            .proxy(None)
            .http_status_as_error(false)
            .timeout_global(Some(request.time_limit))
            .user_agent(concat!("greenflag/", env!("CARGO_PKG_VERSION")))
            .build()
            .new_agent();
        let response = match &request.body {
            Some(json) => agent.post(request.url).content_type("application/json").send(json),
            None => agent.get(request.url).call(),
        };
        let mut response = response.map_err(|error| error.to_string())?;
        let body = response.body_mut().with_config().limit(request.reply_bytes as u64).read_to_vec();
        Ok(Reply { status: response.status().as_u16(), body: body.map_err(|error| error.to_string())? })
    }
}

#[cfg(not(feature = "http"))]
impl Network for Http {
    fn send(&self, _: &Request<'_>) -> Result<Reply, String> {
        Err("this build of greenflag has no HTTP client".to_owned())
    }
}
