//! Writes the pack as Sigma rules, in one stream of YAML documents.

use serde_json::Value;
use uuid::Uuid;

use super::Exported;
use super::one_line::{self, LineSignature};
use super::piece::Piece;
use super::syntax::Syntax;
use crate::pack::Role;
use crate::pack::format::model::Rule;
use crate::pack::url::is_web_address;

/// The UUID from which every rule's own is derived. It must never change.
const NAMESPACE: Uuid = Uuid::from_u128(0x4c7d7d3b_346d_4cbb_bbf2_3717ff5a57f1);
/// The longest title. Sigma allows 256 characters, and a later part adds its number.
const LONGEST_TITLE: usize = 240;
/// The most characters of regexes in a rule of several signatures. pySigma breaks up a query for
/// Loki that has 4,096, and then writes parts that match every line. Quoting adds to the length.
const LONGEST_REGEXES: usize = 3000;

/// Writes rules that look for the log line in `field`, or in the whole event if that is empty.
pub(crate) fn export(rules: &[Rule], field: &str) -> Exported<String> {
    let mut documents = Vec::new();
    let mut losses = Vec::new();
    for rule in rules {
        let signatures = one_line::signatures(rule, Syntax::Sigma, &mut losses);
        for (part, number) in parts(rule, signatures).iter().zip(1..) {
            documents.push(document(rule, part, number, field));
        }
    }
    Exported {
        output: documents.join("---\n"),
        losses,
    }
}

/// Groups the signatures that share a role and conditions. Each group becomes one Sigma rule, or
/// several if it is long.
///
/// A Sigma rule has one level, and Loki's filters can say "and" and "not" only of the whole rule.
fn parts(rule: &Rule, mut signatures: Vec<LineSignature>) -> Vec<Vec<LineSignature>> {
    signatures.sort_by_key(|one| (one.role != rule.role, one.with.len() + one.unless.len()));
    let mut parts: Vec<Vec<LineSignature>> = Vec::new();
    for signature in signatures {
        let is_alike = |part: &[LineSignature]| are_alike(&part[0], &signature);
        let mut earlier = parts.iter().filter(|part| is_alike(part)).flatten();
        if earlier.any(|other| other.main == signature.main) {
            continue;
        }
        match parts
            .iter_mut()
            .find(|part| is_alike(part) && has_room(part, &signature))
        {
            Some(part) => part.push(signature),
            None => parts.push(vec![signature]),
        }
    }
    parts
}

/// Whether a part would still be short enough with another signature that has its conditions.
fn has_room(part: &[LineSignature], signature: &LineSignature) -> bool {
    let mains = part.iter().chain([signature]).map(|one| &one.main);
    let regexes = mains.chain(&signature.with).chain(&signature.unless);
    let length: usize = regexes.map(|regex| Syntax::Sigma.write(regex).len()).sum();
    length <= LONGEST_REGEXES
}

/// Whether two signatures have the same role and conditions.
fn are_alike(one: &LineSignature, other: &LineSignature) -> bool {
    one.role == other.role && one.with == other.with && one.unless == other.unless
}

/// Writes the Sigma rule for one part of a rule. `number` counts the parts from 1.
fn document(rule: &Rule, part: &[LineSignature], number: usize, field: &str) -> String {
    let mut name = rule.id.clone();
    let mut title: String = rule.title.chars().take(LONGEST_TITLE).collect();
    let mut related = Vec::new();
    if number == 1 {
        for alias in &rule.aliases {
            related.push(relation(alias, "renamed"));
        }
    } else {
        // No id has an underscore, so this name is free.
        name += &format!("_{number}");
        title += &format!(" ({number})");
        related.push(relation(&rule.id, "similar"));
    }

    let mut yaml = format!("title: {}\n", quoted(&title));
    yaml += &format!("id: {}\n", uuid(&name));
    yaml += &format!("name: {}\n", quoted(&name));
    yaml += &list("related", related);
    yaml += "status: experimental\n";
    yaml += &format!("description: {}\n", quoted(description(rule).trim()));
    yaml += &list("references", references(rule).into_iter().map(quoted));
    yaml += "logsource:\n  product: hpc\n  service: job_output\n";
    yaml += &detection(part, field);
    yaml += &format!("level: {}\n", level(part[0].role));
    yaml
}

/// Writes one item of `related`.
fn relation(name: &str, kind: &str) -> String {
    format!("id: {}\n    type: {kind}", uuid(name))
}

fn description(rule: &Rule) -> String {
    let mut description = format!("{} What to do: {}", rule.summary, rule.action);
    if let Some(note) = &rule.note {
        description += &format!(" At this site: {note}");
    }
    description
}

fn level(role: Role) -> &'static str {
    match role {
        Role::Cause => "high",
        Role::Symptom => "medium",
        Role::Notice => "informational",
    }
}

/// Writes the searches of a part, and the condition that joins them.
fn detection(part: &[LineSignature], field: &str) -> String {
    let mains = part.iter().map(|signature| &signature.main);
    let mut searches = search("selection", field, mains);
    let mut condition = "selection".to_owned();
    for (regex, number) in part[0].with.iter().zip(1..) {
        searches += &search(&format!("with_{number}"), field, [regex]);
        condition += &format!(" and with_{number}");
    }
    for (regex, number) in part[0].unless.iter().zip(1..) {
        searches += &search(&format!("unless_{number}"), field, [regex]);
        condition += &format!(" and not unless_{number}");
    }
    format!("detection:\n{searches}  condition: {condition}\n")
}

/// Writes a named search, which succeeds when any of the regexes matches the field.
fn search<'a>(
    name: &str,
    field: &str,
    regexes: impl IntoIterator<Item = &'a Vec<Piece>>,
) -> String {
    let key = quoted(&format!("{field}|re"));
    let mut yaml = format!("  {name}:\n    {key}:\n");
    for regex in regexes {
        yaml += &format!("      - {}\n", quoted(&Syntax::Sigma.write(regex)));
    }
    yaml
}

/// Returns the entry's own page, if the pack says where it is published, and its sources.
fn references(rule: &Rule) -> Vec<&str> {
    let sources = rule.sources.iter().map(|source| &source.url);
    let mut urls = Vec::new();
    for url in std::iter::once(&rule.url).chain(sources) {
        if is_web_address(url) && !urls.contains(&url.as_str()) {
            urls.push(url.as_str());
        }
    }
    urls
}

/// Writes a key with its list, or nothing if the list is empty.
fn list(key: &str, items: impl IntoIterator<Item = String>) -> String {
    let mut lines = String::new();
    for item in items {
        lines += &format!("  - {item}\n");
    }
    if lines.is_empty() {
        return String::new();
    }
    format!("{key}:\n{lines}")
}

fn uuid(name: &str) -> Uuid {
    Uuid::new_v5(&NAMESPACE, name.as_bytes())
}

/// Writes a YAML string. It is a JSON string with a few more characters escaped.
fn quoted(text: &str) -> String {
    let mut yaml = String::new();
    for c in Value::from(text).to_string().chars() {
        if is_unsafe_in_yaml(c) {
            yaml += &format!("\\u{:04x}", u32::from(c));
        } else {
            yaml.push(c);
        }
    }
    yaml
}

/// Whether YAML refuses a character, or takes it for a line break.
fn is_unsafe_in_yaml(c: char) -> bool {
    matches!(
        c,
        '\x7f'..='\u{9f}' | '\u{2028}' | '\u{2029}' | '\u{fffe}' | '\u{ffff}'
    )
}
