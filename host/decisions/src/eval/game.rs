//! The nodes that read a running game.

use super::{Evaluated, Evaluation, NODE_WORK};
use crate::game::{ForRole, Form, Reading, Which};
use crate::play::{Reader, When};
use crate::{Check, Operand, Problem, Value};

impl<'g> Evaluation<'_, '_, 'g> {
    pub(super) fn read_role(&mut self, node: &Operand) -> Evaluated<Value> {
        let read =
            self.game.as_ref().zip(node.reading()).map_or(Err(Problem::NoGame), |(game, reading)| game.read(reading));
        let (value, work) = read.map_err(|problem| self.fail(node, problem))?;
        self.spend(node, work).map(|()| value)
    }

    /// The text of a reading before it was put in small letters, which is what a message should quote.
    pub(super) fn as_written(&self, node: &Operand) -> Option<Value> {
        let Reading { subject, form: Form::Lowercase } = node.reading()? else { return None };
        self.game.as_ref()?.read(&Reading { subject: subject.clone(), form: Form::Value }).ok().map(|(value, _)| value)
    }

    pub(super) fn for_role(&mut self, node: &Operand, of: &ForRole) -> Evaluated<Check> {
        let members = self.game(node)?.members(of);
        self.spend(node, members.len() * NODE_WORK)?;
        let (decisive, mut first) = (of.which != Which::Every, None);
        for actor in members {
            self.game(node)?.current.push((of.role.clone(), actor));
            let mut check = self.check(&of.criterion)?;
            if let Some(wanted) = of.earlier.filter(|_| check.fulfilled) {
                self.game(node)?.when = When::FrameBefore;
                let held = self.game(node)?.is_there(&of.role, actor) && self.check(&of.criterion)?.fulfilled;
                self.game(node)?.when = When::Now;
                check.fulfilled = held == wanted;
            }
            let game = self.game(node)?;
            let current = game.current.pop();
            if check.fulfilled == decisive {
                game.picked.extend(current.filter(|_| decisive && !of.role.is_everyone()));
                return Ok(check);
            }
            first.get_or_insert(check);
        }
        Ok(first.unwrap_or(Check { op: "", fulfilled: !decisive, explanation: None, findings: Vec::new() }))
    }

    fn game(&mut self, node: &Operand) -> Evaluated<&mut Reader<'g>> {
        if self.game.is_none() {
            return Err(self.fail(node, Problem::NoGame));
        }
        Ok(self.game.as_mut().expect("it was just seen"))
    }
}
