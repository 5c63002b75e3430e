//! Tests that a draft keeps nothing private.

use proptest::prelude::*;

use super::wording::proposals;
use crate::redact::Redactor;

/// The pieces from which messages are made.
const PIECES: [&str; 24] = [
    " ",
    " ",
    ": ",
    ". ",
    "/",
    "-",
    "_",
    ".",
    "[",
    "]",
    "(",
    "\"",
    "é",
    "资",
    "12",
    "0x1f",
    "1.5",
    "tux017",
    "failed",
    "grid.c",
    "/home/a",
    "a@example.org",
    "line ",
    "{",
];

proptest! {
    #![proptest_config(crate::seeded::config(256))]

    #[test]
    fn no_wording_of_any_message_names_its_host(
        pieces in prop::collection::vec(prop::sample::select(&PIECES[..]), 0..200),
        place: prop::sample::Index,
    ) {
        let (before, after) = pieces.split_at(place.index(pieces.len() + 1));
        let before = before.concat();
        let message = format!("{before} cannot reach birch07 {}", after.concat());
        let mut redactor = Redactor::default();
        redactor.learn(&message);
        let wordings = proposals(&message, before.len() + 1, &redactor);
        prop_assert!(!wordings.is_empty());
        for wording in wordings {
            prop_assert!(!wording.template.contains("birch"), "{}", wording.template);
            prop_assert!(!wording.sample.contains("birch"), "{}", wording.sample);
        }
    }

    #[test]
    fn no_wording_of_any_message_has_its_secret(
        pieces in prop::collection::vec(prop::sample::select(&PIECES[..]), 0..60),
        place: prop::sample::Index,
        secret in prop::sample::select(&[
            "--password Zzyx/1.log",
            "DB_PASSWORD='Zzyx 12 Zzyx'",
            "https://a:Zzyx!Zzyx@example.org/a.git",
            "/data/ghp_Zzyx0123456789Zzyx0123456789Zzyx0123/a.c",
            r"C:\Users\Zzyx Zzyx\Zzyx\a.dat",
        ]),
    ) {
        let (before, after) = pieces.split_at(place.index(pieces.len() + 1));
        let before = before.concat();
        let message = format!("{before} cannot use {secret} {}", after.concat());
        let mut redactor = Redactor::default();
        redactor.learn(&message);
        let wordings = proposals(&message, before.len() + 1, &redactor);
        prop_assert!(!wordings.is_empty());
        for wording in wordings {
            prop_assert!(!wording.template.contains("Zzyx"), "{}", wording.template);
            prop_assert!(!wording.sample.contains("Zzyx"), "{}", wording.sample);
        }
    }
}
