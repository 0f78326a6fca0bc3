//! A cursor over JSON text. Every value stays a slice of the document until it is asked for, so a
//! list of millions builds no tree, nesting needs no recursion, and each error knows its line.

use std::borrow::Cow;
use std::fmt::{self, Display};

use serde::de::{self, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use super::wording::{excerpt, unknown};
use crate::error::{Error, ErrorKind, Result, bail};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Null,
    Boolean,
    Number,
    Text,
    List,
    Object,
}

/// One well-formed value of a document.
#[derive(Clone, Copy)]
pub(crate) struct Json<'a> {
    /// `None` for a value from the command line, which has no place.
    document: Option<&'a str>,
    raw: &'a str,
    /// The innermost field that holds the value; empty at the top.
    field: &'a str,
}

impl<'a> Json<'a> {
    pub fn parse(document: &'a str) -> Result<Self> {
        if document.trim().is_empty() {
            bail!("the file is empty");
        }
        let value: &RawValue =
            serde_json::from_str(document).map_err(|error| syntax_error(document, &error))?;
        Ok(Self { document: Some(document), raw: value.get(), field: "" })
    }

    /// The values of a document that opens with two objects in a row, as JSON Lines does, each with its first line.
    pub fn parse_several(document: &'a str) -> Option<Result<Vec<(usize, Self)>>> {
        let mut values = serde_json::Deserializer::from_str(document).into_iter::<&RawValue>();
        let first = values.next()?.ok().filter(|first| first.get().starts_with('{'))?;
        let has_a_second = document[values.byte_offset()..].trim_start().starts_with('{');
        let (mut line, mut counted) = (1, 0);
        let placed = |value: serde_json::Result<&'a RawValue>| {
            let raw = value.map_err(|error| syntax_error(document, &error))?.get();
            let offset = raw.as_ptr().addr() - document.as_ptr().addr();
            line += document[std::mem::replace(&mut counted, offset)..offset].matches('\n').count();
            Ok((line, Self { document: Some(document), raw, field: "" }))
        };
        has_a_second.then(|| std::iter::once(Ok(first)).chain(values).map(placed).collect())
    }

    /// A value whose errors name no line.
    pub fn parse_fragment(text: &'a str) -> Option<Self> {
        Self::parse(text).ok().map(|value| Self { document: None, ..value })
    }

    pub fn kind(self) -> Kind {
        match self.raw.as_bytes()[0] {
            b'n' => Kind::Null,
            b't' | b'f' => Kind::Boolean,
            b'"' => Kind::Text,
            b'[' => Kind::List,
            b'{' => Kind::Object,
            _ => Kind::Number,
        }
    }

    /// The value as it was written.
    pub fn raw(self) -> &'a str {
        self.raw
    }

    /// Puts this value's line and field in front of an error.
    pub fn locate(self, error: Error) -> Error {
        let Some(document) = self.document else { return error };
        let offset = self.raw.as_ptr().addr() - document.as_ptr().addr();
        let line = 1 + document[..offset].matches('\n').count();
        match self.field {
            "" => error.on_line(line),
            field => {
                error.placed(Some(line), Some(field)).at(format_args!("line {line}, `{}`", excerpt(field)))
            }
        }
    }

    pub fn error(self, cause: impl Into<String>) -> Error {
        self.locate(Error::new(cause))
    }

    pub fn expected(self, what: impl Display) -> Error {
        self.error(format!("expected {what}, found {}", excerpt(self.raw)))
    }

    pub fn boolean(self) -> Result<bool> {
        self.raw.parse().map_err(|_| self.expected("true or false"))
    }

    pub fn number(self) -> Result<f64> {
        self.raw
            .parse()
            .ok()
            .filter(|number: &f64| number.is_finite())
            .ok_or_else(|| self.expected("a number"))
    }

    /// A whole number from 0 to `limit`.
    pub fn count(self, limit: u64) -> Result<u64> {
        match self.number() {
            Ok(number) if number > limit as f64 => Err(self
                .error(format!("{} is past the limit of {limit}", excerpt(self.raw)))
                .of_kind(ErrorKind::TooLarge)),
            Ok(number) if number >= 0.0 && number.fract() == 0.0 => Ok(number as u64),
            _ => Err(self.expected("a whole number, 0 or more")),
        }
    }

    pub fn text(self) -> Result<Cow<'a, str>> {
        match self.kind() {
            Kind::Text if !self.raw.contains('\\') => Ok(self.raw[1..self.raw.len() - 1].into()),
            _ => serde_json::from_str(self.raw).map(Cow::Owned).map_err(|_| self.expected("a string")),
        }
    }

    /// A vertex's name: a string, or an integer as its digits.
    pub fn id(self) -> Result<Cow<'a, str>> {
        match self.kind() {
            Kind::Text => self.text(),
            Kind::Number if !self.raw.contains(['.', 'e', 'E']) => Ok(self.raw.into()),
            _ => Err(self.expected("a vertex (a string or an integer)")),
        }
    }

    /// Visits the items of a list, and stops at the first error.
    pub fn for_each(self, mut visit: impl FnMut(Self) -> Result<()>) -> Result<()> {
        if self.kind() != Kind::List {
            return Err(self.expected("a list"));
        }
        self.walk(&mut |_, raw| visit(Self { raw, ..self }))
    }

    /// The items of a list, converted. `what` names them if there are more than `limit`.
    pub fn list<T>(
        self,
        limit: usize,
        what: &str,
        mut convert: impl FnMut(Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut items = Vec::new();
        self.for_each(|item| {
            if items.len() == limit {
                return Err(self
                    .error(format!("more than {limit} {what}, which is the limit"))
                    .of_kind(ErrorKind::TooLarge));
            }
            items.push(convert(item)?);
            Ok(())
        })?;
        Ok(items)
    }

    /// The fields of an object. A name that stands twice is an error.
    pub fn object(self) -> Result<Object<'a>> {
        if self.kind() != Kind::Object {
            return Err(self.expected("an object"));
        }
        let mut fields = Fields::default();
        self.walk(&mut |key, raw| {
            let value = Self { raw, field: &key[1..key.len() - 1], ..self };
            match fields.insert(Self { raw: key, ..self }.text()?, value) {
                Some(_) => Err(value.error("this field is given twice")),
                None => Ok(()),
            }
        })?;
        Ok(Object { whole: self, fields })
    }

    fn walk(self, visit: Visit<'_, 'a>) -> Result<()> {
        let mut failure = None;
        let walked = serde_json::Deserializer::from_str(self.raw)
            .deserialize_any(Children { visit, failure: &mut failure });
        walked.map_err(|error| failure.unwrap_or_else(|| self.error(error.to_string())))
    }
}

type Fields<'a> = indexmap::IndexMap<Cow<'a, str>, Json<'a>, ahash::RandomState>;

pub(crate) struct Object<'a> {
    whole: Json<'a>,
    fields: Fields<'a>,
}

impl<'a> Object<'a> {
    /// A field's value. `null` counts as absent.
    pub fn get(&self, name: &str) -> Option<Json<'a>> {
        self.fields.get(name).copied().filter(|value| value.kind() != Kind::Null)
    }

    pub fn require(&self, name: &str) -> Result<Json<'a>> {
        self.get(name).ok_or_else(|| self.whole.error(format!("the field `{name}` is missing")))
    }

    pub fn fields(&self) -> impl Iterator<Item = (&str, Json<'a>)> {
        self.fields.iter().map(|(name, &value)| (&**name, value))
    }

    /// Refuses a field that is not `known`, and names the nearest that is. `what` is the kind of name.
    pub fn allow_only(&self, what: &str, known: &[&str]) -> Result<()> {
        match self.fields().find(|(name, _)| !known.contains(name)) {
            Some((name, value)) => {
                Err(Json { field: self.whole.field, ..value }.locate(unknown(what, name, known)))
            }
            None => Ok(()),
        }
    }
}

/// Takes a child's key, which is empty in a list, and its value, both as written.
type Visit<'v, 'a> = &'v mut dyn FnMut(&'a str, &'a str) -> Result<()>;

struct Children<'v, 'f, 'a> {
    visit: Visit<'v, 'a>,
    /// Where the visitor's own error waits while serde unwinds.
    failure: &'f mut Option<Error>,
}

impl<'a> Children<'_, '_, 'a> {
    fn child<E: de::Error>(&mut self, key: &'a str, value: &'a RawValue) -> std::result::Result<(), E> {
        (self.visit)(key, value.get()).map_err(|error| {
            *self.failure = Some(error);
            E::custom("stopped")
        })
    }
}

impl<'a> Visitor<'a> for Children<'_, '_, 'a> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list or an object")
    }

    fn visit_seq<A: SeqAccess<'a>>(mut self, mut items: A) -> std::result::Result<(), A::Error> {
        while let Some(item) = items.next_element()? {
            self.child("", item)?;
        }
        Ok(())
    }

    fn visit_map<A: MapAccess<'a>>(mut self, mut fields: A) -> std::result::Result<(), A::Error> {
        while let Some((key, value)) = fields.next_entry::<&RawValue, _>()? {
            self.child(key.get(), value)?;
        }
        Ok(())
    }
}

fn syntax_error(document: &str, error: &serde_json::Error) -> Error {
    let place = format!("line {}, column {}", error.line(), error.column());
    if error.is_eof() {
        return Error::new("the JSON ends too early: the file is cut short, or lacks a closing bracket")
            .placed(Some(error.line()), None)
            .at(place);
    }
    let line = document.split('\n').nth(error.line().saturating_sub(1)).unwrap_or_default().as_bytes();
    let (before, from) = line.split_at(error.column().saturating_sub(1).min(line.len()));
    let message = error.to_string();
    let cause = match from.first() {
        Some(b'/' | b'#') => "JSON has no comments",
        Some(b'\'' | 0xe2) => "JSON needs straight double quotes",
        Some(b']' | b'}') if before.trim_ascii_end().last().is_none_or(|&byte| byte == b',') => {
            "a closing bracket is out of place, or follows a trailing comma"
        }
        _ => message.split(" at line ").next().unwrap_or(&message),
    };
    let found = excerpt(&String::from_utf8_lossy(&from[..from.len().min(200)]));
    Error::new(format!("not valid JSON at `{found}`: {cause}")).placed(Some(error.line()), None).at(place)
}

/// `text` as a JSON string.
pub(crate) fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}
