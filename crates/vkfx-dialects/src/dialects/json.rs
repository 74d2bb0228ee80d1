//! JSON as shader sites and editors write it, where a number may be a string and a flag a number.

use serde_json::Value;

use crate::error::{FileId, Place, Result};

/// `first_line` is the line of the main file on which `text` starts.
pub fn parse(text: &str, first_line: u32) -> Result<Value> {
    serde_json::from_str(&without_trailing_commas(text)).or_else(|error| {
        let place = Place { file: FileId::MAIN, line: first_line + error.line().max(1) as u32 - 1 };
        let message = error.to_string();
        place.fault(format!(
            "in the JSON: {}",
            message.split(" at line ").next().unwrap_or_default()
        ))
    })
}

/// Removes trailing commas. Apple's JSON parser allows them, so many ISF headers have them.
fn without_trailing_commas(text: &str) -> String {
    let (mut in_string, mut escaped) = (false, false);
    let keep = |&(index, character): &(usize, char)| {
        in_string ^= character == '"' && !escaped;
        escaped = character == '\\' && !escaped;
        in_string || character != ',' || !text[index + 1..].trim_start().starts_with([']', '}'])
    };
    text.char_indices().filter(keep).map(|(_, character)| character).collect()
}

pub fn number(value: &Value) -> Option<f64> {
    match value {
        Value::Bool(flag) => Some(f64::from(*flag)),
        Value::String(text) => match text.trim().to_lowercase().as_str() {
            "true" | "yes" => Some(1.0),
            "false" | "no" => Some(0.0),
            text => text.parse().ok(),
        },
        _ => value.as_f64(),
    }
}

pub fn flag(value: &Value) -> bool {
    number(value).is_some_and(|number| number > 0.0)
}

/// Returns a string or a number as text, and an empty string for anything else.
pub fn text(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Number(number) => number.to_string(),
        _ => String::new(),
    }
}

/// An array's elements, and nothing for anything else.
pub fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}
