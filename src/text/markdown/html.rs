//! Cuts raw HTML into text, comments and tags.

use std::ops::Range;

use html5gum::{DefaultEmitter, Error, Tokenizer};

pub enum Token {
    Text(String),
    Comment(String),
    /// With the alternative text if it is an image, and the address if it is a link.
    Open {
        name: String,
        alt: String,
        href: Option<String>,
    },
    Close(String),
}

/// Each token with its place in `html`.
pub fn tokens(html: &str) -> Vec<(Range<usize>, Token)> {
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    let mut tokens = Vec::new();
    let mut end = 0;
    for token in Tokenizer::new_with_emitter(html, DefaultEmitter::<usize>::new_with_span()).flatten() {
        let (span, token) = match token {
            html5gum::Token::StartTag(tag) => {
                let alt = tag.attributes.get(&b"alt"[..]).map(|alt| text(alt)).unwrap_or_default();
                (
                    tag.span,
                    Token::Open {
                        name: text(&tag.name),
                        alt,
                        href: tag.attributes.get(&b"href"[..]).map(|href| text(href)),
                    },
                )
            }
            html5gum::Token::EndTag(tag) => (tag.span, Token::Close(text(&tag.name))),
            html5gum::Token::String(string) => (string.span, Token::Text(text(&string))),
            html5gum::Token::Comment(comment) => (comment.span, Token::Comment(text(&comment))),
            // A tag or comment that is never closed must not hide what follows it.
            html5gum::Token::Error(error) if matches!(*error, Error::EofInTag | Error::EofInComment) => {
                tokens.push((end..html.len(), Token::Text(html.get(end..).unwrap_or_default().to_owned())));
                break;
            }
            _ => continue,
        };
        end = span.end;
        tokens.push((span.start..span.end, token));
    }
    tokens
}
