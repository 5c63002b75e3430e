//! A mail gives its text and its attachments, however it is built, and a damaged one says so.

use super::packers::{Layer, TextForm, base64, mail, mail_with};
use super::{error_of, numbered_lines, read, whole};

const MIXED: &str = "Content-Type: multipart/mixed; boundary=b";

/// The name of each text, with its last line.
#[track_caller]
fn last_lines(bytes: &[u8]) -> Vec<String> {
    let mut lines = Vec::new();
    for each in read(bytes) {
        assert_eq!(each.error, None);
        let text = each.text.unwrap();
        let last = text.trim_end().lines().last().unwrap_or_default();
        lines.push(format!("{} {last}", each.name));
    }
    lines
}

#[test]
fn a_mails_text_keeps_its_subject_and_its_line_numbers() {
    let lines = numbered_lines(&TextForm::QuotedPrintableMail.of("größe = 1\n"));
    assert_eq!(lines, ["2 Subject: My job", "6 größe = 1"]);
}

#[test]
fn html_gives_the_lines_that_its_author_saw() {
    let html = "<style>a > b {}</style><DIV>one<div>two\n words</div>a &lt; b<br>four</DIV>\
                <pre>five\n  six</pre>";
    let lines = numbered_lines(&mail("Content-Type: text/html", html));
    let expected = [
        "5 one",
        "6 two words",
        "7 a < b",
        "8 four",
        "9 five",
        "10   six",
    ];
    assert_eq!(lines[1..], expected);
}

#[test]
fn each_mail_of_a_mailbox_is_read() {
    let start = b"From user@example.org Sat Jan 31 10:00:00 2026\n".to_vec();
    let first = TextForm::EightBitMail.of("one\n\n");
    let second = TextForm::Base64Mail.of("two");
    let texts = read(&[start.clone(), first, start, second].concat());
    assert_eq!(texts.len(), 2);
    assert_eq!(texts[1].name, "log/mail-2");
    assert!(texts[1].text.as_ref().unwrap().ends_with("\ntwo"));
}

#[test]
fn html_keeps_the_lines_of_an_element_that_is_styled_so() {
    let html = "<span id=a style='white-space: pre-wrap'>one\n<span>two</span>\nthree</span>\nfour";
    let lines = numbered_lines(&mail("Content-Type: text/html", html));
    assert_eq!(lines[1..], ["5 one", "6 two", "7 three four"]);
}

#[test]
fn a_text_inside_parts_keeps_its_line_number() {
    let body = "preamble\n--b\nContent-Type: multipart/related; boundary=bb\n\n\
                --bb\n\n--b is no boundary\n--bb--\n--b--\nepilogue\n";
    let written = [b"\n".to_vec(), mail(MIXED, body)].concat();
    let expected = ["3 Subject: My job", "12 --b is no boundary"];
    assert_eq!(numbered_lines(&written), expected);
}

#[test]
fn a_text_in_two_forms_is_read_once_and_the_attachments_of_both_are_read() {
    let body = "--a\n\nplain\n--a\nContent-Type: Multipart/Mixed; boundary=b\n\n\
                --b\nContent-Type: text/html\n\nabove\n\
                --b\nContent-Disposition: inline; filename=job.err\n\nlog\n\
                --b\nContent-Type: text/html\n\nbelow\n--b--\n--a--\n";
    let written = mail("Content-Type: multipart/alternative; boundary=a", body);
    assert_eq!(last_lines(&written), ["log plain", "log/job.err log"]);
}

#[test]
fn every_text_of_a_mixed_mail_is_read() {
    let body = "--b\n\none\n--b\nContent-Type: text/html\n\n<b>two</b>\n--b--\n";
    let lines = last_lines(&mail(MIXED, body));
    assert_eq!(lines, ["log one", "log/part-2 two"]);
}

#[test]
fn a_digests_parts_are_mails_even_without_a_sender() {
    let body = "--b\n\nContent-Transfer-Encoding: base64\n\nb25l\n--b--\n";
    let lines = last_lines(&mail("Content-Type: multipart/digest; boundary=b", body));
    assert_eq!(lines, ["log/part-1 one", "log Subject: My job"]);
}

#[test]
fn an_attachment_keeps_its_exact_bytes() {
    for end in ["\n", "\r\n"] {
        let start = "--b\nContent-Type: text/plain; name=a; charset=utf-8\n\n";
        let start = String::from_utf8(mail(MIXED, start)).unwrap();
        let written = [
            start.replace('\n', end).into_bytes(),
            Layer::Gzip(0).around(b"one\r\ntwo\n"),
            format!("{end}--b-- ").into_bytes(),
        ];
        assert_eq!(read(&written.concat())[0], whole("log/a", "one\r\ntwo\n"));
    }
}

#[test]
fn encoded_lines_may_have_any_length() {
    let text = "größe".repeat(9000);
    let digits = base64(text.as_bytes()).replace('\n', "");
    let codes = text.replace('ö', "=C3=B6").replace('ß', "=C3=9F");
    for (encoding, body) in [
        ("base64", digits.replace('Z', "\nZ")),
        ("base64", digits),
        ("quoted-printable", codes),
    ] {
        let written = mail(&format!("Content-Transfer-Encoding: {encoding}"), &body);
        assert_eq!(last_lines(&written), [format!("log {text}")], "{encoding}");
    }
}

#[test]
fn a_mail_that_is_cut_anywhere_in_its_parts_says_so() {
    let written = mail_with(&[("a", b"step 1\nstep 2\n")]);
    let first_boundary_end = mail(MIXED, "--b").len();
    for length in first_boundary_end..written.len() - 1 {
        let texts = read(&written[..length]);
        let error = texts.last().unwrap().error.as_deref();
        assert_eq!(error, Some("the mail is cut short or damaged here"));
    }
}

#[test]
fn a_body_that_was_decoded_under_its_old_header_is_still_read() {
    assert_eq!(
        last_lines(&mail(MIXED, "Bus error!\n"))[0],
        "log/part-0 Bus error!"
    );

    let written = mail("Content-Transfer-Encoding: base64", "(Bus error)\n");
    assert!(
        read(&written)[0]
            .text
            .as_ref()
            .unwrap()
            .ends_with("\n(Bus error)\n")
    );
    assert!(error_of(&written).contains("damaged"));
}

#[test]
fn an_empty_plain_text_does_not_hide_its_alternative() {
    let parts = "--b\n\n\n--b\nContent-Type: text/html\n\n<p>Killed</p>\n--b--\n";
    let bytes = mail("Content-Type: multipart/alternative; boundary=b", parts);
    assert_eq!(last_lines(&bytes), ["log Killed"]);
}

#[test]
fn a_part_keeps_its_text_without_a_header_or_without_the_empty_line() {
    let texts = [
        "Bus error",
        "srun: error: task 0: Killed",
        "srun: error: task 0: Killed\n\nBye",
        "Bus error\nDate: today\n\nBye",
    ];
    for text in texts {
        let lines = numbered_lines(&mail(MIXED, &format!("--b\n{text}\n--b--\n")));
        assert_eq!(lines[1], format!("6 {}", text.lines().next().unwrap()));
    }
    for text in [texts[0], texts[1], "Bus error\n\nBye"] {
        let body = format!("--b\nContent-Type: text/plain;\n charset=utf-8\n{text}\n--b--\n");
        let lines = numbered_lines(&mail(MIXED, &body));
        assert_eq!(lines[1], format!("8 {}", text.lines().next().unwrap()));
    }
}

#[test]
fn a_log_that_is_labelled_as_a_forwarded_mail_is_read() {
    let written = mail("Content-Type: message/rfc822", "srun: error: Killed\n");
    assert_eq!(last_lines(&written)[0], "log/part-0 srun: error: Killed");
}

#[test]
fn a_header_may_end_with_an_unknown_field_or_have_lost_its_indentation() {
    let body = "--b\nContent-Transfer-Encoding: base64\nContent-Disposition: attachment;\n\
                filename=a\nX-Attachment-Id: 1\n\nb25l\n--b--\n";
    assert_eq!(read(&mail(MIXED, body))[0].text.as_deref(), Some("one"));
}

#[test]
fn a_text_in_an_unknown_character_set_is_scanned_and_named() {
    for (charset, text) in [("utf-7", "Bus error\n"), ("cp850", "größe\n")] {
        let fields = format!("Content-Type: text/plain; charset={charset}");
        let [only] = read(&mail(&fields, text)).try_into().unwrap();
        assert!(only.text.unwrap().ends_with(text));
        assert!(only.error.unwrap().contains(charset));
    }
}

#[test]
fn ascii_needs_no_known_character_set() {
    let written = mail("Content-Type: text/plain; charset=unknown-8bit", "Killed\n");
    assert_eq!(last_lines(&written), ["log Killed"]);
}

#[test]
fn a_log_line_among_the_fields_is_text() {
    let error = "srun: error: Killed";
    for part in [
        format!("Content-Type: text/plain\n{error}\n\nThanks"),
        format!("Content-Type: text/plain;\n{error}\n\nThanks"),
        format!("Job: 12\n{error}\nDate: today"),
        format!("Job: 12\n{error}\nDate: today\n\nThanks"),
    ] {
        let lines = numbered_lines(&mail(MIXED, &format!("--b\n{part}\n--b--\n")));
        assert!(lines.contains(&format!("7 {error}")), "{lines:?}");
    }
    let fields = format!("Content-Type: text/plain\nReceived: by a\n{error}");
    let lines = numbered_lines(&mail(&fields, "Thanks\n"));
    assert_eq!(lines[1..], [format!("5 {error}"), "7 Thanks".to_owned()]);
}

#[test]
fn an_unknown_field_does_not_spoil_an_encoded_part() {
    let body = "--b\nContent-Transfer-Encoding: base64\nOrigin: a\n\nb25l\n--b--\n";
    assert_eq!(last_lines(&mail(MIXED, body)), ["log one"]);
}

#[test]
fn a_text_without_an_empty_line_may_be_larger_than_a_header() {
    for start in ["", "Content-Type: text/plain\n"] {
        for line in ["step 1 is done\n", "solver: step 1\n"] {
            let body = format!("--b\n{start}{}Killed\n--b--\n", line.repeat(20_000));
            assert_eq!(last_lines(&mail(MIXED, &body)), ["log Killed"]);
        }
    }
}
