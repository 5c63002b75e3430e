//! Property tests of the whole scanner, on the samples of the built-in entries.

mod agreement;
mod any_regex;
mod forms;
mod packed;
mod plain;
mod samples;
