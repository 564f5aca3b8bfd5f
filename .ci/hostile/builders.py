"""The pieces that hostile projects and specs are made of."""

import io
import json
import struct
import zipfile
import zlib
from typing import Any

Json = dict[str, Any]


def compact(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))


def spec(tests: int = 2, **keys: object) -> str:
    """Its small pool keeps endless tests quick."""
    test = {"expect": {"says": "ok"}, **keys}
    return compact(
        {"title": "T", "limits": {"total_steps": 10**9}, "categories": [{"title": "C", "tests": [test] * tests}]}
    )


def spec_of_nodes(nodes: list[Json]) -> str:
    """The first node is the criterion."""
    category = {"title": "C", "tests": [{"criterion": 0}]}
    return compact({"title": "T", "categories": [category], "nodes": dict(enumerate(nodes))})


def game(steps: list[Json], tests: int = 1, roles: int = 1, **keys: object) -> str:
    """Its roles are the sprites `r0`, `r1` and so on, and the list `items`. No project's names fit them."""
    sprites = {f"r{number}": {"sprite": f"role{number}x"} for number in range(roles)}
    category = {"title": "C", "tests": [{"steps": steps}] * tests}
    return compact({"title": "T", "roles": sprites | {"items": {"list": "items"}}, "categories": [category], **keys})


def long_game(steps: list[Json]) -> str:
    """Its pool is small enough that the steps run out before the time does, even on a slow machine."""
    return game(steps, limits={"total_steps": 5 * 10**9})


def script(*lines: str) -> bytes:
    return "\n".join(["when green flag clicked", *lines]).encode()


def block(opcode: str, following: object = None, **inputs: object) -> Json:
    """An input is the id of a block."""
    links = {name: [2, str(target)] for name, target in inputs.items()}
    return {"opcode": opcode, "next": following and str(following), "inputs": links}


def project(blocks: list[Json], **sprite: object) -> bytes:
    """The blocks' ids count from 1, and the first runs when the flag is clicked."""
    hat = block("event_whenflagclicked", 1) | {"topLevel": True}
    targets = [{"isStage": True, "name": "Stage"}, {"name": "S", "blocks": dict(enumerate([hat, *blocks])), **sprite}]
    return compact({"targets": targets}).encode()


def zipped(files: dict[str, bytes]) -> bytes:
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, contents in files.items():
            archive.writestr(name, contents)
    return out.getvalue()


def zip_of_empty_entries(count: int) -> bytes:
    first = b"PK\3\4" + bytes(26)
    directory = b"".join(b"PK\1\2" + bytes(24) + b"\7" + bytes(17) + b"%07d" % number for number in range(count))
    end = b"PK\6\6" + struct.pack("<QHHIIQQQQ", 44, 45, 45, 0, 0, count, count, len(directory), len(first))
    locator = b"PK\6\7" + struct.pack("<IQI", 0, len(first) + len(directory), 1)
    return first + directory + end + locator + b"PK\5\6" + bytes(4) + b"\xff" * 12 + bytes(2)


def zip_bomb(mebibytes: int, stated_size: int, name: bytes = b"project.json") -> bytes:
    deflater = zlib.compressobj(wbits=-15)
    data = (deflater.compress(b" " * (1 << 20)) + deflater.flush(zlib.Z_FULL_FLUSH)) * mebibytes + deflater.flush()
    header = struct.pack("<HHHIIIIHH", 20, 0, 8, 0, 0, len(data), stated_size, len(name), 0)
    entry, directory = b"PK\3\4" + header + name + data, b"PK\1\2\x14\0" + header + bytes(14) + name
    return entry + directory + b"PK\5\6" + struct.pack("<IHHIIH", 0, 1, 1, len(directory), len(entry), 0)


def wearing(picture: bytes) -> bytes:
    """A project that needs its costume's pixels."""
    blocks = [block("pen_stamp", 2), block("motion_ifonedgebounce")]
    return zipped({"project.json": project(blocks, costumes=[{"name": "c", "md5ext": "c"}]), "c": picture})


def svg(content: str, side: int = 400) -> bytes:
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {side} {side}">{content}</svg>'.encode()


def png_header(side: int) -> bytes:
    chunk = b"IHDR" + struct.pack(">IIBBBBB", side, side, 8, 6, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n\0\0\0\x0d" + chunk + struct.pack(">I", zlib.crc32(chunk))
