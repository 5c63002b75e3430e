//! Finds where the last run begins, in a log that several runs of a job have written to.

/// The latest borders between runs in some lines. Lines are counted as in a `Position`.
#[derive(Clone, Copy, Default)]
pub(super) struct RunBorders {
    /// The first line of each run that is known to start.
    pub(super) starts: LatestTwo,
    /// The line after each run that is known to end.
    pub(super) ends: LatestTwo,
}

/// The two latest of some lines.
#[derive(Clone, Copy, Default)]
pub(super) struct LatestTwo {
    previous: Option<u64>,
    latest: Option<u64>,
}

impl RunBorders {
    /// Adds the borders in other lines of the same log.
    pub(super) fn merge(&mut self, other: Self) {
        self.starts.merge(other.starts);
        self.ends.merge(other.ends);
    }

    /// The first line of the last run.
    ///
    /// The latest end is that run's own. What stands above the only start can be the same run's
    /// standard error.
    pub(super) fn last_run(self) -> u64 {
        let start = self.starts.previous.and(self.starts.latest);
        start.max(self.ends.previous).unwrap_or(0)
    }
}

impl LatestTwo {
    /// Adds a line. The same line may be added twice, because blocks overlap.
    pub(super) fn add(&mut self, line: u64) {
        let line = Some(line);
        if line > self.latest {
            self.previous = self.latest;
            self.latest = line;
        } else if self.previous < line && line < self.latest {
            self.previous = line;
        }
    }

    fn merge(&mut self, other: Self) {
        for line in [other.previous, other.latest].into_iter().flatten() {
            self.add(line);
        }
    }
}
