//! Opens a page in the user's browser.

use super::environment::variable;
use super::user_command::UserCommand;
use crate::model::Link;

/// It honours the same variables as gh. It may not return until the browser is closed.
pub async fn open(url: &Link) -> Result<(), String> {
    let opened = match variable("GH_BROWSER").or_else(|| variable("BROWSER")) {
        Some(line) => match line.parse::<UserCommand>() {
            Ok(command) => command.run_on(url.as_str()).await,
            Err(cause) => Err(cause.to_owned()),
        },
        None => open::that(url.as_str()).map_err(|error| error.to_string()),
    };
    opened.map_err(|cause| format!("{url} was not opened: {cause}; set BROWSER to a command that opens it"))
}
