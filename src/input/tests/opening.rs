//! Each format gives its texts, and a damaged one says so.

use std::fs;

use serde_json::json;

use super::packers::{Layer, TextForm, mail, mail_with, notebook, tar, zip};
use super::{error_of, numbered_lines, read, read_all, skipped, whole};
use crate::input::{Log, Texts, list};

const COMPRESSIONS: [(Layer, &str); 5] = [
    (Layer::Gzip(6), "gzip"),
    (Layer::Bzip2(1), "bzip2"),
    (Layer::Xz(0), "xz"),
    (Layer::Lzma(0), "lzma"),
    (Layer::Zstd(3), "Zstandard"),
];

#[test]
fn a_folder_gives_each_of_its_files_once_and_in_order() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path();
    fs::create_dir(path.join("below")).unwrap();
    fs::write(path.join("z.err"), "last").unwrap();
    fs::write(path.join("below/a.out"), "first").unwrap();
    fs::write(path.join("core"), b"\x7fELF").unwrap();

    let listing = list([Log::path(path.join("z.err")), Log::path(path)]);

    let all = listing.logs.into_iter().flat_map(read_all);
    let texts: Vec<_> = all.map(|each| each.text).collect();
    assert_eq!(texts, [Some("first".into()), None, Some("last".into())]);
}

#[test]
fn compressed_utf16_is_opened_as_utf8() {
    for (layer, _) in COMPRESSIONS {
        assert_eq!(read(&layer.around(b"\xff\xfeo\0k\0")), [whole("log", "ok")]);
    }
}

#[test]
fn files_that_were_joined_after_compression_are_all_read() {
    for layer in [
        Layer::Gzip(1),
        Layer::Bzip2(1),
        Layer::Xz(0),
        Layer::Zstd(1),
    ] {
        let joined = [layer.around(b"one "), layer.around(b"two")].concat();
        assert_eq!(read(&joined), [whole("log", "one two")], "{layer:?}");
    }
    let joined = [tar(&[("a", b"one")]), tar(&[("b", b"two")])].concat();
    assert_eq!(
        read(&joined),
        [whole("log/a", "one"), whole("log/b", "two")]
    );
}

#[test]
fn a_compressed_file_that_is_cut_anywhere_says_so() {
    for (layer, name) in COMPRESSIONS {
        let packed = layer.around(b"step 1\nstep 2\nstep 3\n");
        // An lzma file is recognised only by its whole header.
        for length in 14..packed.len() {
            let error = error_of(&packed[..length]);
            assert!(error.starts_with(&format!("its {name} data")), "{error}");
        }
    }
}

#[test]
fn an_archive_that_is_cut_says_so() {
    let text = "step\n".repeat(200);
    let packed = tar(&[("a", b"first"), ("b", text.as_bytes())]);
    for length in [600, 1024, 1100, 1536, 2000] {
        assert_eq!(error_of(&packed[..length]), "its tar data is cut short");
        assert_eq!(read(&packed[..length])[0], whole("log/a", "first"));
    }
    let packed = zip(&[("a", text.as_bytes())]);
    for length in 4..packed.len() {
        assert!(error_of(&packed[..length]).starts_with("its zip data"));
    }
}

#[test]
fn a_zip_whose_list_lacks_a_member_says_so() {
    let mut packed = zip(&[("a", b"one"), ("b", b"two")]);
    // The archive ends with a record of 22 bytes, which has two counts of the members.
    let end = packed.len() - 22;
    packed[end + 8] = 3;
    packed[end + 10] = 3;
    assert!(error_of(&packed).contains("members are missing"));
}

#[test]
fn an_archive_without_files_is_named_as_skipped() {
    assert_eq!(read(&zip(&[])), [skipped("log")]);
}

#[test]
fn a_format_that_is_not_read_is_refused_by_name() {
    assert!(error_of(b"7z\xbc\xaf\x27\x1c").contains("the 7-Zip format"));
    assert!(error_of(b"\x04\x22\x4d\x18").contains("the LZ4 format"));
    let uuencoded = mail("Content-Transfer-Encoding: x-uuencode", "begin 644 a\n");
    assert!(error_of(&uuencoded).contains("\"x-uuencode\""));
}

#[test]
fn members_are_named_as_in_a_folder_and_data_is_skipped() {
    let inner = Layer::Gzip(1).around(&tar(&[("run/b.err", b"deep")]));
    let document = zip(&[("word/document.xml", b"<w/>")]);
    let members: [(&str, &[u8]); 4] = [
        ("a.out", b"plain"),
        ("core", b"\x7fELF"),
        ("notes.docx", &document),
        ("old.tgz", &inner),
    ];
    let expected = [
        whole("log/a.out", "plain"),
        skipped("log/core"),
        skipped("log/notes.docx"),
        whole("log/old.tgz/run/b.err", "deep"),
    ];
    assert_eq!(read(&tar(&members)), expected);
    assert_eq!(read(&zip(&members)), expected);
    assert_eq!(read(&mail_with(&members))[1..], expected);
}

#[test]
fn a_bad_member_does_not_stop_the_others() {
    let members: [(&str, &[u8]); 2] = [("a.xz", b"\xfd7zXZ\0 is not xz"), ("b", b"good")];
    for packed in [tar(&members), zip(&members), mail_with(&members)] {
        let [.., bad, good] = &read(&packed)[..] else {
            panic!("a member is missing");
        };
        assert_eq!(bad.name, "log/a.xz");
        assert!(bad.error.as_ref().unwrap().starts_with("its xz data"));
        assert_eq!(*good, whole("log/b", "good"));
    }
}

#[test]
fn members_are_numbered_in_the_order_of_their_names() {
    let ascending: Vec<usize> = (0..500).collect();
    let descending: Vec<usize> = (0..500).rev().collect();
    let scattered: Vec<usize> = (0..500).map(|number| number * 137 % 500).collect();
    for order in [ascending, descending, scattered] {
        let names: Vec<String> = order.iter().map(|number| format!("{number:03}")).collect();
        let members: Vec<(&str, &[u8])> = names.iter().map(|name| (&**name, &b"x"[..])).collect();
        let packed = tar(&members);

        let texts = Texts::of(Log::reader("log", &packed[..]));
        let mut numbered: Vec<_> = texts.map(|text| (text.name, text.index)).collect();
        numbered.sort();
        assert_eq!(numbered.len(), 500);
        assert!(numbered.is_sorted_by(|a, b| a.1 < b.1));
    }
}

#[test]
fn mails_and_dockers_records_may_have_any_line_ends() {
    for form in [TextForm::Base64Mail, TextForm::Docker] {
        let written = String::from_utf8(form.of("one\ntwo\n")).unwrap();
        for end in ["\r\n", "\r"] {
            let changed = written.replace('\n', end);
            assert_eq!(read(changed.as_bytes()), read(written.as_bytes()));
        }
    }
}

#[test]
fn a_log_that_only_looks_like_another_form_is_left_as_it_is() {
    for text in [
        "Sender: LSF System <lsfadmin@node01>\nSubject: Job 7: Exited\n\nx=3D\n",
        "Content-Type: text/html\n\n<b>503</b>\n",
        "From rank 3: error\n\nx=3D\n",
        "{\"log\": \"a\", \"error\": \"disk full\"}\n",
        "[\"a\", \"b\"]\n",
        "{\"cells\": 100, \"error\": \"disk full\"}\n",
    ] {
        assert_eq!(read(text.as_bytes()), [whole("log", text)]);
    }
}

#[test]
fn json_in_a_layout_that_is_not_read_is_scanned_as_it_is_and_says_so() {
    let record = json!({"log": "a\n", "stream": "stderr"});
    let cells = String::from_utf8(notebook(json!({"text": "a"}))).unwrap();
    for (text, warning) in [
        (format!("{record:#}\n{record:#}\n"), "not one on each line"),
        (format!("[{record},{record}]"), "not one on each line"),
        (format!("```json\n{cells}\n```\n"), "before a notebook"),
        (
            "{\u{a0}\"cells\": [{\"cell_type\": \"code\", \"execution_count\": 1}]}".to_owned(),
            "not a valid notebook",
        ),
    ] {
        let [only] = read(text.as_bytes()).try_into().unwrap();
        assert!(only.error.unwrap().contains(warning), "{text}");
        assert_eq!(only.text, Some(text));
    }
}

#[test]
fn dockers_records_keep_their_line_numbers() {
    let records = "cut\\n\"}\n{\"log\":\"a \\u003c \"}\n{\"log\":\"b\\n\"}\nnot JSON\n\
                   {\"log\":\"c\\r\\n\",\"stream\":\"stdout\"}\n";
    let lines = numbered_lines(records.as_bytes());
    assert_eq!(lines, ["1 cut\\n\"}", "2 a < b", "4 not JSON", "5 c"]);
}

#[test]
fn a_notebook_gives_only_its_output_on_the_lines_that_it_has_in_the_file() {
    let bytes = notebook(json!({"data": {"image/png": "AAAA", "text/plain": ["a\n", "b"]}}));
    let file = String::from_utf8_lossy(&bytes);
    let line = 1 + file
        .lines()
        .position(|line| line.contains("\"b\""))
        .unwrap();
    let expected = [format!("{} a", line - 1), format!("{line} b")];
    assert_eq!(numbered_lines(&bytes), expected);

    let cut = &bytes[..bytes.len() - 5];
    assert_eq!(error_of(cut), "its notebook data is cut short");
    assert_eq!(read(cut)[0].text, read(&bytes)[0].text);
}

#[test]
fn a_notebooks_exception_without_a_traceback_is_written_out() {
    let bytes = notebook(json!({"ename": "KeyError", "evalue": "'x'", "traceback": []}));
    assert!(numbered_lines(&bytes)[0].ends_with(" KeyError: 'x'"));
}

#[test]
fn a_notebook_is_recognised_without_its_name_behind_much_metadata() {
    let widgets = "a".repeat(300_000);
    let metadata = json!({"kernelspec": {}, "widgets": widgets});
    let cell = json!({"source": "code", "outputs": [{"text": "a"}]});
    let file = format!("{{\"metadata\": {metadata}, \"cells\": [{cell}]}}");
    assert_eq!(numbered_lines(file.as_bytes()), ["1 a"]);
}
