//! `ask and wait`. Questions queue up, and the one that is showing gets its answer before the next frame.

use greenflag_project::{Opcode, Scalar};

use super::bubbles::shortened;
use super::{Primitive, Reply, World};
use crate::bytecode::Pc;
use crate::machine::{Handle, InstanceId, Machine, STAGE, Stop};
use crate::value::Value;
use crate::{Cut, SayingKind};

pub(super) fn find(opcode: Opcode) -> Option<Primitive> {
    Some(match opcode {
        Opcode::Ask => ask,
        Opcode::Answer => |machine, _| Ok(machine.world.answer.clone()),
        _ => return None,
    })
}

pub(super) struct Question {
    text: String,
    /// What its bubble says, if it is asked through one.
    bubble: Option<String>,
    instance: InstanceId,
    thread: Handle,
    pc: Pc,
}

fn ask(machine: &mut Machine<'_>, [question, ..]: &[Value; 3]) -> Reply {
    let text = machine.keep_text(question)?;
    // A player may still answer when the frame is over. Without one, the answers are known to have run out.
    let answers_needed = machine.world.answers_used + machine.world.questions.len() + 1;
    if machine.player.is_none() && machine.notes.is_none() && answers_needed > machine.setup.answers.len() {
        machine.record.questions.push(text);
        if !machine.allows_extra_question() {
            return Err(Cut::NeedsAnswer.into());
        }
        machine.record.extra_question.get_or_insert(machine.program.code.places[machine.stopped_at as usize].block);
        machine.threads.leave_unanswered(machine.thread);
        return Err(Stop::Park);
    }
    let has_bubble = machine.me != STAGE && machine.me().look.visible;
    let bubble =
        has_bubble.then(|| question.letters().and_then(|_| shortened(question)).unwrap_or_else(|| text.clone()));
    machine.budget.hold(size_of::<Question>() + bubble.as_ref().map_or(0, String::len))?;
    let question = Question { text, bubble, instance: machine.me, thread: machine.thread, pc: machine.stopped_at };
    machine.world.questions.push_back(question);
    if machine.world.questions.len() == 1 {
        machine.show_question();
    }
    Err(Stop::Park)
}

impl World {
    /// The `ask` whose question is showing.
    pub(crate) fn asking_at(&self) -> Option<Pc> {
        self.open_questions().next()
    }

    pub(crate) fn open_questions(&self) -> impl Iterator<Item = Pc> {
        self.questions.iter().map(|question| question.pc)
    }
}

impl Machine<'_> {
    fn show_question(&mut self) {
        let Some(question) = self.world.questions.front_mut() else { return };
        self.record.questions.push(std::mem::take(&mut question.text));
        if let Some(text) = question.bubble.clone() {
            let instance = question.instance;
            self.set_bubble(instance, SayingKind::Say, &text);
        }
    }

    /// After a frame: makes sure that a question which is showing has an answer coming.
    pub(crate) fn find_answer(&mut self) -> Result<(), Cut> {
        let Some(question) = self.record.questions.last().filter(|_| !self.world.questions.is_empty()) else {
            return Ok(());
        };
        let answer = match self.setup.answers.get(self.world.answers_used) {
            Some(answer) => answer.clone(),
            None if let Some(notes) = &mut self.notes => {
                let Some(answer) = notes.answers.pop_front() else { return Ok(()) };
                answer
            }
            None => self.player.as_mut().and_then(|player| player.answer(question)).ok_or(Cut::NeedsAnswer)?,
        };
        self.world.answers_used += 1;
        self.world.next_answer = Some(self.texts.input(&Scalar::Text(answer)));
        Ok(())
    }

    pub(super) fn give_answer(&mut self) {
        let Some((answer, question)) =
            self.world.next_answer.take().and_then(|answer| Some((answer, self.world.questions.pop_front()?)))
        else {
            return;
        };
        self.world.answer = answer;
        self.record.is_silent = true;
        self.world.released.push(question.thread);
        if question.bubble.is_some() {
            self.clear_bubble(question.instance);
        }
        self.show_question();
    }

    pub(super) fn drop_questions_of(&mut self, instance: InstanceId) {
        let was_asking = self.world.questions.front().is_some_and(|question| question.instance == instance);
        self.world.questions.retain(|question| question.instance != instance);
        if was_asking {
            self.clear_bubble(instance);
            self.show_question();
        }
    }
}
