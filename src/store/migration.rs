//! Brings a snapshot of version 1 up to today's format, so that no other code knows of older ones.

use serde_json::{Map, Value, json};
use strum::IntoEnumIterator;

use crate::model::FactKind;

type Object = Map<String, Value>;

/// A value of the wrong shape is left as it is, for the reading that follows to name.
pub fn from_version_1(snapshot: &mut Value) {
    for repository in items(snapshot, "repositories") {
        items(repository, "pull_requests").filter_map(Value::as_object_mut).for_each(pull_request);
    }
    items(snapshot, "carried").filter_map(Value::as_object_mut).for_each(pull_request);
}

fn items<'a>(object: &'a mut Value, key: &str) -> impl Iterator<Item = &'a mut Value> + use<'a> {
    object.get_mut(key).and_then(Value::as_array_mut).into_iter().flatten()
}

fn pull_request(pull: &mut Object) {
    let has_status = pull.contains_key("status");
    let head = pull.get("head").and_then(Value::as_str).unwrap_or_default().to_owned();
    if let Some(Value::Object(old)) = pull.get_mut("status") {
        status(old, &head);
    }
    let Some(Value::Object(details)) = pull.get_mut("details") else { return };
    let has_blockers = details.remove("edition").is_some();
    mark_known(details, &["labels", "requested", "reviewed_by", "conversation", "commits"]);
    let unsaved: Vec<FactKind> =
        FactKind::iter().filter(|kind| !was_saved(*kind, has_status, has_blockers)).collect();
    details.insert("unsaved".into(), json!(unsaved));
}

/// Whether the release that wrote a pull request read this fact wherever today's needs it.
fn was_saved(kind: FactKind, has_status: bool, has_blockers: bool) -> bool {
    use FactKind::*;
    match kind {
        Conversation | ReviewedBy | History => true,
        Requests | Conflict | Parent | Reactions => has_status,
        OpenThreads | Commits | Patches | Suites | QueuedRuns | EarlierChecks | ReviewDecision => false,
        Labels | CheckList | Permission | Base | BaseChanges | MergeSettings => false,
        _ => has_blockers,
    }
}

fn status(status: &mut Object, head: &str) {
    if let Some(suites) = status.get_mut("suites") {
        *suites = json!({ head: suites });
    }
    mark_known(status, &["reactions", "open_fixes", "merged_fixes"]);
    if status.remove("reactions_are_hidden").is_some() {
        status.insert("reactions".into(), json!("forbidden"));
    }
    if let Some(parent) = status.get_mut("parent").filter(|parent| *parent != "unread") {
        *parent = json!({ "known": parent.get("is") });
    }
    if let Some(Value::Object(mut required)) = status.remove("requirements") {
        let rest =
            if required.remove("partial").is_some() { json!("forbidden") } else { json!({ "known": {} }) };
        status.insert("base_rules".into(), json!({ "protection": { "known": required }, "rulesets": rest }));
    }
    if let Some(Value::Object(old)) = status.get_mut("checks") {
        checks(old);
    }
}

fn checks(checks: &mut Object) {
    if let Some(overall) = checks.get_mut("overall") {
        *overall = if *overall == "unknown" { json!("forbidden") } else { json!({ "known": overall }) };
    }
    let is_partial = checks.remove("partial").is_some();
    if let Some(Value::Array(list)) = checks.get_mut("list") {
        list.iter_mut().for_each(|check| *check = json!({ "known": check }));
        list.extend(is_partial.then(|| json!("forbidden")));
    }
    mark_known(checks, &["list"]);
}

fn mark_known(object: &mut Object, keys: &[&str]) {
    for key in keys {
        if let Some(value) = object.get_mut(*key) {
            *value = json!({ "known": value });
        }
    }
}
