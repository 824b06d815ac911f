//! The fake GitHub: it validates and executes the real queries, and breaks on request.

use std::io::Read;
use std::net::{TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard};
use std::thread;
use std::time::{Duration, Instant};

use apollo_compiler::resolvers::Execution;
use apollo_compiler::validation::Valid;
use apollo_compiler::{ExecutableDocument, Schema};
use serde_json::{Value, json};
use tempfile::TempDir;

use super::http::Request;
pub use super::http::Response;
use super::request::{self, Asked};
use super::{Repo, World, ago};
use super::{graph, rest, writes};

/// The fake takes any token that begins like this.
pub const TOKEN: &str = "fake-token-0123456789";

static SCHEMA: LazyLock<Valid<Schema>> = LazyLock::new(|| {
    Schema::parse_and_validate(include_str!("../../../graphql/schema.graphql"), "schema.graphql").unwrap()
});

/// One request, as the log keeps it.
#[derive(Clone, Debug, Default)]
pub struct Call {
    /// From 1, since the log was last taken.
    pub number: usize,
    fields: Vec<Asked>,
    variables: Value,
    pub mutation: bool,
    /// The path, if it is a REST call.
    pub rest: Option<String>,
    pub points: i64,
    pub bytes: usize,
    pub in_flight: usize,
    pub token: String,
}

impl Call {
    /// The arguments of each selection of a field with this name.
    pub fn asked(&self, name: &str) -> Vec<&Value> {
        self.fields.iter().filter(|field| field.name == name).map(|field| &field.arguments).collect()
    }

    pub fn asks(&self, name: &str) -> bool {
        !self.asked(name).is_empty()
    }

    /// Whether any selection of `field` has this argument.
    pub fn asks_with(&self, field: &str, argument: &str, value: &str) -> bool {
        self.asked(field).iter().any(|arguments| arguments[argument] == value)
    }
}

/// What happens in place of an honest reply.
#[derive(Clone, Debug)]
pub enum Trouble {
    /// This is sent, and nothing is executed.
    Instead(Response),
    /// It is executed, and then this is sent.
    After(Response),
    /// It is executed, and the reply's text is changed.
    Rewrite(fn(String) -> String),
    Hangup,
    Silence,
}

impl Trouble {
    pub fn status(status: u16) -> Self {
        Self::Instead(Response::new(status, "<html>Unicorn!</html>"))
    }

    pub fn error(kind: Option<&str>, message: &str) -> Self {
        Self::Instead(Response::new(200, json!({ "errors": [{ "type": kind, "message": message }] })))
    }
}

type Hook = Box<dyn FnMut(&Call, &mut World) -> Option<Trouble> + Send>;

struct State {
    world: World,
    hook: Hook,
    calls: Vec<Call>,
    writes: Vec<String>,
    /// How long a reply takes, by its text.
    latency: Box<dyn Fn(&str) -> Duration + Send>,
}

/// Fails its test when dropped if it saw a write that the test did not take, or an invalid query.
pub struct GitHub {
    pub url: String,
    /// The binary's working folder.
    pub folder: TempDir,
    state: Arc<Mutex<State>>,
    stopped: Arc<AtomicBool>,
}

impl GitHub {
    pub fn serve(repos: impl IntoIterator<Item = Repo>) -> Self {
        let world = World {
            repos: repos.into_iter().collect(),
            now: ago(0),
            viewer: super::VIEWER,
            forbidden: Vec::new(),
            write_takes: chrono::TimeDelta::seconds(5),
            points_left: 5000,
            headers: Vec::new(),
            resets_at: ago(-60),
        };
        let state = State {
            world,
            hook: Box::new(|_, _| None),
            calls: Vec::new(),
            writes: Vec::new(),
            latency: Box::new(|_| Duration::ZERO),
        };
        let state = Arc::new(Mutex::new(state));
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}/graphql", listener.local_addr().unwrap());
        let stopped = Arc::new(AtomicBool::new(false));
        let (shared, stop, in_flight) = (state.clone(), stopped.clone(), Arc::new(AtomicUsize::new(0)));
        thread::spawn(move || {
            for stream in listener.incoming().flatten().take_while(|_| !stop.load(Ordering::SeqCst)) {
                let (state, in_flight) = (shared.clone(), in_flight.clone());
                thread::spawn(move || answer(stream, &state, &in_flight));
            }
        });
        Self { url, folder: TempDir::new().unwrap(), state, stopped }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().expect("the fake refused a request; see the panic above")
    }

    pub fn world<T>(&self, visit: impl FnOnce(&mut World) -> T) -> T {
        visit(&mut self.state().world)
    }

    /// Runs before each request is executed.
    pub fn on_call(&self, hook: impl FnMut(&Call, &mut World) -> Option<Trouble> + Send + 'static) {
        self.state().hook = Box::new(hook);
    }

    pub fn set_latency(&self, latency: Duration) {
        self.set_server_time(move |_| latency);
    }

    /// Makes each reply take the time that `model` gives for its text.
    pub fn set_server_time(&self, model: impl Fn(&str) -> Duration + Send + 'static) {
        self.state().latency = Box::new(model);
    }

    /// Sends a query that is not the binary's.
    #[allow(dead_code, reason = "the benchmark uses it")]
    pub fn ask(&self, query: &str, variables: Value) -> Value {
        let headers =
            vec![("user-agent".into(), "test".into()), ("authorization".into(), format!("Bearer {TOKEN}"))];
        let body = json!({ "query": query, "variables": variables }).to_string().into();
        let request = Request { method: "POST".into(), path: "/graphql".into(), headers, body };
        serde_json::from_str(&self.state().reply(&request, 1).unwrap().body).unwrap()
    }

    pub fn take_calls(&self) -> Vec<Call> {
        std::mem::take(&mut self.state().calls)
    }

    /// The mutations that were executed, by name.
    pub fn take_writes(&self) -> Vec<String> {
        std::mem::take(&mut self.state().writes)
    }
}

impl Drop for GitHub {
    fn drop(&mut self) {
        self.stopped.store(true, Ordering::SeqCst);
        // Wakes the listener, so that it sees the flag.
        let _ = TcpStream::connect(self.url.trim_start_matches("http://").trim_end_matches("/graphql"));
        if !thread::panicking() {
            assert_eq!(self.take_writes(), [""; 0], "unexpected mutations");
        }
    }
}

fn answer(mut stream: TcpStream, state: &Mutex<State>, in_flight: &AtomicUsize) {
    let Some(request) = Request::read(&mut stream) else { return };
    let concurrent = in_flight.fetch_add(1, Ordering::SeqCst) + 1;
    let received = Instant::now();
    let (reply, latency) = {
        let mut state = state.lock().unwrap();
        let reply = state.reply(&request, concurrent);
        let latency = (state.latency)(reply.as_ref().map_or("", |response| &response.body));
        (reply, latency)
    };
    thread::sleep(latency.saturating_sub(received.elapsed()));
    in_flight.fetch_sub(1, Ordering::SeqCst);
    match reply {
        Ok(response) => response.write(&mut stream),
        Err(Trouble::Silence) => drop(stream.read(&mut [0])),
        Err(_) => {}
    }
}

impl State {
    fn reply(&mut self, request: &Request, in_flight: usize) -> Result<Response, Trouble> {
        assert!(request.header("user-agent").is_some(), "GitHub requires a User-Agent");
        let mut call = Call { number: self.calls.len() + 1, in_flight, ..Call::default() };
        let mut document = None;
        if request.path.ends_with("/graphql") {
            let body: Value = serde_json::from_slice(&request.body).unwrap();
            let parsed =
                ExecutableDocument::parse_and_validate(&SCHEMA, body["query"].as_str().unwrap(), "request")
                    .unwrap_or_else(|invalid| panic!("{}", invalid.errors));
            let name = body["operationName"].as_str().map(str::to_owned);
            let operation = parsed.operations.get(name.as_deref()).unwrap();
            (call.variables, call.mutation) = (body["variables"].clone(), operation.is_mutation());
            call.fields = request::fields(&parsed, &operation.selection_set, &call.variables);
            call.points = request::points(&call.fields);
            document = Some((parsed, name));
        } else {
            call.rest = Some(request.path.clone());
        }

        let credentials = request.header("authorization").unwrap_or_default();
        call.token = credentials.to_owned();
        let authorized = credentials.starts_with(&format!("Bearer {TOKEN}"));
        let refusal = Trouble::Instead(Response::new(401, json!({ "message": "Bad credentials" })));
        let trouble = if authorized { (self.hook)(&call, &mut self.world) } else { Some(refusal) };
        let mut execute = || match &document {
            Some((document, name)) => Response::new(200, self.execute(document, name.as_deref(), &call)),
            None => rest::answer(&mut self.world, request),
        };
        let reply = match trouble {
            None => Ok(execute()),
            Some(Trouble::Instead(response)) => Ok(response),
            Some(Trouble::After(response)) => Ok((execute(), response).1),
            Some(Trouble::Rewrite(rewrite)) => Ok(Response::new(200, rewrite(execute().body))),
            Some(broken) => Err(broken),
        };
        call.bytes = reply.as_ref().map_or(0, |response| response.body.len());
        let world = &self.world;
        let answered_at = if call.mutation { world.now + world.write_takes } else { world.now };
        self.calls.push(call);
        reply.map(|response| {
            let response =
                world.headers.iter().fold(response, |response, (name, value)| response.header(name, value));
            let dated = response.header("date", answered_at.format("%a, %d %b %Y %T GMT"));
            dated
                .header("x-ratelimit-remaining", world.points_left)
                .header("x-ratelimit-reset", world.resets_at.timestamp())
        })
    }

    fn execute(&mut self, document: &Valid<ExecutableDocument>, name: Option<&str>, call: &Call) -> String {
        self.world.points_left -= call.points;
        let variables = serde_json::from_value(call.variables.clone()).unwrap_or_default();
        let execution =
            Execution::new(&SCHEMA, document).operation_name(name).unwrap().raw_variable_values(&variables);
        let response = match call.mutation {
            true => execution.execute_sync(&writes::mutation(&mut self.world, &mut self.writes)),
            false => execution.execute_sync(&graph::query(&self.world, call.points)),
        };
        let mut response = serde_json::to_value(response.unwrap()).unwrap();
        for error in response.get_mut("errors").and_then(Value::as_array_mut).into_iter().flatten() {
            let tagged = error["message"].as_str().unwrap().trim_start_matches("resolver error: ");
            let (kind, message) =
                tagged.split_once('|').unwrap_or_else(|| panic!("the fake broke its schema: {error}"));
            *error = json!({ "type": kind, "message": message, "path": error["path"] });
        }
        response.to_string()
    }
}
