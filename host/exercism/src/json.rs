//! The JSON files that a track's maintainers write.

use serde_json::Value;

/// By the rules for a spec, which refuse what is ambiguous, such as a key that is written twice.
pub(crate) fn parse(bytes: &[u8]) -> Result<Value, String> {
    greenflag_decisions::read_json(bytes, &greenflag_decisions::Limits::default()).map_err(|error| error.to_string())
}
