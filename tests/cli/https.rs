//! Requests to an HTTPS server on the loopback interface, whose certificate is made for the test.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use rcgen::{CertifiedKey, KeyPair};
use rustls::{ServerConfig, ServerConnection, StreamOwned};
use serde_json::json;

use crate::support::{Folder, RIGHT, Ran, assert_holds};

fn identity() -> CertifiedKey<KeyPair> {
    rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap()
}

fn pem(identity: &CertifiedKey<KeyPair>) -> String {
    format!("-----BEGIN CERTIFICATE-----\n{}\n-----END CERTIFICATE-----\n", STANDARD.encode(identity.cert.der()))
}

/// Answers every request with `yes`, and gives its address.
fn serve(identity: &CertifiedKey<KeyPair>) -> String {
    let key = identity.signing_key.serialize_der().try_into().unwrap();
    let provider = Arc::new(rustls::crypto::aws_lc_rs::default_provider());
    let builder = ServerConfig::builder_with_provider(provider).with_safe_default_protocol_versions().unwrap();
    let config = builder.with_no_client_auth().with_single_cert(vec![identity.cert.der().clone()], key);
    let config = Arc::new(config.unwrap());
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("https://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for socket in listener.incoming() {
            let mut stream = StreamOwned::new(ServerConnection::new(config.clone()).unwrap(), socket.unwrap());
            // A client that distrusts the certificate hangs up first.
            if BufReader::new(&mut stream).lines().map_while(Result::ok).any(|line| line.is_empty()) {
                stream.write_all(b"HTTP/1.1 200 OK\r\nContent-Length: 3\r\n\r\nyes").unwrap();
            }
        }
    });
    address
}

#[test]
fn a_server_is_trusted_only_if_the_system_has_its_certificate() {
    let own = identity();
    let address = serve(&own);
    let request = json!({"op": "network", "server": address, "route": "word", "method": "GET"});
    let criterion = json!({"op": "==", "l": {"op": "mapitem", "m": request, "k": ["text"]}, "r": "yes"});
    let tests = json!([{"input": [1], "criterion": criterion}]);
    let folder = Folder::new();
    folder.write("spec.json", json!({"title": "T", "categories": [{"title": "All", "tests": tests}]}).to_string());
    folder.write("mine.sb3", RIGHT).write("trusted/own.pem", pem(&own)).write("other.pem", pem(&identity()));
    let grade = |variable: &str, path: &str| {
        let mut command =
            folder.command(&format!("grade mine.sb3 --spec spec.json --format json --allow-server {address}"));
        Ran::of(command.env_remove("SSL_CERT_FILE").env_remove("SSL_CERT_DIR").env(variable, folder.path(path)))
    };

    for ran in [grade("SSL_CERT_FILE", "trusted/own.pem"), grade("SSL_CERT_DIR", "trusted")] {
        assert_eq!(ran.code, Some(0), "{}", ran.stdout);
    }
    for ran in [grade("SSL_CERT_FILE", "other.pem"), grade("SSL_CERT_FILE", "absent.pem")] {
        assert_holds(&ran.stdout, "invalid peer certificate");
    }
}
