"""Joins the player's modules into one script. Safari has import maps only from 16.4."""

import posixpath
import re
from collections.abc import Mapping

_IMPORT = re.compile(r'^import (\{[\w\s,]*\}) from "([\w./-]+\.js)";', re.MULTILINE)
_EXPORT = re.compile(r"^export ((?:async )?(?:class|const|function) (\w+))", re.MULTILINE)
_OTHER = re.compile(r"^(?:import|export)\b.*", re.MULTILINE)


def bundle(sources: Mapping[str, bytes], entry: str) -> str:
    """Each module keeps a scope of its own. The result is safe inside a `script` element."""
    modules: dict[str, str] = {}

    def add(name: str) -> None:
        code = sources[name].decode()

        def imported(match: re.Match[str]) -> str:
            needed = posixpath.normpath(posixpath.join(posixpath.dirname(name), match[2]))
            if needed not in modules:
                add(needed)
            return f'const {match[1]} = modules["{needed}"];'

        exported = ", ".join(export for _, export in _EXPORT.findall(code))
        body = _EXPORT.sub(r"\1", _IMPORT.sub(imported, code))
        if other := _OTHER.search(body):
            raise ValueError(f"{name}: only named imports and exports are bundled: {other[0]}")
        modules[name] = f'modules["{name}"] = (() => {{\n{body}\nreturn {{ {exported} }};\n}})();'

    add(entry)
    script = "\n".join(["const modules = {};", *modules.values()])
    return re.sub(r"<(?=/script|!--)", r"\\x3C", script, flags=re.IGNORECASE)
