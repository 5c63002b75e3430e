//! Compiles `kb/` to the built-in pack, so that `scan` starts without reading any Markdown.

// The library's modules are included whole, and this script uses a part of each.
#![allow(dead_code, unreachable_pub, unused_imports)]

#[cfg(feature = "builtin")]
#[path = "src/compiler/mod.rs"]
mod compiler;
#[cfg(feature = "builtin")]
#[path = "src/pack_markdown.rs"]
mod pack_markdown;
#[cfg(feature = "builtin")]
#[path = "src/pack_regex.rs"]
mod pack_regex;
#[cfg(feature = "builtin")]
#[path = "src/pack"]
mod pack {
    pub(crate) mod format;
}

fn main() -> std::io::Result<()> {
    println!("cargo::rerun-if-changed=kb");
    println!("cargo::rerun-if-changed=themes");
    println!("cargo::rerun-if-changed=src/conformance/context_cases");
    if cfg!(feature = "cli") {
        // This derives the pack's JSON schema. The feature cannot do that by itself, because it is
        // also on while this script compiles the same types, without `schemars`.
        println!("cargo::rustc-cfg=schema");
    }
    #[cfg(feature = "builtin")]
    write_builtin_pack()?;
    Ok(())
}

/// Writes the two files of `Pack::builtin`. They hold the pack as it is in memory, in MessagePack,
/// which loads faster than JSON.
///
/// A broken entry is only a warning here. Otherwise `faultbook check`, which explains what is wrong
/// with the entry, could not be built.
#[cfg(feature = "builtin")]
fn write_builtin_pack() -> std::io::Result<()> {
    use std::path::Path;

    use compiler::entry::problem::Problem;
    use compiler::kb;

    let mut base = kb::KnowledgeBase::default();
    let mut problems = Vec::new();
    for file in kb::files::read_folder(Path::new("kb"), &mut problems)? {
        base.add(kb::parse(file), &mut problems);
    }
    if problems.iter().any(Problem::is_error) {
        println!(
            "cargo::warning=kb/ has errors, so the built-in pack is not whole: \
             run `faultbook check`"
        );
    }
    let mut pack = kb::compile::compile(&base, "");
    let prose = pack::format::prose::Prose::take_from(&mut pack);
    let folder = std::env::var_os("OUT_DIR").expect("cargo sets OUT_DIR");
    let folder = Path::new(&folder);
    let rules = rmp_serde::to_vec_named(&pack).map_err(std::io::Error::other)?;
    let prose = rmp_serde::to_vec_named(&prose).map_err(std::io::Error::other)?;
    std::fs::write(folder.join("rules.msgpack"), rules)?;
    std::fs::write(folder.join("prose.msgpack"), prose)
}
