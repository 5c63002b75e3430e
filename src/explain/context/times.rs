//! Compares the time stamps of a job's output with the time at which it was stopped.

use super::number::number;
use super::remark::Remark;
use crate::explain::traces::{FrameFields, TraceRegexes};
use crate::observe::{ExcerptLine, TRACE_REACH};
use crate::pack::format::context::ContextRules;

/// The most seconds without a time stamp in which a job counts as still printing.
const SHORTEST_PAUSE: u64 = 120;
/// The most lines of output after the last time stamp of a job that counts as silent.
const MOST_UNSTAMPED: usize = 5;
/// A time stamp up to this line is taken for the start of the job.
const LAST_OPENING_LINE: u64 = 10;
/// The most seconds by which a time stamp can be older than the stop: 31 days.
const OLDEST_STAMP: u64 = 2_678_400;
/// The most seconds by which a time zone differs from UTC: 14 hours.
const WIDEST_ZONE: u64 = 50_400;
/// Most time zones differ by a multiple of this many seconds.
const ZONE_STEP: u64 = 1800;

/// A line of output with a time.
struct Stamp {
    line: u64,
    /// How many seconds before the stop it is.
    age: u64,
}

/// Says when the job last printed, and when it began to. The last of the lines is the stop.
pub(super) fn remarks(
    rules: &ContextRules,
    regexes: &TraceRegexes,
    lines: &[ExcerptLine],
) -> Vec<Remark> {
    let stop = &lines[lines.len() - 1];
    let Some(end) = time_in(rules, regexes, &stop.text) else {
        return Vec::new();
    };
    let mut stamps = Vec::new();
    let mut unstamped = 0;
    for line in &lines[..lines.len() - 1] {
        if regexes.matches(&rules.not_output, &line.text) {
            continue;
        }
        let age = time_in(rules, regexes, &line.text)
            .filter(|_| !regexes.matches(&rules.other_times, &line.text))
            .and_then(|time| end.checked_sub(time))
            .filter(|&age| age <= OLDEST_STAMP);
        match age {
            Some(age) => {
                stamps.push(Stamp {
                    line: line.number,
                    age,
                });
                unstamped = 0;
            }
            None => unstamped += 1,
        }
    }
    let (Some(first), Some(last)) = (stamps.first(), stamps.last()) else {
        return Vec::new();
    };
    if can_be_a_time_zone(last.age) {
        return Vec::new();
    }

    let is_whole_log = lines.len() <= TRACE_REACH;
    if is_whole_log && first.line <= LAST_OPENING_LINE && first.age <= SHORTEST_PAUSE {
        return vec![Remark::new("brief")];
    }
    let mut remarks = Vec::new();
    if is_whole_log && first.age > last.age * 2 + SHORTEST_PAUSE {
        remarks.push(Remark::new("span").duration("span", first.age));
    }
    if last.age <= SHORTEST_PAUSE {
        remarks.push(Remark::new("printing"));
    } else if unstamped <= MOST_UNSTAMPED {
        remarks.push(about_silence(&stamps, last));
    }
    remarks
}

/// Whether a job that was still printing would show this gap, if its clock is in another zone.
fn can_be_a_time_zone(gap: u64) -> bool {
    (ZONE_STEP..=WIDEST_ZONE + SHORTEST_PAUSE).contains(&gap) && gap % ZONE_STEP <= SHORTEST_PAUSE
}

fn about_silence(stamps: &[Stamp], last: &Stamp) -> Remark {
    let pauses = stamps
        .windows(2)
        .map(|pair| pair[0].age.saturating_sub(pair[1].age));
    let longest = pauses.max().unwrap_or(0);
    let name = if last.age <= longest * 2 {
        "pause"
    } else {
        "silence"
    };
    Remark::new(name)
        .text("line", last.line)
        .duration("gap", last.age)
        .duration("pause", longest)
}

/// The time in a text, in seconds from a day long ago.
pub(super) fn time_in(rules: &ContextRules, regexes: &TraceRegexes, text: &str) -> Option<u64> {
    let mut forms = rules.times.iter();
    let (_, fields) = forms.find_map(|form| regexes.search(form, text))?;
    seconds_of(&fields, &rules.months)
}

/// Counts the seconds from a day long ago. Only differences are used.
fn seconds_of(fields: &FrameFields, months: &[String]) -> Option<u64> {
    let value = |name| number(fields.get(name)?);
    let month = match months
        .iter()
        .position(|name| Some(name) == fields.get("month"))
    {
        Some(index) => index as u64 + 1,
        None => value("month")?,
    };
    // The years start in March, so that a leap day is the last of its year.
    let months_in_all = (value("year")? * 12 + month).checked_sub(3)?;
    let year = months_in_all / 12;
    let days_before_month = (153 * (months_in_all % 12) + 2) / 5;
    let leap_days = year / 4 - year / 100 + year / 400;
    let days = year * 365 + leap_days + days_before_month + value("day")?;
    Some(((days * 24 + value("hour")?) * 60 + value("minute")?) * 60 + value("second")?)
}
