//! What each command prints, in words and as JSON.

pub(super) mod census;
pub(super) mod chain;
pub(super) mod chance;
pub(super) mod check;
pub(super) mod columns;
pub(super) mod compare;
pub(super) mod gadgets;
pub(super) mod geography;
pub(super) mod merge;
pub(super) mod outcome;
pub(super) mod strategy;
pub(super) mod tables;
pub(super) mod tracking;
mod wrap;

/// A JSON report in which each of these fields is open.
pub(super) fn nulls(fields: &[&str]) -> serde_json::Value {
    fields.iter().map(|&field| (field, ())).collect()
}

/// To the microsecond, for JSON.
pub(super) fn rounded_seconds(seconds: f64) -> f64 {
    (seconds * 1e6).round() / 1e6
}

/// Adds the fields of one JSON object to another.
fn extend(object: &mut serde_json::Value, more: serde_json::Value) {
    if let (Some(object), serde_json::Value::Object(more)) = (object.as_object_mut(), more) {
        object.extend(more);
    }
}
