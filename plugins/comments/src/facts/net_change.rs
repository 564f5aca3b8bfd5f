//! What a script's relative changes add up to, so that a jump or a drawn square is known to end where it began.

use greenflag_sdk::{Block, CallGraph, Input, Script, Stack, opcode};

/// Less than this is rounding noise, or too little to see.
const SMALLEST_CHANGE: f64 = 0.5;

/// How some blocks leave a sprite, compared with how they found it. An amount that isn't known is NaN.
#[derive(Clone, Copy, Default)]
pub(crate) struct NetChange {
    x: f64,
    y: f64,
    /// The distance moved by `move`, along and across the direction that the sprite had at first.
    ahead: f64,
    aside: f64,
    degrees: f64,
    size: f64,
    /// In whole rounds through the sprite's costumes.
    costumes: f64,
}

impl NetChange {
    pub(crate) fn moves(&self) -> bool {
        [self.x, self.y, self.ahead, self.aside].into_iter().any(is_noticeable)
    }

    pub(crate) fn turns(&self) -> bool {
        is_noticeable(past_whole_rounds(self.degrees / 360.0) * 360.0)
    }

    pub(crate) fn grows(&self) -> bool {
        is_noticeable(self.size)
    }

    pub(crate) fn changes_costume(&self) -> bool {
        is_noticeable(past_whole_rounds(self.costumes) * 1e6)
    }

    fn then(self, later: Self) -> Self {
        let goes = later.ahead != 0.0 || later.aside != 0.0;
        let (sin, cos) = if goes { self.degrees.to_radians().sin_cos() } else { (0.0, 1.0) };
        Self {
            x: self.x + later.x,
            y: self.y + later.y,
            ahead: self.ahead + later.ahead * cos - later.aside * sin,
            aside: self.aside + later.ahead * sin + later.aside * cos,
            degrees: self.degrees + later.degrees,
            size: self.size + later.size,
            costumes: self.costumes + later.costumes,
        }
    }

    fn repeated(mut self, mut times: u32) -> Self {
        let mut total = Self::default();
        while times > 0 {
            if times % 2 == 1 {
                total = total.then(self);
            }
            (self, times) = (self.then(self), times / 2);
        }
        total
    }

    /// The change after an unknown number of repeats. Only the amounts that are zero stay known.
    fn repeated_at_will(self) -> Self {
        let many = self.repeated(1_000);
        let unless = |changes: bool| if changes { f64::NAN } else { 0.0 };
        let way = unless(self.moves() || many.moves());
        Self {
            x: way,
            degrees: unless(self.turns() || many.turns()),
            size: unless(many.grows()),
            costumes: unless(self.changes_costume()),
            ..Self::default()
        }
    }
}

fn is_noticeable(amount: f64) -> bool {
    amount.is_nan() || amount.abs() >= SMALLEST_CHANGE
}

fn past_whole_rounds(rounds: f64) -> f64 {
    rounds - rounds.round()
}

/// The net change of each script, with all that it calls. A recursive call counts as none.
pub(crate) struct NetChanges(Vec<NetChange>);

impl NetChanges {
    pub(crate) fn new<'a>(input: &'a Input, calls: &CallGraph<'a>) -> Self {
        let mut net_changes = Self(vec![NetChange::default(); input.scripts().len()]);
        for &script in calls.groups().iter().flatten() {
            net_changes.0[script.index()] = net_changes.add_up(script);
        }
        net_changes
    }

    pub(crate) fn of(&self, script: Script<'_>) -> &NetChange {
        &self.0[script.index()]
    }

    fn add_up(&self, script: Script<'_>) -> NetChange {
        // The net change of each block with those below it.
        let mut onwards = vec![NetChange::default(); script.walk().len()];
        let at = |block: Block<'_>| block.index() - script.top().index();
        for block in script.walk().rev() {
            let of_stack = |stack: Stack<'_>| stack.first().map_or_else(NetChange::default, |top| onwards[at(top)]);
            let own = match (block.callee(), block.slot("TIMES").and_then(greenflag_sdk::Slot::number)) {
                (Some(callee), _) => *self.of(callee),
                (_, Some(times)) => of_stack(block.body()).repeated(times.round() as u32),
                _ => block.branches().map(|it| of_stack(it).repeated_at_will()).fold(own_drift(block), NetChange::then),
            };
            onwards[at(block)] = own.then(of_stack(block.following()));
        }
        onwards[0]
    }
}

fn own_drift(block: Block<'_>) -> NetChange {
    let slot = block.slots().next();
    let amount = slot.filter(|slot| slot.reporter().is_none()).map_or(f64::NAN, |slot| slot.number().unwrap_or(0.0));
    let mut net_change = NetChange::default();
    match block.opcode() {
        opcode::CHANGE_X => net_change.x = amount,
        opcode::CHANGE_Y => net_change.y = amount,
        opcode::MOVE_STEPS => net_change.ahead = amount,
        opcode::TURN_RIGHT => net_change.degrees = amount,
        opcode::TURN_LEFT => net_change.degrees = -amount,
        opcode::CHANGE_SIZE => net_change.size = amount,
        opcode::NEXT_COSTUME => net_change.costumes = 1.0 / block.target().costumes().len().max(1) as f64,
        _ => {}
    }
    net_change
}
