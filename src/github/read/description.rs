//! The comments that review bots keep in a pull request's description.

use crate::model::{Actor, Comment, Link, Login, Name, NodeId, PullRequest, Time};
use crate::text::review::{self, Profile};

/// GitHub tells only who edited the whole description last, and when.
pub fn blocks(pull: &PullRequest, editor: Option<&Actor>, edited_at: Option<Time>) -> Vec<Comment> {
    let mut comments = Vec::new();
    for (number, block) in (1..).zip(review::blocks(&pull.body)) {
        let Ok(url) = Link::try_from(format!("{}#description-{number}", pull.url)) else { continue };
        let own_edit = editor.filter(|editor| editor.bot && editor.login.key().contains(&block.name));
        let known = || Profile::of_name(&Name::new(&block.name))?.login();
        let login = own_edit.map(|editor| editor.login.clone()).or_else(known);
        comments.push(Comment {
            id: NodeId(format!("{}#{number}", pull.id.0)),
            url,
            author: Some(Actor { login: login.unwrap_or_else(|| Login::new(&block.name)), bot: true }),
            at: pull.created_at,
            edited_at,
            commit: block.commit,
            hidden: false,
            altered: own_edit.is_none(),
            altered_by: None,
            body: block.text.into(),
        });
    }
    comments
}
