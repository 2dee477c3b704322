"""Writes a tape as LLVM's assembly language, on several runs at once.

There are no fast-math flags, so arithmetic rounds exactly as it does in NumPy.
"""

import struct
from collections.abc import Callable

from descent_lab.optimizers.kernel.tape import Operations

LANES = 8
FIELDS = ("address", "index_stride", "tile_stride", "column_stride", "last_index")
"""The whole numbers that describe each array to a kernel. Strides count floats."""

Finder = Callable[[str], Operations | int | None]
"""A called function's operations to write in place, or its address, or None for `%problem`."""

F, B, N = (f"<{LANES} x {kind}>" for kind in ("double", "i1", "i64"))

_ARITHMETIC = {"add": "fadd", "subtract": "fsub", "multiply": "fmul", "divide": "fdiv"}
_COMPARISONS = {
    "less": "olt",
    "less_equal": "ole",
    "greater": "ogt",
    "greater_equal": "oge",
    "equal": "oeq",
    "not_equal": "une",
}
_LOGIC = {"bitwise_and": "and", "bitwise_or": "or"}
_INTRINSICS = {name: name for name in ("sqrt", "floor", "ceil", "rint", "copysign", "fmuladd")}
_INTRINSICS["absolute"] = "fabs"
C_LIBRARY = {name: name for name in ("tan", "sinh", "cosh", "expm1", "log2", "log10", "cbrt")}
C_LIBRARY |= {f"arc{name}": f"a{name}" for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")}
C_LIBRARY |= {"power": "pow", "log1p": "log1p", "slow_sin": "sin", "slow_cos": "cos"}


def _splat(value: float) -> str:
    return f"splat (double 0x{struct.pack('>d', value).hex()})"


def _results(count: int) -> str:
    return "{" + ", ".join([F] * count) + "}"


class _Writer:
    def __init__(self, operations: Operations, find: Finder) -> None:
        self.operations, self.find = operations, find
        self.results: dict[int, list[str]] = {}
        self.loops: dict[int, str] = {}
        self.lines: list[str] = []
        self.declarations: set[str] = set()
        self.values: list[str] = []
        self.flags: set[int] = set()
        self.uniform: set[int] = set()
        """The same in every lane, so that one load serves them all."""

    def emit(self, instruction: str) -> str:
        self.lines.append(f"%v{len(self.lines)} = {instruction}")
        return f"%v{len(self.lines) - 1}"

    def intrinsic(self, result: str, name: str, *arguments: tuple[str, str]) -> str:
        self.declarations.add(f"declare {result} @{name}({', '.join(t for t, _ in arguments)})")
        listed = ", ".join(f"{kind} {value}" for kind, value in arguments)
        return self.emit(f"call {result} @{name}({listed})")

    def spread(self, scalar: str, kind: str = "double") -> str:
        vector = f"<{LANES} x {kind}>"
        first = self.emit(f"insertelement {vector} poison, {kind} {scalar}, i32 0")
        return self.emit(
            f"shufflevector {vector} {first}, {vector} poison, <{LANES} x i32> zeroinitializer"
        )

    def select(self, flag: str, if_true: str, if_false: str) -> str:
        return self.emit(f"select {B} {flag}, {F} {if_true}, {F} {if_false}")

    def compare(self, how: str, a: str, b: str) -> str:
        return self.emit(f"fcmp {how} {F} {a}, {b}")

    def number(self, place: int) -> str:
        value = self.values[place]
        return self.select(value, _splat(1), _splat(0)) if place in self.flags else value

    def flag(self, place: int) -> str:
        value = self.values[place]
        return value if place in self.flags else self.compare("une", value, _splat(0))

    def write(self) -> None:
        for place, (name, operands, detail) in enumerate(self.operations):
            if name in ("time", "literal", "loop", "uniform") or (
                operands and name not in ("carried", "load") and self.uniform.issuperset(operands)
            ):
                self.uniform.add(place)
            if name in _COMPARISONS or name in _LOGIC or name in ("invert", "isnan"):
                self.flags.add(place)
            if special := getattr(self, f"on_{name}", None):
                self.values.append(special(place, *operands, detail=detail))
            else:
                self.values.append(self.compute(name, operands))

    def compute(self, name: str, operands: tuple[int, ...]) -> str:
        if name in _LOGIC:
            return self.emit(f"{_LOGIC[name]} {B} {', '.join(map(self.flag, operands))}")
        if name == "invert":
            return self.emit(f"xor {B} {self.flag(operands[0])}, splat (i1 true)")
        if name == "where":
            return self.select(self.flag(operands[0]), *map(self.number, operands[1:]))
        numbers = [self.number(place) for place in operands]
        x, y = numbers[0], numbers[-1]
        if name in _ARITHMETIC:
            return self.emit(f"{_ARITHMETIC[name]} {F} {x}, {y}")
        if name in _COMPARISONS:
            return self.compare(_COMPARISONS[name], x, y)
        if name in _INTRINSICS:
            intrinsic = f"llvm.{_INTRINSICS[name]}.v{LANES}f64"
            return self.intrinsic(F, intrinsic, *((F, number) for number in numbers))
        if name in C_LIBRARY:
            return self.lane_by_lane(C_LIBRARY[name], numbers)
        match name:
            case "uniform" | "positive":
                return x
            case "negative":
                return self.emit(f"fneg {F} {x}")
            case "isnan":
                return self.compare("uno", x, x)
            case "maximum" | "minimum":
                chosen = self.select(
                    self.compare("ogt" if name == "maximum" else "olt", x, y), x, y
                )
                return self.select(self.compare("uno", x, x), x, chosen)
            case "sign":
                rest = self.emit(f"fadd {F} {x}, {_splat(0)}")
                rest = self.select(self.compare("olt", x, _splat(0)), _splat(-1), rest)
                return self.select(self.compare("ogt", x, _splat(0)), _splat(1), rest)
        raise NotImplementedError(f"the kernel has no {name}")

    def lane_by_lane(self, function: str, numbers: list[str]) -> str:
        result = "poison"
        for lane in range(LANES):
            scalars = [self.emit(f"extractelement {F} {x}, i32 {lane}") for x in numbers]
            value = self.intrinsic("double", function, *(("double", x) for x in scalars))
            result = self.emit(f"insertelement {F} {result}, double {value}, i32 {lane}")
        return result

    def on_literal(self, place: int, detail: str) -> str:
        return _splat(float.fromhex(detail))

    def on_bits(self, place: int, x: int, detail: tuple[tuple[str, int], ...]) -> str:
        """Whole-number instructions on a float's own bits."""
        bits = self.emit(f"bitcast {F} {self.number(x)} to {N}")
        for instruction, operand in detail:
            bits = self.emit(f"{instruction} {N} {bits}, splat (i64 {operand})")
        return self.emit(f"bitcast {N} {bits} to {F}")

    def on_call(self, place: int, *operands: int, detail: tuple[str, int]) -> str:
        arguments, found = list(map(self.number, operands)), self.find(detail[0])
        if isinstance(found, tuple):
            inner = _FunctionWriter(found, self.find)
            inner.lines, inner.declarations, inner.arguments = (
                self.lines,
                self.declarations,
                arguments,
            )
            inner.write()
            self.results[place] = inner.returned
            return ""
        callee = "%problem" if found is None else f"inttoptr (i64 {found} to ptr)"
        kind, listed = _results(detail[1]), "".join(f", {F} {x}" for x in arguments)
        packed = self.emit(f"call fastcc {kind} {callee}(ptr %constants{listed})")
        self.results[place] = [
            self.emit(f"extractvalue {kind} {packed}, {i}") for i in range(detail[1])
        ]
        return ""

    def on_result(self, place: int, call: int, detail: int) -> str:
        return self.results[call][detail]

    def on_loop(self, place: int, *first: int, detail: tuple[int, ...]) -> str:
        starts = list(map(self.number, first))
        name = self.loops[place] = f"loop{len(self.lines)}"
        self.lines += [f"br label %{name}.entry", f"{name}.entry:", f"br label %{name}", f"{name}:"]
        for variable, kind, start in [
            ("k", "i64", "0"),
            *((i, F, x) for i, x in enumerate(starts)),
        ]:
            self.lines.append(
                f"%{name}.{variable} = phi {kind} "
                f"[{start}, %{name}.entry], [%{name}.{variable}.next, %{name}.end]"
            )
        counter = self.spread(self.emit(f"sitofp i64 %{name}.k to double"))
        pending = self.compare("olt", counter, f"%{name}.0")
        goes_on = self.intrinsic("i1", f"llvm.vector.reduce.or.v{LANES}i1", (B, pending))
        self.lines += [f"br i1 {goes_on}, label %{name}.body, label %{name}.exit", f"{name}.body:"]
        return counter

    def on_carried(self, place: int, loop: int, detail: int) -> str:
        return f"%{self.loops[loop]}.{detail}"

    def on_repeat(self, place: int, loop: int, detail: None) -> str:
        name = self.loops[loop]
        self.lines += [f"br label %{name}.end", f"{name}.end:"]
        for i, later in enumerate(self.operations[loop].detail):
            self.lines.append(f"%{name}.{i}.next = bitcast {F} {self.number(later)} to {F}")
        self.lines += [
            f"%{name}.k.next = add i64 %{name}.k, 1",
            f"br label %{name}",
            f"{name}.exit:",
        ]
        return ""

    def module(self, *function: str) -> str:
        return "\n".join([*sorted(self.declarations), *function])


class _FunctionWriter(_Writer):
    """Its inputs are single numbers, in a row at `%constants`."""

    arguments: list[str]
    returned: list[str]

    def on_time(self, place: int, detail: None) -> str:
        return _splat(0)

    def on_argument(self, place: int, detail: int) -> str:
        return self.arguments[detail]

    def on_input(self, place: int, detail: int) -> str:
        pointer = self.emit(f"getelementptr double, ptr %constants, i64 {detail}")
        return self.spread(self.emit(f"load double, ptr {pointer}"))

    def on_return(self, place: int, *operands: int, detail: None) -> str:
        self.returned = list(map(self.number, operands))
        return ""


class _KernelWriter(_Writer):
    """Its inputs are arrays, with an index down and the runs across."""

    def __init__(self, operations: Operations, find: Finder) -> None:
        super().__init__(operations, find)
        self.once: dict[int, list[str]] = {}

    def row(self, slot: int, index: str) -> str:
        """The address of these lanes at one index."""
        a = f"%array{slot}"
        if slot not in self.once:
            self.once[slot] = [
                f"{a}.{field}.at = getelementptr i64, ptr %arrays, i64 {slot * len(FIELDS) + i}\n"
                f"{a}.{field} = load {'i64' if i else 'ptr'}, ptr {a}.{field}.at"
                for i, field in enumerate(FIELDS)
            ]
            self.once[slot] += [
                f"{a}.offset = mul i64 %tile, {a}.tile_stride",
                f"{a} = getelementptr double, ptr {a}.address, i64 {a}.offset",
            ]
        down = self.emit(f"mul i64 {index}, {a}.index_stride")
        across = self.emit(f"mul i64 %column, {a}.column_stride")
        start = self.emit(f"getelementptr double, ptr {a}, i64 {down}")
        return self.emit(f"getelementptr double, ptr {start}, i64 {across}")

    def on_time(self, place: int, detail: None) -> str:
        return self.spread(self.emit("sitofp i64 %time to double"))

    def on_input(self, place: int, detail: int) -> str:
        return self.emit(f"load {F}, ptr {self.row(detail, '%time')}, align 8")

    def on_store(self, place: int, value: int, detail: int) -> str:
        number, pointer = self.number(value), self.row(detail, "%time.next")
        self.lines.append(f"store {F} {number}, ptr {pointer}, align 8")
        return ""

    def on_load(self, place: int, index: int, detail: int) -> str:
        if self.operations[index].name == "time":
            return self.on_input(place, detail)
        if index in self.uniform:
            at = self.index(detail, self.emit(f"extractelement {F} {self.number(index)}, i32 0"))
            return self.emit(f"load {F}, ptr {self.row(detail, at)}, align 8")
        start, whole = self.row(detail, "0"), f"<{LANES} x i32>"
        at = self.emit(f"freeze {whole} {self.emit(f'fptosi {F} {self.number(index)} to {whole}')}")
        last, stride = (
            self.spread(self.emit(f"trunc i64 %array{detail}.{field} to i32"), "i32")
            for field in ("last_index", "index_stride")
        )
        at = self.intrinsic(whole, f"llvm.umin.v{LANES}i32", (whole, at), (whole, last))
        at = self.emit(f"mul {whole} {at}, {stride}")
        at = self.emit(f"add {whole} {at}, <{', '.join(f'i32 {i}' for i in range(LANES))}>")
        result = "poison"
        for lane in range(LANES):
            offset = self.emit(f"extractelement {whole} {at}, i32 {lane}")
            pointer = self.emit(f"getelementptr double, ptr {start}, i32 {offset}")
            value = self.emit(f"load double, ptr {pointer}")
            result = self.emit(f"insertelement {F} {result}, double {value}, i32 {lane}")
        return result

    def index(self, slot: int, number: str) -> str:
        """Whatever the number, it ends up inside the array."""
        whole = self.emit(f"freeze i64 {self.emit(f'fptosi double {number} to i64')}")
        last = ("i64", f"%array{slot}.last_index")
        return self.intrinsic("i64", "llvm.umin.i64", ("i64", whole), last)


def function_source(operations: Operations, find: Finder) -> str:
    """The tape's arguments in, and what its last operation returns out."""
    writer = _FunctionWriter(operations, find)
    count = sum(operation.name == "argument" for operation in operations)
    writer.arguments = [f"%argument{i}" for i in range(count)]
    writer.write()
    kind, packed = _results(len(writer.returned)), "poison"
    for i, value in enumerate(writer.returned):
        packed = writer.emit(f"insertvalue {kind} {packed}, {F} {value}, {i}")
    listed = "".join(f", {F} {argument}" for argument in writer.arguments)
    head = f"define fastcc {kind} @entry(ptr %constants{listed}) nounwind {{"
    return writer.module(head, *writer.lines, f"ret {kind} {packed}", "}")


def kernel_source(operations: Operations, find: Finder) -> str:
    """The tape at each time, on a tile of runs. Runs are the inner loop, so that the processor has
    other work while one group of lanes waits for its last step.
    """
    writer = _KernelWriter(operations, find)
    writer.write()
    return writer.module(
        "define void @entry(ptr %arrays, ptr %problem, ptr %constants, i64 %tile, i64 %width,"
        " i64 %times) nounwind {",
        "start:",
        *(line for lines in writer.once.values() for line in lines),
        "br label %step",
        "step:",
        "%time = phi i64 [0, %start], [%time.next, %step.end]",
        "%time.next = add i64 %time, 1",
        "br label %lanes",
        "lanes:",
        "%column = phi i64 [0, %step], [%column.next, %lanes.end]",
        *writer.lines,
        "br label %lanes.end",
        "lanes.end:",
        f"%column.next = add i64 %column, {LANES}",
        "%has_lanes = icmp ult i64 %column.next, %width",
        "br i1 %has_lanes, label %lanes, label %step.end",
        "step.end:",
        "%has_steps = icmp ult i64 %time.next, %times",
        "br i1 %has_steps, label %step, label %done",
        "done:",
        "ret void",
        "}",
    )


DRIVER_SOURCE = """
declare i64 @llvm.umin.i64(i64, i64)
define void @entry(ptr %kernels, i64 %count, ptr %problem, ptr %constants, i64 %runs, i64 %most) {
start:
  br label %tiles
tiles:
  %tile = phi i64 [0, %start], [%tile.next, %tiles.end]
  %left = sub i64 %runs, %tile
  %width = call i64 @llvm.umin.i64(i64 %left, i64 %most)
  br label %each
each:
  %i = phi i64 [0, %tiles], [%i.next, %each]
  %at = getelementptr {ptr, ptr, i64}, ptr %kernels, i64 %i
  %entry = load {ptr, ptr, i64}, ptr %at
  %kernel = extractvalue {ptr, ptr, i64} %entry, 0
  %arrays = extractvalue {ptr, ptr, i64} %entry, 1
  %times = extractvalue {ptr, ptr, i64} %entry, 2
  call void %kernel(ptr %arrays, ptr %problem, ptr %constants, i64 %tile, i64 %width, i64 %times)
  %i.next = add i64 %i, 1
  %has_kernels = icmp ult i64 %i.next, %count
  br i1 %has_kernels, label %each, label %tiles.end
tiles.end:
  %tile.next = add i64 %tile, %most
  %has_tiles = icmp ult i64 %tile.next, %runs
  br i1 %has_tiles, label %tiles, label %done
done:
  ret void
}
"""
"""Takes each tile through all the kernels, while what one leaves for the next is in the cache."""
