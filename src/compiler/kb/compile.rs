//! Compiles a knowledge base to a rule pack.

use sha2::{Digest, Sha256};

use super::base::KnowledgeBase;
use super::{scanning, translating};
use crate::compiler::entry::Entry;
use crate::compiler::entry::problem::Located;
use crate::pack::format::features;
use crate::pack::format::migration::fill_in_first_release_keys;
use crate::pack::format::model::{PackFile, Rule, SCHEMA_VERSION, Signature};

/// The number of bytes of a pack's SHA-256 digest that make its version.
const VERSION_BYTES: usize = 8;

/// An entry's address below the site's root.
pub(crate) fn page_path(id: &str) -> String {
    format!("entries/{id}.html")
}

/// Makes the pack of a knowledge base. `base_url` is empty, or ends with a slash.
pub(crate) fn compile(kb: &KnowledgeBase, base_url: &str) -> PackFile {
    let scanning = scanning::load();
    let entries = kb.entries.values();
    let rules: Vec<Rule> = entries.map(|entry| rule(kb, entry, base_url)).collect();
    let mut pack = PackFile {
        schema_version: SCHEMA_VERSION.to_owned(),
        version: String::new(),
        requires: Vec::new(),
        prefixes: scanning.prefixes,
        places: scanning.places,
        suspects: scanning.suspects,
        judging: Some(scanning.judging),
        traces: Some(scanning.traces),
        context: Some(scanning.context),
        units: scanning.units,
        tables: kb.tables.clone(),
        translations: translating::compile(&rules),
        rules,
        guides: kb
            .guides_in_order()
            .into_iter()
            .map(|guide| guide.compile(base_url))
            .collect(),
    };
    pack.version = digest(&pack);
    pack
}

/// A short text that changes whenever anything in the pack does.
fn digest(pack: &PackFile) -> String {
    let bytes = &Sha256::digest(to_json(pack))[..VERSION_BYTES];
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

/// The text of `rules.json`.
pub(crate) fn to_json(pack: &PackFile) -> String {
    let mut file = pack.clone();
    for rule in &mut file.rules {
        features::set_apart(rule);
    }
    serde_json::to_string_pretty(&file).expect("the pack's maps have string keys") + "\n"
}

/// Makes the rule of one entry.
fn rule(kb: &KnowledgeBase, entry: &Entry, base_url: &str) -> Rule {
    let mut rule = Rule {
        id: entry.id.clone(),
        title: entry.title.clone(),
        summary: entry.summary.clone(),
        role: entry.role,
        action: entry.action.clone(),
        url: format!("{base_url}{}", page_path(&entry.id)),
        area: entry.area.clone(),
        components: entry.components.clone(),
        complaints: entry.complaints.clone(),
        certainty: entry.certainty.map(str::to_owned),
        who: entry.who.iter().map(|&who| who.to_owned()).collect(),
        machine_fault: entry.machine_fault,
        capture_kinds: entry.capture_kinds.clone(),
        note: entry.note.clone(),
        aliases: entry
            .aliases
            .iter()
            .map(|alias| alias.value.clone())
            .collect(),
        withdrawn: entry.withdrawn.clone(),
        explains: kb.fallout(entry).into_iter().map(str::to_owned).collect(),
        requires: Vec::new(),
        signatures: live(entry, &entry.signatures),
        more_signatures: Vec::new(),
        facts: live(entry, &entry.facts),
        sources: entry.sources.clone(),
        body: entry.body.markdown.clone(),
    };
    fill_in_first_release_keys(&mut rule);
    rule
}

/// An entry's signatures as its rule has them. A withdrawn entry keeps its rule, but with none.
fn live(entry: &Entry, signatures: &[Located<Signature>]) -> Vec<Signature> {
    if entry.withdrawn.is_some() {
        return Vec::new();
    }
    signatures.iter().map(|each| each.value.clone()).collect()
}
