"""Each kind of huge input, with words that its message must have. A case is built only when its turn comes."""

from collections.abc import Callable
from dataclasses import dataclass

from builders import (
    Json,
    block,
    compact,
    game,
    long_game,
    png_header,
    project,
    script,
    spec,
    spec_of_nodes,
    svg,
    wearing,
    zip_bomb,
    zip_of_empty_entries,
    zipped,
)

MIB = 1 << 20
DEEP = 100_000
MEMORY, STEPS, NESTING = "ran out of memory", "for too long", "inside one another"
HEAVY_GAME = "more computing"
# The project ran to its end.
SILENT = "said nothing"
FILTERED = '<filter id="f">{}</filter><rect width="400" height="400" filter="url(#f)"/>'
DOTS = '<rect width="2" height="2"/>' * 5000
CLONE = "create clone of (myself v)"
FOR_AN_HOUR: Json = {"within": "59 min", "expect": {"r0": {"x": 999}}}


@dataclass
class Case:
    cause: str
    project: bytes = script("say [no]")
    spec: str = spec()


def custom(opcode: str, parameters: int, following: int | None = None) -> Json:
    return block(opcode, following) | {"mutation": {"proccode": "f", "argumentids": compact([1] * parameters)}}


def calls_that_omit_parameters(calls: int) -> bytes:
    definition = block("procedures_definition", custom_block=calls + 3)
    prototype = custom("procedures_prototype", 9999) | {"shadow": True}
    stack = [custom("procedures_call", 0, following + 2) for following in range(calls)]
    return project([*stack, block("looks_show"), definition, prototype])


def saying(text: str) -> bytes:
    return project([block("looks_say") | {"inputs": {"MESSAGE": [1, [10, text]]}}])


def filling_lists(item: str) -> bytes:
    adding = (f"add {item} to [list {n} v]" for n in range(100))
    return script("repeat (200000)", "change [n v] by (1)", *adding, "end", "say (n)")


def doubling(times: int, seed: str) -> str:
    return f"set [s v] to [{seed}]\nrepeat ({times})\nset [s v] to (join (s) (s))\nend"


def conjunction(depth: int) -> str:
    return f"<{conjunction(depth - 1)} and {conjunction(depth - 1)}>" if depth else "<(n) = (n)>"


def regex(pattern: str) -> str:
    return spec_of_nodes([{"op": "regex", "pattern": pattern, "sup": "a"}])


UNEQUAL: Json = {"op": "==", "l": "a", "r": "b"}

CASES: dict[str, Callable[[], Case]] = {
    "zip-of-gigabytes": lambda: Case("when unpacked", zip_bomb(4000, 4000 * MIB)),
    "countless-end-records": lambda: Case("damaged", b"PK\3\4" + (b"PK\5\6\0\0\0\0\1\0\1" + bytes(11)) * 10**6),
    "many-limits-at-once": lambda: Case(
        "pictures, blocks and saved values",
        script("set [n v] to (join (n) [a])\n" * 80_000, f"say [{'x' * 40 * MIB}]"),
    ),
    "zip-that-lies": lambda: Case("when unpacked", zip_bomb(4000, 100)),
    "million-entries": lambda: Case("20000 files", zip_of_empty_entries(10**6)),
    "entry-with-dots": lambda: Case('"no"', zipped({"../../project.json": saying("no")})),
    "not-utf-8": lambda: Case("bytes", project([], name="NAME").replace(b"NAME", b"\xff" * 47 * MIB)),
    "shared-children": lambda: Case(
        "too big", project([block("operator_join", STRING1=n + 2, STRING2=n + 2) for n in range(100)])
    ),
    "deep-blocks": lambda: Case(NESTING, project([block("control_forever", SUBSTACK=n + 2) for n in range(DEEP)])),
    "deep-text": lambda: Case(NESTING, script("forever\n" * DEEP)),
    "millions-of-costumes": lambda: Case("costumes", project([], costumes=[{}] * 3_900_000)),
    "countless-variables": lambda: Case("variables", script(*(f"set [v{n} v] to (1)" for n in range(240_000)))),
    "millions-of-saved-items": lambda: Case("items", project([], lists={n: [n, ["a"] * 200_000] for n in range(19)})),
    "millions-of-parameters": lambda: Case("slots", project([custom("procedures_call", 9999)] * 2300)),
    "omitted-parameters": lambda: Case("slots", calls_that_omit_parameters(30_000)),
    "long-name": lambda: Case("one name", project([], name="x" * 10 * MIB)),
    "long-literal": lambda: Case("xxx", script(f"say [{'x' * 47 * MIB}]")),
    "longest-script": lambda: Case(SILENT, script("set [n v] to (join (n) [a])\n" * 80_000)),
    "nested-conditions": lambda: Case(
        SILENT, script("set [n v] to (1)", f"if {'<<> and ' * 470}{conjunction(15)}{'>' * 470} then", "end")
    ),
    "doubling-text": lambda: Case(MEMORY, script(doubling(100, "ab"))),
    "endless-recursion": lambda: Case("for ever", script("f (1)", "", "define f (n)", "f ((n) + (1))", "say (n)")),
    "deepest-recursion": lambda: Case(
        MEMORY, script("f (1)", "", "define f (n)", "if <(n) < (1e9)> then", "f ((n) + (1))", "end", "say (n)")
    ),
    "clones-that-clone": lambda: Case(
        STEPS, script(CLONE, "", "when I start as a clone", CLONE, CLONE, "delete this clone")
    ),
    "million-sayings": lambda: Case(
        "1000000",
        script(
            "f",
            "",
            "define f // run without screen refresh",
            "repeat (1000000)",
            "change [n v] by (1)",
            "say (n)",
            "end",
        ),
    ),
    "endless-search": lambda: Case(
        STEPS,
        script(
            doubling(6, "é"),
            "repeat (200000)",
            "add (join (s) (length of [l v])) to [l v]",
            "end",
            "repeat until <(n) > (0)>",
            "set [n v] to (item # of (join (s) [123x56]) in [l v])",
            "end",
            "say (n)",
        ),
    ),
    "lists-of-new-texts": lambda: Case(MEMORY, filling_lists("(join [a] (n))")),
    "lists-of-one-text": lambda: Case(MEMORY, filling_lists("[a]")),
    "list-of-wide-letters": lambda: Case(
        MEMORY, script(doubling(19, "漢"), "repeat (90)", "add (join (s) [a]) to [l v]", "end")
    ),
    "enormous-bitmap": lambda: Case(SILENT, wearing(png_header(60_000))),
    "enormous-svg": lambda: Case(SILENT, wearing(svg('<rect width="30000" height="30000"/>', 30_000))),
    "deep-svg": lambda: Case(SILENT, wearing(svg("<g>" * 99_000 + "</g>" * 99_000))),
    "countless-filters": lambda: Case(
        SILENT, wearing(svg(FILTERED.format('<feGaussianBlur stdDeviation="50"/>' * 20_000)))
    ),
    "endless-filter": lambda: Case(SILENT, wearing(svg(FILTERED.format('<feTurbulence numOctaves="2000000000"/>')))),
    "skewed-filter": lambda: Case(
        SILENT, wearing(svg('<rect width="3e4" height="3e4" transform="matrix(1 0 1 .001 0 0)" filter="blur(1)"/>'))
    ),
    "inherited-pattern": lambda: Case(
        SILENT, wearing(svg(f'<pattern id="p" width="1" height="1">{DOTS}</pattern><g fill="url(#p)">{DOTS}</g>'))
    ),
    "multiplying-styles": lambda: Case(SILENT, wearing(svg(f"<style>{'a,' * 9000}a{{{'b:c;' * 9000}}}</style>"))),
    "endless-closings": lambda: Case(SILENT, wearing(svg(f'<path d="M0 0h9v9{"z" * MIB}"/>'))),
    "far-corner": lambda: Case(SILENT, wearing(svg('<path d="M0 300L9 -1e9L300 300z"/>'))),
    "svg-that-panics": lambda: Case(
        SILENT, wearing(svg('<mask id="m" width="1e38"/><rect width="400" height="400" mask="url(#m)"/>'))
    ),
    "deep-spec-json": lambda: Case("nested too deeply", spec="[" * DEEP),
    "deep-spec-nodes": lambda: Case(
        "256", spec=spec_of_nodes([{"op": "negated", "c": n + 1} for n in range(DEEP)] + [UNEQUAL])
    ),
    "multiplying-nodes": lambda: Case(
        "should be", spec=spec_of_nodes([{"op": "any-of", "a": [n + 1] * 10} for n in range(100)] + [UNEQUAL])
    ),
    "multiplying-routines": lambda: Case(
        "too many steps",
        spec=game([{"do": "0"}], routines={n: [{"do": str(n + 1)}] * 50 for n in range(7)} | {7: [FOR_AN_HOUR]}),
    ),
    "an-hour-of-contacts": lambda: Case(
        HEAVY_GAME,
        script("repeat (300)", CLONE, "end", "", "when I start as a clone", "forever", "move (1) steps", "end"),
        long_game([{"until": {"r0": {"touching": [f"#1234{n:02x}" for n in range(64)]}}, "within": "59 min"}]),
    ),
    "an-hour-of-a-long-list": lambda: Case(
        HEAVY_GAME,
        script("repeat (200000)", "add [a] to [l v]", "end"),
        long_game([{"never": {"items": {"contains": "b"}}}, FOR_AN_HOUR]),
    ),
    "an-hour-of-a-drawing": lambda: Case(
        HEAVY_GAME,
        script("pen down", "forever", "move (1) steps", "turn right (1) degrees", "end"),
        long_game([{"until": {"pen_path": [[0, 0], [9, 9]]}, "within": "59 min"}]),
    ),
    "roles-to-guess": lambda: Case(
        "should be",
        "".join(f"//Sprite: s{n}\nwhen green flag clicked\nshow\n\n" for n in range(1900)).encode(),
        game([{"expect": {f"r{n}": {"x": 1} for n in range(190)}}], tests=100, roles=190),
    ),
    "countless-seeds": lambda: Case(
        "should be",
        script("say (pick random (1) to (9))"),
        game([{"expect": {"r0": {"x": 1}}}], 9000, seeds=100, may_fail=99),
    ),
    "millions-of-inputs": lambda: Case("values", spec=spec(1, input=[1] * 3_900_000)),
    "most-objects-in-a-spec": lambda: Case('"no"', spec=spec(1, unknown=[{"": 0}] * 499_000)),
    "regex-that-multiplies": lambda: Case("size limit", spec=regex("((a{1000}){1000}){1000}")),
    "long-regex": lambda: Case("longer than", spec=regex("(?i)" + r"\p{Any}" * 9000)),
}


def many_names_below_a_long_one() -> bytes:
    return zipped({"x" * 60_000 + ".zip": zipped({f"{n}.sb3": b"" for n in range(30_000)})})


def copies(count: int, ending: str, contents: bytes) -> bytes:
    return zipped({f"{n}{ending}": contents for n in range(count)})


# Each project here is the zip of a whole class, which only `grade` reads.
CLASSES: dict[str, Callable[[], Case]] = {
    "class-of-a-million-entries": lambda: Case("200000 files", zip_of_empty_entries(10**6)),
    "class-of-long-names": lambda: Case("too long names", many_names_below_a_long_one()),
    "class-with-a-long-tail": lambda: Case("tested: 100000", copies(100_000, ".sb3", b"") + bytes(1_000_000)),
    "class-of-bombs": lambda: Case("when unpacked", copies(8, ".sb3", zip_bomb(100, 100))),
    "class-packed-twice": lambda: Case("far more", copies(3000, ".zip", zip_bomb(3, 3 * MIB, b"a.sb3"))),
    "class-of-huge-projects": lambda: Case(
        "Failed: 4", copies(4, ".sb3", zipped({"project.json": saying("x" * 47 * MIB)}))
    ),
    "class-of-hungry-projects": lambda: Case("Failed: 4", copies(4, ".sb3", filling_lists("(join [a] (n))"))),
}
