//! The schemas in the list of tools, which a model has to read before every task.

use std::sync::Arc;

use rmcp::model::JsonObject;
use schemars::generate::SchemaSettings;
use schemars::transform::{RecursiveTransform, RestrictFormats};
use schemars::{JsonSchema, Schema};
use serde_json::{Value, json};

pub fn input<T: JsonSchema>() -> Arc<JsonObject> {
    let settings = SchemaSettings::draft2020_12().with_transform(RecursiveTransform(drop_null));
    Arc::new(generate::<T>(settings))
}

/// Only the names of the top-level fields. `pr-sweep schema` has the rest.
pub fn output<T: JsonSchema>() -> Arc<JsonObject> {
    let whole = generate::<T>(SchemaSettings::draft2020_12().for_serialize());
    let mut fields = JsonObject::new();
    for (name, schema) in whole.get("properties").and_then(Value::as_object).into_iter().flatten() {
        let description = schema.get("description").map(|text| json!({ "description": text }));
        fields.insert(name.clone(), description.unwrap_or_else(|| json!({})));
    }
    fields
        .entry("omitted")
        .or_insert_with(|| json!({ "description": "How many items were left out to fit the budget." }));
    let mut shallow =
        JsonObject::from_iter([("type".into(), "object".into()), ("properties".into(), fields.into())]);
    shallow.extend(whole.get("required").map(|names| ("required".into(), names.clone())));
    Arc::new(shallow)
}

fn generate<T: JsonSchema>(settings: SchemaSettings) -> JsonObject {
    // Clients warn of Rust's widths of integer, which are no standard formats.
    let settings = settings.with_transform(RestrictFormats::default());
    settings.into_generator().into_root_schema_for::<T>().ensure_object().clone()
}

/// Some clients refuse a list of types. An optional argument can simply be left out.
fn drop_null(schema: &mut Schema) {
    let types = schema.get("type").and_then(Value::as_array);
    if let Some(only) = types.and_then(|types| types.iter().find(|name| *name != "null")).cloned() {
        schema.insert("type".into(), only);
    }
}
