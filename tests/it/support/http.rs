//! Just enough HTTP, written by hand because the tests must also break it.

use std::io::{Read, Write};

pub struct Request {
    pub method: String,
    /// With its query string.
    pub path: String,
    pub headers: Vec<(String, String)>,
    pub body: Vec<u8>,
}

impl Request {
    pub fn read(stream: &mut impl Read) -> Option<Self> {
        let (mut bytes, mut chunk) = (Vec::new(), [0; 16_384]);
        loop {
            let count = stream.read(&mut chunk).ok().filter(|count| *count > 0)?;
            bytes.extend(&chunk[..count]);
            let mut slots = [httparse::EMPTY_HEADER; 32];
            let mut head = httparse::Request::new(&mut slots);
            let httparse::Status::Complete(start) = head.parse(&bytes).ok()? else { continue };
            let headers = head
                .headers
                .iter()
                .map(|header| (header.name.to_lowercase(), String::from_utf8_lossy(header.value).into()));
            let (method, path) = (head.method?.to_owned(), head.path?.to_owned());
            let request = Self { method, path, headers: headers.collect(), body: bytes[start..].to_vec() };
            if request.header("transfer-encoding") == Some("chunked") {
                let Some(body) = unchunked(&request.body) else { continue };
                return Some(Self { body, ..request });
            }
            if request.body.len() >= request.header("content-length").unwrap_or("0").parse().ok()? {
                return Some(request);
            }
        }
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.iter().find(|(other, _)| other == name).map(|(_, value)| value.as_str())
    }
}

/// gh sends what it reads from a pipe in chunks. `None` until the last has come.
fn unchunked(mut bytes: &[u8]) -> Option<Vec<u8>> {
    let mut body = Vec::new();
    loop {
        let httparse::Status::Complete((start, size)) = httparse::parse_chunk_size(bytes).ok()? else {
            return None;
        };
        if size == 0 {
            return Some(body);
        }
        let end = start + size as usize;
        body.extend(bytes.get(start..end)?);
        bytes = bytes.get(end + 2..)?;
    }
}

#[derive(Clone, Debug)]
pub struct Response {
    pub status: u16,
    pub headers: Vec<(&'static str, String)>,
    pub body: String,
}

impl Response {
    pub fn new(status: u16, body: impl ToString) -> Self {
        Self { status, headers: Vec::new(), body: body.to_string() }
    }

    /// Adds the header unless it is there already.
    pub fn header(mut self, name: &'static str, value: impl ToString) -> Self {
        if self.headers.iter().all(|(other, _)| *other != name) {
            self.headers.push((name, value.to_string()));
        }
        self
    }

    pub fn write(self, stream: &mut impl Write) {
        let length = self.body.len();
        let Self { status, headers, body } =
            self.header("content-length", length).header("connection", "close");
        let headers: String = headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
        // The client may have been killed.
        let _ = stream.write_all(format!("HTTP/1.1 {status} Status\r\n{headers}\r\n{body}").as_bytes());
    }
}
