//! The second step of a scan. It answers: which messages are in the logs, and where?
//!
//! An [`Observer`] reads a job's logs once, in bounded memory, and returns [`Observations`]. It
//! does not decide which message matters.
//!
//! | Files | Do |
//! |---|---|
//! | `engine`, `slot`, `lazy`, `nfa` | Compile the pack's regexes when they are first needed |
//! | `line_search`, `message_regex`, `bounds`, `first_words`, `automaton`, `run` | Find the matches of a signature's regex that start in one line |
//! | `search`, `relax` | Run the pack's other regexes |
//! | `budget`, `caches` | Bound the memory of the signatures' regexes |
//! | `workers` | Shares the logs among threads |
//! | `block_reader`, `line_breaks`, `block` | Cut a log into blocks of lines |
//! | `examine` | Takes one block through the stages below |
//! | `shapes`, `memory`, `question`, `answers` | Remember what holds for all lines that differ only in their digits |
//! | `candidates`, `prefilter`, `phrase`, `windows`, `tuning` | Find the few lines that may match |
//! | `translate` | Puts the messages that are in another language back into English |
//! | `normalise`, `prefixes`, `byte_set` | Normalise those lines |
//! | `matcher`, `conditions`, `surroundings`, `hit`, `line_ranges` | Run the signatures on them |
//! | `marks` | Finds the lines that are quoted, set aside or part of a hit, and weighs the rest |
//! | `timeline`, `kept` | Measure how much progress followed each hit, and keep a few hits |
//! | `baseline`, `comparison` | Set aside what a good run also printed, and keep what is new |
//! | `excerpt`, `copied_lines` | Keep the lines around those hits, in which `explain` reads a stack trace |
//! | `facts` | Matches what the caller knows, such as the scheduler's state |
//! | `log_info`, `labels`, `places` | Find the log, the MPI rank and the host that printed a message |
//! | `endings` | Drops the last lines of logs that no report can show |
//! | `suspects`, `shortlist` | Score the unexplained lines and keep the best |
//! | `observations`, `position`, `signature_id` | Hold the result |

mod answers;
mod automaton;
mod baseline;
mod block;
mod block_reader;
mod bounds;
mod budget;
mod byte_set;
mod caches;
mod candidates;
mod comparison;
mod conditions;
mod copied_lines;
mod endings;
mod engine;
mod examine;
mod excerpt;
mod facts;
mod first_words;
mod hit;
mod kept;
mod labels;
mod lazy;
mod line_breaks;
mod line_ranges;
mod line_search;
mod lock;
mod log_info;
mod marks;
mod matcher;
mod memory;
mod message_regex;
mod nfa;
mod normalise;
mod observations;
mod observer;
mod phrase;
mod places;
mod position;
mod prefilter;
mod prefixes;
mod question;
mod relax;
mod run;
mod run_borders;
mod search;
mod shapes;
mod shortlist;
mod signature_id;
mod slot;
mod surroundings;
mod suspects;
#[cfg(test)]
mod tests;
mod timeline;
mod translate;
mod tuning;
mod windows;
mod workers;

#[cfg(feature = "cli")]
pub(crate) use baseline::{Baseline, BaselineUse};
#[cfg(feature = "cli")]
pub(crate) use budget::Budget;
pub(crate) use endings::MOST_ENDINGS;
pub(crate) use excerpt::{Excerpt, ExcerptLine, TRACE_REACH};
pub(crate) use kept::KeptHit;
pub(crate) use nfa::Haystack;
pub(crate) use observations::{Hits, LogSummary, Observations, PAIR_OF_LOGS};
pub(crate) use observer::Observer;
pub(crate) use places::PlaceSet;
pub(crate) use position::Position;
pub(crate) use search::Regex;
pub(crate) use shortlist::{ListedSuspect, Shortlist};
pub(crate) use signature_id::SignatureId;
