//! The `network` selector.

use serde_json::Value as Json;

use super::{Evaluated, Evaluation, UNINTERRUPTED_WORK};
use crate::node::{Method, NetworkCall};
use crate::value::{MappingKind, VALUE_BYTES};
use crate::{Node, Operand, Problem, Source, Value};

impl Evaluation<'_, '_, '_> {
    pub(super) fn network(&mut self, node: &Operand, call: &NetworkCall) -> Evaluated<Value> {
        let context = self.stage.context;
        let (server, route) = (self.text(&call.server)?, self.text(&call.route)?);
        let mut object = serde_json::Map::new();
        for (key, operand) in &call.json {
            let (key, value) = (self.text(key)?, self.value(operand)?);
            self.make(operand, key.len() + bytes_in(&value))?;
            object.insert(key.to_string(), value.to_json());
        }
        // A request can take seconds, so it is never the light kind of work that goes on when time has run out.
        self.spend(node, UNINTERRUPTED_WORK)?;
        let body = (call.method == Method::Post).then(|| Json::Object(object).to_string());
        let server_is_fixed = || is_fixed(&call.server);
        let reply = context.network.request(&server, &route, body, server_is_fixed, &context.limits);
        let (url, reply) = reply.map_err(|error| self.fail(node, Problem::Network(error)))?;
        self.make(node, reply.body.len())?;

        let mut entries = vec![("status", f64::from(reply.status).into()), ("url", url.into())];
        if call.allowed_status.as_ref().is_some_and(|allowed| !allowed.contains(&reply.status)) {
            return Ok(Value::mapping(MappingKind::DisallowedReply(reply.status), entries));
        }
        let text = encoding_rs::UTF_8.decode(&reply.body).0;
        entries.push(("text", (*text).into()));
        entries.extend(serde_json::from_str::<Json>(&text).ok().map(|json| ("json", Value::from(&json))));
        Ok(Value::mapping(MappingKind::TextReply, entries))
    }
}

/// Whether nothing that a project does can change this value.
fn is_fixed(operand: &Operand) -> bool {
    Operand::reachable([operand]).all(|node| match (&**node, node.selection()) {
        (_, Some((Source::Param, [scope, ..]))) => scope.constant() == Some(&"my".into()),
        (_, Some(_)) | (Node::Network(_) | Node::ErrorSaid { .. } | Node::NoErrorSaid { .. }, _) => false,
        _ => true,
    })
}

fn bytes_in(value: &Value) -> usize {
    VALUE_BYTES
        + match value {
            Value::Text(text) => text.len(),
            Value::Number(_) => 0,
            Value::Array(items) => items.iter().map(bytes_in).sum(),
            Value::Mapping(mapping) => mapping.entries.iter().map(|(key, value)| key.bytes() + bytes_in(value)).sum(),
        }
}
