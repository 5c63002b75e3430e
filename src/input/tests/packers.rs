//! Writes the forms in which a log can arrive.

use std::io::Write;

use flate2::Compression;
use flate2::write::{DeflateEncoder, GzEncoder};
use lzma_rust2::{LzmaOptions, LzmaWriter, XzOptions, XzWriter};
use serde_json::json;

/// One layer around a file's bytes. A number is a level of compression.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Layer {
    Gzip(u32),
    Bzip2(u32),
    Xz(u32),
    Lzma(u32),
    Zstd(i32),
    Tar,
    Zip,
    Attachment,
}

impl Layer {
    /// One layer of each kind.
    pub(crate) const KINDS: [Self; 8] = [
        Self::Gzip(1),
        Self::Bzip2(1),
        Self::Xz(0),
        Self::Lzma(0),
        Self::Zstd(1),
        Self::Tar,
        Self::Zip,
        Self::Attachment,
    ];

    /// Each format of compression at each of its levels.
    pub(crate) fn levels() -> Vec<Self> {
        let mut levels = Vec::new();
        levels.extend((0..=9).map(Self::Gzip));
        levels.extend((1..=9).map(Self::Bzip2));
        levels.extend((0..=9).map(Self::Xz));
        levels.extend((0..=9).map(Self::Lzma));
        levels.extend((-5..=22).map(Self::Zstd));
        levels
    }

    pub(crate) fn around(self, bytes: &[u8]) -> Vec<u8> {
        match self {
            Self::Gzip(level) => {
                let encoder = GzEncoder::new(Vec::new(), Compression::new(level));
                filled(encoder, bytes).finish().unwrap()
            }
            Self::Bzip2(level) => {
                let level = bzip2::Compression::new(level);
                let encoder = bzip2::write::BzEncoder::new(Vec::new(), level);
                filled(encoder, bytes).finish().unwrap()
            }
            Self::Xz(level) => {
                let encoder = XzWriter::new(Vec::new(), XzOptions::with_preset(level));
                filled(encoder.unwrap(), bytes).finish().unwrap()
            }
            Self::Lzma(level) => {
                let options = LzmaOptions::with_preset(level);
                let encoder = LzmaWriter::new_use_header(Vec::new(), &options, None);
                filled(encoder.unwrap(), bytes).finish().unwrap()
            }
            Self::Zstd(level) => {
                let mut packed = Vec::with_capacity(zstd_safe::compress_bound(bytes.len()));
                zstd_safe::compress(&mut packed, bytes, level).unwrap();
                packed
            }
            Self::Tar => tar(&[("job.err", bytes)]),
            Self::Zip => zip(&[("job.err", bytes)]),
            Self::Attachment => mail_with(&[("job.err", bytes)]),
        }
    }
}

fn filled<W: Write>(mut writer: W, bytes: &[u8]) -> W {
    writer.write_all(bytes).unwrap();
    writer
}

pub(crate) fn tar(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = tar::Builder::new(Vec::new());
    for &(name, bytes) in members {
        let mut header = tar::Header::new_gnu();
        header.set_size(bytes.len() as u64);
        archive.append_data(&mut header, name, bytes).unwrap();
    }
    archive.into_inner().unwrap()
}

pub(crate) fn zip(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut packed = Vec::new();
    let mut archive = rawzip::ZipArchiveWriter::new(&mut packed);
    for &(name, bytes) in members {
        let file = archive.new_file(name);
        let file = file.compression_method(rawzip::CompressionMethod::DEFLATE);
        let (mut entry, config) = file.start().unwrap();
        let writer = config.wrap(DeflateEncoder::new(&mut entry, Compression::fast()));
        let (encoder, descriptor) = filled(writer, bytes).finish().unwrap();
        encoder.finish().unwrap();
        entry.finish(descriptor).unwrap();
    }
    archive.finish().unwrap();
    packed
}

/// A mail whose header ends with these fields.
pub(crate) fn mail(fields: &str, body: &str) -> Vec<u8> {
    format!("From: user@example.org\nSubject: My job\n{fields}\n\n{body}").into()
}

/// A mail that says `Hello`, and has these attachments.
pub(crate) fn mail_with(attachments: &[(&str, &[u8])]) -> Vec<u8> {
    let mut body = "--b\n\nHello\n".to_owned();
    for (name, bytes) in attachments {
        body += &format!(
            "--b\nContent-Type: application/octet-stream; name=\"{name}\"\n\
             Content-Transfer-Encoding: base64\n\n{}",
            base64(bytes)
        );
    }
    body += "--b--\n";
    mail("Content-Type: multipart/mixed; boundary=b", &body)
}

pub(crate) fn base64(bytes: &[u8]) -> String {
    const DIGITS: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    let mut encoded = String::new();
    for line in bytes.chunks(57) {
        for group in line.chunks(3) {
            let mut padded = [0; 4];
            padded[1..=group.len()].copy_from_slice(group);
            let bits = u32::from_be_bytes(padded) as usize;
            for place in 0..=group.len() {
                encoded.push(DIGITS[(bits >> (18 - 6 * place)) & 63].into());
            }
            encoded += &"=".repeat(3 - group.len());
        }
        encoded.push('\n');
    }
    encoded
}

fn quoted_printable(text: &str) -> String {
    let mut encoded = String::new();
    for line in text.lines() {
        for (position, byte) in line.bytes().enumerate() {
            if position % 24 == 23 {
                encoded += "=\n";
            }
            if byte.is_ascii_graphic() && byte != b'=' {
                encoded.push(byte.into());
            } else {
                encoded += &format!("={byte:02X}");
            }
        }
        encoded.push('\n');
    }
    encoded
}

/// A form that a text takes by being written as something else.
#[derive(Clone, Copy, Debug)]
pub(crate) enum TextForm {
    Plain,
    EightBitMail,
    Base64Mail,
    Utf16Mail,
    QuotedPrintableMail,
    FlowedMail,
    HtmlMail,
    Docker,
    /// Docker's records, with the last line cut in two, as Docker cuts a long one.
    SplitDocker,
    NotebookStream,
    NotebookError,
}

impl TextForm {
    pub(crate) const ALL: [Self; 11] = [
        Self::Plain,
        Self::EightBitMail,
        Self::Base64Mail,
        Self::Utf16Mail,
        Self::QuotedPrintableMail,
        Self::FlowedMail,
        Self::HtmlMail,
        Self::Docker,
        Self::SplitDocker,
        Self::NotebookStream,
        Self::NotebookError,
    ];

    pub(crate) fn of(self, text: &str) -> Vec<u8> {
        let lines: Vec<&str> = text.split_inclusive('\n').collect();
        match self {
            Self::Plain => text.into(),
            Self::EightBitMail => text_mail("plain; charset=utf-8", "8bit", text),
            Self::Base64Mail => text_mail("plain", "base64", &base64(text.as_bytes())),
            Self::Utf16Mail => {
                let bytes: Vec<u8> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
                text_mail("plain; charset=utf-16be", "base64", &base64(&bytes))
            }
            Self::QuotedPrintableMail => {
                text_mail("plain", "quoted-printable", &quoted_printable(text))
            }
            Self::FlowedMail => text_mail("plain; format=flowed; delsp=yes", "8bit", &flowed(text)),
            Self::HtmlMail => {
                let escaped = text.replace('&', "&amp;").replace('<', "&lt;");
                let divided = escaped.replace('\n', "</DIV></div><div><DIV>");
                text_mail("html", "8bit", &format!("<div><DIV>{divided}</DIV></div>"))
            }
            Self::Docker => docker(lines),
            Self::SplitDocker => {
                let (start, rest) = text.split_at(text.floor_char_boundary(text.len() - 5));
                docker(
                    [start, rest]
                        .into_iter()
                        .flat_map(|part| part.split_inclusive('\n')),
                )
            }
            Self::NotebookStream => notebook(json!({"output_type": "stream", "text": lines})),
            Self::NotebookError => {
                let frames: Vec<&str> = text.lines().collect();
                notebook(json!({"output_type": "error", "ename": "Error", "traceback": frames}))
            }
        }
    }
}

fn text_mail(kind: &str, encoding: &str, body: &str) -> Vec<u8> {
    let fields = format!("Content-Type: text/{kind}\nContent-Transfer-Encoding: {encoding}");
    mail(&fields, body)
}

/// Wraps each line in the middle of its words, as `delsp=yes` allows.
fn flowed(text: &str) -> String {
    let mut wrapped = String::new();
    for line in text.lines() {
        let pieces: Vec<&str> = line.trim_end().split_inclusive('r').collect();
        wrapped += &format!(" {}\n", pieces.join(" \n "));
    }
    wrapped
}

fn docker<'a>(pieces: impl IntoIterator<Item = &'a str>) -> Vec<u8> {
    let mut records = String::new();
    for piece in pieces {
        let record = json!({"log": piece, "stream": "stderr", "time": "2026-01-31T10:00:00.1Z"});
        records += &format!("{record}\n");
    }
    records.into()
}

/// A notebook with one cell. Its source quotes an error that it never printed.
pub(crate) fn notebook(output: serde_json::Value) -> Vec<u8> {
    let source = ["# Segmentation fault (core dumped)\n"];
    let cell = json!({"cell_type": "code", "outputs": [output], "source": source});
    serde_json::to_vec_pretty(&json!({"cells": [cell], "nbformat": 4})).unwrap()
}
