//! Opens one log, layer by layer, down to the texts in it.

use std::fs::File;
use std::io::{self, Read};
use std::sync::Arc;

use super::data::{is_data, is_zipped_data};
use super::limits::{
    Allowance, MAX_MAIL_HEADER_KIB, MemberCount, add_layer, check_room, too_many_members,
};
use super::log::{Log, LogSource, LogWatcher};
use super::mail_header::{MailKind, mail_header, may_be_mail};
use super::member::{MailHeading, Member, MemberKind, Members};
use super::numbering::Numbering;
use super::packing::{Packing, packing_of, unsupported};
use super::stream::{ClosingReader, FailingReader, HEAD_BYTES, Stream, peek};
use super::{codecs, docker, notebook, unpack};

/// How much is looked at of a text that may be JSON or a mail. A mail's header must fit in it.
const LONG_HEAD_BYTES: usize = MAX_MAIL_HEADER_KIB << 10;

/// One text of a job: a log, a member of an archive, or a part of a mail.
pub(crate) struct LogText<'a> {
    /// Its place among the job's texts. Indexes are in the order of the names, and have gaps.
    pub(crate) index: usize,
    /// The name by which a report cites it. An archive counts as a folder: `run.tgz/job.err`.
    pub(crate) name: String,
    /// The text in UTF-8, or `None` if it is skipped as data.
    pub(crate) content: io::Result<Option<Stream<'a>>>,
    /// What the mail says of itself, if this is a mail's text.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub(crate) heading: Option<MailHeading>,
}

/// The texts in one log. Each must be read to its end, or dropped, before the next is asked for.
pub(crate) struct Texts<'a> {
    /// The log's name and source, until it is opened.
    unopened: Option<(String, LogSource<'a>)>,
    /// The index of the log itself. Its members come after it.
    index: usize,
    watcher: Option<Arc<dyn LogWatcher>>,
    /// The archives and mails that are being read, outermost first.
    containers: Vec<Container<'a>>,
    member_count: MemberCount,
    numbering: Numbering,
    allowance: Allowance,
}

/// An archive or a mail that is being read.
struct Container<'a> {
    name: String,
    /// The layers around its members, with itself.
    layers: usize,
    members: Members<'a>,
    has_had_member: bool,
}

/// A file whose format is not known yet.
struct Wrapped<'a> {
    stream: Stream<'a>,
    /// The same bytes as a regular file, in which a zip archive can be read without a copy.
    file: Option<Arc<File>>,
    layers: usize,
    /// Whether it is skipped if it holds data. What the user named is not.
    skips_data: bool,
}

/// What is left when a file's layers of compression are off.
enum Unwrapped<'a> {
    Text(Stream<'a>, Option<MailHeading>),
    Data,
    /// An archive or a mail, with the number of layers around its members.
    Container(Members<'a>, usize),
}

impl<'a> Texts<'a> {
    pub(crate) fn of(log: Log<'a>) -> Self {
        Self {
            unopened: Some((log.name, log.source)),
            index: log.indexes.start,
            watcher: log.watcher,
            containers: Vec::new(),
            member_count: MemberCount::default(),
            numbering: Numbering::new(log.indexes),
            allowance: Allowance::default(),
        }
    }

    /// Opens the log itself.
    fn open_log(&self, name: &str, source: LogSource<'a>) -> io::Result<Unwrapped<'a>> {
        let skips_data = matches!(source, LogSource::Found(_));
        let (stream, file): (Stream, _) = match source {
            LogSource::Named(path) | LogSource::Found(path) => {
                let file = Arc::new(File::open(path)?);
                (Box::new(Arc::clone(&file)), Some(file))
            }
            LogSource::Stream(stream) => (stream, None),
        };
        let wrapped = Wrapped {
            stream,
            file,
            layers: 0,
            skips_data,
        };
        self.unwrap_file(name, wrapped)
    }

    /// Opens the next member of the innermost container that has one left. Returns its name too.
    fn open_next_member(&mut self) -> Option<(String, io::Result<Unwrapped<'a>>)> {
        loop {
            let container = self.containers.last_mut()?;
            let member = match container.members.next() {
                Some(Ok(member)) => member,
                Some(Err(error)) => return Some((self.containers.pop()?.name, Err(error))),
                None if container.has_had_member => {
                    self.containers.pop();
                    continue;
                }
                // An archive without files is named as skipped.
                None => return Some((self.containers.pop()?.name, Ok(Unwrapped::Data))),
            };
            container.has_had_member = true;
            let name = match member.path.as_str() {
                "" => container.name.clone(),
                path => format!("{}/{path}", container.name),
            };
            let layers = container.layers;
            // The scan keeps a little of each member, so many members can use up the memory.
            if let Err(error) = self.member_count.add(&name).and_then(|()| check_room(0)) {
                let outermost = self.containers.drain(..).next()?;
                return Some((outermost.name, Err(error)));
            }
            let opened = self.open_member(&name, member, layers);
            return Some((name, opened));
        }
    }

    fn open_member(
        &self,
        name: &str,
        member: Member<'a>,
        layers: usize,
    ) -> io::Result<Unwrapped<'a>> {
        let Some(stream) = member.content? else {
            return Ok(Unwrapped::Data);
        };
        match member.kind {
            MemberKind::MailText(heading) => Ok(Unwrapped::Text(stream, Some(heading))),
            MemberKind::Mail => self.open_mail(stream, layers),
            MemberKind::File => {
                let wrapped = Wrapped {
                    stream,
                    file: None,
                    layers,
                    skips_data: true,
                };
                self.unwrap_file(name, wrapped)
            }
        }
    }

    /// Takes off a file's layers of compression, and opens what is under them.
    fn unwrap_file(&self, name: &str, mut wrapped: Wrapped<'a>) -> io::Result<Unwrapped<'a>> {
        let allowance = &self.allowance;
        loop {
            let (head, stream) = peek(wrapped.stream, HEAD_BYTES)?;
            let Some(packing) = packing_of(&head) else {
                if wrapped.skips_data && is_data(&head) {
                    return Ok(Unwrapped::Data);
                }
                return self.open_text(name, codecs::to_utf8(stream), wrapped.layers);
            };
            wrapped.layers = add_layer(wrapped.layers)?;
            let members = match packing {
                Packing::Compressed(codec) => {
                    wrapped.stream = codecs::decompress(codec, stream, allowance)?;
                    wrapped.file = None;
                    continue;
                }
                Packing::Zip if wrapped.skips_data && is_zipped_data(name) => {
                    return Ok(Unwrapped::Data);
                }
                Packing::Zip => unpack::zip(stream, wrapped.file, allowance)?,
                Packing::Tar => unpack::tar(stream)?,
                Packing::Unsupported(format) => return Err(unsupported(format)),
            };
            return Ok(Unwrapped::Container(members, wrapped.layers));
        }
    }

    /// Opens a text, which may be a mail, a notebook or Docker's JSON lines.
    fn open_text(&self, name: &str, text: Stream<'a>, layers: usize) -> io::Result<Unwrapped<'a>> {
        let (mut head, mut text) = peek(text, HEAD_BYTES)?;
        if head.trim_ascii_start().starts_with(b"{") || may_be_mail(&head) {
            (head, text) = peek(text, LONG_HEAD_BYTES)?;
        }
        if !head.contains(&b'\n') {
            // These two forms are made of lines, which may end with a lone carriage return.
            codecs::returns_to_line_feeds(&mut head);
            if docker::is_docker_log(&head) || mail_header(&head).is_some() {
                text = Box::new(codecs::LineFeedReader(text));
            }
        }
        if docker::is_docker_log(&head) {
            return Ok(Unwrapped::Text(docker::output(text), None));
        }
        if notebook::is_notebook(name, &head) {
            let output = notebook::output(text, &self.allowance);
            return Ok(Unwrapped::Text(output, None));
        }
        let Some(header) = mail_header(&head) else {
            let warning = docker::wrong_layout(&head).or_else(|| notebook::wrong_start(&head));
            let text = Box::new(text.chain(FailingReader(warning)));
            return Ok(Unwrapped::Text(text, None));
        };
        match header.kind {
            MailKind::Plain => {
                let heading = unpack::mail_heading(&head[..header.length]);
                Ok(Unwrapped::Text(text, Some(heading)))
            }
            MailKind::Mime => self.open_mail(text, layers),
            MailKind::Mailbox => {
                let layers = add_layer(layers)?;
                Ok(Unwrapped::Container(unpack::mailbox(text)?, layers))
            }
        }
    }

    fn open_mail(&self, mail: Stream<'a>, layers: usize) -> io::Result<Unwrapped<'a>> {
        let layers = add_layer(layers)?;
        let members = unpack::mail(mail, &self.allowance)?;
        Ok(Unwrapped::Container(members, layers))
    }

    /// Makes a text ready for its reader.
    fn hand_over(
        &mut self,
        name: String,
        stream: Stream<'a>,
        heading: Option<MailHeading>,
    ) -> LogText<'a> {
        let mut index = Some(self.index);
        if !self.containers.is_empty() {
            index = self.numbering.index_of(&name);
        }
        let Some(index) = index else {
            return self.unread(name, Err(too_many_members()));
        };
        let mut stream: Stream = Box::new(ClosingReader(stream));
        if let Some(watcher) = &self.watcher {
            stream = watcher.watch(&name, stream);
        }
        LogText {
            index,
            name,
            content: Ok(Some(stream)),
            heading,
        }
    }

    /// A text that is skipped or cannot be opened. Nothing cites it, so it needs no own index.
    fn unread(&self, name: String, reason: io::Result<()>) -> LogText<'a> {
        LogText {
            index: self.index,
            name,
            content: reason.map(|()| None),
            heading: None,
        }
    }
}

impl<'a> Iterator for Texts<'a> {
    type Item = LogText<'a>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let (name, opened) = match self.unopened.take() {
                Some((name, source)) => {
                    let opened = self.open_log(&name, source);
                    (name, opened)
                }
                None => self.open_next_member()?,
            };
            match opened {
                Ok(Unwrapped::Text(stream, heading)) => {
                    return Some(self.hand_over(name, stream, heading));
                }
                Ok(Unwrapped::Container(members, layers)) => self.containers.push(Container {
                    name,
                    layers,
                    members,
                    has_had_member: false,
                }),
                Ok(Unwrapped::Data) => return Some(self.unread(name, Ok(()))),
                Err(error) => return Some(self.unread(name, Err(error))),
            }
        }
    }
}
