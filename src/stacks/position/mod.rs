//! Reduces a process's dump to where it stands: the call that it waits in, and the user's frames.
//!
//! The frames inside MPI differ between ranks that wait in the same call, and so do the helper
//! threads. Neither takes part in any comparison.

mod activity;
mod calls;
mod lists;
mod owner;

pub(super) use activity::Activity;
pub(super) use calls::{CallKind, GRADIENT_EXCHANGE, WaitingCall};

use super::dump::{Dump, Frame, Thread, Tool};
use lists::{contains_any, starts_with_any};
use owner::{MPI_MODULES, Owner};

/// The starts of the names of functions that only run inside a call to MPI.
const INSIDE_MPI: &str = "ompi_request_ ompi_coll_ opal_progress MPIR_ MPID ucp_worker_progress";

/// Where one process stands.
#[derive(Clone, Debug)]
pub(super) struct RankPosition {
    /// The name of the file that holds the dump.
    pub(super) file: String,
    pub(super) tool: Tool,
    pub(super) pid: Option<u32>,
    /// The id of the process's first thread. It stands in for the pid, which faulthandler omits.
    pub(super) main_thread_id: String,
    pub(super) is_live: bool,
    pub(super) call: Option<WaitingCall>,
    /// What the process does outside such a call.
    pub(super) activity: Option<Activity>,
    /// The stack of the thread that matters, innermost first. Never empty.
    pub(super) frames: Vec<Frame>,
    /// The indexes of the user's own frames.
    own: Vec<usize>,
}

/// One of the user's frames, as far as a comparison looks at it.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct PathStep<'a> {
    function: &'a str,
    line: Option<u32>,
    address: Option<u64>,
}

impl RankPosition {
    /// Returns `None` if the dump has no frame.
    pub(super) fn of(dump: &Dump, file: &str) -> Option<Self> {
        let mut main = Self::of_thread(dump, dump.main_thread()?, file);
        if dump.is_stopped {
            // A stopped rank waits for nobody, even inside MPI.
            main.call = None;
            main.activity = Some(Activity::Stopped);
            return Some(main);
        }
        if dump.reads_input && main.call.is_none() {
            main.activity = Some(Activity::StandardInput);
        }
        Some(main.awaited_thread(dump).unwrap_or(main))
    }

    fn of_thread(dump: &Dump, thread: &Thread, file: &str) -> Self {
        let frames = &thread.frames;
        let (call, first_caller) = match outermost_call(frames) {
            Some((index, call)) => (Some(call), index + 1),
            None => (None, 0),
        };
        let mut own = indexes_owned_by(Owner::User, frames, first_caller);
        if own.is_empty() {
            own = indexes_owned_by(Owner::Package, frames, first_caller);
        }
        let mut activity = None;
        if call.is_none() {
            let library_frames = &frames[..own.first().copied().unwrap_or(frames.len())];
            activity = Activity::of(library_frames).or(thread.is_idle.then_some(Activity::Idle));
        }
        let main_thread_id = dump.main_thread().map(|main| main.id.clone());
        Self {
            file: file.to_owned(),
            tool: dump.tool,
            pid: dump.pid,
            main_thread_id: main_thread_id.unwrap_or_default(),
            is_live: dump.is_live,
            call,
            activity,
            frames: frames.clone(),
            own,
        }
    }

    /// If this thread only waits for others of its process, returns the one that says most.
    fn awaited_thread(&self, dump: &Dump) -> Option<Self> {
        let least_depth = match self.activity {
            Some(Activity::OtherThreads) => 0,
            Some(Activity::OpenMp) => self.depth_in_parallel_region() + 1,
            // Without module names, the barrier at the end of a parallel region has no name.
            None if self.call.is_none() && self.frames[0].function.is_none() => {
                self.depth_in_parallel_region() + 1
            }
            _ => return None,
        };
        let mut workers = Vec::new();
        for thread in dump.threads_with_frames() {
            let worker = Self::of_thread(dump, thread, &self.file);
            if worker
                .own_frames()
                .any(|frame| Owner::of(frame) == Owner::User)
                && worker.activity != Some(Activity::OtherThreads)
                && worker.depth_in_parallel_region() >= least_depth
            {
                workers.push(worker);
            }
        }
        // A thread that works outranks one that is blocked, since the process may then go on.
        workers.into_iter().max_by_key(|worker| {
            let depth = (worker.depth_in_parallel_region(), worker.own.len());
            (worker.call.is_some(), !worker.is_blocked(), depth)
        })
    }

    /// The user's own frames, innermost first.
    pub(super) fn own_frames(&self) -> impl Iterator<Item = &Frame> {
        self.own.iter().map(|&index| &self.frames[index])
    }

    /// Whether the frame at this index is the user's own.
    pub(super) fn is_own(&self, index: usize) -> bool {
        self.own.binary_search(&index).is_ok()
    }

    /// The innermost frame that has a name, unless it only starts the program or the thread.
    pub(super) fn innermost_named_frame(&self) -> Option<&Frame> {
        let named = self.frames.iter().find(|frame| frame.function.is_some());
        named.filter(|frame| !starts_with_any(frame.name(), "__libc_start_ _start start_thread"))
    }

    /// The frame that best shows this position: the user's own, or else the call's.
    pub(super) fn telling_frame(&self) -> &Frame {
        let call = outermost_call(&self.frames).map(|(index, _)| &self.frames[index]);
        let frame = self.own_frames().next().or(call);
        frame
            .or(self.innermost_named_frame())
            .unwrap_or(&self.frames[0])
    }

    /// How many of the user's frames lie inside an OpenMP region, counting the region's own.
    fn depth_in_parallel_region(&self) -> usize {
        self.own_frames()
            .position(|frame| contains_any(frame.name(), "._omp_fn. omp_outlined"))
            .map_or(0, |index| index + 1)
    }

    pub(super) fn call_kind(&self) -> Option<CallKind> {
        self.call.as_ref().map(|call| call.kind)
    }

    /// Whether the process is in no waiting call, and still cannot go on by itself.
    pub(super) fn is_blocked(&self) -> bool {
        self.activity.is_some_and(Activity::is_blocked)
    }

    /// Whether the process may be inside MPI, in a dump that has Python's frames alone.
    pub(super) fn may_hide_a_call(&self) -> bool {
        self.call.is_none()
            && matches!(self.activity, None | Some(Activity::Idle))
            && self.frames.iter().all(Frame::is_python)
    }

    /// Returns what the ranks of one group have in common.
    pub(super) fn group_key(&self) -> (Option<&WaitingCall>, Vec<PathStep<'_>>) {
        // Ranks that compute in one function are at any of its lines.
        let is_computing = self.call.is_none() && !self.is_blocked() && !self.may_hide_a_call();
        let mut path = self.path(is_computing);
        for step in &mut path {
            // Each process loads its program at another address.
            step.address = None;
        }
        (self.call.as_ref(), path)
    }

    /// Whether the process has gone on since this sample. A loop inside one function has not.
    pub(super) fn has_moved_to(&self, later: &Self) -> bool {
        // A rank that polls is in MPI at one moment, and anywhere in its own loop at the next.
        if let (Some(CallKind::Poll), None) | (None, Some(CallKind::Poll)) =
            (self.call_kind(), later.call_kind())
        {
            return false;
        }
        let may_loop = self.may_loop() && later.may_loop();
        if !may_loop && self.call != later.call {
            return true;
        }
        self.path(may_loop) != later.path(may_loop)
    }

    fn may_loop(&self) -> bool {
        matches!(self.call_kind(), None | Some(CallKind::Poll))
    }

    /// Returns the user's functions and the place in each, perhaps without the innermost place.
    fn path(&self, omits_innermost_place: bool) -> Vec<PathStep<'_>> {
        let mut path = Vec::new();
        let mut innermost_address = None;
        for frame in self.own_frames() {
            let mut step = PathStep {
                function: frame.name(),
                line: frame.line,
                address: frame.address,
            };
            if omits_innermost_place && path.is_empty() {
                innermost_address = step.address.take();
                step.line = None;
            } else if step.address == innermost_address {
                // A function has the same address as the one that is inlined into it.
                step.address = None;
            }
            path.push(step);
        }
        path
    }
}

fn indexes_owned_by(owner: Owner, frames: &[Frame], start: usize) -> Vec<usize> {
    (start..frames.len())
        .filter(|&index| Owner::of(&frames[index]) == owner)
        .collect()
}

/// Finds the call that the program made, and its frame. The calls inside it are the library's own.
fn outermost_call(frames: &[Frame]) -> Option<(usize, WaitingCall)> {
    for (index, frame) in frames.iter().enumerate().rev() {
        if let Some(call) = WaitingCall::of(frame) {
            return Some((index, call));
        }
    }
    // Any other public name, such as `PMPI_Wtime`, is a call that does not wait.
    if frames
        .iter()
        .any(|frame| starts_with_any(frame.name(), "PMPI_ pmpi_ MPI_"))
    {
        return None;
    }
    let index = frames.iter().rposition(|frame| {
        starts_with_any(frame.module_name(), MPI_MODULES)
            || starts_with_any(frame.name(), INSIDE_MPI)
    })?;
    Some((index, WaitingCall::unnamed()))
}
