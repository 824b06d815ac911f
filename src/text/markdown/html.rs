//! Cuts raw HTML into text, comments and tags, in one pass that never looks back.

pub enum Token<'a> {
    Text(&'a str),
    Comment(&'a str),
    Open { name: String, attributes: &'a str },
    Close(String),
}

/// Each token with its offset in `html`.
pub fn tokens(html: &str) -> impl Iterator<Item = (usize, Token<'_>)> {
    let mut offset = 0;
    std::iter::from_fn(move || {
        let (token, length) = next(html.get(offset..).filter(|rest| !rest.is_empty())?);
        offset += length;
        Some((offset - length, token))
    })
}

fn next(rest: &str) -> (Token<'_>, usize) {
    if let Some(inside) = rest.strip_prefix("<!--") {
        return match inside.find("-->") {
            Some(end) => (Token::Comment(&inside[..end]), end + "<!---->".len()),
            None => (Token::Comment(inside), rest.len()),
        };
    }
    let is_tag = |inside: &&str| {
        inside.strip_prefix('/').unwrap_or(inside).starts_with(|c: char| c.is_ascii_alphabetic())
    };
    let Some(inside) = rest.strip_prefix('<').filter(is_tag) else {
        let end = rest.bytes().skip(1).position(|byte| byte == b'<').map_or(rest.len(), |at| at + 1);
        return (Token::Text(&rest[..end]), end);
    };
    let Some(end) = inside.find('>') else { return (Token::Text(rest), rest.len()) };
    let tag = inside[..end].trim_start_matches('/');
    let (name, attributes) =
        tag.split_at(tag.find(|c: char| !c.is_ascii_alphanumeric()).unwrap_or(tag.len()));
    let name = name.to_ascii_lowercase();
    let token = if inside.starts_with('/') { Token::Close(name) } else { Token::Open { name, attributes } };
    (token, end + "<>".len())
}

/// The value of a quoted attribute.
pub fn attribute<'a>(attributes: &'a str, name: &str) -> Option<&'a str> {
    let (_, value) = attributes.split_once(&format!("{name}="))?;
    let quote = value.chars().next().filter(|c| matches!(c, '"' | '\''))?;
    value[1..].split(quote).next()
}
