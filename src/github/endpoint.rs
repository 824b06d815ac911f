//! Where requests go, and so where the token goes.

use url::{Host, Url};

use crate::model::{Failure, ProblemKind};

#[derive(Clone, Debug)]
pub struct Endpoint {
    pub url: Url,
    /// The host as gh and web addresses name it.
    pub host: String,
    /// Given as an address, and not worked out from a host.
    pub outright: bool,
    /// Typed for this run, so that it may be a proxy for any host. Actions sets a variable for every run.
    is_chosen: bool,
}

impl Endpoint {
    pub const DEFAULT_HOST: &str = "github.com";

    pub fn at(address: &str) -> Result<Self, Failure> {
        // The message never quotes the address, since it might hold a password.
        let refuse = |why: &str| {
            Failure::new(
                ProblemKind::Endpoint,
                format!("the API address {why}; correct --api-url, GITHUB_GRAPHQL_URL or GH_HOST"),
            )
        };
        let url = Url::parse(address.trim()).map_err(|error| refuse(&format!("is not a URL ({error})")))?;
        let authority = url.authority();
        let hosted = authority.strip_prefix("api.").filter(|host| is_hosted(host));
        let endpoint =
            Self { host: hosted.unwrap_or(authority).to_owned(), url, outright: true, is_chosen: false };
        if endpoint.url.authority().contains('@') {
            return Err(refuse("holds a user name or password"));
        }
        match endpoint.url.scheme() {
            "https" => Ok(endpoint),
            "http" if endpoint.is_loopback() => Ok(endpoint),
            _ => Err(refuse("must start with https://, since plain http is for loopback only")),
        }
    }

    pub fn chosen(address: &str) -> Result<Self, Failure> {
        Ok(Self { is_chosen: true, ..Self::at(address)? })
    }

    pub fn of_host(host: &str) -> Result<Self, Failure> {
        let host = host.trim().trim_start_matches("https://").trim_end_matches('/').to_lowercase();
        let address = if is_hosted(&host) {
            format!("https://api.{host}/graphql")
        } else {
            format!("https://{host}/api/graphql")
        };
        Ok(Self { outright: false, ..Self::at(&address)? })
    }

    pub fn is_loopback(&self) -> bool {
        match self.url.host() {
            Some(Host::Domain(name)) => name == "localhost",
            Some(Host::Ipv4(address)) => address.is_loopback(),
            Some(Host::Ipv6(address)) => address.is_loopback(),
            None => false,
        }
    }

    fn is_enterprise_server(&self) -> bool {
        self.url.path().trim_end_matches('/').ends_with("/api/graphql")
    }

    /// The address of a REST resource on the same server. Each segment is escaped.
    pub fn rest(&self, segments: &[&str]) -> Url {
        let mut url = self.url.clone();
        if let Ok(mut path) = url.path_segments_mut() {
            path.pop_if_empty().pop();
            if self.is_enterprise_server() {
                path.push("v3");
            }
            path.extend(segments);
        }
        url
    }

    /// The variables that may hold this endpoint's token, in gh's order.
    pub fn token_variables(&self) -> [&'static str; 2] {
        if self.outright || is_hosted(&self.host) {
            ["GH_TOKEN", "GITHUB_TOKEN"]
        } else {
            ["GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"]
        }
    }

    /// A target never chooses the endpoint, or a pasted address could send the token anywhere.
    pub fn admits(&self, host: &str) -> Result<(), Failure> {
        let ours = self.host.split(':').next().unwrap_or_default();
        if self.is_chosen
            || self.is_loopback()
            || ["", "www.", "ssh."].iter().any(|prefix| host.strip_prefix(prefix) == Some(ours))
        {
            return Ok(());
        }
        let message = format!(
            "the target is on {host}, but requests go to {ours}; if that is your GitHub, set GH_HOST={host} or pass --api-url"
        );
        Err(Failure::new(ProblemKind::Target, message))
    }
}

/// Run by GitHub, as opposed to an Enterprise Server.
fn is_hosted(host: &str) -> bool {
    host == Endpoint::DEFAULT_HOST || host.ends_with(".ghe.com")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hosts_map_to_their_endpoints_and_tokens() {
        for (host, url, variable) in [
            ("github.com", "https://api.github.com/graphql", "GH_TOKEN"),
            ("acme.ghe.com", "https://api.acme.ghe.com/graphql", "GH_TOKEN"),
            ("https://Git.example/", "https://git.example/api/graphql", "GH_ENTERPRISE_TOKEN"),
        ] {
            let endpoint = Endpoint::of_host(host).unwrap();
            assert_eq!((endpoint.url.as_str(), endpoint.token_variables()[0]), (url, variable));
        }
    }

    #[test]
    fn rest_calls_stay_on_the_endpoints_server() {
        let address = |host| Endpoint::of_host(host).unwrap().rest(&["repos", "a/../b?c"]).to_string();
        assert_eq!(address("github.com"), "https://api.github.com/repos/a%2F..%2Fb%3Fc");
        assert_eq!(address("git.example"), "https://git.example/api/v3/repos/a%2F..%2Fb%3Fc");
    }

    #[test]
    fn the_token_is_never_sent_in_clear_or_to_a_host_that_a_target_names() {
        assert!(Endpoint::at("http://[::1]:1/graphql").is_ok());
        for address in [
            "http://git.example/graphql",
            "http://localhost.example/",
            "https://me:secret@git.example/",
            "git.example",
        ] {
            assert!(!Endpoint::at(address).unwrap_err().message.contains("secret"), "{address}");
        }
        let github = Endpoint::of_host("github.com").unwrap();
        assert!(github.admits("www.github.com").is_ok());
        assert!(github.admits("github.com.example").is_err());
        let in_actions = "https://api.github.com/graphql";
        assert!(Endpoint::at(in_actions).unwrap().admits("github.com").is_ok());
        assert!(Endpoint::at(in_actions).unwrap().admits("git.example").is_err());
        assert!(Endpoint::chosen(in_actions).unwrap().admits("git.example").is_ok());
    }
}
