//! Data for the site's scripts.
//!
//! Each file is a script itself, since a page opened from `file://` can load nothing else.

use anyhow::Result;
use serde::Serialize;

use crate::embed::CLIENT;
use crate::pack::format::model::PackFile;
use crate::pack::format::prose::Prose;
use crate::publish::OutputFile;

/// The scanner in Python.
pub(super) const PYTHON_CLIENT: &str = include_str!("../../clients/python/faultbook.py");

/// Makes `data/<name>.js`, which hands `value` to `assets/site.js`.
pub(super) fn script(name: &str, value: &impl Serialize) -> Result<OutputFile> {
    let mut content = format!("faultbookData(\"{name}\",").into_bytes();
    serde_json::to_writer(&mut content, value)?;
    content.extend(b");\n");
    content.shrink_to_fit();
    Ok(OutputFile::new(format!("data/{name}.js"), content))
}

/// Makes the file that the diagnosis page scans with: the client, and the pack without its prose.
///
/// Both are given as text. A worker cannot load files from `file://`, so the page passes them on,
/// and need not parse them.
pub(super) fn scanner(pack: &PackFile) -> Result<OutputFile> {
    let mut slim = pack.clone();
    Prose::take_from(&mut slim);
    // Only search uses the complaints.
    for rule in &mut slim.rules {
        rule.complaints.clear();
    }
    script("scanner", &(CLIENT, serde_json::to_string(&slim)?))
}
