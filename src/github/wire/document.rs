//! Merges typed queries into one document, each under an alias and with variables of its own.
//!
//! Only the files in graphql/ and counters become query text. Every value travels as a variable.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use graphql_client::GraphQLQuery;
use graphql_parser::query::{self as ast, Definition, OperationDefinition, Selection};
use serde_json::{Map, Value, json};

pub type Field = ast::Field<'static, String>;
type Fragment = ast::FragmentDefinition<'static, String>;
pub type Selections = ast::SelectionSet<'static, String>;

/// An operation that the code has a type for. `operations!` declares each, so `doctor` can miss none.
pub struct Declared {
    pub name: &'static str,
    /// The text of its file in graphql/.
    pub file: &'static str,
    /// Decodes a reply's data as the program would.
    pub decode: fn(&str) -> serde_json::Result<()>,
}

inventory::collect!(Declared);

impl Declared {
    /// Every operation that only reads, sorted by name.
    pub fn queries() -> Vec<&'static Self> {
        let is_query = |declared: &&Self| declared.file.lines().all(|line| !line.starts_with("mutation "));
        let mut queries: Vec<&Self> = inventory::iter::<Self>.into_iter().filter(is_query).collect();
        queries.sort_by_key(|declared| declared.name);
        queries
    }

    pub fn operation(&self) -> Arc<Operation> {
        Operation::get(self.file, self.name)
    }
}

/// One query of a file in graphql/.
pub struct Operation {
    pub name: &'static str,
    pub definition: ast::Query<'static, String>,
    pub root: Field,
    /// The keys that it gives the root's object in a reply.
    pub keys: Vec<String>,
    /// Only the fragments that the query uses, since GitHub rejects a document with an unused fragment.
    pub fragments: BTreeMap<String, Fragment>,
}

impl Operation {
    fn get(file: &'static str, name: &'static str) -> Arc<Self> {
        /// The file's text and the operation's name, since two files could use one name.
        type Key = (&'static str, &'static str);
        static PARSED: LazyLock<Mutex<HashMap<Key, Arc<Operation>>>> = LazyLock::new(Mutex::default);
        let mut parsed = PARSED.lock().unwrap_or_else(PoisonError::into_inner);
        parsed.entry((file, name)).or_insert_with(|| Arc::new(Self::parse(file, name))).clone()
    }

    fn parse(file: &'static str, name: &'static str) -> Self {
        let document = ast::parse_query::<String>(file).expect("the derive parsed this file");
        let mut available = HashMap::new();
        let mut found = None;
        for definition in document.definitions {
            match definition {
                Definition::Fragment(fragment) => {
                    available.insert(fragment.name.clone(), fragment);
                }
                Definition::Operation(OperationDefinition::Query(query))
                    if query.name.as_deref() == Some(name) =>
                {
                    found = Some(query);
                }
                Definition::Operation(_) => {}
            }
        }
        let definition = found.expect("the derive found this query");
        let [Selection::Field(root)] = &definition.selection_set.items[..] else {
            unreachable!("{name} must have one root field")
        };
        let root = root.clone();
        Self::new(name, definition, root, &available)
    }

    pub(super) fn new(
        name: &'static str,
        definition: ast::Query<'static, String>,
        root: Field,
        available: &HashMap<String, Fragment>,
    ) -> Self {
        let mut operation = Self { name, root, definition, keys: Vec::new(), fragments: BTreeMap::new() };
        operation.survey(&operation.root.selection_set.clone(), available, true);
        operation
    }

    /// Collects the fragments in `selections`, and their keys if they are directly under the root.
    fn survey(&mut self, selections: &Selections, available: &HashMap<String, Fragment>, under_root: bool) {
        for selection in &selections.items {
            match selection {
                Selection::Field(field) => {
                    if under_root && field.name != "__typename" {
                        self.keys.push(field.alias.as_ref().unwrap_or(&field.name).clone());
                    }
                    self.survey(&field.selection_set, available, false);
                }
                Selection::InlineFragment(inline) => {
                    self.survey(&inline.selection_set, available, under_root)
                }
                Selection::FragmentSpread(spread) => {
                    let fragment = &available[&spread.fragment_name];
                    self.fragments.insert(fragment.name.clone(), fragment.clone());
                    self.survey(&fragment.selection_set, available, under_root);
                }
            }
        }
    }
}

/// An operation with values for its variables.
#[derive(Clone)]
pub struct Query {
    pub operation: Arc<Operation>,
    pub variables: Map<String, Value>,
}

impl Query {
    pub fn new<Q: GraphQLQuery>(variables: Q::Variables) -> Self {
        let body = Q::build_query(variables);
        let variables = match serde_json::to_value(body.variables) {
            Ok(Value::Object(variables)) => variables,
            // An operation with no variables has a unit type for them.
            _ => Map::new(),
        };
        Self { operation: Operation::get(body.query, body.operation_name), variables }
    }

    /// Whether both ask one object for different things, so that GitHub need only look it up once.
    pub fn can_share_root(&self, other: &Self) -> bool {
        let (ours, theirs) = (&self.operation, &other.operation);
        let same_value = |(_, argument): &(String, ast::Value<'static, String>)| match argument {
            ast::Value::Variable(name) => self.variables.get(name) == other.variables.get(name),
            _ => true,
        };
        ours.root.name == theirs.root.name
            && ours.root.arguments == theirs.root.arguments
            && ours.root.arguments.iter().all(same_value)
            && !ours.keys.iter().any(|key| theirs.keys.contains(key))
    }
}

/// The body of a request for one mutation. The others of its file are left out, since a server that lacks one would reject all.
pub fn mutation<Q: GraphQLQuery>(variables: Q::Variables) -> (&'static str, Value) {
    let body = Q::build_query(variables);
    let name = body.operation_name;
    let mut document = ast::parse_query::<String>(body.query).expect("the derive parsed this file");
    document.definitions.retain(|definition| {
        matches!(definition, Definition::Operation(OperationDefinition::Mutation(found)) if found.name.as_deref() == Some(name))
    });
    (name, json!({ "operationName": name, "query": document.to_string(), "variables": body.variables }))
}

pub fn alias(index: usize) -> String {
    format!("s{index}")
}

/// The body of a request with one root field for each group of queries that can share one.
pub fn merge(groups: &[Vec<Query>]) -> Value {
    let mut merged = Merged::default();
    let mut roots = Vec::new();
    for (index, group) in groups.iter().enumerate() {
        let mut root = group[0].operation.root.clone();
        root.alias = Some(alias(index));
        root.selection_set.items.clear();
        for (part, query) in group.iter().enumerate() {
            let suffix = format!("_{index}_{part}");
            if part == 0 {
                merged.rename_arguments(&mut root, query, &suffix);
            }
            let mut selections = query.operation.root.selection_set.clone();
            merged.rename(&mut selections, query, &suffix);
            root.selection_set.items.extend(selections.items);
            merged.fragments.extend(&query.operation.fragments);
        }
        roots.push(Selection::Field(root));
    }

    let mut batch = groups[0][0].operation.definition.clone();
    batch.name = Some("Batch".into());
    batch.variable_definitions = merged.definitions;
    batch.selection_set.items = roots;
    let mut definitions = vec![Definition::Operation(OperationDefinition::Query(batch))];
    definitions.extend(merged.fragments.into_values().cloned().map(Definition::Fragment));
    let text = ast::Document { definitions }.format(graphql_parser::Style::default().indent(0));
    json!({ "operationName": "Batch", "query": text, "variables": merged.values })
}

#[derive(Default)]
struct Merged<'a> {
    definitions: Vec<ast::VariableDefinition<'static, String>>,
    values: Map<String, Value>,
    fragments: BTreeMap<&'a String, &'a Fragment>,
}

impl Merged<'_> {
    fn rename(&mut self, selections: &mut Selections, query: &Query, suffix: &str) {
        for selection in &mut selections.items {
            match selection {
                Selection::Field(field) => {
                    self.rename_arguments(field, query, suffix);
                    self.rename(&mut field.selection_set, query, suffix);
                }
                Selection::InlineFragment(inline) => self.rename(&mut inline.selection_set, query, suffix),
                Selection::FragmentSpread(_) => {}
            }
        }
    }

    fn rename_arguments(&mut self, field: &mut Field, query: &Query, suffix: &str) {
        for (_, value) in &mut field.arguments {
            self.rename_value(value, query, suffix);
        }
    }

    /// Gives each variable a name of its own, and declares it on its first use.
    fn rename_value(&mut self, value: &mut ast::Value<'static, String>, query: &Query, suffix: &str) {
        match value {
            ast::Value::List(items) => {
                items.iter_mut().for_each(|item| self.rename_value(item, query, suffix))
            }
            ast::Value::Object(fields) => {
                fields.values_mut().for_each(|field| self.rename_value(field, query, suffix));
            }
            ast::Value::Variable(name) => {
                let renamed = format!("{name}{suffix}");
                let given = query.variables.get(name).cloned().unwrap_or(Value::Null);
                if self.values.insert(renamed.clone(), given).is_none() {
                    let declared = &query.operation.definition.variable_definitions;
                    for definition in declared.iter().filter(|definition| definition.name == *name) {
                        self.definitions
                            .push(ast::VariableDefinition { name: renamed.clone(), ..definition.clone() });
                    }
                }
                *name = renamed;
            }
            _ => {}
        }
    }
}
