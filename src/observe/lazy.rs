//! A part of a pack that is compiled only when a log first needs it.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use crate::pack::SkippedRule;

/// The parts of the pack that one job needed and whose regexes do not compile.
pub(super) type Broken = BTreeSet<SkippedRule>;

/// Something that is compiled when it is first needed.
pub(super) struct Lazy<T>(OnceLock<Result<Box<T>, String>>);

impl<T> Lazy<T> {
    pub(super) fn new() -> Self {
        Self(OnceLock::new())
    }

    /// The compiled value. If there is none, adds `owner` to `broken`, each time that it is asked.
    ///
    /// `owner` is a rule's id, or the name of a part of the pack.
    pub(super) fn get(
        &self,
        owner: &str,
        broken: &mut Broken,
        compile: impl FnOnce() -> Result<T, String>,
    ) -> Option<&T> {
        match self.0.get_or_init(|| compile().map(Box::new)) {
            Ok(compiled) => Some(compiled),
            Err(error) => {
                broken.insert(SkippedRule {
                    id: owner.to_owned(),
                    reason: format!("a regex does not compile: {error}"),
                });
                None
            }
        }
    }
}
