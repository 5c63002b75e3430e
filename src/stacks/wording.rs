//! Puts an analysis into sentences.

use roaring::RoaringBitmap;

use super::analysis::{RankGroup, StackAnalysis, entry};
use super::position::{Activity, CallKind, GRADIENT_EXCHANGE, RankPosition};
use crate::observe::PlaceSet;
use crate::report::stacks::JobProgress;
use crate::terminal::clipped;

/// More groups than this are counted, and not described.
const MAX_GROUPS: usize = 6;
const MAX_LIST_CHARS: usize = 80;
const MAX_NAME_CHARS: usize = 120;

/// The advice for a rank that is about to end while the others go on.
const LEFT_EARLY: &str =
    "Look for an error in its output, and for a loop or a branch that it left early.";
/// The advice for a rank whose GPU holds it up.
const WAITS_FOR_GPU: &str = "It waits for work that it gave its GPU before this line. Look for a \
    kernel that does not end, and for a NCCL call that the other ranks did not make.";

/// Writes numbers as a list such as `0-2,4-7`. Returns `None` if there are none.
pub(super) fn compact(ranks: &RoaringBitmap) -> Option<String> {
    let places = PlaceSet {
        ranks: ranks.clone(),
        ..PlaceSet::default()
    };
    places.compact_ranks()
}

impl StackAnalysis<'_> {
    /// Says where the largest groups stand, and always the first one that the others wait for.
    pub(super) fn clauses(&self) -> Vec<String> {
        let mut groups = self.groups.iter();
        let awaited = groups.position(|group| !group.ranks.is_disjoint(&self.awaited));
        let mut clauses = Vec::new();
        for (index, group) in self.groups.iter().enumerate() {
            if index < MAX_GROUPS || Some(index) == awaited {
                clauses.push(self.clause(group));
            }
        }
        match self.groups.len() - clauses.len() {
            0 => {}
            1 => clauses.push("--json lists one more place".to_owned()),
            hidden => clauses.push(format!("--json lists {hidden} more places")),
        }
        clauses
    }

    /// Says where a group stands, as in `ranks 0-2 wait in MPI_Allreduce at solve.f90:88`.
    pub(super) fn clause(&self, group: &RankGroup) -> String {
        let position = group.position;
        let verb = match (position.call.is_some(), group.ranks.len()) {
            (true, 1) => "waits",
            (true, _) => "wait",
            (false, 1) => "is",
            (false, _) => "are",
        };
        let clause = format!("{} {verb} in {}", self.named(&group.ranks), place(position));
        let mut members = group.ranks.iter().map(|rank| self.samples.first[&rank]);
        match position.activity {
            Some(activity) if members.all(|member| member.activity == Some(activity)) => {
                format!("{clause}, {}", activity.describe())
            }
            _ => clause,
        }
    }

    /// Writes `rank 3`, `ranks 0-2,4-7`, or `process 4711` if the ranks are not known.
    fn named(&self, ranks: &RoaringBitmap) -> String {
        let noun = match (self.samples.has_ranks, ranks.len()) {
            (true, 1) => "rank",
            (true, _) => "ranks",
            (false, 1) => "process",
            (false, _) => "processes",
        };
        let list = compact(ranks).unwrap_or_default();
        if list.len() <= MAX_LIST_CHARS {
            return format!("{noun} {list}");
        }
        let end = list[..MAX_LIST_CHARS].rfind(',').unwrap_or(0);
        format!("{} {noun} ({},...)", ranks.len(), &list[..end])
    }

    /// Says whom the job waits for, whether it moves, and what limits the answer.
    pub(super) fn remarks(&self) -> Vec<String> {
        let mut remarks = self.absences();
        if !self.awaited.is_empty() && self.progress != JobProgress::Moving {
            let awaited = self.named(&self.awaited);
            remarks.push(format!("The others likely wait for {awaited}."));
        }
        remarks.push(self.progress_remark());
        remarks.extend(self.limits().into_iter().map(str::to_owned));
        if self.samples.left_out > 0 {
            remarks.push(format!(
                "Dumps that were left out, as they name no rank or are of another run: {}.",
                self.samples.left_out
            ));
        }
        remarks
    }

    /// Names the ranks that have no stack, with the reason where it is known.
    fn absences(&self) -> Vec<String> {
        let samples = &self.samples;
        let unexplained = &samples.missing - &samples.ended - &samples.in_kernel - &samples.refused;
        let absences = [
            (&samples.ended, "No process was left of"),
            (
                &samples.ended_later,
                "By the second sample, no process was left of",
            ),
            (&samples.in_kernel, "The kernel had blocked"),
            (
                &samples.refused,
                "The debugger was not allowed to attach to",
            ),
            (&unexplained, "There is no stack for"),
        ];
        let mut sentences = Vec::new();
        for (ranks, start) in absences {
            if !ranks.is_empty() {
                sentences.push(format!("{start} {}.", self.named(ranks)));
            }
        }
        sentences
    }

    fn limits(&self) -> Vec<&'static str> {
        let mut limits = Vec::new();
        if self.awaited.is_empty() && !self.samples.missing.is_empty() {
            limits.push("A rank without a stack may be the one that the others wait for.");
        }
        if self.any_group(RankPosition::may_hide_a_call) && self.samples.first.len() > 1 {
            limits.push("Python's frames do not show calls to MPI. `py-spy dump --native` does.");
        }
        if self.any_group(is_in_bare_interpreter) {
            limits.push("These dumps do not show Python's own frames. py-spy does.");
        }
        if self.any_group(is_in_hidden_duplicate) {
            limits.push("mpi4py calls `MPI_Comm_dup` itself, as in a first `allreduce`.");
        }
        let waits_for_gpu = self.any_group(|position| position.call_kind() == Some(CallKind::Gpu));
        if waits_for_gpu && (self.samples.has_ranks || self.samples.first.len() > 1) {
            limits.push("A wait for the GPU can be a wait for other ranks, if NCCL is in use.");
        }
        if !self.samples.has_ranks && self.samples.first.len() > 1 {
            limits.push("The dumps name no ranks. A file `rank-N.txt` belongs to rank N.");
        }
        limits
    }

    fn any_group(&self, test: impl Fn(&RankPosition) -> bool) -> bool {
        self.groups.iter().any(|group| test(group.position))
    }

    fn progress_remark(&self) -> String {
        let remark = match self.progress {
            JobProgress::Moving => return self.movement(),
            JobProgress::Stuck => "Nothing moved between the two samples: the job is likely stuck.",
            JobProgress::Unknown if !self.samples.has_second() => {
                "One sample cannot show whether the job still moves. `faultbook stacks` takes two."
            }
            JobProgress::Unknown if !self.samples.is_complete() => {
                "Nothing was seen to move, but not every rank is in both samples."
            }
            JobProgress::Unknown => {
                "No rank left its function between the two samples. That fits long work as well as \
                 an endless loop or wait, so sample again later."
            }
        };
        remark.to_owned()
    }

    /// Says where one rank went, preferably one that the others waited for.
    fn movement(&self) -> String {
        let awaited = &self.moved & &self.awaited;
        let rank = awaited.min().or(self.moved.min()).unwrap_or_default();
        let mut remark = format!(
            "The job is moving: between the two samples, {} went from {} to {}.",
            self.named(&RoaringBitmap::from([rank])),
            place(self.samples.first[&rank]),
            place(self.samples.second[&rank]),
        );
        let sampled_twice: RoaringBitmap = self.samples.second.keys().collect();
        let stayed = sampled_twice - &self.moved;
        if !stayed.is_empty() {
            remark += &format!(" There was no change in {}.", self.named(&stayed));
        }
        remark
    }

    /// Says what to do in this job's own terms. Returns `None` if the entry's action says it all.
    pub(super) fn action(&self, id: &str) -> Option<String> {
        match id {
            entry::LATE_RANK => Some(self.late_rank_action()),
            entry::DIFFERENT_CALLS => self.different_calls_action(),
            entry::DEADLOCK => Some(self.deadlock_action()),
            entry::SAME_CALL if self.focus().call_kind() == Some(CallKind::Init) => Some(
                "Run a small test program with the same launcher on the same nodes. If it stops \
                 too, check that the launcher suits the library, and that the nodes reach each \
                 other."
                    .to_owned(),
            ),
            _ => None,
        }
    }

    fn late_rank_action(&self) -> String {
        let awaited = self.named(&self.awaited);
        if !self.awaited.is_disjoint(&self.samples.in_kernel) {
            return format!(
                "Check that each file system responds on the node of {awaited}. If one does not, \
                 tell the administrators."
            );
        }
        if !self.awaited.is_disjoint(&self.samples.missing) {
            return format!("Read the last output of {awaited}, to see why it left the others.");
        }
        let focus = self.focus();
        if is_in_bare_interpreter(focus) && focus.own_frames().next().is_none() {
            return format!(
                "Run `pip install py-spy`, and then `faultbook stacks`. That shows the line of \
                 Python that {awaited} is on."
            );
        }
        let advice = match focus.call_kind() {
            Some(CallKind::Gpu) => Some(WAITS_FOR_GPU),
            _ => focus.activity.and_then(Activity::advice),
        };
        format!(
            "Start with {awaited}, in {}. {}",
            place(focus),
            advice.unwrap_or("Check how long this step should take, and what ends its loops."),
        )
    }

    fn different_calls_action(&self) -> Option<String> {
        let mut groups = self.groups.iter();
        let crowd = groups.find(|group| group.ranks.is_disjoint(&self.awaited))?;
        if self.awaited.is_empty() {
            return None;
        }
        let skipped = crowd.position.call.as_ref();
        let advice = if skipped.is_some_and(|call| call.name == GRADIENT_EXCHANGE) {
            "Check that every rank has the same number of batches, and that none skips a backward \
             pass."
        } else if self.focus().call_kind() == Some(CallKind::Finalize) {
            LEFT_EARLY
        } else {
            "Look for a branch that depends on the rank. All ranks must make the same collective \
             calls, in the same order."
        };
        Some(format!(
            "Find out why {} did not call {}. {advice}",
            self.named(&self.awaited),
            place(crowd.position),
        ))
    }

    fn deadlock_action(&self) -> String {
        let focus = self.focus();
        if focus.call_kind() == Some(CallKind::Finalize) && !self.awaited.is_empty() {
            return format!(
                "Find out why {} reached {} while others still wait for a message. {LEFT_EARLY}",
                self.named(&self.awaited),
                place(focus),
            );
        }
        let all_do_the_same = !self.any_group(|position| position.call != focus.call);
        let advice = match focus.call.as_ref().map(|call| call.name.as_str()) {
            Some("MPI_Send" | "MPI_Ssend") if all_do_the_same => {
                "Every rank sends, and none receives. Use `MPI_Sendrecv`, or call `MPI_Irecv` \
                 before the send."
            }
            Some("MPI_Recv") if all_do_the_same => {
                "Every rank receives, and none sends. Use `MPI_Sendrecv`, or check the source and \
                 the tag of each message."
            }
            _ => {
                "Print the partner, the tag and the communicator of each message there, and find \
                 the one that the partner does not match."
            }
        };
        format!("Start with {}. {advice}", place(focus))
    }
}

/// Writes `MPI_Allreduce at solve.f90:88 (cg_solve)`, or `lock_restart_file at io.c:12`.
pub(super) fn place(position: &RankPosition) -> String {
    let frame = position.own_frames().next();
    let function = frame.map(|frame| clipped(frame.name(), MAX_NAME_CHARS));
    let line = frame.and_then(|frame| frame.place());
    let line = line.map(|line| clipped(&line, MAX_NAME_CHARS));
    let call = position.call.as_ref();
    let call = call.map(|call| clipped(&call.name, MAX_NAME_CHARS));
    match (call, function, line) {
        (Some(call), Some(function), Some(line)) => format!("{call} at {line} ({function})"),
        (Some(call), Some(function), None) => format!("{call} (from {function})"),
        (Some(call), None, _) => call,
        (None, Some(function), Some(line)) => format!("{function} at {line}"),
        (None, Some(function), None) => function,
        (None, None, _) if is_in_bare_interpreter(position) => "Python code".to_owned(),
        (None, None, _) => match position.innermost_named_frame() {
            Some(frame) => clipped(frame.name(), MAX_NAME_CHARS),
            None => "code that the dump does not name".to_owned(),
        },
    }
}

/// Whether a native debugger shows Python's interpreter, and so none of the user's script.
fn is_in_bare_interpreter(position: &RankPosition) -> bool {
    let mut names = position.frames.iter().map(|frame| frame.name());
    names.any(|name| name.starts_with("_PyEval_EvalFrame"))
}

/// Whether the call is one that mpi4py makes by itself, which the user will not find in their code.
fn is_in_hidden_duplicate(position: &RankPosition) -> bool {
    let call = position.call.as_ref();
    let mut texts = position.frames.iter().map(|frame| &frame.text);
    call.is_some_and(|call| call.name == "MPI_Comm_dup") && texts.any(|it| it.contains("mpi4py"))
}
