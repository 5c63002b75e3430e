//! Finds where the last run begins, in a log that several runs of a job have written to.

/// The latest borders between runs in some lines. Lines are counted as in a `Position`.
#[derive(Clone, Copy, Default)]
pub(super) struct RunBorders {
    /// The first line of the latest run that is known to start.
    start: u64,
    /// The line after each of the two latest runs that are known to end, in ascending order.
    ends: [u64; 2],
}

impl RunBorders {
    /// Notes that a run starts on this line.
    pub(super) fn add_start(&mut self, line: u64) {
        self.start = self.start.max(line);
    }

    /// Notes that a run ends just above this line. The same end may be added twice.
    pub(super) fn add_end(&mut self, line: u64) {
        let [previous, latest] = self.ends;
        if line > latest {
            self.ends = [latest, line];
        } else if previous < line && line < latest {
            self.ends = [line, latest];
        }
    }

    /// Adds the borders in other lines of the same log.
    pub(super) fn merge(&mut self, other: Self) {
        self.add_start(other.start);
        for line in other.ends {
            self.add_end(line);
        }
    }

    /// The first line of the last run. The latest end is that run's own.
    pub(super) fn last_run(self) -> u64 {
        self.start.max(self.ends[0])
    }
}
