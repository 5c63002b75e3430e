//! What is at a limit is read, and what is over it is refused with the limit's value.

use std::io::{self, Read};

use super::packers::{Layer, mail};
use super::{error_of, read};
use crate::input::limits::{Allowance, MAX_LAYERS};

#[test]
fn each_kind_of_layer_counts_towards_the_limit_on_nesting() {
    for layer in Layer::KINDS {
        let mut bytes = b"deep".to_vec();
        for _ in 0..MAX_LAYERS {
            bytes = layer.around(&bytes);
        }
        let innermost = read(&bytes).pop().unwrap();
        assert_eq!(innermost.text.unwrap(), "deep", "{layer:?}");
        let error = error_of(&layer.around(&bytes));
        assert!(error.contains("deeper than the limit of 8"), "{layer:?}");
    }
}

#[test]
fn a_mail_that_is_forwarded_without_end_is_refused() {
    let forwarded = "From: user@example.org\nContent-Type: message/rfc822\n\n".repeat(5000);
    assert!(error_of(forwarded.as_bytes()).contains("limit of 8"));
}

#[test]
fn parts_inside_parts_have_a_limit() {
    let nested = |levels: usize| {
        let mut part = "\ndeep".to_owned();
        for level in 0..levels {
            part = format!(
                "Content-Type: multipart/mixed; boundary={level}\n\n--{level}\n{part}\n--{level}--"
            );
        }
        format!("From: user@example.org\n{part}").into_bytes()
    };
    let [text] = read(&nested(16)).try_into().unwrap();
    assert_eq!(text.text.unwrap().trim(), "deep");
    assert!(error_of(&nested(17)).contains("limit of 16"));
}

#[test]
fn a_parts_header_has_a_limit() {
    let with_fields = |count: usize| {
        let body = format!("--b\n{}\nx\n--b--\n", "To:\n".repeat(count));
        mail("Content-Type: multipart/mixed; boundary=b", &body)
    };
    let [text] = read(&with_fields((64 << 10) - 1)).try_into().unwrap();
    assert!(text.text.unwrap().ends_with("\nx"));
    assert!(error_of(&with_fields(64 << 10)).contains("limit of 256 KiB"));
}

#[test]
fn expansion_stops_at_the_limit_and_counts_all_members_together() {
    let allowance = Allowance::with_bytes_left(100);
    let first = io::read_to_string(allowance.count(io::repeat(b'a').take(100)));
    assert_eq!(first.unwrap().len(), 100);
    let second = io::read_to_string(allowance.count(io::repeat(b'a').take(1)));
    assert!(second.unwrap_err().to_string().contains("limit of 16 GiB"));
}

#[test]
fn memory_is_counted_over_all_layers_and_given_back() {
    let allowance = Allowance::default();
    let mut outer = allowance.lease();
    let mut inner = allowance.lease();
    outer.resize(62 << 20).unwrap();
    let error = inner.resize(11 << 20).unwrap_err();
    assert!(error.to_string().contains("limit of 72 MiB"));
    drop(outer);
    inner.resize(72 << 20).unwrap();
}
