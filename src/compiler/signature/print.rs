//! Writes a tree as a regex that every supported engine reads in the same way.

use super::char_set::CharSet;
use super::node::Node;
use crate::pack_regex::{GAP, LINE_START, quantifier};

const SPECIAL_OUTSIDE_CLASS: &[u8] = br"\.+*?()|[]{}^$";
const SPECIAL_IN_CLASS: &[u8] = br"\[]^";
/// A class is written as `[^…]` when that lists more than this many fewer characters.
const NEGATION_SAVING: usize = 40;

pub(super) fn print(nodes: &[Node]) -> String {
    let mut out = String::new();
    for node in nodes {
        print_node(node, &mut out);
    }
    out
}

fn print_node(node: &Node, out: &mut String) {
    match node {
        Node::Char(c) => print_char(*c, SPECIAL_OUTSIDE_CLASS, out),
        Node::Gap { optional } => {
            out.push_str(GAP);
            if *optional {
                out.push('?');
            }
        }
        Node::Repeat {
            set,
            min,
            max,
            lazy,
        } => {
            print_set(*set, out);
            out.push_str(&quantifier(*min, *max));
            if *lazy && Some(*min) != *max {
                out.push('?');
            }
        }
        Node::Group {
            capture,
            branches,
            optional,
        } => {
            let branches: Vec<String> = branches.iter().map(|branch| print(branch)).collect();
            out.push_str(if *capture { "(" } else { "(?:" });
            out.push_str(&branches.join("|"));
            out.push_str(if *optional { ")?" } else { ")" });
        }
        Node::WordEdge => out.push_str(r"\b"),
        Node::LineStart => out.push_str(LINE_START),
        Node::LineEnd => out.push('$'),
    }
}

/// Writes one character. Only those in `special` are escaped, because JavaScript's `u` mode
/// rejects a needless backslash.
fn print_char(c: u8, special: &[u8], out: &mut String) {
    match c {
        b'\n' => out.push_str(r"\n"),
        b'\t' => out.push_str(r"\t"),
        _ if special.contains(&c) => out.extend(['\\', char::from(c)]),
        _ => out.push(char::from(c)),
    }
}

/// Writes a set as one character, as `.`, or as a class in brackets.
fn print_set(set: CharSet, out: &mut String) {
    let members = set.members();
    let others = set.negated().members();
    if let [only] = members[..] {
        print_char(only, SPECIAL_OUTSIDE_CLASS, out);
    } else if others == b"\n" {
        out.push('.');
    } else if !others.is_empty() && members.len() > others.len() + NEGATION_SAVING {
        out.push_str("[^");
        print_members(set.negated(), out);
        out.push(']');
    } else {
        out.push('[');
        print_members(set, out);
        out.push(']');
    }
}

/// Writes what stands between the brackets of a class.
fn print_members(mut set: CharSet, out: &mut String) {
    if CharSet::SPACE.without(set).is_empty() {
        out.push_str(r"\s");
        set = set.without(CharSet::SPACE);
    }
    let members = set.without(CharSet::of(b"-")).members();
    for run in members.chunk_by(can_share_a_range) {
        if let [first, _, .., last] = *run {
            out.extend([char::from(first), '-', char::from(last)]);
        } else {
            for &c in run {
                print_char(c, SPECIAL_IN_CLASS, out);
            }
        }
    }
    // A hyphen goes last, where it needs no escape.
    if set.has(b'-') {
        out.push('-');
    }
}

/// Whether two characters are consecutive letters or digits.
fn can_share_a_range(first: &u8, second: &u8) -> bool {
    first.is_ascii_alphanumeric() && second.is_ascii_alphanumeric() && first + 1 == *second
}
