//! The `--engine` option.

use greenflag_vm::Engine;

#[derive(clap::Args)]
pub(crate) struct EngineArgs {
    /// What runs the project. The results are the same
    #[arg(long, value_enum, env = "GREENFLAG_ENGINE", default_value_t = Choice::Auto)]
    engine: Choice,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Choice {
    /// Native code for hot scripts, the interpreter for the rest
    Auto,
    /// Never make native code
    Interpreter,
    /// Native code from the first instruction
    Native,
}

impl EngineArgs {
    pub(crate) fn engine(&self) -> Engine {
        match self.engine {
            Choice::Auto => Engine::Auto,
            Choice::Interpreter => Engine::Interpreter,
            Choice::Native => Engine::Native,
        }
    }
}
