//! The operator's rules for requests, and the real client against a server on the loopback interface.

use std::sync::Mutex;

use greenflag_decisions::{Network, Options, Reply, Request, Status, evaluate};
use serde_json::{Value as Json, json};

use crate::{constant, document, parse, project, select};

/// A part of the reply, or the kind of the error.
fn read(call: &Json, keys: &[&str], options: &Options<'_>) -> String {
    let mut node = json!({"op": "network", "route": "check", "method": "GET"});
    node.as_object_mut().unwrap().extend(call.as_object().unwrap().clone());
    let part = json!({"op": "mapitem", "m": node, "k": keys});
    let spec = parse(&document(&json!([{"criterion": {"op": "!=", "l": part, "r": ""}}])));
    let report = evaluate(&spec, &project("say [https://school.test]"), options);
    match &report.categories[0].tests[0].main.status {
        Status::Checked(check) => check.findings[0].values[0].text().unwrap().to_string(),
        Status::Failed(failure) => failure.problem.kinds().join("+"),
        other => panic!("{other:?}"),
    }
}

#[derive(Default)]
struct Recorder(Mutex<Vec<String>>);

impl Network for Recorder {
    fn send(&self, request: &Request<'_>) -> Result<Reply, String> {
        self.0.lock().unwrap().push(request.url.to_owned());
        Ok(Reply { status: 200, body: Vec::new() })
    }
}

#[test]
fn only_what_the_operator_allowed_is_sent() {
    let recorder = Recorder::default();
    let mut options = Options { network: &recorder, ..Options::default() };
    assert_eq!(read(&json!({"server": "https://school.test"}), &["url"], &options), "network_policy_serverNotAllowed");

    options.allowed_servers = ["school.test", "http://other.test:81/api"].map(|server| server.parse().unwrap()).into();
    options.params.insert("server".into(), "https://school.test".into());
    let refused = [
        (json!({"server": "http://school.test"}), "network_policy_serverNotAllowed"),
        (json!({"server": "https://school.test:8"}), "network_policy_serverNotAllowed"),
        (json!({"server": "https://school.test.evil.test"}), "network_policy_serverNotAllowed"),
        (json!({"server": "https://school.test@evil.test"}), "network_policy_serverNotAllowed"),
        (json!({"server": "http://other.test:81/api", "route": "../admin"}), "network_policy_serverNotAllowed"),
        (json!({"server": "http://other.test:81/apiary"}), "network_policy_serverNotAllowed"),
        (json!({"server": "https:", "route": "school.test"}), "network_url_syntax"),
        (json!({"server": "ftp://school.test"}), "network_policy_schemeNotAllowed"),
        (json!({"server": select("said", &["0"])}), "network_policy_other"),
    ];
    for (call, kind) in refused {
        assert_eq!(read(&call, &["url"], &options), kind, "{call}");
    }
    assert!(recorder.0.lock().unwrap().is_empty());

    let sent = [
        (json!({"server": select("param", &["my", "server"])}), "https://school.test/check"),
        (json!({"server": "https://school.test/", "route": "//evil.test"}), "https://school.test/evil.test"),
        (json!({"server": "https://school.test", "route": "@evil.test"}), "https://school.test/@evil.test"),
        (json!({"server": "http://other.test:81/api"}), "http://other.test:81/api/check"),
    ];
    for (call, url) in sent {
        assert_eq!(read(&call, &["url"], &options), url);
    }
    let mut spec = document(&json!([{"criterion": constant(true)}]));
    let call = json!({"op": "network", "server": "https://school.test", "route": "late", "method": "GET"});
    spec["hooks"] = json!({"after-all-categories": [[constant(true), {"op": "send-msg", "s": "info", "t": call}]]});
    evaluate(&parse(&spec), &project("show"), &Options { interrupt: Some(&true.into()), ..options.clone() });
    assert_eq!(recorder.0.lock().unwrap().len(), 4, "nothing is sent once time has run out");

    options.limits.requests = 0;
    assert_eq!(read(&json!({"server": "https://school.test"}), &["url"], &options), "network_policy_other");
}

#[test]
fn no_spelling_of_a_route_leaves_the_allowed_path() {
    let recorder = Recorder::default();
    let allowed_servers = ["https://school.test/api/", "https://whole.test"].map(|it| it.parse().unwrap()).into();
    let options = Options { network: &recorder, allowed_servers, ..Options::default() };
    let ask = |server: &str, route: &str| read(&json!({"server": server, "route": route}), &["url"], &options);
    let escapes = [
        "api/..%2fadmin",
        "api/..%2Fadmin",
        "api/%2e%2e/admin",
        "api/%2e%2e%2fadmin",
        "api/.%2e%5cadmin",
        "api/a%2f..%2f..%2fadmin",
        "api/a%5c..%5c..%5cadmin",
        r"api\..\admin",
        "api/%252e%252e%252fadmin",
        "api/%25252e%25252e/admin",
        "api/%%32%65%%32%65/admin",
        "api/..;/admin",
        "api/..%3bx=1/admin",
        "api/..%00/admin",
        "api/.. /admin",
        "api/.%09./admin",
        "api/%c0%ae%c0%ae/admin",
        "api/%u002e%u002e/admin",
        "api/\u{ff0e}\u{ff0e}\u{ff0f}admin",
        "api%2f..%2fadmin",
        "api;/admin",
        "api-admin",
    ];
    for route in escapes {
        assert_eq!(ask("https://school.test", route), "network_policy_serverNotAllowed", "{route}");
    }
    assert_eq!(ask("https://school.test/api/..%2fadmin", "check"), "network_policy_serverNotAllowed");
    assert!(recorder.0.lock().unwrap().is_empty());

    for route in ["api", "api/a%2Fb", "api/v1.2/wait...", "api/.known/caf%C3%A9%20100%25", "api/check?file=../a"] {
        assert_eq!(ask("https://school.test", route), format!("https://school.test/{route}"));
    }
    assert_eq!(ask("https://whole.test", "a/..%2fb"), "https://whole.test/a/..%2fb");
}

#[cfg(feature = "http")]
#[test]
fn the_real_client_keeps_to_its_limits() {
    use std::io::{BufRead, BufReader, Read, Write};
    use std::net::{TcpListener, TcpStream};
    use std::time::Duration;

    fn serve(mut stream: &TcpStream) {
        let mut reader = BufReader::new(stream);
        let head: Vec<_> = reader.by_ref().lines().map(Result::unwrap).take_while(|line| !line.is_empty()).collect();
        let length = head.iter().find_map(|line| line.to_lowercase().strip_prefix("content-length: ")?.parse().ok());
        let mut sent = String::new();
        reader.take(length.unwrap_or(0)).read_to_string(&mut sent).unwrap();
        let (status, body) = match head[0].trim_end_matches(" HTTP/1.1") {
            "POST /echo" => (200, sent),
            "GET /check" => (200, "plain".to_owned()),
            "GET /moved" => (302, String::new()),
            "GET /huge" => (200, "x".repeat(2_000)),
            "GET /silent" => return drop(stream.read(&mut [0])),
            _ => (404, "{}".to_owned()),
        };
        let head = format!("HTTP/1.1 {status} X\r\nLocation: /check\r\nContent-Length: {}", body.len());
        // The client hangs up on a reply that is too large.
        let _ = stream.write_all(format!("{head}\r\n\r\n{body}").as_bytes());
    }

    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let server = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || listener.incoming().for_each(|stream| serve(&stream.unwrap())));
    let mut options = Options { allowed_servers: vec![server.parse().unwrap()], ..Options::default() };
    options.limits.body_bytes = 1_000;

    let post = json!({"server": server, "route": "echo", "method": "POST", "json": [["said", {"op": "read-said"}]]});
    assert_eq!(read(&post, &["json", "said", "0"], &options), "https://school.test");
    let get = |route| json!({"server": server, "route": route, "allowed-status": [200]});
    assert_eq!(read(&get("check"), &["text"], &options), "plain");
    assert_eq!(read(&get("check"), &["json"], &options), "network_respInvalid_notJson");
    assert_eq!(read(&get("absent"), &["status"], &options), "404");
    assert_eq!(read(&get("absent"), &["text"], &options), "network_statusDisallowed");
    assert_eq!(read(&get("moved"), &["status"], &options), "302");
    assert_eq!(read(&get("huge"), &["status"], &options), "network_external");
    options.limits.request_time = Duration::from_millis(50);
    assert_eq!(read(&get("silent"), &["status"], &options), "network_external");
}
