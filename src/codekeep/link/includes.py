"""Which files a file sees through textual includes, however indirect."""

from codekeep.link.symbol_table import SymbolTable
from codekeep.store.ids import file_of
from codekeep.store.lookup import Declaration


class Includes:
    """Sets of files are integers with a bit for each, as a kernel source sees a thousand headers.

    Nothing here leaves keys. When a file's includes change, the update follows IMPORTS edges to
    everything that includes it.
    """

    def __init__(self, table: SymbolTable) -> None:
        self.table = table
        self._bits: dict[int, int] = {}
        self._closures: dict[int, int] = {}

    def sees(self, file: int, header: int) -> bool:
        closure = self._closures.get(file)
        if closure is None:
            with self.table.memo.unrecorded():
                closure = self._close(file)
        bit = self._bits.get(header)
        return file == header or (bit is not None and closure >> bit & 1 == 1)

    def sees_any(self, symbol: Declaration, headers: list[int]) -> bool:
        """For a symbol in another file than the one that is being linked."""
        self.table.note_includes(symbol.path)
        return any(self.sees(file_of(symbol.id), header) for header in headers)

    def is_included_by(self, symbol: Declaration, header: int) -> bool:
        """Whether the file of a symbol has the `#include` itself."""
        self.table.note_includes(symbol.path)
        file = file_of(symbol.id)
        with self.table.memo.unrecorded():
            return self.sees(file, header) and header in self._included(file)

    def _close(self, start: int) -> int:
        """Find the closure of a file, and of every header that it leads to."""
        bits, closures = self._bits, self._closures
        direct = self._deepest_first(start)
        for file, headers in direct.items():
            closures[file] = sum({1 << bits.setdefault(header, len(bits)) for header in headers})
        # One pass is enough unless headers include each other, and the next one shows that.
        growing = True
        while growing:
            growing = False
            for file, headers in direct.items():
                closure = before = closures[file]
                for header in headers:
                    closure |= closures[header]
                closures[file] = closure
                growing |= closure != before
        return closures[start]

    def _deepest_first(self, start: int) -> dict[int, list[int]]:
        """What each file includes, for the files from here on that have no closure yet."""
        met = {start: self._included(start)}
        ordered = {}
        path = [(start, iter(met[start]))]
        while path:
            file, headers = path[-1]
            for header in headers:
                if header not in met and header not in self._closures:
                    met[header] = self._included(header)
                    path.append((header, iter(met[header])))
                    break
            else:
                ordered[file] = met[file]
                path.pop()
        return ordered

    def _included(self, file: int) -> list[int]:
        table = self.table
        # The edges of a file that is already linked save decoding its facts.
        language, found = table.lookup.linked_imports(file)
        if language and table.rules_of(language).includes:
            return found
        unit = table.unit(file)
        found = []
        for module in unit.imported_modules():
            found += filter(None, map(table.file, unit.rules.find_module(table, unit.path, module)))
        return found
