//! Actions.

use super::{Evaluated, Evaluation, Stop};
use crate::node::{Recipient, WrittenMode};
use crate::scope::flag;
use crate::spec::Level;
use crate::value::VALUE_BYTES;
use crate::{Ending, Key, Message, Node, Operand, Problem, Type};

/// What each further key of a flag is taken to occupy, since it needs a mapping of its own.
const MAPPING_BYTES: usize = 256;

impl Evaluation<'_, '_, '_> {
    pub(super) fn evaluate_action(&mut self, node: &Operand) -> Evaluated<()> {
        match &**node {
            Node::SendMsg { t, s, l } => {
                let text = self.kept_text(t)?;
                self.reserve(node, VALUE_BYTES + text.len())?;
                let wanted = match l {
                    Some(Recipient::Spec) => Level::Spec,
                    Some(Recipient::Category) => Level::Category,
                    Some(Recipient::Maintest) => Level::MainTest,
                    Some(Recipient::Alttest | Recipient::Thistest | Recipient::Current) | None => self.stage.owner,
                };
                // A level that doesn't enclose the owner means the owner.
                self.stage.scope.send(wanted.min(self.stage.owner), Message { severity: *s, text: text.to_string() });
                Ok(())
            }
            Node::SetFlag { k, v } => {
                let mut keys = k.iter().map(|key| self.key(key)).collect::<Evaluated<Vec<_>>>()?;
                let value = self.primitive(v)?;
                let text_bytes = value.text().map_or(0, |text| text.len());
                let key_bytes: usize = keys.iter().map(Key::bytes).sum();
                self.reserve(node, key_bytes + (keys.len() - 1) * MAPPING_BYTES + text_bytes)?;
                self.writes.push(flag(keys.remove(0), keys, value));
                Ok(())
            }
            Node::EndThisTest { .. } if self.stage.owner < Level::MainTest => Err(self.fail(node, Problem::NoTest)),
            Node::EndThisTest { e, m } => {
                let passed = m.as_ref().is_some_and(WrittenMode::passes);
                Err(Stop::Ended(Ending { passed, explanation: self.kept_text(e)? }))
            }
            Node::Aifte { i, t, e } => self.choose(i, t, e).and_then(|branch| self.perform(branch)),
            _ => Err(self.wrong_type(node, Type::Action, None)),
        }
    }

    fn reserve(&mut self, node: &Operand, bytes: usize) -> Evaluated<()> {
        self.stage.scope.reserve(bytes).map_err(|problem| self.fail(node, problem))
    }
}
