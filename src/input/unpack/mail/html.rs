//! Turns a mail's HTML into the lines that its author saw.

use html5gum::emitters::callback::{CallbackEmitter, CallbackEvent};
use html5gum::{Span, Tokenizer};

/// The elements that start on a new line, and after which a new line starts.
const BLOCKS: [&str; 16] = [
    "blockquote",
    "dd",
    "div",
    "dt",
    "h1",
    "h2",
    "h3",
    "h4",
    "h5",
    "h6",
    "hr",
    "li",
    "p",
    "pre",
    "table",
    "tr",
];
/// The elements whose text is not shown.
const HIDDEN: [&str; 3] = ["script", "style", "title"];

/// Returns the text of a page.
pub(super) fn text_of_html(html: &str) -> String {
    let mut page = PageText::default();
    // Unlike the default emitter, this one does not collect a tag's attributes in memory.
    let mut emitter = CallbackEmitter::new(|event: CallbackEvent<'_>, _: Span<()>| {
        page.follow(event);
        None::<()>
    });
    // With this, a `<` inside a style or a script does not start a tag.
    emitter.naively_switch_states(true);
    let Ok(()) = Tokenizer::new_with_emitter(html, emitter).collect();
    page.text
}

/// Whether a `style` attribute keeps line feeds, as `white-space: pre-wrap` does.
fn is_preformatted(style: &str) -> bool {
    style.replace(' ', "").contains("white-space:pre")
}

/// The text of a page as far as it has been read.
#[derive(Default)]
struct PageText {
    text: String,
    /// The name of the element that started last.
    element: String,
    /// Whether the attribute that is being read is `style`.
    is_in_style: bool,
    is_hidden: bool,
    /// The name of the outermost element that keeps line feeds, and how many of that name are open.
    preformatted: Option<(String, usize)>,
}

impl PageText {
    fn follow(&mut self, event: CallbackEvent) {
        match event {
            CallbackEvent::OpenStartTag { name } => self.start(&String::from_utf8_lossy(name)),
            CallbackEvent::AttributeName { name } => self.is_in_style = name == b"style",
            CallbackEvent::AttributeValue { value }
                if self.is_in_style && is_preformatted(&String::from_utf8_lossy(value)) =>
            {
                self.keep_lines();
            }
            CallbackEvent::EndTag { name } => self.end(&String::from_utf8_lossy(name)),
            CallbackEvent::String { value } => self.add(&String::from_utf8_lossy(value)),
            _ => {}
        }
    }

    /// Keeps line feeds until the element that started last ends.
    fn keep_lines(&mut self) {
        if self.preformatted.is_none() {
            self.preformatted = Some((std::mem::take(&mut self.element), 1));
        }
    }

    fn start(&mut self, element: &str) {
        element.clone_into(&mut self.element);
        self.is_hidden = HIDDEN.contains(&element);
        match &mut self.preformatted {
            Some((name, open)) if name == element => *open += 1,
            None if element == "pre" => self.keep_lines(),
            _ => {}
        }
        match element {
            "br" => self.text.push('\n'),
            "td" | "th" => self.add_space(),
            _ => self.break_at(element),
        }
    }

    fn end(&mut self, element: &str) {
        self.is_hidden = false;
        if let Some((name, open)) = &mut self.preformatted
            && name == element
        {
            *open -= 1;
            if *open == 0 {
                self.preformatted = None;
            }
        }
        self.break_at(element);
    }

    fn add(&mut self, text: &str) {
        if self.is_hidden {
            return;
        }
        for c in text.chars() {
            match c {
                '\u{a0}' => self.text.push(' '),
                _ if c.is_ascii_whitespace() && self.preformatted.is_none() => self.add_space(),
                _ => self.text.push(c),
            }
        }
    }

    fn add_space(&mut self) {
        if !self.text.is_empty() && !self.text.ends_with([' ', '\n']) {
            self.text.push(' ');
        }
    }

    /// Starts a new line at the edge of a block, unless one has just started.
    fn break_at(&mut self, element: &str) {
        if BLOCKS.contains(&element) && !self.text.is_empty() && !self.text.ends_with('\n') {
            self.text.push('\n');
        }
    }
}
