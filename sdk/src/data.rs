//! What blocks name: variables, lists and messages.

use crate::{Target, wire};

view! {
    /// A variable or a list. One that blocks name but the project lacks is here too, since Scratch creates it.
    Variable of variables: wire::Variable
}

impl<'a> Variable<'a> {
    pub fn name(self) -> &'a str {
        &self.record().name
    }

    pub fn is_list(self) -> bool {
        self.record().is_list
    }

    /// Whether it is kept on Scratch's servers, where it outlasts a run and other players change it.
    pub fn is_cloud(self) -> bool {
        self.name().starts_with('☁')
    }

    /// The sprite that it belongs to, or the stage if it is for all sprites.
    pub fn target(self) -> Target<'a> {
        Target::new(self.input, self.record().target)
    }

    /// What the project was saved with: a variable's one value, or the first 1,000 items of a list.
    pub fn saved(self) -> &'a [String] {
        &self.record().saved
    }

    /// How many items a list was saved with.
    pub fn saved_length(self) -> usize {
        self.record().length
    }

    /// Whether its monitor is on the stage.
    pub fn is_shown(self) -> bool {
        self.record().shown
    }

    /// Whether the exercise's tests set it or look at it.
    pub fn is_used_by_tests(self) -> bool {
        self.record().used_by_tests
    }
}

view! {
    /// What is broadcast and received. Names that differ only in letter case are one message.
    Message of messages: String
}

impl<'a> Message<'a> {
    pub fn name(self) -> &'a str {
        self.record()
    }
}
