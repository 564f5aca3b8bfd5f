//! Which certificates HTTPS trusts.

use std::sync::LazyLock;

use ureq::tls::{Certificate, RootCerts, TlsConfig};

/// Reading the system's certificates takes milliseconds, so it is done once, for the first request.
pub(super) fn config() -> TlsConfig {
    static CONFIG: LazyLock<TlsConfig> = LazyLock::new(|| TlsConfig::builder().root_certs(roots()).build());
    CONFIG.clone()
}

/// The system's, or those that `SSL_CERT_FILE` and `SSL_CERT_DIR` name.
fn roots() -> RootCerts {
    let found = rustls_native_certs::load_native_certs();
    // A small container often has none. Certificates that are there but unreadable must not widen the trust.
    if found.certs.is_empty() && found.errors.is_empty() {
        return RootCerts::WebPki;
    }
    found.certs.iter().map(|certificate| Certificate::from_der(certificate).to_owned()).into()
}
