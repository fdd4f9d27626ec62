//! Text into a [`Value`].

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::value::{MAX_DEPTH, Value};

/// An error names the line.
pub(crate) fn parse(text: &str) -> Result<Value> {
    let mut parser = Parser { rest: text };
    let value = parser.value(0).and_then(|value| {
        parser.skip_space();
        ensure!(parser.rest.is_empty(), "there is more after the end");
        Ok(value)
    });
    value.map_err(|error| {
        let line = text[..text.len() - parser.rest.len()].split('\n').count();
        anyhow!("line {line}: {error}")
    })
}

struct Parser<'t> {
    rest: &'t str,
}

impl<'t> Parser<'t> {
    fn value(&mut self, depth: usize) -> Result<Value> {
        ensure!(depth <= MAX_DEPTH, "it nests over {MAX_DEPTH} levels deep");
        if self.take("(") {
            return self.parenthesised(depth);
        } else if self.take("[") {
            return Ok(Value::Seq(self.list("]", |this| this.value(depth + 1))?));
        } else if self.take("{") {
            let entry = |this: &mut Self| Ok((this.value(depth + 1)?, this.after_colon(depth)?));
            return Ok(Value::Map(self.list("}", entry)?));
        } else if self.rest.starts_with('\'') {
            return Ok(Value::Char(ron::from_str(self.quoted('\'')?)?));
        } else if self.rest.starts_with("b\"") {
            let bytes = ron::from_str(self.quoted('"')?)?;
            let ron::Value::Bytes(bytes) = bytes else {
                bail!("expected bytes")
            };
            return Ok(Value::Bytes(bytes));
        }

        let quoted = self.rest.starts_with('"');
        if !quoted && let Some(value) = self.plain(depth)? {
            return Ok(value);
        }
        let name = self.name()?;
        if !self.take("(") {
            return Ok(if quoted {
                Value::String(name)
            } else {
                Value::Variant(name, None)
            });
        }
        Ok(Value::Variant(name, Some(self.payload(depth)?)))
    }

    /// A number, or a word that has a meaning of its own.
    fn plain(&mut self, depth: usize) -> Result<Option<Value>> {
        let (word, before) = (self.word(), self.rest);
        self.rest = &before[word.len()..];
        let numeric =
            word.starts_with(|first: char| first.is_ascii_digit() || "+-.".contains(first));
        Ok(Some(match word {
            "true" | "false" => Value::Bool(word == "true"),
            "None" => Value::Option(None),
            "Some" if self.take("(") => Value::Option(Some(self.payload(depth)?)),
            _ if numeric || matches!(word, "inf" | "NaN") => (word.parse().map(Value::Unsigned))
                .or_else(|_| word.parse().map(Value::Negative))
                .or_else(|_| word.parse().map(Value::Float))
                .map_err(|_| anyhow!("`{word:.40}` is not a number"))?,
            _ => {
                self.rest = before;
                return Ok(None);
            }
        }))
    }

    /// What follows the `(` after a variant's name.
    fn payload(&mut self, depth: usize) -> Result<Box<Value>> {
        Ok(match self.parenthesised(depth)? {
            Value::Newtype(inner) => inner,
            several => Box::new(several),
        })
    }

    fn parenthesised(&mut self, depth: usize) -> Result<Value> {
        if self.is_at_a_field() {
            let field = |this: &mut Self| Ok((this.name()?, this.after_colon(depth)?));
            return Ok(Value::Struct(self.list(")", field)?));
        }
        let mut items = self.list(")", |this| this.value(depth + 1))?;
        Ok(match items.len() {
            0 => Value::Unit,
            1 => Value::Newtype(Box::new(items.remove(0))),
            _ => Value::Seq(items),
        })
    }

    fn is_at_a_field(&mut self) -> bool {
        self.skip_space();
        let mut ahead = Self { rest: self.rest };
        if ahead.rest.starts_with('"') {
            return ahead.quoted('"').is_ok() && ahead.take(":");
        }
        ahead.rest = &ahead.rest[ahead.word().len()..];
        ahead.take(":")
    }

    fn after_colon(&mut self, depth: usize) -> Result<Value> {
        ensure!(self.take(":"), "expected `:`");
        self.value(depth + 1)
    }

    fn list<T>(&mut self, end: &str, item: impl Fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while !self.take(end) {
            items.push(item(self)?);
            let separated = self.take(",") || self.rest.starts_with(end);
            ensure!(separated, "expected `,` or `{end}`");
        }
        items.shrink_to_fit();
        Ok(items)
    }

    fn name(&mut self) -> Result<String> {
        if self.rest.starts_with('"') {
            return Ok(ron::from_str(self.quoted('"')?)?);
        }
        let word = self.word();
        ensure!(!word.is_empty(), "expected a name or a value");
        self.rest = &self.rest[word.len()..];
        Ok(word.trim_start_matches("r#").to_owned())
    }

    fn word(&self) -> &'t str {
        let ends = |letter: char| !(letter.is_alphanumeric() || "_+-.#".contains(letter));
        &self.rest[..self.rest.find(ends).unwrap_or(self.rest.len())]
    }

    /// Takes everything up to the second `quote` that is not escaped.
    fn quoted(&mut self, quote: char) -> Result<&'t str> {
        let mut escaped = false;
        let mut quotes = self.rest.char_indices().filter(|&(_, letter)| {
            let counts = !escaped && letter == quote;
            escaped = !escaped && letter == '\\';
            counts
        });
        let (end, _) = quotes.nth(1).context("a quote is never closed")?;
        let (quoted, rest) = self.rest.split_at(end + 1);
        self.rest = rest;
        Ok(quoted)
    }

    fn take(&mut self, token: &str) -> bool {
        self.skip_space();
        let rest = self.rest.strip_prefix(token);
        self.rest = rest.unwrap_or(self.rest);
        rest.is_some()
    }

    /// Skips comments too.
    fn skip_space(&mut self) {
        loop {
            self.rest = self.rest.trim_start();
            self.rest = match self.rest.as_bytes() {
                [b'/', b'/', ..] => self.rest.trim_start_matches(|letter| letter != '\n'),
                [b'/', b'*', ..] => self.rest[2..].split_once("*/").unwrap_or_default().1,
                _ => return,
            };
        }
    }
}
