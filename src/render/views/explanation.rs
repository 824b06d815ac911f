//! The rules' own documentation.

use serde::Serialize;
use serde_json::json;

use crate::model::OUTPUT_VERSION;
use crate::render::View;
use crate::render::page::{Flow, Page, Paragraph, Run, Tone};
use crate::rules::Rule;

pub struct Explanation(pub Vec<&'static Rule>);

impl View for Explanation {
    fn page(&self) -> Page {
        let mut page = Page::default();
        for rule in &self.0 {
            page.lines.push(format!("{}: {}", rule.id, rule.what));
            page.footer.push(Paragraph::new(Flow::Heading, [Run::ours(rule.id.to_string(), Tone::Label)]));
            for (title, text) in [("What:", rule.what), ("Why:", rule.why), ("Fix:", rule.fix)] {
                page.footer.push(Paragraph::new(
                    Flow::Wrap,
                    [Run::ours(title, Tone::Strong), Run::ours(text, Tone::Plain)],
                ));
            }
        }
        page
    }

    fn data(&self) -> impl Serialize {
        let rules: Vec<_> = self
            .0
            .iter()
            .map(|rule| json!({ "id": rule.id, "what": rule.what, "why": rule.why, "fix": rule.fix }))
            .collect();
        json!({ "version": OUTPUT_VERSION, "rules": rules })
    }
}
