//! Finds words and declarations in GLSL that has been preprocessed.

use std::collections::BTreeSet;

/// A word or a mark, with where it came from.
#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub text: &'a str,
    pub file: &'a str,
    pub line: usize,
}

impl Token<'_> {
    fn is_word(&self) -> bool {
        self.text.starts_with(|c: char| c.is_alphabetic() || c == '_')
    }
}

pub fn tokens(preprocessed: &str) -> Vec<Token<'_>> {
    let (mut found, mut file, mut line) = (Vec::new(), "", 1);
    for text in preprocessed.lines() {
        if let Some(place) = text.trim_start().strip_prefix("#line ") {
            let (number, name) = place.split_once(' ').unwrap_or((place, file));
            (line, file) = (number.parse().unwrap_or(line), name.trim().trim_matches('"'));
            continue;
        }
        let mut rest = if text.trim_start().starts_with('#') { "" } else { text.trim_start() };
        while let Some(first) = rest.chars().next() {
            let word = rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len());
            let (text, after) = rest.split_at(word.max(first.len_utf8()));
            found.push(Token { text, file, line });
            rest = after.trim_start();
        }
        line += 1;
    }
    found
}

/// The functions, constants, variables and structs that are declared outside any other.
pub fn global_names<'a>(tokens: &[Token<'a>]) -> BTreeSet<&'a str> {
    let (mut names, mut depth) = (BTreeSet::new(), 0_usize);
    for [before, token, after] in tokens.array_windows() {
        match before.text {
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" => depth = depth.saturating_sub(1),
            _ => {}
        }
        let follows_type =
            (before.is_word() && before.text != "const") || ["]", ","].contains(&before.text);
        if depth == 0 && follows_type && token.is_word() && !after.is_word() {
            names.insert(token.text);
        }
    }
    names
}
