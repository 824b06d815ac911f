//! GitHub's published formula for points, which follows a query's shape and not its data.

use apollo_compiler::ExecutableDocument;
use apollo_compiler::ast::Value as Literal;
use apollo_compiler::executable::{Field, Selection, SelectionSet};
use serde_json::Value;

pub fn points(document: &ExecutableDocument, selections: &SelectionSet, variables: &Value) -> i64 {
    ((connections(document, selections, variables, 1) + 50) / 100).max(1)
}

/// Each connection counts once for every parent that it could have.
fn connections(
    document: &ExecutableDocument,
    selections: &SelectionSet,
    variables: &Value,
    parents: i64,
) -> i64 {
    let beneath = |selections: &SelectionSet, parents| connections(document, selections, variables, parents);
    let one = |selection: &Selection| match selection {
        Selection::FragmentSpread(spread) => {
            beneath(&document.fragments[&spread.fragment_name].selection_set, parents)
        }
        Selection::InlineFragment(inline) => beneath(&inline.selection_set, parents),
        Selection::Field(field) => match size(field, &["first", "last"], variables) {
            Some(page) => parents + beneath(&field.selection_set, parents * page),
            None => beneath(&field.selection_set, parents * size(field, &["ids"], variables).unwrap_or(1)),
        },
    };
    selections.selections.iter().map(one).sum()
}

fn size(field: &Field, names: &[&str], variables: &Value) -> Option<i64> {
    let size = field.arguments.iter().filter(|argument| names.contains(&argument.name.as_str())).find_map(
        |argument| match &*argument.value {
            Literal::Variable(name) => match &variables[name.as_str()] {
                Value::Array(ids) => Some(ids.len() as i64),
                other => other.as_i64(),
            },
            literal => literal.to_i32().map(i64::from),
        },
    )?;
    assert!((1..=100).contains(&size), "GitHub refuses {size} for {}", field.name);
    Some(size)
}
