//! Judges single words and paths: which could be names, and which are the same everywhere.

use std::sync::LazyLock;

use regex::Regex;

use super::patterns::regex;

/// Words that turn up where names do: in sentences, as folders, and as the senders of mail.
pub(super) const NOT_NAMES: &str = "\
    a admin all an and application are at center centre cluster code computing could data \
    defined desk developers did discuss does dr error everyone failed failure file for from has \
    have help host hpc id in info is job libfabric limit list local localhost may memory mpi \
    mpiexec mpirun must name named names node not of on or process prof proxy rank request root \
    run service set shared signal slurm support system team that the this tmp to unknown unset \
    user users was when which will with";

/// Words that a number often follows, and that do not name a host: `int32`, `mlx5`.
pub(super) const NOT_HOSTS: &str = "\
    aarch amd arm attempt base block chunk complex cuda dim epoch err errno error eth file float \
    fp gcc gfx ib int iso iter job level lib line mlx mpich nvme openmpi pid port ppc proc py \
    python rank real run sha shard sm step task test thread uint utf win";

/// The starts of the paths that are much the same on every machine, or are only examples.
pub(super) const SYSTEM_ROOTS: [&str; 14] = [
    "/bin/",
    "/dev/",
    "/etc/",
    "/lib/",
    "/lib64/",
    "/path/to/",
    "/proc/",
    "/sbin/",
    "/sys/",
    "/tmp/ray/",
    "/usr/bin/",
    "/usr/include/",
    "/usr/lib",
    "/usr/local/",
];

pub(super) const SOURCE_EXTENSIONS: [&str; 10] =
    ["c", "cc", "cpp", "cxx", "cu", "h", "hpp", "f", "f90", "f03"];

/// The number of hexadecimal digits in the host name of a container.
const CONTAINER_ID_LENGTH: usize = 12;
/// A longer word is not taken for a host by its shape alone.
const MAX_HOST_LENGTH: usize = 32;

/// The shapes that the names of compute nodes have.
pub(super) static HOST_SHAPE: LazyLock<Regex> = LazyLock::new(|| {
    regex(concat!(
        r"^[a-z][a-z0-9-]*?(?:[0-9]{2}|-[0-9]|[0-9][a-z][0-9]+[a-z][0-9])[a-z0-9-]*$",
        r"|^(?:node|login|cn)[0-9]$",
    ))
});

/// Words of those shapes that are more often something else, such as a hexadecimal number.
pub(super) static NOT_HOST_SHAPE: LazyLock<Regex> =
    LazyLock::new(|| regex(r"^(?:[a-bd-mo-z][0-9]{2}|x86-64|[0-9a-f]{6,})$"));

/// Whether a word that stands where a name does could really be a user's or a host's name.
pub(super) fn is_name(word: &str) -> bool {
    let is_container_id =
        word.len() == CONTAINER_ID_LENGTH && word.bytes().all(|byte| byte.is_ascii_hexdigit());
    let has_shape_of_name =
        word.chars().count() > 1 && (word.starts_with(char::is_alphabetic) || is_container_id);
    has_shape_of_name
        && !NOT_NAMES
            .split(' ')
            .any(|common| common.eq_ignore_ascii_case(word))
}

/// Whether a word looks like a host wherever it stands.
///
/// `nid002947`, `compute-3-7` and `r1i0n3` do. `int32`, `mlx5` and WRF's domain `d01` do not.
pub(super) fn is_host_shaped(word: &str) -> bool {
    let stem = word
        .split(|c: char| !c.is_ascii_alphabetic())
        .next()
        .unwrap_or(word);
    word.len() <= MAX_HOST_LENGTH
        && HOST_SHAPE.is_match(word)
        && !NOT_HOST_SHAPE.is_match(word)
        && !NOT_HOSTS.split(' ').any(|other| other == stem)
}

/// Whether a name is that of a source file in C, C++, CUDA or Fortran.
pub(crate) fn is_source_file(name: &str) -> bool {
    let Some((_, extension)) = name.rsplit_once('.') else {
        return false;
    };
    SOURCE_EXTENSIONS
        .iter()
        .any(|source| source.eq_ignore_ascii_case(extension))
}

/// Whether a path is much the same on every machine, and so tells nothing about its user.
pub(crate) fn is_system_path(path: &str) -> bool {
    SYSTEM_ROOTS.iter().any(|root| path.starts_with(root))
}
