//! Loads a pack from its JSON.

use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::error::PackError;
use super::file::read_json;
use super::format::features;
use super::format::migration::fill_in_first_release_keys;
use super::format::model::{PackFile, Rule, SCHEMA_VERSION};
#[cfg(feature = "builtin")]
use super::format::prose::Prose;

/// A loaded `rules.json`.
#[derive(Clone, Debug)]
pub struct Pack {
    pub(crate) file: PackFile,
    skipped: Vec<SkippedRule>,
}

/// A rule that this version cannot apply.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SkippedRule {
    /// The rule's id.
    pub id: String,
    /// What it needs.
    pub reason: String,
}

impl Pack {
    /// The pack that was compiled into this library.
    #[cfg(feature = "builtin")]
    pub fn builtin() -> Self {
        let mut pack = Self::builtin_for_scanning();
        let bytes = include_bytes!(concat!(env!("OUT_DIR"), "/prose.msgpack"));
        let prose: Prose = rmp_serde::from_slice(bytes).expect("build.rs wrote valid texts");
        prose.put_into(&mut pack.file);
        pack
    }

    /// The built-in pack without its long texts. It loads in half the time.
    #[cfg(feature = "builtin")]
    pub(crate) fn builtin_for_scanning() -> Self {
        let bytes = include_bytes!(concat!(env!("OUT_DIR"), "/rules.msgpack"));
        Self::from_file(rmp_serde::from_slice(bytes).expect("build.rs wrote a valid pack"))
    }

    /// Reads a pack from a file.
    pub fn from_path(path: impl AsRef<Path>) -> Result<Self, PackError> {
        Self::from_json(&read_json(path.as_ref())?)
    }

    /// Reads a pack from its JSON. Rules that need a later version are [skipped](Self::skipped).
    pub fn from_json(json: &str) -> Result<Self, PackError> {
        if json.trim().is_empty() {
            return Err(PackError::Foreign("it is empty".to_owned()));
        }
        // Each rule is parsed by itself, so that one from a later version does not stop the rest.
        let parsed = serde_json::from_str::<PackFile<&RawValue>>(json);
        // Another major version may have any shape. Its number is then the more useful error.
        let version = match &parsed {
            Ok(file) => file.schema_version.clone(),
            Err(_) => serde_json::from_str::<VersionOnly>(json)?.schema_version,
        };
        if major(&version) != major(SCHEMA_VERSION) {
            return Err(PackError::Incompatible(version));
        }
        let raw = parsed?;
        let can_judge = raw.judging.is_some();
        if let Some(feature) = features::first_missing(&raw.requires, can_judge) {
            return Err(PackError::MissingFeature(feature.clone()));
        }

        let mut rules = Vec::with_capacity(raw.rules.len());
        let mut skipped = Vec::new();
        for (index, raw_rule) in raw.rules.iter().enumerate() {
            match read_rule(raw_rule, can_judge) {
                Ok(rule) => rules.push(rule),
                Err(reason) => {
                    let id = read_id(raw_rule, index)?;
                    skipped.push(SkippedRule { id, reason });
                }
            }
        }
        let file = PackFile {
            schema_version: raw.schema_version,
            version: raw.version,
            requires: raw.requires,
            prefixes: raw.prefixes,
            places: raw.places,
            suspects: raw.suspects,
            judging: raw.judging,
            traces: raw.traces,
            context: raw.context,
            translations: raw.translations,
            units: raw.units,
            tables: raw.tables,
            rules,
            guides: raw.guides,
        };
        Ok(Self { file, skipped })
    }

    /// A digest of the pack's content: equal versions mean equal rules.
    pub fn version(&self) -> &str {
        &self.file.version
    }

    /// The rules that this version of Faultbook cannot apply.
    pub fn skipped(&self) -> &[SkippedRule] {
        &self.skipped
    }

    /// The rule that has this id.
    #[cfg(feature = "cli")]
    pub(crate) fn rule(&self, id: &str) -> Option<&Rule> {
        self.file.rules.iter().find(|rule| rule.id == id)
    }

    /// A pack that was just compiled, and so has no rules to skip.
    #[cfg(feature = "builtin")]
    pub(crate) fn from_file(file: PackFile) -> Self {
        Self {
            file,
            skipped: Vec::new(),
        }
    }
}

/// The one field that a pack of any version has.
#[derive(Deserialize)]
struct VersionOnly {
    schema_version: String,
}

/// The one field that a rule of any version has.
#[derive(Deserialize)]
struct IdOnly {
    id: String,
}

/// The part of a version before its first dot.
fn major(version: &str) -> &str {
    version.split('.').next().unwrap_or(version)
}

/// Reads one rule, or says why this version cannot apply it.
fn read_rule(raw: &RawValue, can_judge: bool) -> Result<Rule, String> {
    let mut rule: Rule =
        serde_json::from_str(raw.get()).map_err(|error| without_position(&error))?;
    features::put_together(&mut rule, can_judge);
    fill_in_first_release_keys(&mut rule);
    match features::first_missing(&rule.requires, can_judge) {
        Some(feature) => Err(format!("it requires the feature `{feature}`")),
        None => Ok(rule),
    }
}

/// Reads only the id of the rule at this index, so that a skipped rule can be named.
fn read_id(raw: &RawValue, index: usize) -> Result<String, PackError> {
    match serde_json::from_str::<IdOnly>(raw.get()) {
        Ok(rule) => Ok(rule.id),
        Err(_) => {
            let number = index + 1;
            Err(PackError::Foreign(format!(
                "rule number {number} has no id"
            )))
        }
    }
}

/// An error's message without its position, which counts from the rule's start and would mislead.
fn without_position(error: &serde_json::Error) -> String {
    let message = error.to_string();
    match message.rsplit_once(" at line ") {
        Some((cause, _)) => cause.to_owned(),
        None => message,
    }
}

#[cfg(all(test, feature = "cli"))]
mod tests {
    use super::Pack;
    use crate::compiler::kb::compile::to_json;

    /// The built-in pack skips the steps of `from_json`, so they must have nothing to change in it.
    #[test]
    fn the_built_in_pack_equals_its_own_export() {
        let builtin = Pack::builtin().file;
        assert!(builtin.rules.iter().all(|rule| !rule.body.is_empty()));
        let loaded = Pack::from_json(&to_json(&builtin)).unwrap().file;
        assert!(serde_json::to_value(builtin).unwrap() == serde_json::to_value(loaded).unwrap());
    }
}
