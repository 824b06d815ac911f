//! Conflicts and reactions.

use std::time::Duration;

use crate::github::wire::{Batcher, Load};
use crate::model::{Emoji, Failure, Login, NodeId, Reaction};

operations!("graphql/status.graphql": Mergeable, Reactions);

/// Asks again whether there is a conflict. The index query made GitHub start working that out, which takes a moment.
pub async fn conflict(batcher: &Batcher<'_>, pull: &NodeId) -> Result<Option<bool>, Failure> {
    tokio::time::sleep(Duration::from_secs(1)).await;
    let data = batcher
        .ask::<Mergeable>(mergeable::Variables { id: pull.0.clone() }, Load::detail(10, 0))
        .await?
        .whole()?;
    Ok(node!(data.node, mergeable::MergeableNode::PullRequest)?.mergeable.conflict())
}

/// The reactions by which review bots say that they are at work, or have found nothing.
pub async fn reactions(batcher: &Batcher<'_>, pull: &NodeId) -> Result<Vec<Reaction>, Failure> {
    let variables = reactions::Variables { id: pull.0.clone() };
    let data = batcher.ask::<Reactions>(variables, Load::detail(35, 2)).await?.whole()?;
    let node = node!(data.node, reactions::ReactionsNode::PullRequest)?;
    let mut found = Vec::new();
    for (emoji, page) in [(Emoji::Eyes, node.eyes), (Emoji::ThumbsUp, node.thumbs)] {
        for reaction in page.nodes.into_iter().flatten().flatten() {
            found.extend(reaction.user.map(|user| Reaction {
                login: Login::new(&user.login),
                emoji,
                at: reaction.created_at,
            }));
        }
    }
    Ok(found)
}
