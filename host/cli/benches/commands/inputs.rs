//! Makes the benchmark's inputs. Each method returns a name within the folder.

use std::fmt::Write as _;
use std::fs;
use std::io::Write as _;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::json;

const DOUBLE: &str = "when green flag clicked\nask [Number?] and wait\nsay ((answer) * (2))\n";
const PACKAGE: &str = env!("CARGO_MANIFEST_DIR");

pub(crate) struct Inputs {
    pub(crate) folder: PathBuf,
}

impl Inputs {
    pub(crate) fn new(folder: PathBuf) -> Self {
        if folder.exists() {
            fs::remove_dir_all(&folder).unwrap();
        }
        fs::create_dir_all(&folder).unwrap();
        Self { folder }
    }

    pub(crate) fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> String {
        let path = self.folder.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
        name.to_owned()
    }

    /// A folder with a [`Self::program`] as its solution.
    pub(crate) fn solution(&self, blocks: usize) -> String {
        let folder = format!("solution{blocks}");
        self.write(&format!("{folder}/a.scratchblocks"), fs::read(self.folder.join(self.program(blocks))).unwrap());
        folder
    }

    fn converted(&self, text: &str, extension: &str) -> String {
        let name = text.replace("scratchblocks", extension);
        assert!(crate::greenflag(&self.folder, &format!("convert {text} {name}")).output().unwrap().status.success());
        name
    }

    /// Custom blocks of ten blocks each, a hundred to a sprite.
    pub(crate) fn program(&self, blocks: usize) -> String {
        let mut text = String::new();
        for n in 0..blocks / 10 {
            if n % 100 == 0 {
                writeln!(text, "//Sprite: Sprite{n}\n\nwhen green flag clicked\nstep{n} (1)\n").unwrap();
            }
            let call =
                if n % 100 == 99 || n + 1 == blocks / 10 { "show".to_owned() } else { format!("step{} (n)", n + 1) };
            writeln!(
                text,
                "define step{n} (n)\nrepeat (2)\nif <(n) > ({n})> then\nchange [v{} v] by (1)\nend\nend\nadd (n) to [seen v]\n{call}\n",
                n % 50
            )
            .unwrap();
        }
        self.write(&format!("program{blocks}.scratchblocks"), text)
    }

    pub(crate) fn saved(&self, blocks: usize, extension: &str) -> String {
        self.converted(&self.program(blocks), extension)
    }

    pub(crate) fn with_assets(&self, megabytes: usize) -> String {
        let name = self.converted(&self.write(&format!("assets{megabytes}.scratchblocks"), DOUBLE), "sb3");
        let file = fs::File::options().read(true).write(true).open(self.folder.join(&name)).unwrap();
        let (mut zip, mut sound) = (zip::ZipWriter::new_append(file).unwrap(), vec![0; 1 << 20]);
        let stored = zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
        for number in 0..megabytes {
            fastrand::Rng::with_seed(number as u64).fill(&mut sound);
            zip.start_file(format!("{number}.wav"), stored).unwrap();
            zip.write_all(&sound).unwrap();
        }
        zip.finish().unwrap();
        name
    }

    pub(crate) fn exercise(&self, tests: usize) -> String {
        let test =
            |n: usize| json!({"title": format!("twice {n}"), "input": [n], "expect": {"says": (2 * n).to_string()}});
        let spec = json!({"title": "Double", "categories": [{"title": "Tests", "tests": (0..tests).map(test).collect::<Vec<_>>()}]});
        let name = format!("exercise{tests}");
        self.write(&format!("{name}/spec.json"), spec.to_string());
        self.write(&format!("{name}/double.scratchblocks"), DOUBLE);
        name
    }

    pub(crate) fn class(&self, learners: usize) -> String {
        let project =
            fs::read(self.folder.join(self.converted(&self.write("double.scratchblocks", DOUBLE), "sb3"))).unwrap();
        for learner in 0..learners {
            self.write(&format!("class{learners}/{learner}.sb3"), &project);
        }
        format!("class{learners}")
    }

    /// Copies of the fruit-catching example. Its spec and art are put in `game/`.
    pub(crate) fn game_class(&self, learners: usize) -> String {
        let exercise = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../../specs/fruit-catching");
        let read = |name: &str| fs::read(exercise.join(name)).unwrap();
        self.write("game/spec.json", read("spec.json"));
        for picture in ["apple", "backdrop", "banana", "bowl"] {
            self.write(&format!("game/assets/{picture}.svg"), read(&format!(".meta/assets/{picture}.svg")));
        }
        for learner in 0..learners {
            self.write(&format!("games{learners}/{learner}.scratchblocks"), read(".meta/example.scratchblocks"));
        }
        format!("games{learners}")
    }

    pub(crate) fn swarm(&self, clones: usize) -> String {
        let text = format!(
            "//Sprite: Bee\n\nwhen green flag clicked\nset size to (15) %\nhide\nrepeat ({clones})\ncreate clone of [myself v]\nend\n\n\
             when I start as a clone\ngo to [random position v]\nshow\nforever\nmove (3) steps\nif on edge, bounce\n\
             if <touching [Bee v]?> then\nturn right (40) degrees\nend\nend\n"
        );
        self.write(&format!("swarm{clones}.scratchblocks"), text)
    }

    pub(crate) fn drawing(&self, lines: usize) -> String {
        let text = format!(
            "when green flag clicked\npen down\ndraw\n\ndefine draw // run without screen refresh\n\
             repeat ({lines})\nmove (100) steps\nturn right (121) degrees\nchange pen [color v] by (1)\nend\n"
        );
        self.write(&format!("drawing{lines}.scratchblocks"), text)
    }

    pub(crate) fn workload(&self, name: &str) -> String {
        let text =
            fs::read(Path::new(PACKAGE).join(format!("benches/commands/workloads/{name}.scratchblocks"))).unwrap();
        self.converted(&self.write(&format!("{name}.scratchblocks"), text), "sb3")
    }

    pub(crate) fn plugin(&self, name: &str) -> String {
        let plugins = self.folder.join("plugins");
        if !plugins.exists() {
            let built = Command::new(Path::new(PACKAGE).join("../../plugins/build.sh")).arg(plugins).status();
            assert!(
                built.is_ok_and(|status| status.success()),
                "this needs `rustup target add wasm32-unknown-unknown`"
            );
        }
        format!("plugins/{name}.wasm")
    }
}
