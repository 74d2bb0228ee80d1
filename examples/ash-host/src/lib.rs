//! What the example shares with its test.
#![expect(missing_docs, reason = "it is an example")]

pub mod view;
