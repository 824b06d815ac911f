//! Standard input and output as the server sees them. A line that is not JSON is answered here, since the library ignores it.

use std::io;

use serde::de::IgnoredAny;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, DuplexStream, stdin, stdout};
use tokio::sync::Mutex;

const PARSE_ERROR: &[u8] = br#"{"jsonrpc":"2.0","id":null,"error":{"code":-32700,"message":"Parse error: each line must be one JSON message"}}"#;

/// Carries lines between the client and `server`, until the server has no more to say.
pub async fn relay(server: DuplexStream) -> io::Result<()> {
    let (from_server, mut to_server) = tokio::io::split(server);
    let output = Mutex::new(stdout());
    let send = async |line: &[u8]| {
        let mut output = output.lock().await;
        output.write_all(&[line, b"\n"].concat()).await?;
        output.flush().await
    };
    let requests = async {
        let mut lines = BufReader::new(stdin()).split(b'\n');
        while let Some(line) = lines.next_segment().await? {
            let message = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line).trim_ascii();
            if serde_json::from_slice::<IgnoredAny>(message).is_ok() {
                to_server.write_all(&[message, b"\n"].concat()).await?;
            } else if !message.is_empty() {
                send(PARSE_ERROR).await?;
            }
        }
        to_server.shutdown().await?;
        // The answers to the last requests are still to come.
        std::future::pending().await
    };
    let answers = async {
        let mut lines = BufReader::new(from_server).split(b'\n');
        while let Some(line) = lines.next_segment().await? {
            send(&line).await?;
        }
        Ok(())
    };
    tokio::select! {
        ended = requests => ended,
        ended = answers => ended,
    }
}
