//! Serves a release of pr-sweep on loopback, for the action to download.

use std::net::TcpListener;
use std::process::Command;

use sha2::{Digest, Sha256};

use super::http::{Request, Response};
use super::project_file;

pub const TAG: &str = concat!("v", env!("CARGO_PKG_VERSION"));
pub const ACTION: &str = ".github/actions/pr-sweep";

/// Serves these files under this version's tag, whatever comes before it in the path. Returns the server's address.
pub fn serve(files: Vec<(String, String)>) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let Some(request) = Request::read(&mut stream) else { continue };
            let found = files.iter().find(|(name, _)| request.path.ends_with(&format!("/{TAG}/{name}")));
            found.map_or(Response::new(404, ""), |(_, body)| Response::new(200, body)).write(&mut stream);
        }
    });
    address
}

/// What the `source.txt` of a release of this checkout holds.
pub fn source() -> String {
    let mut script = Command::new("bash");
    script.arg(project_file(ACTION).join("step.sh")).arg("fingerprint");
    script.env("GITHUB_ACTION_PATH", project_file(ACTION)).env("RUNNER_TEMP", ".");
    String::from_utf8(script.output().unwrap().stdout).unwrap()
}

pub fn checksum(content: &str) -> String {
    Sha256::digest(content).iter().map(|byte| format!("{byte:02x}")).collect()
}
