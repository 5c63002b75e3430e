//! Reads the parts of a pack that have a version of their own.

use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer};

/// Reads a part, unless its `version` is not `KNOWN`. Another version may have any shape.
pub(super) fn read_if_known<'de, const KNOWN: u64, D: Deserializer<'de>, T: DeserializeOwned>(
    deserializer: D,
) -> Result<Option<T>, D::Error> {
    let value = serde_json::Value::deserialize(deserializer)?;
    if value["version"] != KNOWN {
        return Ok(None);
    }
    T::deserialize(value).map(Some).map_err(Error::custom)
}
