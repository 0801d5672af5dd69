"""PTX to C, for the simulated card: `translating.py FOLDER FILE` prints the path of a library.

Its function `resume` runs one thread up to the next point where the threads of a warp meet.
Shifts are as PTX defines them, which is not as a processor does.
"""

import hashlib
import re
import subprocess
import sys
from pathlib import Path

HEADING = """
#include <stdint.h>
#include <string.h>
typedef uint8_t u8; typedef uint16_t u16; typedef uint32_t u32; typedef uint64_t u64;
typedef int8_t s8; typedef int16_t s16; typedef int32_t s32; typedef int64_t s64;
typedef u8 b8; typedef u16 b16; typedef u32 b32; typedef u64 b64; typedef _Bool pred;
static u32 permuted(u64 bytes, u32 picks) {
    u32 result = 0;
    for (int n = 0; n < 4; n++, picks >>= 4) {
        s8 byte = bytes >> 8 * (picks & 7);
        result |= (u32)(u8)(picks & 8 ? byte >> 7 : byte) << 8 * n;
    }
    return result;
}
/* Returns 0 at the end, or else the number of the meeting point; `at` is where it was before. */
int resume(u64 *r, int at, u64 *parameters, u64 *own, int *vote, u32 votes,
           void *(*reach)(u64, int)) {
"""
SPECIAL = {"%tid.x": 0, "%ctaid.x": 1, "%nctaid.x": 2, "%lanemask_lt": 3}
SIGNS = {"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}
#: Of the operands a, b and c, which have the instruction's type, and its width w.
MEANINGS = {
    **{f"setp.{name}": f"a {sign} b" for name, sign in SIGNS.items()},
    "mov": "a",
    "cvta.to.global": "a",
    "add": "(u64)a + b",
    "sub": "(u64)a - b",
    "neg": "-(u64)a",
    "mul.lo": "(u64)a * b",
    "mad.lo": "(u64)a * b + c",
    "mul.wide": "(s64)a * (u64)b",
    "mad.wide": "(s64)a * (u64)b + C",
    "min": "a < b ? a : b",
    "max": "a > b ? a : b",
    "and": "a & b",
    "or": "a | b",
    "xor": "a ^ b",
    "not": "w > 1 ? ~a : !a",
    "shl": "(u32)B < w ? (u64)a << (u32)B : 0",
    "shr": "(u32)B < w ? a >> (u32)B : a >> (w - 1) >> 1",
    "shf.l.wrap": "((u64)b << 32 | a) << (c & 31) >> 32",
    "shf.r.wrap": "(u32)(((u64)b << 32 | a) >> (c & 31))",
    "bfe": "a >> b & ((u64)1 << c) - 1",
    "prmt": "permuted((u64)b << 32 | a, c)",
    "selp": "C ? a : b",
    "popc": "__builtin_popcountll(a)",
}


def translated(ptx):
    places, lines, meetings = {}, [], 0

    def value(word):
        if word in SPECIAL:
            return f"own[{SPECIAL[word]}]"
        return (
            f"r[{places.setdefault(word, len(places))}]"
            if word[0] == "%"
            else f"{word.rstrip('U')}ull"
        )

    def memory(address, kind, count):
        base, _, offset = address.strip("[]").partition("+")
        return f"(({kind} *)reach({value(base)} + {offset or 0}, {count} * sizeof({kind})))"

    body = ptx[ptx.index("\n{\n") + 3 :].replace("$", "")
    for line in (line.strip(" \t;") for line in re.sub(r"//.*", "", body).split("\n")):
        if line.endswith(":"):
            lines.append(f"{line};")
        if not line or line[0] in ".}" or line.endswith(":"):
            continue
        negated, guard, name, rest = re.match(r"(?:@(!?)(\S+)\s+)?(\S+)\s*(.*)", line).groups()
        operands = re.findall(r"\{.*?\}|[^,\s]+", rest)
        groups = [[*map(value, re.findall(r"[%\w.-]+", o))] for o in operands if "bra" not in name]
        operation, _, kind = name.rpartition(".")
        if name.startswith(("bar.warp", "vote.sync.ballot")):
            meetings += 1
            code = f"*vote = {groups[1][0] if groups[1:] else 0}; return {meetings};"
            code += f" case {meetings}: " + (f"{groups[0][0]} = votes;" if groups[1:] else ";")
        elif name.startswith("bra"):
            code = f"goto {rest};"
        elif name == "ret":
            code = "return 0;"
        elif name.startswith("ld.param"):
            code = f"{groups[0][0]} = parameters[{operands[1][-2]}];"
        elif name.startswith("ld.global"):
            code = f"{kind} *p = {memory(operands[1], kind, len(groups[0]))};"
            code += "".join(f"{target} = p[{n}];" for n, target in enumerate(groups[0]))
        elif operation == "st.global":
            code = f"*{memory(operands[0], kind, 1)} = {groups[1][0]};"
        elif name.startswith("cvt."):
            code = f"{groups[0][0]} = ({operation[4:]})({kind}){groups[1][0]};"
        elif name == "mov.b64" and len(groups[0]) == 2:
            code = f"{groups[0][0]} = (u32){groups[1][0]}; {groups[0][1]} = {groups[1][0]} >> 32;"
        elif name == "mov.b64" and len(groups[1]) == 2:
            code = f"{groups[0][0]} = (u32){groups[1][0]} | {groups[1][1]} << 32;"
        else:
            assert not (operation == "bfe" and kind[0] == "s"), name
            code = f"enum {{w = {1 if kind == 'pred' else kind[1:]}}};"
            for letter, [source] in zip("abc", groups[1:], strict=False):
                code += f"u64 {letter.upper()} = {source}; {kind} {letter} = {letter.upper()};"
            code += f"{groups[0][0]} = {MEANINGS[operation]};"
        lines.append(f"if ({negated}{value(guard)}) {{{code}}}" if guard else f"{{{code}}}")
    code = "\n".join(lines)
    return f"{HEADING}switch (at) {{ case 0:\n{code}\n}} }}\nint registers = {len(places)};\n"


if __name__ == "__main__":
    folder, ptx = Path(sys.argv[1]), Path(sys.argv[2]).read_text()
    library = folder / f"{hashlib.sha256(ptx.encode()).hexdigest()}.so"
    if not library.exists():
        command = ["cc", "-O1", "-w", "-shared", "-fPIC", "-x", "c", "-", "-o", library]
        subprocess.run(command, input=translated(ptx), text=True, check=True)
    print(library, end="")
