//! Says how much memory a scan may spend on work that it could also repeat.
//!
//! Only a job with hundreds of different failures reaches these sizes. The result of a scan never
//! depends on them.

/// The sizes, in bytes, at which compiled regexes are freed.
#[derive(Clone, Copy)]
pub(crate) struct Budget {
    /// For the signatures' regexes, which all threads share.
    pub(super) regexes: usize,
    /// For the states of their automata, in all of a job's threads together.
    pub(super) states: usize,
    /// For those of the states that each thread keeps for its next job.
    pub(super) states_between_jobs: usize,
}

impl Budget {
    pub(super) const USUAL: Self = Self {
        regexes: 12 << 20,
        states: 8 << 20,
        states_between_jobs: 3 << 20,
    };

    /// For a process whose address space is capped.
    #[cfg(feature = "cli")]
    pub(crate) const SMALL: Self = Self {
        regexes: 4 << 20,
        states: 3 << 20,
        states_between_jobs: 3 << 20,
    };
}
