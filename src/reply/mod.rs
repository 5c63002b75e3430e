//! Puts a report into words.
//!
//! `answer` arranges the findings for reading, and `phrases` has the wording that both forms
//! share. `text` then writes the form for a terminal, and `markdown` the form for a ticket.

mod answer;
pub(crate) mod files;
pub(crate) mod hosts;
mod location;
pub(crate) mod markdown;
mod phrases;
mod slurm;
pub(crate) mod text;
