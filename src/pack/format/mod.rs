//! The format of a rule pack: what the compiler, which writes one, shares with its readers.
//!
//! `build.rs` and the fuzz targets include this folder, so it imports nothing else from the crate.

pub(crate) mod context;
pub(crate) mod features;
pub(crate) mod judging;
pub(crate) mod migration;
pub(crate) mod model;
mod pattern;
#[cfg(feature = "builtin")]
#[cfg_attr(not(feature = "cli"), allow(dead_code))]
pub(crate) mod prose;
pub(crate) mod says;
pub(crate) mod text;
pub(crate) mod traces;
pub(crate) mod translations;
pub(crate) mod units;
mod versioned;
