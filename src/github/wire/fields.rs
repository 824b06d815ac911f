//! The schema's fields. It is parsed only once a reply has gone wrong.

use std::collections::HashMap;
use std::sync::LazyLock;

use graphql_parser::schema::{self, Definition, Type, TypeDefinition};

pub type FieldType = Type<'static, String>;

/// By the names of the object and of the field.
static FIELDS: LazyLock<HashMap<(String, String), FieldType>> = LazyLock::new(|| {
    let document = schema::parse_schema::<String>(include_str!("../../../graphql/schema.graphql"))
        .expect("the derive parsed the schema");
    let mut types = HashMap::new();
    for definition in document.definitions {
        let (name, fields) = match definition {
            Definition::TypeDefinition(TypeDefinition::Object(object)) => (object.name, object.fields),
            Definition::TypeDefinition(TypeDefinition::Interface(interface)) => {
                (interface.name, interface.fields)
            }
            _ => continue,
        };
        types.extend(fields.into_iter().map(|field| ((name.clone(), field.name), field.field_type)));
    }
    types
});

pub fn type_of(object: &str, field: &str) -> Option<&'static FieldType> {
    FIELDS.get(&(object.to_owned(), field.to_owned()))
}

/// The name of the type, without its lists and exclamation marks.
pub fn named(kind: &FieldType) -> &str {
    match kind {
        Type::NamedType(name) => name,
        Type::ListType(inner) | Type::NonNullType(inner) => named(inner),
    }
}
