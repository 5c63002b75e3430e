//! Recognises the calls in which a rank waits for other ranks, under all their names.

use super::lists::is_listed;
use crate::stacks::dump::Frame;

/// What a call waits for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::stacks) enum CallKind {
    /// Every rank to start.
    Init,
    /// Every rank to finish.
    Finalize,
    /// Every rank of a group to make the same call.
    Collective,
    /// One message, or a request of any kind.
    Message,
    /// A message, but the call returns at once and the program repeats it.
    Poll,
    /// The GPU. An NCCL collective returns at once, and the wait for it shows up here.
    Gpu,
}

/// A call in which a rank waits.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::stacks) struct WaitingCall {
    /// As in `MPI_Allreduce`, whatever the language.
    pub(in crate::stacks) name: String,
    pub(in crate::stacks) kind: CallKind,
}

/// Only listed names count, since programs also name their own routines `mpi_something`.
const MPI_CALLS: [(CallKind, &str); 5] = [
    (CallKind::Init, "init init_thread session_init"),
    (CallKind::Finalize, "finalize session_finalize"),
    (
        CallKind::Collective,
        "allgather allgatherv allreduce alltoall alltoallv alltoallw barrier bcast exscan gather \
         gatherv reduce reduce_scatter reduce_scatter_block scan scatter scatterv \
         neighbor_allgather neighbor_allgatherv neighbor_alltoall neighbor_alltoallv \
         neighbor_alltoallw cart_create cart_sub graph_create dist_graph_create \
         dist_graph_create_adjacent comm_accept comm_connect comm_create comm_create_group \
         comm_disconnect comm_dup comm_dup_with_info comm_free comm_spawn comm_spawn_multiple \
         comm_split comm_split_type intercomm_create intercomm_merge win_allocate \
         win_allocate_shared win_create win_create_dynamic win_fence win_free file_open \
         file_close file_set_size file_set_view file_sync file_read_all file_read_at_all \
         file_read_ordered file_write_all file_write_at_all file_write_ordered",
    ),
    (
        CallKind::Message,
        "send ssend bsend rsend recv mrecv sendrecv sendrecv_replace probe mprobe wait waitall \
         waitany waitsome buffer_detach win_lock win_lock_all win_unlock win_unlock_all \
         win_flush win_flush_all win_start win_complete win_wait",
    ),
    (
        CallKind::Poll,
        "test testall testany testsome iprobe improbe win_test",
    ),
];
/// The starts of the public names. A tail call can leave only a library's own name for a call.
const MPI_PREFIXES: &str =
    "pmpi_ mpi_ pmpir_ mpir_ ompi_mpi_ ompi_ mca_pml_ob1_ mca_pml_ucx_ mca_pml_cm_";
/// The Fortran bindings, the calls with large counts, and MPICH's inner functions.
const MPI_SUFFIXES: &str = "_f08ts _f08 _f _c _impl";

const TORCH_CALLS: [(CallKind, &str); 4] = [
    (CallKind::Init, "init_process_group"),
    (CallKind::Finalize, "destroy_process_group"),
    (
        CallKind::Collective,
        "all_gather all_gather_into_tensor all_gather_object all_reduce all_to_all \
         all_to_all_single barrier broadcast broadcast_object_list gather gather_object \
         monitored_barrier new_group reduce reduce_scatter reduce_scatter_tensor scatter \
         scatter_object_list",
    ),
    (
        CallKind::Message,
        "send recv send_object_list recv_object_list batch_isend_irecv",
    ),
];

const GPU_CALLS: [(CallKind, &str); 5] = [
    (CallKind::Init, "ncclCommInitRank ncclCommInitRankConfig"),
    (CallKind::Finalize, "ncclCommDestroy ncclCommFinalize"),
    (
        CallKind::Collective,
        "ncclAllGather ncclAllReduce ncclBcast ncclBroadcast ncclReduce ncclReduceScatter",
    ),
    (CallKind::Message, "ncclSend ncclRecv ncclGroupEnd"),
    (
        CallKind::Gpu,
        // A copy to the host waits for the kernels before it, even under the name `Async`.
        "cudaDeviceSynchronize cudaStreamSynchronize cudaEventSynchronize cudaMemcpy \
         cudaMemcpyAsync cuCtxSynchronize cuStreamSynchronize cuEventSynchronize \
         hipDeviceSynchronize hipStreamSynchronize hipEventSynchronize",
    ),
];
/// CUDA's later versions of a call, and those for a default stream in each thread.
const CUDA_SUFFIXES: &str = "_v2 _ptsz _ptds";

/// The call in which PyTorch's DistributedDataParallel ends each backward pass.
pub(in crate::stacks) const GRADIENT_EXCHANGE: &str = "DDP's all-reduce of gradients";

/// The waits that PyTorch makes by itself, each with its function and the name that we give it.
const TORCH_INNER_CALLS: [(CallKind, &str, &str); 4] = [
    (
        CallKind::Collective,
        "c10d::Reducer::finalize_backward",
        GRADIENT_EXCHANGE,
    ),
    (
        CallKind::Collective,
        "c10d::broadcast_coalesced",
        "DDP's broadcast of the model",
    ),
    (
        CallKind::Collective,
        "c10d::verify_params_across_processes",
        "DDP's comparison of the models",
    ),
    // Another thread runs a GPU's backward pass, so this wait on a lock does not mean a hang.
    (
        CallKind::Gpu,
        "torch::autograd::ReadyQueue::pop",
        "PyTorch's backward pass",
    ),
];

impl WaitingCall {
    /// The call that this frame is, if it is one.
    pub(in crate::stacks) fn of(frame: &Frame) -> Option<Self> {
        if frame.is_python() {
            return torch_call(frame);
        }
        mpi_call(frame.name()).or_else(|| native_gpu_call(frame.name()))
    }

    /// Stands for a call whose name the dump does not show.
    pub(in crate::stacks) fn unnamed() -> Self {
        Self {
            name: "the MPI library".to_owned(),
            kind: CallKind::Message,
        }
    }
}

fn kind_in(table: &[(CallKind, &str)], name: &str) -> Option<CallKind> {
    let row = table.iter().find(|(_, names)| is_listed(names, name));
    row.map(|(kind, _)| *kind)
}

/// Reads any spelling of an MPI call: `PMPI_Send`, `pmpi_send_`, `mpi_send_f08_`, `ompi_send_f`.
fn mpi_call(function: &str) -> Option<WaitingCall> {
    let lower = function.to_ascii_lowercase();
    let mut prefixes = MPI_PREFIXES.split(' ');
    let name = prefixes.find_map(|prefix| lower.strip_prefix(prefix))?;
    let name = name.trim_end_matches('_');
    let mut suffixes = MPI_SUFFIXES.split(' ');
    let without_suffix = suffixes.find_map(|suffix| name.strip_suffix(suffix));
    let name = without_suffix.unwrap_or(name);
    let kind = kind_in(&MPI_CALLS, name)?;
    Some(WaitingCall {
        name: format!("MPI_{}{}", name[..1].to_ascii_uppercase(), &name[1..]),
        kind,
    })
}

/// Reads a Python frame as one of PyTorch's calls.
fn torch_call(frame: &Frame) -> Option<WaitingCall> {
    let file = frame.file.as_deref()?;
    let name = frame.name();
    if file.ends_with("torch/cuda/__init__.py") && name == "synchronize" {
        return Some(WaitingCall {
            name: "torch.cuda.synchronize".to_owned(),
            kind: CallKind::Gpu,
        });
    }
    if !file.ends_with("distributed_c10d.py") {
        return None;
    }
    Some(WaitingCall {
        name: format!("torch.distributed.{name}"),
        kind: kind_in(&TORCH_CALLS, name)?,
    })
}

/// NCCL's and the GPU runtimes' calls, and PyTorch's as a native debugger shows them.
fn native_gpu_call(function: &str) -> Option<WaitingCall> {
    let mut inner_calls = TORCH_INNER_CALLS.into_iter();
    if let Some((kind, _, name)) = inner_calls.find(|(_, inner, _)| *inner == function) {
        let name = name.to_owned();
        return Some(WaitingCall { name, kind });
    }
    if let Some(method) = function.strip_prefix("c10d::") {
        let kind = match method.rsplit("::").next()? {
            "allreduce" | "allgather" | "barrier" | "broadcast" => CallKind::Collective,
            "wait" | "synchronize" => CallKind::Message,
            _ => return None,
        };
        let name = function.to_owned();
        return Some(WaitingCall { name, kind });
    }
    // NCCL's profiling interface puts a `p` before each name.
    let name = function.strip_prefix('p').unwrap_or(function);
    let mut suffixes = CUDA_SUFFIXES.split(' ');
    let without_suffix = suffixes.find_map(|suffix| name.strip_suffix(suffix));
    let name = without_suffix.unwrap_or(name);
    Some(WaitingCall {
        name: name.to_owned(),
        kind: kind_in(&GPU_CALLS, name)?,
    })
}
