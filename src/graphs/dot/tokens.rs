//! The tokens of the DOT language.

use std::borrow::Cow;

use crate::error::{Result, bail};

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Token<'a> {
    Id(Cow<'a, str>),
    /// A keyword in lower case, an edge operator or punctuation.
    Symbol(&'static str),
    End,
}

const KEYWORDS: [&str; 6] = ["strict", "graph", "digraph", "subgraph", "node", "edge"];
const PUNCTUATION: [&str; 10] = ["--", "->", "{", "}", "[", "]", ";", ",", "=", ":"];

/// A text with one token of look-ahead.
pub(super) struct Tokens<'a> {
    text: &'a str,
    rest: &'a str,
    /// Where `current` begins.
    offset: usize,
    pub current: Token<'a>,
}

impl<'a> Tokens<'a> {
    /// Stands before the first token.
    pub fn new(text: &'a str) -> Self {
        Self { text, rest: text, offset: 0, current: Token::End }
    }

    /// The line of the current token.
    pub fn line(&self) -> usize {
        1 + self.text[..self.offset.min(self.text.trim_end().len())].matches('\n').count()
    }

    /// Moves on, and returns the token that was current.
    pub fn advance(&mut self) -> Result<Token<'a>> {
        self.skip_blanks()?;
        self.offset = self.text.len() - self.rest.len();
        let next = self.scan()?;
        Ok(std::mem::replace(&mut self.current, next))
    }

    /// Moves past `symbol` if it is current.
    pub fn take(&mut self, symbol: &'static str) -> Result<bool> {
        if self.current == Token::Symbol(symbol) { self.advance().map(|_| true) } else { Ok(false) }
    }

    fn skip_blanks(&mut self) -> Result<()> {
        loop {
            self.rest = self.rest.trim_start();
            if self.rest.starts_with('#') || self.rest.starts_with("//") {
                self.rest = self.rest.split_once('\n').map_or("", |(_, rest)| rest);
            } else if let Some(comment) = self.rest.strip_prefix("/*") {
                let Some((_, rest)) = comment.split_once("*/") else { bail!("a comment is not closed") };
                self.rest = rest;
            } else {
                return Ok(());
            }
        }
    }

    fn cut(&mut self, length: usize) -> &'a str {
        let token;
        (token, self.rest) = self.rest.split_at(length);
        token
    }

    fn scan(&mut self) -> Result<Token<'a>> {
        if let Some(symbol) = PUNCTUATION.into_iter().find(|symbol| self.rest.starts_with(symbol)) {
            self.cut(symbol.len());
            return Ok(Token::Symbol(symbol));
        }
        let in_word = |letter: char| {
            letter.is_ascii_alphanumeric()
                || "_.".contains(letter)
                || !letter.is_ascii() && !letter.is_whitespace()
        };
        match self.rest.chars().next() {
            None => Ok(Token::End),
            Some('"') => self.strings().map(|text| Token::Id(text.into())),
            Some('<') => self.html().map(|text| Token::Id(text.into())),
            Some(first) if in_word(first) || first == '-' && self.rest[1..].starts_with(char::is_numeric) => {
                let sign = usize::from(first == '-');
                let word =
                    self.cut(self.rest[sign..].find(|l| !in_word(l)).map_or(self.rest.len(), |n| n + sign));
                let keyword = KEYWORDS.into_iter().find(|keyword| word.eq_ignore_ascii_case(keyword));
                Ok(keyword.map_or(Token::Id(word.into()), Token::Symbol))
            }
            Some('-') if self.rest.starts_with("-.") => {
                let digits = self.rest[2..].bytes().take_while(u8::is_ascii_digit).count();
                Ok(Token::Id(self.cut(2 + digits).into()))
            }
            Some(other) => bail!("unexpected {other:?}; a name that holds it needs double quotes"),
        }
    }

    /// Quoted strings joined by `+`, with the escapes that a label would undo.
    fn strings(&mut self) -> Result<String> {
        let mut text = String::new();
        loop {
            let Some(inside) = self.rest.strip_prefix('"') else { bail!("expected a string after `+`") };
            let mut letters = inside.chars();
            loop {
                match letters.next() {
                    None => bail!("a quote is opened and not closed"),
                    Some('"') => break,
                    Some('\\') => match letters.next() {
                        Some('\n') | None => {}
                        Some('n') => text.push('\n'),
                        Some(letter @ ('"' | '\\')) => text.push(letter),
                        Some(letter) => text.extend(['\\', letter]),
                    },
                    Some(letter) => text.push(letter),
                }
            }
            self.rest = letters.as_str();
            self.skip_blanks()?;
            let Some(rest) = self.rest.strip_prefix('+') else { return Ok(text) };
            self.rest = rest;
            self.skip_blanks()?;
        }
    }

    fn html(&mut self) -> Result<&'a str> {
        let mut depth = 0;
        let closes = |byte: u8| {
            depth += i64::from(byte == b'<') - i64::from(byte == b'>');
            depth == 0
        };
        let Some(end) = self.rest.bytes().position(closes) else { bail!("a `<` is not closed") };
        Ok(&self.cut(end + 1)[1..end])
    }
}
